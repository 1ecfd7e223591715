//! Finds, in one pass over a text, the few definitions whose literal words it contains.

use aho_corasick::AhoCorasick;
use indexmap::IndexSet;

/// Shorter ones occur everywhere and rule nothing out.
const MIN_LITERAL: usize = 3;
/// A longer literal is cut, so that a search takes time in proportion to the text whatever the patterns are.
const MAX_LITERAL: usize = 64;

pub struct Prefilter {
    searcher: AhoCorasick,
    /// For each definition, the literals that it requires.
    required: Vec<Vec<usize>>,
    /// For each literal, the definitions in which it is the rarest.
    keyed: Vec<Vec<usize>>,
    without_literals: Vec<usize>,
}

impl Prefilter {
    pub fn new(definitions: impl Iterator<Item = Vec<String>>) -> Self {
        let mut literals = IndexSet::new();
        let mut intern = |literal: String| {
            let bytes = &literal.as_bytes()[..literal.len().min(MAX_LITERAL)];
            (bytes.len() >= MIN_LITERAL).then(|| literals.insert_full(bytes.to_ascii_lowercase()).0)
        };
        let required: Vec<Vec<usize>> =
            definitions.map(|own| own.into_iter().filter_map(&mut intern).collect()).collect();

        let mut users = vec![0; literals.len()];
        required.iter().flatten().for_each(|&literal| users[literal] += 1);
        let mut keyed = vec![Vec::new(); literals.len()];
        let mut without_literals = Vec::new();
        for (definition, own) in required.iter().enumerate() {
            let rarest = own.iter().min_by_key(|&&literal| users[literal]);
            rarest.map_or(&mut without_literals, |&literal| &mut keyed[literal]).push(definition);
        }

        let searcher = AhoCorasick::builder().ascii_case_insensitive(true).prefilter(false).build(&literals);
        let searcher = searcher.expect("short literals fit the automaton");
        Self { searcher, required, keyed, without_literals }
    }

    /// In order. Every definition that can match is among them.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let mut present = Vec::with_capacity(16);
        present.extend(self.searcher.find_overlapping_iter(text).map(|found| found.pattern().as_usize()));
        present.sort_unstable();
        present.dedup();
        let keyed = present.iter().flat_map(|&literal| &self.keyed[literal]);
        let complete = keyed.filter(|&&index| self.required[index].iter().all(|id| present.binary_search(id).is_ok()));
        let mut candidates: Vec<_> = complete.chain(&self.without_literals).copied().collect();
        candidates.sort_unstable();
        candidates
    }
}
