//! Ports that do as a generated suite says, and note every call.

use std::sync::{Arc, Mutex};

use candor_core::{
    capture::{CaptureKind, Evidence},
    declaration::{AdapterDeclaration, GroupDeclaration, HookDeclaration, StepDeclaration},
    fault::Fault,
    ports::{
        Adapter, Capability, Ending, Group, GroupCall, Hook, HookCall, HookReturn, Outcome, Provision, Started, Step,
        StepCall, StepReturn, async_trait,
    },
    registry::Registry,
    timing::StepClass,
};
use candor_engine::{Halt, HaltReason};
use candor_sys::lock;

use super::suite::{ACTORS, Act, Actor, Scenario, Suite};

#[derive(Default)]
pub struct Stage {
    pub halt: Halt,
    calls: Mutex<Vec<Call>>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// The name of a scenario, or the label of a group.
    pub owner: String,
    pub point: Point,
    pub act: Act,
    /// It returned, and was not cut off.
    pub has_ended: bool,
}

/// With the index of the hook, step or actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point {
    Start,
    Before(usize),
    Provision(usize),
    Step(usize),
    Capture(usize),
    After(usize),
    Release(usize),
    Stop,
}

impl Stage {
    pub fn calls(&self) -> Vec<Call> {
        lock(&self.calls).clone()
    }
}

pub fn register(suite: &Suite, stage: &Arc<Stage>) -> Registry {
    let mut registry = Registry::default();
    // What shares a short timeout with a hang answers at once, so a slow machine cannot time it out.
    let script = |owner: &str, index, acts: [Act; 2], slowness| {
        let hangs = acts.contains(&Act::Hangs);
        let slowness = if hangs { 0 } else { slowness };
        (
            Arc::new(Script { stage: stage.clone(), owner: owner.to_owned(), index, acts, slowness }),
            Some(if hangs { 1 } else { 600_000 }),
        )
    };
    for group in &suite.groups {
        let (code, timeout_ms) = script(&group.label, 0, [group.start, group.stop], 1);
        let (label, features) = (group.label.clone(), vec![format!("{}.feature", group.label)]);
        registry.add_group(GroupDeclaration { label, features, timeout_ms, ..Default::default() }, code);
    }
    for Scenario { name, hooks, steps, slowness, .. } in suite.scenarios() {
        for (index, &(before, after)) in hooks.iter().enumerate() {
            let (code, timeout_ms) = script(name, index, [before, after].map(|it| it.unwrap_or(Act::Fine)), *slowness);
            let (name, has_before, has_after) = (format!("{name}h{index}"), before.is_some(), after.is_some());
            registry.add_hook(HookDeclaration { name, has_before, has_after, timeout_ms, ..Default::default() }, code);
        }
        for (index, step) in steps.iter().enumerate() {
            let (code, timeout_ms) = script(name, index, [step.act; 2], *slowness);
            let pattern = format!("{} does {name}t{index}", if step.actor.is_some() { "{subject}" } else { "nobody" });
            let class = if step.asserts { StepClass::Assertion } else { StepClass::Action };
            let interface = step.actor.map(|_| "radio".to_owned());
            registry.add_step(
                StepDeclaration { pattern, class, interface, timeout_ms, ..Default::default() },
                code,
                None,
            );
        }
    }
    registry.add_adapter(radio(), Arc::new(Radio(stage.clone(), suite.scenarios().cloned().collect())));
    registry
}

fn radio() -> AdapterDeclaration {
    let capture = vec![CaptureKind { name: "photo".into(), drains: false }];
    AdapterDeclaration { name: "radio".into(), interface_type: "radio".into(), capture, ..Default::default() }
}

/// The two halves of a group, a hook or a capability; a step has one.
struct Script {
    stage: Arc<Stage>,
    owner: String,
    index: usize,
    acts: [Act; 2],
    slowness: usize,
}

impl Script {
    async fn perform(&self, point: Point, act: Act) -> Result<Act, Fault> {
        let position = {
            let mut calls = lock(&self.stage.calls);
            calls.push(Call { owner: self.owner.clone(), point, act, has_ended: false });
            calls.len() - 1
        };
        match act {
            // Without the panic hook, whose output would bury a real failure.
            Act::Panics => std::panic::resume_unwind(Box::new("a bug")),
            Act::Signals => self.stage.halt.raise(HaltReason::Interrupted),
            Act::Hangs => std::future::pending().await,
            _ => {}
        }
        for _ in 0..self.slowness {
            tokio::task::yield_now().await;
        }
        lock(&self.stage.calls)[position].has_ended = true;
        match act {
            Act::Throws => Err(Fault::wrong("it threw")),
            Act::NoAnswer => Err(Fault::no_answer("nobody answered")),
            Act::NotAttempted => Err(Fault::not_attempted("it could not be tried")),
            _ => Ok(act),
        }
    }

    async fn half(&self, point: Point, act: Act) -> Result<HookReturn, Fault> {
        let is_bad = self.perform(point, act).await? == Act::BadValue;
        Ok(if is_bad { HookReturn::Value(7.into()) } else { HookReturn::Nothing })
    }
}

#[async_trait]
impl Group for Script {
    async fn start(&self, _: GroupCall) -> Result<Started, Fault> {
        let mut started = Started::default();
        if self.perform(Point::Start, self.acts[0]).await? == Act::BadValue {
            started.adapters.push((radio(), Arc::new(Radio(self.stage.clone(), Vec::new()))));
        }
        Ok(started)
    }

    async fn stop(&self) -> Result<(), Fault> {
        self.perform(Point::Stop, self.acts[1]).await.map(drop)
    }
}

#[async_trait]
impl Hook for Script {
    async fn before(&self, _: HookCall) -> Result<HookReturn, Fault> {
        self.half(Point::Before(self.index), self.acts[0]).await
    }

    async fn after(&self, _: HookCall, _: Outcome) -> Result<HookReturn, Fault> {
        self.half(Point::After(self.index), self.acts[1]).await
    }
}

#[async_trait]
impl Step for Script {
    async fn run(&self, _: StepCall) -> Result<StepReturn, Fault> {
        Ok(match self.perform(Point::Step(self.index), self.acts[0]).await? {
            Act::Pending => StepReturn::Pending,
            Act::Skips => StepReturn::Skipped,
            _ => StepReturn::Done,
        })
    }
}

#[async_trait]
impl Capability for Script {
    async fn capture(&self, _: &str) -> Result<Option<Evidence>, Fault> {
        self.perform(Point::Capture(self.index), self.acts[0]).await.map(|_| Some(Evidence::text("a photo")))
    }

    async fn release(&self, _: Ending) -> Result<(), Fault> {
        self.perform(Point::Release(self.index), self.acts[1]).await.map(drop)
    }
}

struct Radio(Arc<Stage>, Vec<Scenario>);

#[async_trait]
impl Adapter for Radio {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let scenario = self.1.iter().find(|it| it.name == request.scenario.plan.name).unwrap();
        let index = ACTORS.iter().position(|it| Some(*it) == request.need.subject.as_deref()).unwrap();
        let Actor { provision, capture, release } = scenario.actors[index];
        let (owner, slowness) = (scenario.name.clone(), scenario.slowness);
        let capability = Script { stage: self.0.clone(), owner, index, acts: [capture, release], slowness };
        capability.perform(Point::Provision(index), provision).await?;
        Ok(Arc::new(capability))
    }
}
