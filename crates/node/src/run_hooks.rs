//! cucumber-js's `BeforeAll` and `AfterAll`, which run once in each process that serves scenarios.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use candor_core::{
    fault::{Fault, FaultKind},
    result::{HookResult, Phase, StepStatus},
};

use crate::{
    lock,
    wire::{HookEntry, Request, State, Stray},
    worker::Worker,
};

/// An interval that throws would otherwise fill the report.
const MAX_STRAYS: usize = 20;

pub struct RunHooks {
    /// Near enough to the start of the run, which a host is not told.
    started: Instant,
    results: Mutex<Vec<HookResult>>,
}

impl Default for RunHooks {
    fn default() -> Self {
        Self { started: Instant::now(), results: Mutex::default() }
    }
}

impl RunHooks {
    /// `BeforeAll`s stop at the first that fails. `AfterAll`s all run, last defined first.
    pub async fn run(&self, hooks: &[HookEntry], phase: Phase, worker: &Worker) -> Result<(), Fault> {
        let is_before = phase == Phase::BeforeAll;
        let mut chosen: Vec<_> = hooks.iter().enumerate().filter(|(_, hook)| hook.has_before == is_before).collect();
        if !is_before {
            chosen.reverse();
        }
        for (definition, hook) in chosen {
            let started = Instant::now();
            let (error, log) = call(definition, hook, worker).await;
            let refusal = error.clone().filter(|_| is_before);
            let result = self.result(hook.name.clone(), phase, started, error);
            lock(&self.results).push(HookResult { definition: hook.place.clone(), log, ..result });
            if let Some(mut fault) = refusal {
                fault.kind = FaultKind::NoAnswer;
                fault.message = format!("{} failed: {fault}", hook.name);
                return Err(fault);
            }
        }
        Ok(())
    }

    /// An error that came too late for its scenario fails the run, as a hook would.
    pub fn finish(&self, strays: Vec<Stray>) -> Vec<HookResult> {
        let late = strays.into_iter().take(MAX_STRAYS).map(|stray| {
            let name = match stray.name {
                Some(name) => format!("code left running by the scenario '{name}'"),
                None => "code left running outside any scenario".to_owned(),
            };
            let fault = stray.fault.remedy("Await it, or stop it in an After hook.");
            self.result(name, Phase::AfterAll, Instant::now(), Some(fault))
        });
        std::mem::take(&mut *lock(&self.results)).into_iter().chain(late).collect()
    }

    fn result(&self, name: String, phase: Phase, started: Instant, error: Option<Fault>) -> HookResult {
        HookResult {
            name,
            phase,
            status: match error.as_ref().map(|fault| fault.kind) {
                None => StepStatus::Passed,
                Some(FaultKind::NotAttempted) => StepStatus::Incomplete,
                Some(_) => StepStatus::Failed,
            },
            started_ms: (started - self.started).as_secs_f64() * 1000.0,
            duration_ms: started.elapsed().as_secs_f64() * 1000.0,
            definition: None,
            gave: Vec::new(),
            error,
            log: String::new(),
        }
    }
}

/// Its fault, if any, and what it printed.
async fn call(definition: usize, hook: &HookEntry, worker: &Worker) -> (Option<Fault>, String) {
    if let Some(lost) = worker.ailment(None).await {
        return (Some(not_run(&lost)), String::new());
    }
    let ms = hook.timeout_ms.unwrap_or_default();
    let call = worker.link.start_one(State::default(), Request::RunHook { definition });
    match tokio::time::timeout(Duration::from_millis(ms), call.end(None)).await {
        Ok(Ok(end)) => (end.fault, end.log.unwrap_or_default()),
        Ok(Err(lost)) => (Some(lost), worker.link.take_printed()),
        Err(_) => (Some(Fault::wrong(format!("the hook timed out after {ms} ms"))), worker.link.take_printed()),
    }
}

/// For an After that was lost with its process.
pub fn not_run(lost: &Fault) -> Fault {
    Fault::not_attempted(format!("not run, because {lost}"))
}
