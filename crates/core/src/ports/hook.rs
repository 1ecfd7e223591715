use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;

use super::{Context, Scenario};
use crate::{fault::Fault, result::ScenarioStatus};

/// The code behind a hook declaration. Only the halves that it declares are called.
#[async_trait]
pub trait Hook: Send + Sync {
    async fn before(&self, call: HookCall) -> Result<HookReturn, Fault>;

    async fn after(&self, call: HookCall, outcome: Outcome) -> Result<HookReturn, Fault>;
}

#[derive(Clone)]
pub struct HookCall {
    pub scenario: Arc<Scenario>,
    /// For a per-step hook, the index of its step.
    pub step: Option<usize>,
    pub context: Arc<dyn Context>,
}

/// How the scenario, or for a per-step hook the step, has gone so far.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub status: ScenarioStatus,
    pub error: Option<Fault>,
    pub duration_ms: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HookReturn {
    Nothing,
    /// As the user's code gave it. The engine checks its shape.
    Value(serde_json::Value),
    /// Only cucumber-js hooks can end a scenario in these two ways.
    Pending,
    Skipped,
}
