//! A scenario's result while it is being made.

use candor_core::{
    declaration::Origin,
    fault::{Fault, FaultKind},
    plan::{Entrance, Need, PlannedStep},
    ports::Outcome,
    result::{Actor, HookResult, Phase, ScenarioResult, ScenarioStatus, SignedIn, SignedInBy, StepResult, StepStatus},
    schedule::Job,
};

use super::live::Live;
use crate::run::Running;

/// The status only ever gets worse.
pub(super) struct Record {
    pub result: ScenarioResult,
}

/// The result of a scenario in which nothing has happened.
pub(crate) fn blank(run: &Running, job: &Job) -> ScenarioResult {
    ScenarioResult {
        steps: job.plan.steps.iter().map(|step| blank_step(run, step)).collect(),
        ..without_steps(run, job)
    }
}

fn without_steps(run: &Running, job: &Job) -> ScenarioResult {
    let plan = &job.plan;
    ScenarioResult {
        id: job.id,
        name: plan.name.clone(),
        feature: plan.feature.clone(),
        rule: plan.rule.clone(),
        place: plan.place.clone(),
        tags: plan.tags.clone(),
        repetition: job.repetition,
        allow_pending: run.options.allow_pending,
        serial: plan.serial.clone(),
        actors: plan.needs.iter().map(actor).collect(),
        signed_in: plan.entrances.iter().map(signed_in).collect(),
        ..ScenarioResult::default()
    }
}

/// What a dry run shows: the hooks too, in the order in which they would fire.
pub(crate) fn preview(run: &Running, job: &Job) -> ScenarioResult {
    let declarations = job.plan.hooks.iter().map(|&index| run.registry.hook(index).0);
    let befores = declarations.clone().filter(|hook| hook.has_before).map(|hook| (hook, Phase::Before));
    let afters = declarations.rev().filter(|hook| hook.has_after).map(|hook| (hook, Phase::After));
    let hooks = befores.chain(afters).map(|(hook, phase)| HookResult {
        name: if hook.per_step { format!("{} (each step)", hook.name) } else { hook.name.clone() },
        phase,
        status: StepStatus::Skipped,
        started_ms: 0.0,
        duration_ms: 0.0,
        definition: hook.place.clone(),
        gave: if phase == Phase::Before { hook.provides.clone() } else { Vec::new() },
        error: None,
        log: String::new(),
    });
    let rest = if run.options.brief_preview { without_steps(run, job) } else { blank(run, job) };
    ScenarioResult { hooks: hooks.collect(), ..rest }
}

pub(super) fn actor(need: &Need) -> Actor {
    Actor { subject: need.subject.clone(), interface: need.interface.name.clone() }
}

fn signed_in((need, entrance): &(Need, Entrance)) -> SignedIn {
    let by = match entrance {
        Entrance::Costume(name) => SignedInBy::Costume(name.clone()),
        Entrance::SignIn(plan) => SignedInBy::Macro(plan.name.clone()),
    };
    SignedIn { actor: actor(need), by }
}

fn blank_step(run: &Running, step: &PlannedStep) -> StepResult {
    let bound = &step.bound;
    let declaration = &run.registry.declarations().steps[bound.definition];
    StepResult {
        keyword: step.keyword.clone(),
        text: bound.text.clone(),
        place: step.place.clone(),
        written: step.written,
        via: step.via.clone(),
        block: step.block.clone(),
        definition: declaration.place.clone().filter(|_| declaration.origin != Origin::BuiltIn),
        pattern: run.patterns[bound.definition].clone(),
        subject: bound.subject.clone(),
        verb: bound.verb.clone(),
        object: bound.object.clone(),
        interface: bound.need.as_ref().map(|need| need.interface.name.clone()),
        ..StepResult::default()
    }
}

/// What a fault makes of the step, and of the scenario, in which it happens.
pub(super) fn statuses(fault: &Fault) -> (StepStatus, ScenarioStatus) {
    match fault.kind {
        FaultKind::Wrong => (StepStatus::Failed, ScenarioStatus::Failed),
        FaultKind::NoAnswer => (StepStatus::Failed, ScenarioStatus::Error),
        FaultKind::NotAttempted => (StepStatus::Incomplete, ScenarioStatus::Incomplete),
    }
}

impl Record {
    pub fn start(run: &Running, job: &Job) -> Self {
        Self::start_from(run, blank(run, job))
    }

    pub fn start_from(run: &Running, blank: ScenarioResult) -> Self {
        Self { result: ScenarioResult { status: ScenarioStatus::Passed, started_ms: run.elapsed_ms(), ..blank } }
    }

    pub fn is_green(&self) -> bool {
        self.result.status == ScenarioStatus::Passed
    }

    pub fn worsen(&mut self, status: ScenarioStatus) {
        self.result.status = self.result.status.max(status);
    }

    /// The machinery broke outside any step or hook.
    pub fn break_down(&mut self, fault: Fault) {
        self.worsen(ScenarioStatus::Error);
        self.result.error.get_or_insert(fault);
    }

    /// What the steps need could not be had.
    pub fn not_ready(&mut self, run: &Running, fault: Fault) {
        if run.halt.is_interrupted() { self.interrupt() } else { self.break_down(fault) }
    }

    pub fn interrupt(&mut self) {
        self.worsen(ScenarioStatus::Incomplete);
        self.result.error.get_or_insert_with(|| Fault::not_attempted("the run was interrupted"));
    }

    pub fn failed_step(&self) -> Option<usize> {
        self.result.steps.iter().position(|step| step.status == StepStatus::Failed)
    }

    pub fn outcome(&self, run: &Running) -> Outcome {
        let result = &self.result;
        let of_steps = result.steps.iter().filter_map(|step| step.error.as_ref());
        let error =
            of_steps.chain(result.hooks.iter().filter_map(|hook| hook.error.as_ref())).chain(&result.error).next();
        Outcome { status: result.status, error: error.cloned(), duration_ms: run.elapsed_ms() - result.started_ms }
    }

    pub fn finish(self, live: &Live) -> ScenarioResult {
        let mut state = live.state();
        let duration_ms = ((live.run().elapsed_ms() - self.result.started_ms) * 1000.0).round() / 1000.0;
        ScenarioResult {
            duration_ms,
            attachments: std::mem::take(&mut state.attachments),
            bindings: std::mem::take(&mut state.bindings),
            ..self.result
        }
    }
}
