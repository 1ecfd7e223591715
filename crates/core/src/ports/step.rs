use std::sync::Arc;

use async_trait::async_trait;

use super::{Capability, Context, Ending, Scenario};
use crate::{
    JsonObject,
    argument::Argument,
    fault::Fault,
    plan::{PlannedStep, Wait},
    result::HookResult,
    timing::Timing,
};

/// The code behind a step declaration. The engine drops the future when the step times out or the run is interrupted.
#[async_trait]
pub trait Step: Send + Sync {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault>;
}

#[derive(Clone)]
pub struct StepCall {
    pub scenario: Arc<Scenario>,
    /// Index among the scenario's steps. A step run through [`Context::run`] has its caller's.
    pub index: usize,
    pub step: PlannedStep,
    pub arguments: Vec<Argument>,
    pub timing: Timing,
    /// That of the step's interface and subject.
    pub capability: Option<Arc<dyn Capability>>,
    pub context: Arc<dyn Context>,
}

impl StepCall {
    /// In a trial, how long a quiet page is waited for.
    pub fn wait(&self) -> Option<Wait> {
        self.scenario.plan.trial.as_ref()?.waits.get(self.index).copied()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepReturn {
    Done,
    /// Done, and this is the value that it saw.
    Saw(String),
    /// Done, and this is now the user's part of the context.
    Replace(JsonObject),
    Pending,
    /// The scenario skips itself.
    Skipped,
}

/// A place outside Candor's process where user code runs and keeps state for a scenario.
#[async_trait]
pub trait Host: Send + Sync {
    /// Comes first for every scenario, outside any step's or hook's time. The host sets its own limits on how long it
    /// takes to get ready. After a fault nothing of the scenario runs.
    async fn begin_scenario(&self, _scenario: &Arc<Scenario>) -> Result<(), Fault> {
        Ok(())
    }

    /// Says that these steps, all its own, come next with nothing to do between them. The host may run them back to
    /// back, stopping at the first that does not pass; [`Step::run`] is still called for each, to collect its result.
    fn run_ahead(&self, calls: &[&StepCall]);

    /// Comes last for every scenario that started, whether it used the host or not.
    async fn end_scenario(&self, scenario: &Scenario, ending: Ending);

    /// Ends its processes, and returns the once-per-run hooks that ran in them.
    async fn shut_down(&self) -> Vec<HookResult>;
}
