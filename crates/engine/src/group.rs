//! One group: start its system, run its scenarios, stop it.

use std::{collections::HashMap, sync::Arc, time::Duration};

use candor_core::{
    declaration::{AdapterDeclaration, GroupDeclaration, Origin},
    diagnostic::Diagnostic,
    event::Event,
    fault::Fault,
    plan::{Binder, Entrance, GroupPlan},
    ports::{Adapter, Group, GroupCall, Started},
    result::{GroupResult, ScenarioResult},
    schedule::Job,
    shape,
};
use futures_util::FutureExt;

use crate::{HaltReason, endpoints, guard::Stage, parallel, run::Running, scenario};

pub(crate) const DEFAULT_TIMEOUT_MS: u64 = 60_000;
const OUTPUT_LINES_SHOWN: usize = 20;

/// What a started group gives its scenarios.
pub(crate) struct LiveGroup {
    pub run: Arc<Running>,
    pub label: Option<String>,
    pub base_url: Option<String>,
    pub binder: Arc<dyn Binder>,
    pub adapters: HashMap<String, (AdapterDeclaration, Arc<dyn Adapter>)>,
    pub sign_ins: scenario::SignIns,
}

/// A declared group's system, from before its start until it is reaped.
struct System<'a> {
    run: &'a Running,
    declaration: &'a GroupDeclaration,
    code: &'a dyn Group,
}

pub(crate) async fn run(run: &Arc<Running>, plan: GroupPlan, jobs: Vec<Job>) -> GroupResult {
    let started_ms = run.elapsed_ms();
    run.events.expect(jobs.iter().map(|job| job.id).collect());
    run.events.emit(Event::GroupStarted { label: plan.label.clone() });
    let mut result = GroupResult { label: plan.label.clone(), ..GroupResult::default() };
    if plan.is_refused() {
        refuse(run, &mut result, &jobs, "its features have errors");
    } else if run.options.dry_run {
        result.scenarios = jobs.iter().map(|job| finished(run, scenario::preview(run, job))).collect();
    } else if let Some(reason) = run.halt.reason() {
        result.scenarios = not_run(run, &jobs, reason.excuse());
    } else {
        start_and_run(run, plan, jobs, &mut result).await;
    }
    result.duration_ms = run.elapsed_ms() - started_ms;
    run.events.emit(Event::GroupFinished { label: result.label.clone(), refusal: result.refusal.clone() });
    result
}

async fn start_and_run(run: &Arc<Running>, plan: GroupPlan, jobs: Vec<Job>, result: &mut GroupResult) {
    let declared = plan.declaration.map(|index| run.registry.group(index));
    let system = declared.map(|(declaration, code)| System { run, declaration, code: &**code });
    let started = match (endpoints::open(run, &plan).await, &system) {
        (Ok(config), Some(system)) => system.start(config, only_built_in_steps(run, &jobs)).await,
        (opened, _) => opened.map(|_| Started::default()),
    };
    match started {
        Ok(started) => {
            run_scenarios(run, plan, &started, jobs, result).await;
            if let Some(system) = &system {
                system.stop(started).await;
            }
        }
        Err(_) if run.halt.is_interrupted() => result.scenarios = not_run(run, &jobs, HaltReason::Interrupted.excuse()),
        Err(fault) => {
            run.diagnose(start_failure(system.as_ref(), &fault));
            refuse(run, result, &jobs, "it did not start");
        }
    }
    if let Some(system) = system {
        system.reap(result).await;
    }
}

fn start_failure(system: Option<&System<'_>>, fault: &Fault) -> Diagnostic {
    let message = match system {
        Some(it) => format!("the group '{}' did not start: {fault}{}", it.declaration.label, it.output_tail()),
        None => fault.to_string(),
    };
    let place = fault.place.as_ref().or(system.and_then(|it| it.declaration.place.as_ref()));
    Diagnostic::error("group-did-not-start", message).at(place).suggesting(fault.remedy.clone())
}

async fn run_scenarios(
    run: &Arc<Running>,
    plan: GroupPlan,
    started: &Started,
    jobs: Vec<Job>,
    result: &mut GroupResult,
) {
    let declared = plan.declaration.and_then(|index| run.registry.group(index).0.base_url.clone());
    result.base_url = run.options.base_url.clone().or_else(|| started.base_url.clone()).or(declared);
    let own = started.adapters.iter().map(|(declaration, adapter)| (declaration, adapter));
    let adapters =
        run.registry.adapters().chain(own).map(|(it, adapter)| (it.name.clone(), (it.clone(), adapter.clone())));
    let group = LiveGroup {
        run: run.clone(),
        label: plan.label,
        base_url: result.base_url.clone(),
        binder: plan.binder,
        adapters: adapters.collect(),
        sign_ins: Default::default(),
    };
    result.scenarios = parallel::run_all(Arc::new(group), jobs).await;
}

fn only_built_in_steps(run: &Running, jobs: &[Job]) -> bool {
    let steps = &run.registry.declarations().steps;
    let entrances = jobs.iter().flat_map(|job| &job.plan.entrances);
    let sign_ins = entrances.filter_map(|(_, it)| if let Entrance::SignIn(plan) = it { Some(plan) } else { None });
    jobs.iter().map(|job| &job.plan).chain(sign_ins).all(|plan| {
        plan.hooks.is_empty() && plan.steps.iter().all(|step| steps[step.bound.definition].origin == Origin::BuiltIn)
    })
}

fn refuse(run: &Running, result: &mut GroupResult, jobs: &[Job], why: &str) {
    result.refusal = Some(why.to_owned());
    let excuse = match &result.label {
        Some(label) => format!("the group '{label}' was refused: {why}"),
        None => format!("the run was refused: {why}"),
    };
    result.scenarios = not_run(run, jobs, &excuse);
    if run.options.fail_fast {
        run.halt.raise(HaltReason::FailFast);
    }
}

pub(crate) fn not_run(run: &Running, jobs: &[Job], why: &str) -> Vec<Arc<ScenarioResult>> {
    let result = |job| ScenarioResult { not_run: Some(why.to_owned()), ..scenario::blank(run, job) };
    jobs.iter().map(|job| finished(run, result(job))).collect()
}

pub(crate) fn finished(run: &Running, result: ScenarioResult) -> Arc<ScenarioResult> {
    let result = Arc::new(result);
    run.events.emit(Event::ScenarioFinished(result.clone()));
    result
}

impl System<'_> {
    async fn start(&self, config: serde_json::Value, only_built_in_steps: bool) -> Result<Started, Fault> {
        let call = GroupCall { run: self.run.settings.clone(), config: Arc::new(config), only_built_in_steps };
        let mut started = self.run.call("`start`", self.timeout(), Stage::Work, self.code.start(call)).await?;
        shape::check_started(&self.declaration.adapters, &started)?;
        for note in started.notes.drain(..) {
            self.run.diagnose(note);
        }
        Ok(started)
    }

    async fn stop(&self, started: Started) {
        for (declaration, adapter) in started.adapters {
            let what = format!("shutting down the adapter '{}'", declaration.name);
            self.run.clean_up(&what, adapter.shut_down().map(Ok)).await;
        }
        if let Err(fault) = self.run.call("`stop`", self.timeout(), Stage::Teardown, self.code.stop()).await {
            let message = format!("the group '{}' did not stop cleanly: {fault}", self.declaration.label);
            self.keep("the dirty-teardown marker", |folder| folder.mark_dirty(&self.run.masker.mask_text(&message)));
            let place = fault.place.as_ref().or(self.declaration.place.as_ref());
            self.run.diagnose(Diagnostic::warning("stop-failed", message).at(place));
        }
    }

    async fn reap(&self, result: &GroupResult) {
        let label = &self.declaration.label;
        // Taken first: what a server prints on being terminated would push out what explains the failure.
        let tail = self.output_tail();
        self.run.clean_up(&format!("ending the processes of '{label}'"), self.code.reap().map(Ok)).await;
        let output = self.code.output();
        if !output.is_empty() {
            self.keep("its output", |folder| folder.keep_group_output(label, &self.run.masker.mask_text(&output)));
        }
        if !tail.is_empty() && result.scenarios.iter().any(|scenario| scenario.status.is_red()) {
            self.run.diagnose(Diagnostic::note("group-output", format!("the group '{label}' had failures{tail}")));
        }
    }

    fn keep(&self, what: &str, write: impl FnOnce(&crate::results_folder::ResultsFolder) -> std::io::Result<()>) {
        if let Some(Err(error)) = self.run.folder.as_deref().map(write) {
            let message = format!("the group '{}': could not write {what}: {error}", self.declaration.label);
            self.run.diagnose(Diagnostic::warning("unwritable", message));
        }
    }

    fn output_tail(&self) -> String {
        // Masked before it is cut, so that no part of a secret is left at the edge.
        let output = self.run.masker.mask_text(&self.code.output()).into_owned();
        let lines: Vec<&str> = output.trim_end().lines().collect();
        let last = &lines[lines.len().saturating_sub(OUTPUT_LINES_SHOWN)..];
        if last.is_empty() { String::new() } else { format!("\nIts last output:\n  {}", last.join("\n  ")) }
    }

    fn timeout(&self) -> Duration {
        Duration::from_millis(self.declaration.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS))
    }
}
