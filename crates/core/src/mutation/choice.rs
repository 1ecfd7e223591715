//! Which mutants a run judges: `--sample` and `--shard`. Both go by a mutant's id alone, so they do not depend on
//! what else a baseline happened to find.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::result::Mutant;
use crate::result::Shard;

/// Keeps `count` of them, in their order.
pub fn keep_sample(mutants: &mut Vec<Mutant>, count: usize, seed: u64) {
    let mut lots: Vec<u64> = mutants.iter().map(|mutant| lot(mutant, seed)).collect();
    lots.sort_unstable();
    if let Some(&first_out) = lots.get(count) {
        mutants.retain(|mutant| lot(mutant, seed) < first_out);
    }
}

/// `index` counts from 1.
pub fn keep_shard(mutants: &mut Vec<Mutant>, index: usize, count: usize) -> Shard {
    let fingerprint = mutants.iter().fold(count as u64, |sum, mutant| sum.wrapping_add(lot(mutant, 0)));
    mutants.retain(|mutant| lot(mutant, u64::MAX) % count as u64 + 1 == index as u64);
    Shard { index, count, plan: format!("{fingerprint:016x}") }
}

fn lot(mutant: &Mutant, seed: u64) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(&seed.to_le_bytes());
    hasher.write(mutant.id.as_bytes());
    // On its own, FNV leaves the last bytes out of the high bits, and the high bits out of the low ones.
    let mixed = hasher.finish().wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ (mixed >> 32)
}
