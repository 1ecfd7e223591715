//! The one stream of events that a run emits. Secrets are already masked in it.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    diagnostic::{Diagnostic, Place},
    result::{RunInfo, RunResult, ScenarioResult, Source, StepStatus},
};

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    RunStarted {
        version: u32,
        #[serde(flatten)]
        info: RunInfo,
        #[serde(skip)]
        sources: Arc<[Source]>,
    },
    Diagnostic(Diagnostic),
    GroupStarted {
        label: Option<String>,
    },
    ScenarioStarted {
        id: usize,
        name: String,
        #[serde(flatten)]
        place: Place,
    },
    StepStarted {
        scenario: usize,
        index: usize,
        text: Arc<str>,
        subject: Option<String>,
        verb: Option<String>,
        object: Option<String>,
        interface: Option<String>,
    },
    StepFinished {
        scenario: usize,
        index: usize,
        status: StepStatus,
        duration_ms: f64,
    },
    /// Comes for every planned scenario, also one that did not run.
    ScenarioFinished(Arc<ScenarioResult>),
    GroupFinished {
        label: Option<String>,
        refusal: Option<String>,
    },
    RunFinished(Arc<RunResult>),
}
