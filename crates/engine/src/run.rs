//! One project's run, from its first group to the shutting down of adapters and hosts.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    pin::pin,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use candor_core::{
    capture::CapturePolicy,
    config::Provisioning,
    declaration::Origin,
    diagnostic::Diagnostic,
    event::Event,
    fault::{Fault, FaultKind},
    plan::GroupPlan,
    ports::RunSettings,
    registry::Registry,
    result::{GroupResult, HookResult},
    schedule::Job,
    secrets::Masker,
};
use futures_util::{
    FutureExt,
    future::{join, join_all},
};
use indexmap::IndexMap;

use crate::{
    Events, Halt, HaltReason, Warm, group,
    guard::{Stage, TimeLimit, guard},
    lock, millis,
    results_folder::ResultsFolder,
    wardrobe::Taken,
};

/// Hosts time their own once-per-run hooks; this only catches one that never returns.
const SHUT_DOWN_LIMIT: Duration = Duration::from_secs(600);

/// Everything that a run needs beside its plan.
#[derive(Clone)]
pub struct Run {
    pub registry: Registry,
    pub settings: Arc<RunSettings>,
    pub options: Options,
    /// What every `started_ms` counts from.
    pub started: Instant,
    /// None where nothing is to run.
    pub folder: Option<Arc<ResultsFolder>>,
    pub masker: Arc<Masker>,
    pub events: Events,
    pub halt: Halt,
    /// With one, the run leaves its last group and its adapters up for the next.
    pub warm: Option<Arc<Warm>>,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub dry_run: bool,
    /// A dry run's results leave out the steps, which are most of their size, because no report will show them.
    pub brief_preview: bool,
    pub allow_pending: bool,
    pub provisioning: Provisioning,
    pub capture: IndexMap<String, CapturePolicy>,
    pub step_timeout: Duration,
    pub fail_fast: bool,
    /// Overrides that of every group and interface.
    pub base_url: Option<String>,
    /// The project's config, for groups' `start`.
    pub config: Arc<serde_json::Value>,
}

/// What groups and scenarios share while the run lasts.
pub(crate) struct Running {
    run: Run,
    diagnostics: Mutex<Vec<Diagnostic>>,
    /// Makes `{unique}` differ between runs, even those with one seed.
    nonce: RandomState,
    pub costumes: Arc<WornCostumes>,
    /// Those of the declared steps, as results show them. None for a built-in step.
    pub patterns: Vec<Option<Arc<str>>>,
}

/// By name. They are taken for as long as their browsers are open.
pub(crate) type WornCostumes = Mutex<HashMap<String, Taken>>;

/// One project's share of a run's result. Secrets are not yet masked in it.
#[derive(Debug)]
pub struct Findings {
    pub groups: Vec<GroupResult>,
    /// Once-per-run hooks.
    pub hooks: Vec<HookResult>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Run {
    /// Runs the groups in order. `RunStarted` and `RunFinished` are the caller's, since a run may hold several projects.
    pub async fn execute(self, groups: Vec<(GroupPlan, Vec<Job>)>) -> Findings {
        let run = self.begin();
        let mut results = Vec::new();
        for (plan, jobs) in groups.into_iter().filter(|(plan, jobs)| plan.is_refused() || !jobs.is_empty()) {
            results.push(group::run(&run, plan, jobs).await);
        }
        run.end(results).await
    }

    pub(crate) fn begin(self) -> Arc<Running> {
        let run = Running::new(self);
        if let Some(warm) = &run.warm {
            warm.note(&run);
        }
        Arc::new(run)
    }
}

impl Running {
    fn new(run: Run) -> Self {
        let costumes = run.warm.as_ref().map(|warm| warm.costumes.clone()).unwrap_or_default();
        let patterns = run.registry.declarations().steps.iter().map(|step| match (step.origin, &step.regex_flags) {
            (Origin::BuiltIn, _) => None,
            (_, Some(flags)) => Some(format!("/{}/{flags}", step.pattern).into()),
            (_, None) => Some(step.pattern.as_str().into()),
        });
        let patterns = patterns.collect();
        Self { run, diagnostics: Mutex::default(), nonce: RandomState::new(), costumes, patterns }
    }

    /// Shuts down what is not to stay warm.
    pub async fn end(&self, groups: Vec<GroupResult>) -> Findings {
        let hooks = match &self.warm {
            None => join(self.shut_down_adapters(), self.shut_down_hosts()).await.1,
            // A once-per-run hook is a part of this run's verdict.
            Some(_) => self.shut_down_hosts().await,
        };
        Findings { groups, hooks, diagnostics: std::mem::take(&mut *lock(&self.diagnostics)) }
    }

    /// The same settings and code, for teardown that comes after this run's reports are closed.
    pub fn detached(&self) -> Self {
        let run = Run { events: Events::unheard(), halt: Halt::default(), warm: None, ..self.run.clone() };
        Self { costumes: self.costumes.clone(), ..Self::new(run) }
    }

    pub fn take_masked_diagnostics(&self) -> Vec<Diagnostic> {
        self.masker.mask(std::mem::take(&mut *lock(&self.diagnostics)))
    }

    pub fn diagnose(&self, diagnostic: Diagnostic) {
        lock(&self.diagnostics).push(diagnostic.clone());
        self.events.emit(Event::Diagnostic(diagnostic));
    }

    pub fn elapsed_ms(&self) -> f64 {
        millis(self.started.elapsed())
    }

    /// A letter, eight letters or digits, and a digit: it fits in names, addresses and identifiers, and is no word.
    pub fn unique_token(&self, scenario: usize) -> String {
        let mut bits = self.nonce.hash_one(scenario);
        let next = |base: u32| {
            let digit = (bits % u64::from(base)) as u32;
            bits /= u64::from(base);
            char::from_digit(if base == 10 { digit } else { 35 - digit }, 36).expect("a digit below 36")
        };
        [26, 36, 36, 36, 36, 36, 36, 36, 36, 10].into_iter().map(next).collect()
    }

    /// A call to Candor's own machinery, where not returning in time means that no answer exists.
    pub async fn call<T>(
        &self,
        what: &str,
        timeout: Duration,
        stage: Stage,
        call: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let returned = guard(pin!(call), &TimeLimit::new(timeout), &self.halt, stage).await;
        returned.unwrap_or_else(|cut| Err(cut.into_fault(what, FaultKind::NoAnswer)))
    }

    /// Teardown that has no verdict to change: its failure is only listed.
    pub async fn clean_up(&self, what: &str, call: impl Future<Output = Result<(), Fault>>) {
        self.list_failure(what, self.call(what, self.machinery_timeout(), Stage::Teardown, call).await);
    }

    pub fn list_failure(&self, what: &str, cleaned_up: Result<(), Fault>) {
        if let Err(fault) = cleaned_up {
            self.diagnose(Diagnostic::warning("cleanup-failed", format!("{what} failed: {fault}")));
        }
    }

    /// A short `step-timeout-ms` is meant for steps, not for launching or closing a browser.
    pub fn machinery_timeout(&self) -> Duration {
        self.options.step_timeout.max(Duration::from_secs(60))
    }

    pub async fn shut_down_adapters(&self) {
        let adapters = self.registry.adapters().map(|(declaration, adapter)| async move {
            let what = format!("shutting down the adapter '{}'", declaration.name);
            self.clean_up(&what, adapter.shut_down().map(Ok)).await;
        });
        join_all(adapters).await;
        lock(&self.costumes).clear();
    }

    pub async fn shut_down_hosts(&self) -> Vec<HookResult> {
        let hosts = self.registry.hosts().iter().map(|host| async move {
            let hooks = async { Ok(host.shut_down().await) };
            self.call("shutting down the step host", SHUT_DOWN_LIMIT, Stage::Teardown, hooks).await.unwrap_or_else(
                |fault| {
                    self.halt.raise(HaltReason::Crashed);
                    self.diagnose(Diagnostic::error("crash", fault.to_string()));
                    Vec::new()
                },
            )
        });
        join_all(hosts).await.concat()
    }
}

impl std::ops::Deref for Running {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}
