//! What all reports say of the run as a whole.

use std::{collections::BTreeMap, sync::Arc};

use candor_core::{
    result::{Mishap, RunInfo, RunResult, ScenarioResult, ScenarioStatus, StepStatus},
    verdict::Verdict,
};

use crate::{findings::Part, render_diagnostic, text::counted};

pub fn verdict_name(run: &RunResult) -> &'static str {
    match run.exit_code {
        0 if run.info.dry_run => "Planned",
        0 => "Passed",
        1 => "Failed",
        2 => "Refused",
        3 => "Crashed",
        130 | 143 => "Interrupted",
        _ => "Degraded",
    }
}

/// Why the run speaks for less than the whole suite.
pub fn caveats(info: &RunInfo) -> Vec<String> {
    let dry = info.dry_run.then(|| "dry run: nothing ran".to_owned());
    let shard = info.shard.as_ref().map(|shard| format!("shard {} of {}", shard.index, shard.count));
    let partial = info.partial.as_ref().map(|why| format!("partial run: {why}"));
    [dry, shard, partial].into_iter().flatten().collect()
}

/// Whether the scenario, by itself, makes the exit code other than 0.
pub fn spoils(scenario: &ScenarioResult, info: &RunInfo) -> bool {
    Verdict::of_scenario(scenario, info.allow_pending) != Verdict::Passed
}

/// The scenarios of each feature file, with the label of their group.
pub fn features(run: &RunResult) -> impl Iterator<Item = (Option<&str>, &[Arc<ScenarioResult>])> {
    run.groups.iter().flat_map(|group| {
        let files = group.scenarios.chunk_by(|one, next| one.place.file == next.place.file);
        files.map(|scenarios| (group.label.as_deref(), scenarios))
    })
}

/// The run's errors as plain text.
pub fn errors(run: &RunResult) -> String {
    let errors = run.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    errors.map(|error| render_diagnostic(error, false)).collect::<Vec<_>>().join("\n")
}

/// How many scenarios have each status, worst first. Those that never started are counted apart.
#[derive(Default)]
pub struct Tally {
    statuses: BTreeMap<ScenarioStatus, usize>,
    not_run: usize,
}

impl Tally {
    pub fn of(run: &RunResult) -> Self {
        let mut tally = Self::default();
        run.scenarios().for_each(|scenario| tally.add(scenario));
        tally
    }

    pub fn add(&mut self, scenario: &ScenarioResult) {
        match scenario.not_run {
            Some(_) => self.not_run += 1,
            None => *self.statuses.entry(scenario.status).or_default() += 1,
        }
    }

    pub fn total(&self) -> usize {
        self.statuses.values().sum::<usize>() + self.not_run
    }

    pub fn counts(&self) -> impl Iterator<Item = Count> {
        let ran = self.statuses.iter().rev().map(|(&status, &count)| Count { status, name: status.name(), count });
        let not_run = Count { status: ScenarioStatus::Pending, name: "not run", count: self.not_run };
        ran.chain((self.not_run > 0).then_some(not_run))
    }
}

pub struct Count {
    /// Whose colour it takes.
    pub status: ScenarioStatus,
    pub name: &'static str,
    pub count: usize,
}

impl Count {
    pub fn phrase(&self) -> String {
        match self.status {
            ScenarioStatus::Error => counted(self.count, self.name),
            _ => format!("{} {}", self.count, self.name),
        }
    }
}

/// Every reason outside the scenarios why the run is not green. A report that shows these and the scenarios
/// that [`spoils`] picks cannot look healthier than the exit code.
pub fn troubles(run: &RunResult) -> Vec<String> {
    let mut troubles: Vec<String> = run.mishaps.iter().map(|&mishap| mishap_text(mishap).to_owned()).collect();
    troubles.dedup();
    for group in &run.groups {
        troubles.extend(group.refusal.iter().map(|why| match &group.label {
            Some(label) => format!("The group '{label}' was refused: {why}"),
            None => format!("The suite was refused: {why}"),
        }));
    }
    for hook in run.hooks.iter().filter(|hook| hook.status == StepStatus::Failed) {
        let why = hook.error.as_ref().map(|fault| format!(": {fault}")).unwrap_or_default();
        troubles.push(format!("{} failed{why}", Part::Hook(hook).title()));
    }
    let by_scenarios = run.scenarios().map(|it| Verdict::of_scenario(it, run.info.allow_pending)).max();
    if troubles.is_empty() && run.exit_code != by_scenarios.map_or(0, Verdict::exit_code) {
        troubles.push(unexplained(run));
    }
    troubles
}

fn mishap_text(mishap: Mishap) -> &'static str {
    match mishap {
        Mishap::Refused => "The run could not be planned",
        Mishap::LostReport => "A report or result was lost",
        Mishap::Crashed => "Candor crashed",
        Mishap::Interrupted => "The run was interrupted",
        Mishap::Terminated => "The run was terminated",
    }
}

fn unexplained(run: &RunResult) -> String {
    let with_result = run.scenarios().filter(|scenario| scenario.not_run.is_none()).count();
    let planned = run.info.planned.max(run.scenarios().count());
    if planned == 0 {
        "No scenario was selected".to_owned()
    } else if with_result < planned {
        format!("Only {with_result} of {} ran", counted(planned, "planned scenario"))
    } else if run.scenarios().all(|scenario| scenario.status == ScenarioStatus::Skipped) {
        "Nothing passed: every scenario skipped itself".to_owned()
    } else {
        let error = run.diagnostics.iter().find(|it| it.is_error());
        error.map_or_else(|| format!("The run ended with exit code {}", run.exit_code), |it| it.message.clone())
    }
}
