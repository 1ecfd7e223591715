//! What the runs of scenarios say about a mutant.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use super::result::{Kill, MutantResult, MutantStatus, Operator};
use crate::{
    plan::ScenarioPlan,
    result::{ScenarioResult, ScenarioStatus, StepResult, StepStatus},
};

/// One run of one scenario, with a mutant switched on.
pub struct Attempt {
    /// The scenario's position among the run's.
    pub scenario: usize,
    pub plan: Arc<ScenarioPlan>,
    pub result: Arc<ScenarioResult>,
    pub signs: Signs,
}

/// What was seen beside the scenario's result.
#[derive(Clone, Debug, Default)]
pub struct Signs {
    /// The mutant was reached while it was switched on.
    pub ran: bool,
    /// A loop went on far longer than any in the baseline, and was broken off.
    pub endless: bool,
    /// A step ran out of time while the page hung, or waited for its server.
    pub stalled: bool,
    /// A server failed, or gave no answer.
    pub troubled: bool,
    /// The hosts that the page was kept from, beyond those that it also tried in the baseline.
    pub blocked: BTreeSet<String>,
    /// Why a declared fault could not be put in.
    pub obstacle: Option<String>,
}

/// What one scenario says.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// It passed, though the mutant ran.
    Passed,
    /// It passed, and the mutant did not run. With the obstacle, if there was one.
    Missed(Option<String>),
    Killed(Kill),
    TimedOut(String),
    Unclear(String),
}

/// A mutant, and what the scenarios have said so far.
pub struct Case {
    pub result: MutantResult,
    doubt: Option<String>,
    missed: Vec<(usize, Option<String>)>,
}

impl Attempt {
    /// `None` where the clock, the server or the machinery may have had a hand in it. That takes a control, and then
    /// another attempt with the full deadlines.
    pub fn at_first_sight(&self) -> Option<Finding> {
        let Signs { stalled, troubled, .. } = self.signs;
        let finding = self.once_confirmed();
        let stands = match finding {
            Finding::Passed | Finding::Missed(_) => true,
            Finding::Killed(_) => !stalled && !troubled,
            Finding::TimedOut(_) | Finding::Unclear(_) => false,
        };
        (stands && !self.was_late()).then_some(finding)
    }

    /// For an attempt with the full deadlines, beside a control that passed.
    pub fn once_confirmed(&self) -> Finding {
        let Self { result, signs, .. } = self;
        if signs.endless && signs.ran {
            return Finding::TimedOut(format!("a loop does not end in '{}'", result.name));
        }
        if result.status == ScenarioStatus::Passed {
            return if signs.ran { Finding::Passed } else { Finding::Missed(signs.obstacle.clone()) };
        }
        let cause = cause(result);
        let stopped = result.steps.iter().position(|step| step.status != StepStatus::Passed);
        let is_late = |index: usize| took(&result.steps[index]) >= self.plan.steps[index].bound.timing.deadline;
        let was_cut_off = |index: usize| took(&result.steps[index]) >= self.plan.steps[index].bound.timeout;
        let failed = result.steps.iter().find(|step| step.status == StepStatus::Failed);
        match (result.status, failed, stopped) {
            _ if !signs.ran => Finding::Unclear(format!("{cause}, before the mutant had run")),
            _ if !signs.blocked.is_empty() => {
                let hosts = Vec::from_iter(signs.blocked.iter().map(String::as_str)).join(", ");
                Finding::Unclear(format!("the mutated app tried to reach {hosts}, and was kept from it"))
            }
            (ScenarioStatus::Failed, _, Some(index)) if signs.stalled || was_cut_off(index) => Finding::TimedOut(cause),
            (ScenarioStatus::Incomplete, _, Some(index)) if is_late(index) => Finding::TimedOut(cause),
            (ScenarioStatus::Failed, Some(step), _) => Finding::Killed(Kill {
                scenario: self.scenario,
                step: step.text.to_string(),
                place: step.place.clone(),
                message: step.error.as_ref().map(ToString::to_string).unwrap_or_default(),
            }),
            _ => Finding::Unclear(cause),
        }
    }

    /// Whether a step failed at its deadline, or went past one that had been shortened.
    fn was_late(&self) -> bool {
        let waits = self.plan.trial.iter().flat_map(|trial| &trial.waits);
        self.plan.steps.iter().zip(&self.result.steps).zip(waits).any(|((planned, step), wait)| {
            let deadline = planned.bound.timing.deadline;
            took(step) >= deadline && (step.status != StepStatus::Passed || deadline < wait.deadline)
        })
    }
}

impl Case {
    pub fn new(result: MutantResult) -> Self {
        Self { result, doubt: None, missed: Vec::new() }
    }

    pub fn is_open(&self) -> bool {
        self.result.status == MutantStatus::Pending
    }

    pub fn take(&mut self, scenario: usize, finding: Finding) {
        let result = &mut self.result;
        match finding {
            Finding::Passed => result.passed.push(scenario),
            Finding::Missed(obstacle) => self.missed.push((scenario, obstacle)),
            Finding::Killed(kill) => (result.status, result.killed_by) = (MutantStatus::Killed, Some(kill)),
            Finding::TimedOut(why) => (result.status, result.reason) = (MutantStatus::Timeout, Some(why)),
            Finding::Unclear(why) => drop(self.doubt.get_or_insert(why)),
        }
    }

    /// Comes once it is decided, or every scenario that may reach it has been heard.
    pub fn close(&mut self) {
        let result = &mut self.result;
        result.passed.sort_unstable();
        // The baseline shows which scenarios reach any other mutant. For these, only trying does.
        if matches!(result.mutant.operator, Operator::Declared | Operator::Event | Operator::Subscription) {
            let killer = result.killed_by.as_ref().map(|kill| kill.scenario);
            result.covered_by.retain(|scenario| result.passed.contains(scenario) || killer == Some(*scenario));
        }
        if result.status != MutantStatus::Pending {
            return;
        }
        let never_put_in = self.missed.iter().all(|(_, obstacle)| obstacle.is_some());
        let obstacle = self.missed.first().and_then(|(_, obstacle)| obstacle.clone()).filter(|_| never_put_in);
        (result.status, result.reason) = match (self.doubt.take(), obstacle) {
            (Some(doubt), _) => (MutantStatus::Inconclusive, Some(doubt)),
            _ if !result.passed.is_empty() => (MutantStatus::Survived, None),
            (_, Some(obstacle)) => (MutantStatus::Inconclusive, Some(obstacle)),
            _ if result.covered_by.is_empty() => (MutantStatus::NotCovered, None),
            _ => (MutantStatus::Inconclusive, Some("the baseline reached it, but no later run did".to_owned())),
        };
    }

    /// For a kill by a scenario that has since failed without any mutant.
    pub fn overturn(&mut self, why: &str) {
        let result = &mut self.result;
        (result.status, result.killed_by, result.reason) = (MutantStatus::Inconclusive, None, Some(why.to_owned()));
    }
}

/// Why a scenario did not pass, in one sentence.
pub fn cause(result: &ScenarioResult) -> String {
    let step = result.steps.iter().find_map(|step| Some(format!("at `{}`: {}", step.text, step.error.as_ref()?)));
    let hook = || result.hooks.iter().find_map(|hook| Some(format!("in {}: {}", hook.name, hook.error.as_ref()?)));
    let other = || result.error.as_ref().map(|fault| format!("with: {fault}"));
    match step.or_else(hook).or_else(other) {
        Some(how) => format!("'{}' stopped {how}", result.name),
        None => format!("'{}' was {}", result.name, result.status.name()),
    }
}

fn took(step: &StepResult) -> Duration {
    // The page's clock is coarser than the engine's, and may ring a little early.
    Duration::from_secs_f64((step.duration_ms + 5.0) / 1000.0)
}
