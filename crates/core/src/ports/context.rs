use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;

use super::LiveCapability;
use crate::{JsonObject, capture::Evidence, fault::Fault, plan::ScenarioPlan, timing::TimingSetting};

/// The way back into the engine for one call of a step or hook. It closes when that call ends or times out: writes
/// are then dropped and `run` fails, so late code cannot touch what comes after it.
#[async_trait]
pub trait Context: Send + Sync {
    fn bindings(&self) -> BTreeMap<String, String>;

    fn bind(&self, name: &str, value: &str);

    /// The user's part of `ctx`, as far as it is JSON. A change gives a new `Arc`.
    fn data(&self) -> Arc<JsonObject>;

    /// In the order in which they were provisioned.
    fn capabilities(&self) -> Vec<LiveCapability>;

    /// Keeps text with the step or hook. It is appended as it is, so it brings its own line ends.
    fn log(&self, text: &str);

    fn attach(&self, kind: &str, evidence: Evidence);

    /// Replaces the engine's own measure of the call, for one that ran ahead.
    fn took(&self, duration: Duration);

    /// Makes sure that the call does not time out during the next `wait`.
    fn allow(&self, wait: Duration);

    /// Runs a step by its text, as part of this call. It may use only the actors that the plan knows.
    async fn run(&self, text: &str, timing: TimingSetting) -> Result<(), Fault>;
}

/// One run of one scenario.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// Unique in the run.
    pub id: usize,
    pub key: ScenarioKey,
    pub plan: Arc<ScenarioPlan>,
    pub group: Option<String>,
    /// From `--base-url` or the group; it overrides an interface's own.
    pub base_url: Option<String>,
    /// Exists if the scenario has a hook.
    pub artifacts_dir: PathBuf,
    pub run: Arc<RunSettings>,
    pub started_at: std::time::SystemTime,
}

impl Scenario {
    /// The base URL that hooks are told: the scenario's own, or else that of an interface that it uses, web first.
    pub fn app_url(&self) -> Option<&str> {
        let interfaces = self.plan.needs.iter().map(|need| &need.interface).filter(|it| it.base_url.is_some());
        let likeliest = interfaces.min_by_key(|it| it.interface_type != "web");
        self.base_url.as_deref().or_else(|| likeliest?.base_url.as_deref())
    }
}

/// What to keep a scenario's state by. Its id comes again when a plan runs twice at once, and a live session has a
/// new [`Scenario`] for each lot of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScenarioKey(u64);

impl ScenarioKey {
    /// Unlike any other in the process.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What holds for the whole run.
#[derive(Debug, Default)]
pub struct RunSettings {
    pub seed: u64,
    /// The folder of the config, or the working folder. Absolute.
    pub root: PathBuf,
    /// Absolute.
    pub results_dir: PathBuf,
    pub max_parallel: usize,
    pub headed: bool,
    /// `[timing]`, for hooks. A step has its own, already resolved.
    pub timing: TimingSetting,
    /// The capture kinds that may be asked for, so that adapters record no others.
    pub capture: Vec<String>,
    /// By name.
    pub secrets: BTreeMap<String, String>,
}
