//! Befores and Afters, around the scenario and around each step.

use std::{sync::Arc, time::Duration};

use candor_core::{
    JsonObject,
    argument::is_binding_name,
    fault::{Fault, FaultKind},
    ports::{HookCall, HookReturn, Outcome, StepReturn},
    result::{Binding, HookResult, Phase, Producer, ScenarioStatus, StepStatus},
    shape::{self, Claim},
};
use serde_json::Value;

use super::{
    context::{Call, Called},
    live::Live,
    record::Record,
};
use crate::{guard::Stage, millis};

/// Returns the hooks whose After is owed, in firing order.
pub(super) async fn run_befores(live: &Arc<Live>, record: &mut Record) -> Vec<usize> {
    let mut owed = Vec::new();
    for &hook in &live.scenario.plan.hooks {
        let declaration = live.run().registry.hook(hook).0;
        if declaration.per_step {
            continue;
        }
        if declaration.has_before && record.is_green() && live.run().halt.is_interrupted() {
            record.interrupt();
        }
        let unwinds = !declaration.has_before || (record.is_green() && run_before(live, hook, record).await);
        if unwinds && declaration.has_after {
            owed.push(hook);
        }
    }
    owed
}

/// Returns the files that they claimed, each with its hook's name.
pub(super) async fn run_afters(live: &Arc<Live>, owed: Vec<usize>, record: &mut Record) -> Vec<(String, Claim)> {
    let mut claims = Vec::new();
    for hook in owed.into_iter().rev() {
        let (mut result, returned) = run(live, hook, Some(record.outcome(live.run()))).await;
        let claimed = returned.and_then(|returned| match returned {
            HookReturn::Value(value) => shape::claims(value),
            HookReturn::Pending => {
                result.status = StepStatus::Pending;
                record.worsen(ScenarioStatus::Pending);
                Ok(Vec::new())
            }
            HookReturn::Nothing | HookReturn::Skipped => Ok(Vec::new()),
        });
        match claimed {
            Ok(claimed) => claims.extend(claimed.into_iter().map(|claim| (result.name.clone(), claim))),
            Err(fault) => {
                record.worsen(ScenarioStatus::Error);
                fail(&mut result, fault);
            }
        }
        record.result.hooks.push(result);
    }
    claims
}

/// One half of a per-step hook. What it returns counts as if the step had returned it.
pub(super) async fn around_step(
    live: &Arc<Live>,
    hook: usize,
    step: usize,
    outcome: Option<Outcome>,
    log: &mut String,
) -> Result<StepReturn, Fault> {
    let declaration = live.run().registry.hook(hook).0;
    if !(if outcome.is_some() { declaration.has_after } else { declaration.has_before }) {
        return Ok(StepReturn::Done);
    }
    let called = call(live, hook, Some(step), outcome).await;
    log.push_str(&called.notes.log);
    Ok(match called.returned? {
        HookReturn::Pending => StepReturn::Pending,
        HookReturn::Skipped => StepReturn::Skipped,
        HookReturn::Nothing | HookReturn::Value(_) => StepReturn::Done,
    })
}

/// Returns whether it ran to its end, and so is owed its After.
async fn run_before(live: &Arc<Live>, hook: usize, record: &mut Record) -> bool {
    let (mut result, returned) = run(live, hook, None).await;
    let outcome = returned.and_then(|returned| match returned {
        HookReturn::Nothing => Ok((StepStatus::Passed, ScenarioStatus::Passed)),
        HookReturn::Pending => Ok((StepStatus::Pending, ScenarioStatus::Pending)),
        HookReturn::Skipped => Ok((StepStatus::Skipped, ScenarioStatus::Skipped)),
        HookReturn::Value(value) => {
            let given = shape::given(value)?;
            result.gave = given.keys().cloned().collect();
            merge(live, &result.name, given);
            Ok((StepStatus::Passed, ScenarioStatus::Passed))
        }
    });
    let completed = outcome.is_ok();
    match outcome {
        Ok((own, scenario)) => {
            result.status = own;
            record.worsen(scenario);
        }
        Err(fault) => {
            let interrupted = fault.kind == FaultKind::NotAttempted && live.run().halt.is_interrupted();
            record.worsen(if interrupted { ScenarioStatus::Incomplete } else { ScenarioStatus::Error });
            fail(&mut result, fault);
        }
    }
    record.result.hooks.push(result);
    completed
}

fn merge(live: &Live, hook: &str, given: JsonObject) {
    let mut state = live.state();
    for (name, value) in given.iter().filter(|(name, value)| is_binding_name(name) && !value.is_null()) {
        let value = if let Value::String(text) = value { text.clone() } else { value.to_string() };
        state.bindings.push(Binding { name: name.clone(), value, origin: Producer::Hook(hook.to_owned()) });
    }
    state.data = Arc::new((*state.data).clone().into_iter().chain(given).collect());
}

fn fail(result: &mut HookResult, fault: Fault) {
    result.status = super::record::statuses(&fault).0;
    result.error = Some(fault);
}

/// An After where there is an outcome to give it, else a Before.
async fn run(live: &Arc<Live>, hook: usize, outcome: Option<Outcome>) -> (HookResult, Result<HookReturn, Fault>) {
    let declaration = live.run().registry.hook(hook).0;
    let phase = if outcome.is_some() { Phase::After } else { Phase::Before };
    let started_ms = live.run().elapsed_ms();
    let called = call(live, hook, None, outcome).await;
    let result = HookResult {
        name: declaration.name.clone(),
        phase,
        status: StepStatus::Passed,
        started_ms,
        duration_ms: millis(called.duration),
        definition: declaration.place.clone(),
        gave: Vec::new(),
        error: None,
        log: called.notes.log,
    };
    (result, called.returned)
}

async fn call(live: &Arc<Live>, hook: usize, step: Option<usize>, outcome: Option<Outcome>) -> Called<HookReturn> {
    let (declaration, code) = live.run().registry.hook(hook);
    let owner = step.map_or_else(|| Producer::Hook(declaration.name.clone()), Producer::Step);
    let place = declaration.place.clone().unwrap_or_else(|| live.scenario.plan.place.clone());
    let timeout = declaration.timeout_ms.map_or(live.run().options.step_timeout, Duration::from_millis);
    let stage = if outcome.is_some() { Stage::Teardown } else { Stage::Work };
    let context = Arc::new(Call::new(live, owner, place, timeout, stage));
    let call = HookCall { scenario: live.scenario.clone(), step, context: context.clone() };
    match outcome {
        Some(outcome) => context.make("the hook", code.after(call, outcome)).await,
        None => context.make("the hook", code.before(call)).await,
    }
}
