//! The one place where an exit code is computed.

use crate::{
    mutation::result::MutationResult,
    result::{Mishap, RunResult, ScenarioResult, ScenarioStatus, StepStatus},
};

/// Worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Passed,
    Failed,
    Degraded,
    Refused,
    Crashed,
    Interrupted,
    Terminated,
}

impl Verdict {
    pub fn of(run: &RunResult) -> Self {
        let mishaps = run.mishaps.iter().copied().map(Self::of_mishap);
        let groups = run.groups.iter().filter(|group| group.refusal.is_some()).map(|_| Self::Refused);
        let hooks = run.hooks.iter().filter(|hook| hook.status == StepStatus::Failed).map(|_| Self::Degraded);
        mishaps.chain(groups).chain(hooks).fold(Self::of_scenarios(run), Self::max)
    }

    /// What its mutants add to a mutation run's verdict. A survivor is a finding, not a failure.
    pub fn of_mutants(run: &MutationResult) -> Self {
        if run.listed {
            Self::Passed
        } else if run.score.inconclusive + run.score.pending > 0 {
            Self::Degraded
        } else if run.min_score.is_some_and(|least| run.score.is_below(least)) {
            Self::Failed
        } else {
            Self::Passed
        }
    }

    pub fn of_mishap(mishap: Mishap) -> Self {
        match mishap {
            Mishap::Refused => Self::Refused,
            Mishap::LostReport => Self::Degraded,
            Mishap::Crashed => Self::Crashed,
            Mishap::Interrupted => Self::Interrupted,
            Mishap::Terminated => Self::Terminated,
        }
    }

    /// What one scenario adds to the run's verdict.
    pub fn of_scenario(scenario: &ScenarioResult, allow_pending: bool) -> Self {
        match scenario.status {
            ScenarioStatus::Passed | ScenarioStatus::Skipped => Self::Passed,
            ScenarioStatus::Pending if allow_pending || scenario.allow_pending => Self::Passed,
            ScenarioStatus::Pending | ScenarioStatus::Failed => Self::Failed,
            ScenarioStatus::Incomplete | ScenarioStatus::Error => Self::Degraded,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Refused => 2,
            Self::Crashed => 3,
            Self::Degraded => 4,
            Self::Interrupted => 130,
            Self::Terminated => 143,
        }
    }

    fn of_scenarios(run: &RunResult) -> Self {
        let Some(worst) = run.scenarios().map(|scenario| Self::of_scenario(scenario, run.info.allow_pending)).max()
        else {
            return Self::Refused;
        };
        if run.info.dry_run || worst != Self::Passed {
            return worst;
        }
        let all_ran = run.scenarios().count() == run.info.planned && run.scenarios().all(|it| it.not_run.is_none());
        let all_skipped = run.scenarios().all(|it| it.status == ScenarioStatus::Skipped);
        if all_ran && !all_skipped { Self::Passed } else { Self::Degraded }
    }
}
