//! One group: start its system, run its scenarios, stop it.

use std::{collections::HashMap, sync::Arc};

use candor_core::{
    declaration::{AdapterDeclaration, Origin},
    diagnostic::Diagnostic,
    event::Event,
    plan::{Binder, Entrance, GroupPlan},
    ports::Adapter,
    result::{GroupResult, ScenarioResult, ScenarioStatus},
    schedule::Job,
};

use crate::{HaltReason, parallel, run::Running, scenario, system::Up};

/// What a started group gives its scenarios.
pub(crate) struct LiveGroup {
    pub run: Arc<Running>,
    pub label: Option<String>,
    pub base_url: Option<String>,
    pub binder: Arc<dyn Binder>,
    pub adapters: HashMap<String, (AdapterDeclaration, Arc<dyn Adapter>)>,
    pub sign_ins: scenario::SignIns,
    pub up: Arc<Up>,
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
    match LiveGroup::open(run, plan, only_built_in_steps(run, &jobs)).await {
        Ok(group) => {
            result.base_url = group.base_url.clone();
            result.scenarios = parallel::run_all(group.clone(), jobs).await;
            group.close(&result.scenarios).await;
        }
        Err(_) if run.halt.is_interrupted() => result.scenarios = not_run(run, &jobs, HaltReason::Interrupted.excuse()),
        Err(problem) => {
            run.diagnose(*problem);
            refuse(run, result, &jobs, "it did not start");
        }
    }
}

impl LiveGroup {
    /// Starts the group, unless it has been kept warm.
    pub async fn open(
        run: &Arc<Running>,
        plan: GroupPlan,
        only_built_in_steps: bool,
    ) -> Result<Arc<Self>, Box<Diagnostic>> {
        let up = match &run.warm {
            Some(warm) => warm.group(run, &plan).await?,
            None => Arc::new(Up::start(run, &plan, only_built_in_steps).await?),
        };
        let declared = plan.declaration.and_then(|index| run.registry.group(index).0.base_url.clone());
        let own = up.started.adapters.iter().map(|(declaration, adapter)| (declaration, adapter));
        let adapters =
            run.registry.adapters().chain(own).map(|(it, adapter)| (it.name.clone(), (it.clone(), adapter.clone())));
        Ok(Arc::new(Self {
            run: run.clone(),
            label: plan.label,
            base_url: run.options.base_url.clone().or_else(|| up.started.base_url.clone()).or(declared),
            binder: plan.binder,
            adapters: adapters.collect(),
            sign_ins: Default::default(),
            up,
        }))
    }

    /// Stops the group, unless it is to stay warm.
    pub async fn close(&self, results: &[Arc<ScenarioResult>]) {
        let run = &self.run;
        if results.iter().any(|scenario| scenario.status.is_red()) {
            self.up.explain_failures(run);
        }
        let broke_down = results.iter().any(|scenario| scenario.status == ScenarioStatus::Error);
        match &run.warm {
            None => self.up.stop(run).await,
            Some(warm) if broke_down => warm.let_go(run, &self.up).await,
            Some(_) => {}
        }
    }
}

pub(crate) fn only_built_in_steps(run: &Running, jobs: &[Job]) -> bool {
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
