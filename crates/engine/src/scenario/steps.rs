//! The step loop.

use std::{collections::VecDeque, sync::Arc};

use candor_core::{
    argument::Argument,
    event::Event,
    fault::Fault,
    plan::PlannedStep,
    ports::{Outcome, StepCall, StepReturn},
    result::{Producer, ScenarioStatus, StepResult, StepStatus},
};

use super::{
    capture,
    context::Call,
    hooks,
    live::Live,
    provision,
    record::{Record, statuses},
};
use crate::{guard::Stage, millis};

/// Calls that a host has been told of and may be running already.
type Ahead = VecDeque<(Arc<Call>, StepCall)>;

pub(super) async fn run_all(live: &Arc<Live>, record: &mut Record) {
    let run = live.run();
    let plan = &live.scenario.plan;
    let step_hooks: Vec<usize> =
        plan.hooks.iter().copied().filter(|&hook| run.registry.hook(hook).0.per_step).collect();
    // With a capability or a per-step hook, there is something to do between steps.
    let may_run_ahead = plan.needs.is_empty() && step_hooks.is_empty();
    let mut ahead = Ahead::new();
    for (index, step) in plan.steps.iter().enumerate() {
        if run.halt.is_interrupted() {
            live.state().abandoned |= !ahead.is_empty();
            record.interrupt();
            break;
        }
        if !provision::ensure(live, step.bound.need.as_slice(), record).await {
            break;
        }
        if may_run_ahead && ahead.is_empty() {
            ahead = run_ahead(live, index);
        }
        let result = &mut record.result.steps[index];
        let status = run_one(live, index, ahead.pop_front(), &step_hooks, result).await;
        let step_status = result.status;
        record.worsen(status);
        capture::after_step(live, index, step_status).await;
        if step_status != StepStatus::Passed {
            ahead.drain(..).for_each(|(call, _)| drop(call.close()));
            if !lets_the_next_run(step, step_status) {
                break;
            }
        }
    }
    ahead.into_iter().for_each(|(call, _)| drop(call.close()));
}

/// Fills in the step's result, and returns what it makes of the scenario.
async fn run_one(
    live: &Arc<Live>,
    index: usize,
    prepared: Option<(Arc<Call>, StepCall)>,
    step_hooks: &[usize],
    result: &mut StepResult,
) -> ScenarioStatus {
    let run = live.run();
    let scenario = live.scenario.id;
    live.emit(Event::StepStarted {
        scenario,
        index,
        text: result.text.clone(),
        subject: result.subject.clone(),
        verb: result.verb.clone(),
        object: result.object.clone(),
        interface: result.interface.clone(),
    });
    result.started_ms = run.elapsed_ms();
    let mut returned = Ok(StepReturn::Done);
    for &hook in step_hooks {
        if !has_failed(&returned) {
            let before = hooks::around_step(live, hook, index, None, &mut result.log).await;
            returned = worse(returned, before, result);
        }
    }
    if !has_failed(&returned) {
        let own = call(live, index, prepared, result).await;
        returned = worse(own, returned, result);
    }
    returned = monitor(live, index, returned).await;
    for notice in live.state().capabilities.clone().iter().flat_map(|live| live.capability.notices()) {
        if notice.fails && !has_failed(&returned) {
            returned = Err(Fault::wrong(notice.message.clone()));
        }
        result.notices.push(notice.message);
    }
    if !step_hooks.is_empty() {
        let outcome =
            Outcome { status: judge(&returned).1, error: returned.clone().err(), duration_ms: result.duration_ms };
        for &hook in step_hooks.iter().rev() {
            let after = hooks::around_step(live, hook, index, Some(outcome.clone()), &mut result.log).await;
            returned = worse(returned, after, result);
        }
    }
    let (step_status, scenario_status) = judge(&returned);
    result.status = step_status;
    match returned {
        Ok(StepReturn::Replace(data)) => live.state().data = Arc::new(data),
        Ok(StepReturn::Saw(value)) => result.saw = Some(value),
        Ok(_) => {}
        Err(fault) => result.error = Some(fault),
    }
    live.emit(Event::StepFinished { scenario, index, status: step_status, duration_ms: result.duration_ms });
    scenario_status
}

async fn call(
    live: &Arc<Live>,
    index: usize,
    prepared: Option<(Arc<Call>, StepCall)>,
    result: &mut StepResult,
) -> Result<StepReturn, Fault> {
    let step = &live.scenario.plan.steps[index];
    let (context, prepared) =
        prepared.map_or_else(|| (new_call(live, index, step), None), |(call, it)| (call, Some(it)));
    let code = &live.run().registry.step(step.bound.definition).step;
    let work = async { code.run(prepared.map_or_else(|| context.prepare(index, step), Ok)?).await };
    let called = context.make("the step", work).await;
    result.duration_ms = millis(called.duration);
    result.log.push_str(&called.notes.log);
    result.used = called.notes.used;
    called.returned
}

/// A step that has failed is not blamed again.
async fn monitor(live: &Arc<Live>, index: usize, returned: Result<StepReturn, Fault>) -> Result<StepReturn, Fault> {
    let steps = &live.scenario.plan.steps;
    let (step, status) = (&steps[index], judge(&returned).0);
    if status == StepStatus::Failed {
        return returned;
    }
    let is_last = !live.is_open_ended && (index + 1 == steps.len() || !lets_the_next_run(step, status));
    for monitor in live.run().registry.monitors() {
        let context = new_call(live, index, step);
        let work = async { monitor.after_step(context.prepare(index, step)?, is_last).await };
        match context.make("checking the invariants", work).await.returned {
            Err(fault) if status == StepStatus::Passed || statuses(&fault).0 == StepStatus::Failed => {
                return Err(fault);
            }
            _ => {}
        }
    }
    returned
}

fn lets_the_next_run(step: &PlannedStep, status: StepStatus) -> bool {
    status == StepStatus::Passed || (status == StepStatus::Incomplete && step.bound.class.only_looks())
}

fn has_failed(returned: &Result<StepReturn, Fault>) -> bool {
    judge(returned).0 == StepStatus::Failed
}

/// `first` where they are as bad. The other's failure is still told.
fn worse(
    first: Result<StepReturn, Fault>,
    second: Result<StepReturn, Fault>,
    result: &mut StepResult,
) -> Result<StepReturn, Fault> {
    let (worse, other) = if judge(&second).1 > judge(&first).1 { (second, first) } else { (first, second) };
    if has_failed(&other) {
        result.notices.extend(other.err().map(|fault| fault.to_string()));
    }
    worse
}

fn judge(returned: &Result<StepReturn, Fault>) -> (StepStatus, ScenarioStatus) {
    match returned {
        Ok(StepReturn::Done | StepReturn::Saw(_) | StepReturn::Replace(_)) => {
            (StepStatus::Passed, ScenarioStatus::Passed)
        }
        Ok(StepReturn::Pending) => (StepStatus::Pending, ScenarioStatus::Pending),
        Ok(StepReturn::Skipped) => (StepStatus::Skipped, ScenarioStatus::Skipped),
        Err(fault) => statuses(fault),
    }
}

/// Hands a host the steps from `first` on that are all its own and consume no binding.
fn run_ahead(live: &Arc<Live>, first: usize) -> Ahead {
    let registry = &live.run().registry;
    let steps = &live.scenario.plan.steps;
    let host_of = |step: &PlannedStep| registry.step(step.bound.definition).host;
    let Some(host) = host_of(&steps[first]) else { return Ahead::new() };
    let is_settled = |step: &PlannedStep| {
        let mut arguments = step.bound.arguments.iter().filter(|argument| !matches!(argument, Argument::Raw(_)));
        arguments.all(|argument| argument.resolve(&mut |_| Err(Fault::wrong(""))).is_ok())
    };
    let run =
        steps.iter().enumerate().skip(first).take_while(|(_, step)| host_of(step) == Some(host) && is_settled(step));
    let ahead: Ahead = run
        .map_while(|(index, step)| {
            let context = new_call(live, index, step);
            let call = context.prepare(index, step).ok()?;
            Some((context, call))
        })
        .collect();
    if ahead.len() > 1 {
        registry.host(host).run_ahead(&ahead.iter().map(|(_, call)| call).collect::<Vec<_>>());
    }
    ahead
}

fn new_call(live: &Arc<Live>, index: usize, step: &PlannedStep) -> Arc<Call> {
    Arc::new(Call::new(live, Producer::Step(index), step.place.clone(), step.bound.timeout, Stage::Work))
}
