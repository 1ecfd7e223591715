//! One result from those of a run's shards.

use std::{collections::BTreeMap, hash::Hash, sync::Arc};

use indexmap::IndexSet;

use crate::{
    diagnostic::Diagnostic,
    result::{GroupResult, Mishap, RESULT_VERSION, RunResult, Shard},
};

/// Each result comes with the name of where it was found. The exit code is left for the caller to compute.
pub fn merge(results: impl IntoIterator<Item = (String, RunResult)>) -> RunResult {
    let mut merged = RunResult { version: RESULT_VERSION, ..RunResult::default() };
    let mut shards: BTreeMap<usize, (String, Shard, RunResult)> = BTreeMap::new();
    for (name, mut result) in results {
        match admit(&name, &result, &shards) {
            Ok(shard) => {
                // Every shard carries the sources of the whole plan, so one copy will do.
                merged.sources = std::mem::take(&mut result.sources);
                shards.insert(shard.index, (name, shard, result));
            }
            Err(problem) => merged.spoil(Mishap::Refused, *problem),
        }
    }
    let Some((_, Shard { count, .. }, first)) = shards.values().next() else { return merged };
    let missing: Vec<String> =
        (1..=*count).filter(|it| !shards.contains_key(it)).map(|it| format!("{it}/{count}")).collect();
    if !missing.is_empty() {
        let message = format!("no result for shard {}, so a part of the suite has no verdict", missing.join(", "));
        merged.spoil(Mishap::LostReport, Diagnostic::error("missing-shard", message));
    }
    if shards.values().any(|(.., result)| result.info.seed != first.info.seed) {
        let seeds: Vec<String> =
            shards.values().map(|(_, shard, it)| format!("{} for shard {}", it.info.seed, shard.index)).collect();
        let note = Diagnostic::note("different-seeds", format!("the shards had different seeds: {}", seeds.join(", ")));
        merged.diagnostics.push(note.suggesting("Give every shard the same --seed.".to_owned()));
    }
    merged.info = first.info.clone();
    merged.info.started_at_ms = shards.values().map(|(.., it)| it.info.started_at_ms).min().unwrap_or_default();
    (merged.info.shard, merged.info.results_dir, merged.info.planned, merged.info.max_parallel) = (None, None, 0, 0);
    for (.., result) in shards.into_values() {
        add(&mut merged, result);
    }
    without_repeats(&mut merged.mishaps);
    without_repeats(&mut merged.diagnostics);
    merged.groups.iter_mut().for_each(|group| group.scenarios.sort_by_key(|scenario| scenario.id));
    merged.groups.sort_by_key(|group| group.scenarios.first().map(|scenario| scenario.id));
    merged
}

fn admit(
    name: &str,
    result: &RunResult,
    shards: &BTreeMap<usize, (String, Shard, RunResult)>,
) -> Result<Shard, Box<Diagnostic>> {
    let Some(shard) = result.info.shard.clone().filter(|_| !result.info.dry_run) else {
        return Err(Diagnostic::error("not-a-shard", format!("{name} is not the result of a run with --shard")).into());
    };
    if let Some((other, ..)) =
        shards.values().next().filter(|(_, it, _)| (&it.plan, it.count) != (&shard.plan, shard.count))
    {
        let remedy = "Run every shard from the same folder of the same commit, with the same selection, --seed, shard count and timings.";
        return Err(Diagnostic::error("foreign-shard", format!("{name} is from another plan than {other}"))
            .suggesting(remedy.to_owned())
            .into());
    }
    match shards.get(&shard.index) {
        Some((other, ..)) => {
            let message = format!("shard {}/{} is there twice: {other} and {name}", shard.index, shard.count);
            Err(Diagnostic::error("repeated-shard", message).into())
        }
        None => Ok(shard),
    }
}

/// Shards get lanes of their own on one timeline.
fn add(merged: &mut RunResult, mut shard: RunResult) {
    let delay = (shard.info.started_at_ms - merged.info.started_at_ms) as f64;
    for mut group in shard.groups {
        for scenario in group.scenarios.iter_mut().map(Arc::make_mut).filter(|it| it.not_run.is_none()) {
            scenario.lane += merged.info.max_parallel;
            scenario.started_ms += delay;
            scenario.steps.iter_mut().for_each(|step| step.started_ms += delay);
            scenario.hooks.iter_mut().for_each(|hook| hook.started_ms += delay);
        }
        match merged.groups.iter_mut().find(|it| it.label == group.label) {
            Some(GroupResult { refusal, duration_ms, scenarios, .. }) => {
                *refusal = refusal.take().or(group.refusal);
                *duration_ms = duration_ms.max(group.duration_ms);
                scenarios.extend(group.scenarios);
            }
            None => merged.groups.push(group),
        }
    }
    shard.hooks.iter_mut().for_each(|hook| hook.started_ms += delay);
    merged.hooks.extend(shard.hooks);
    merged.info.planned += shard.info.planned;
    merged.info.max_parallel += shard.info.max_parallel;
    merged.info.allow_pending &= shard.info.allow_pending;
    merged.duration_ms = merged.duration_ms.max(delay + shard.duration_ms);
    merged.mishaps.extend(shard.mishaps);
    merged.diagnostics.extend(shard.diagnostics);
}

fn without_repeats<T: Eq + Hash>(all: &mut Vec<T>) {
    *all = std::mem::take(all).into_iter().collect::<IndexSet<T>>().into_iter().collect();
}
