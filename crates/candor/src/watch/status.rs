//! What a watch tells. These are also the lines of `candor watch --json`.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use candor_core::{
    diagnostic::Diagnostic,
    ports::BuildStatus,
    result::RunResult,
    verdict::Verdict,
    watch::{Standing, Why},
};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    /// `loading`, `building`, `running`, `settling`, `slowed`, `paused`, `blocked`, `idle` or `stopped`.
    pub state: &'static str,
    /// What it is doing, or why nothing ran.
    pub why: String,
    /// How many runs have ended.
    pub runs: usize,
    /// Of the suite as it stands. It is 0 only if every scenario has passed since the last change.
    pub exit_code: u8,
    pub scenarios: Standing,
    /// How each last ended.
    pub builds: BTreeMap<String, BuildStatus>,
    /// Those of the config as it was last read, or else of the last run.
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    pub last: Option<Arc<RunResult>>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Notice<'a> {
    Status(&'a Status),
    /// One that is in no run's result.
    Diagnostic(&'a Diagnostic),
    BuildFinished(&'a BuildStatus),
    RunStarted {
        run: usize,
        files: &'a BTreeSet<Arc<str>>,
        builds: &'a BTreeSet<String>,
    },
    RunFinished {
        run: usize,
        result: &'a RunResult,
    },
}

impl Default for Status {
    fn default() -> Self {
        let (runs, scenarios, builds, diagnostics, last) = Default::default();
        let (state, why, exit_code) = (Why::Loading.state(), Why::Loading.to_string(), Verdict::Degraded.exit_code());
        Self { state, why, runs, exit_code, scenarios, builds, diagnostics, last }
    }
}
