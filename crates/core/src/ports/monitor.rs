use async_trait::async_trait;

use super::{Scenario, StepCall};
use crate::fault::Fault;

/// Looks at the app between steps, as invariants do.
#[async_trait]
pub trait Monitor: Send + Sync {
    /// Comes after a step that has not failed, and a fault becomes that step's. `is_last` says that no more will run.
    async fn after_step(&self, call: StepCall, is_last: bool) -> Result<(), Fault>;

    /// Comes for every scenario that started, however it ended, before its capabilities are released.
    async fn end_scenario(&self, scenario: &Scenario);
}
