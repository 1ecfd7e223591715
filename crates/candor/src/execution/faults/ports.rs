//! The ports of a generated suite.

use std::sync::Arc;

use candor_core::{
    capture::{CaptureKind, Evidence},
    declaration::{AdapterDeclaration, GroupDeclaration, HookDeclaration, StepDeclaration},
    fault::Fault,
    ports::{
        self, Adapter, Capability, Ending, Group, GroupCall, Hook, HookCall, HookReturn, Host, Monitor, Notice,
        Outcome, Provision, Started, Step, StepCall, StepReturn, async_trait,
    },
    registry::Registry,
    result::HookResult,
    timing::StepClass,
};
use candor_sys::lock;

use super::{
    stage::{Point, Stage},
    suite::{ACTORS, Act, Actor, Scenario, Suite},
};

pub fn register(suite: &Suite, stage: &Arc<Stage>) -> Registry {
    let mut registry = Registry::default();
    let script = |owner: &str, index, acts: [Act; 2], slowness| {
        let (slowness, timeout_ms) = pace(acts, slowness);
        (Arc::new(Script { stage: stage.clone(), owner: owner.to_owned(), index, acts, slowness }), timeout_ms)
    };
    for group in &suite.groups {
        let (code, timeout_ms) = script(&group.label, 0, [group.start, group.stop], 1);
        let (label, features) = (group.label.clone(), vec![format!("{}.feature", group.label)]);
        registry.add_group(GroupDeclaration { label, features, timeout_ms, ..Default::default() }, code);
    }
    let cast = Cast { stage: stage.clone(), scenarios: suite.scenarios().cloned().collect() };
    for Scenario { name, hooks, step_hooks, steps, slowness, .. } in suite.scenarios() {
        for index in 0..*step_hooks {
            let (slowness, timeout_ms) = pace(steps.iter().flat_map(|step| step.around[index]), *slowness);
            let (name, has_before, has_after) = (format!("{name}p{index}"), true, true);
            registry.add_hook(
                HookDeclaration { name, per_step: true, has_before, has_after, timeout_ms, ..Default::default() },
                Arc::new(StepHook { cast: cast.clone(), index, slowness }),
            );
        }
        for (index, &(before, after)) in hooks.iter().enumerate() {
            let (code, timeout_ms) = script(name, index, [before, after].map(|it| it.unwrap_or(Act::Fine)), *slowness);
            let (name, has_before, has_after) = (format!("{name}h{index}"), before.is_some(), after.is_some());
            registry.add_hook(HookDeclaration { name, has_before, has_after, timeout_ms, ..Default::default() }, code);
        }
        for (index, step) in steps.iter().enumerate() {
            let (slowness, timeout_ms) = pace([step.act], *slowness);
            let code = Arc::new(StepCode { cast: cast.clone(), slowness });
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
    let timeout_ms = cast.adapter_pace(0).1;
    registry.add_adapter(AdapterDeclaration { timeout_ms, ..radio() }, Arc::new(cast.clone()));
    registry.add_monitor(Arc::new(cast.clone()));
    registry.add_host(Arc::new(cast));
    registry
}

/// The slowness and the timeout of code that does these things. What shares a short timeout with a hang answers at
/// once, so a slow machine cannot time it out.
fn pace(acts: impl IntoIterator<Item = Act>, slowness: usize) -> (usize, Option<u64>) {
    if acts.into_iter().any(|act| act == Act::Hangs) { (0, Some(1)) } else { (slowness, Some(600_000)) }
}

fn radio() -> AdapterDeclaration {
    let capture = vec![CaptureKind { name: "photo".into(), drains: false }];
    AdapterDeclaration { name: "radio".into(), interface_type: "radio".into(), capture, ..Default::default() }
}

/// The two halves of a group, a hook or a capability.
struct Script {
    stage: Arc<Stage>,
    owner: String,
    index: usize,
    acts: [Act; 2],
    slowness: usize,
}

impl Script {
    async fn perform(&self, point: Point, act: Act) -> Result<Act, Fault> {
        self.stage.perform(&self.owner, point, act, self.slowness).await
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
            started.adapters.push((radio(), Arc::new(Cast { stage: self.stage.clone(), scenarios: Arc::default() })));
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
impl Capability for Script {
    async fn capture(&self, _: &str) -> Result<Option<Evidence>, Fault> {
        self.perform(Point::Capture(self.index), self.acts[0]).await.map(|_| Some(Evidence::text("a photo")))
    }

    fn notices(&self) -> Vec<Notice> {
        let alarms = lock(&self.stage.alarms).extract_if(.., |owner| *owner == self.owner).count();
        let notice = |fails| Notice { message: "it made a noise".into(), fails };
        std::iter::repeat_n(notice(true), alarms).chain([notice(false)]).collect()
    }

    async fn release(&self, ending: Ending) -> Result<(), Fault> {
        self.perform(Point::Release(self.index, ending), self.acts[1]).await.map(drop)
    }
}

/// The ports that all scenarios share.
#[derive(Clone)]
struct Cast {
    stage: Arc<Stage>,
    scenarios: Arc<[Scenario]>,
}

impl Cast {
    fn find(&self, scenario: &ports::Scenario) -> &Scenario {
        self.scenarios.iter().find(|it| it.name == scenario.plan.name).unwrap()
    }

    fn adapter_pace(&self, slowness: usize) -> (usize, Option<u64>) {
        let actors = self.scenarios.iter().flat_map(|scenario| scenario.actors);
        pace(actors.flat_map(|it| [it.provision, it.capture, it.release]), slowness)
    }
}

#[async_trait]
impl Adapter for Cast {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let scenario = self.find(&request.scenario);
        let index = ACTORS.iter().position(|it| Some(*it) == request.need.subject.as_deref()).unwrap();
        let Actor { provision, capture, release } = scenario.actors[index];
        let (owner, slowness) = (scenario.name.clone(), self.adapter_pace(scenario.slowness).0);
        let capability = Script { stage: self.stage.clone(), owner, index, acts: [capture, release], slowness };
        capability.perform(Point::Provision(index), provision).await?;
        Ok(Arc::new(capability))
    }
}

#[async_trait]
impl Monitor for Cast {
    async fn after_step(&self, call: StepCall, is_last: bool) -> Result<(), Fault> {
        let Scenario { name, steps, slowness, .. } = self.find(&call.scenario);
        self.stage.perform(name, Point::Check(call.index, is_last), steps[call.index].check, *slowness).await.map(drop)
    }

    async fn end_scenario(&self, scenario: &ports::Scenario) {
        self.stage.perform(&scenario.plan.name, Point::EndChecks, Act::Fine, 0).await.unwrap();
    }
}

#[async_trait]
impl Host for Cast {
    async fn begin_scenario(&self, scenario: &Arc<ports::Scenario>) -> Result<(), Fault> {
        self.stage.perform(&scenario.plan.name, Point::JoinHost, Act::Fine, 0).await.map(drop)
    }

    fn run_ahead(&self, _: &[&StepCall]) {}

    async fn end_scenario(&self, scenario: &ports::Scenario, ending: Ending) {
        self.stage.perform(&scenario.plan.name, Point::LeaveHost(ending), Act::Fine, 0).await.unwrap();
    }

    async fn shut_down(&self) -> Vec<HookResult> {
        Vec::new()
    }
}

struct StepCode {
    cast: Cast,
    slowness: usize,
}

#[async_trait]
impl Step for StepCode {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        let (Scenario { name, steps, .. }, stage) = (self.cast.find(&call.scenario), &self.cast.stage);
        let step = &steps[call.index];
        lock(&stage.alarms).extend(step.alarms.then(|| name.clone()));
        Ok(match stage.perform(name, Point::Step(call.index), step.act, self.slowness).await? {
            Act::Pending => StepReturn::Pending,
            Act::Skips => StepReturn::Skipped,
            _ => StepReturn::Done,
        })
    }
}

struct StepHook {
    cast: Cast,
    index: usize,
    slowness: usize,
}

impl StepHook {
    async fn half(&self, call: HookCall, half: usize) -> Result<HookReturn, Fault> {
        let (Scenario { name, steps, .. }, step) = (self.cast.find(&call.scenario), call.step.unwrap());
        let point = [Point::BeforeStep(step, self.index), Point::AfterStep(step, self.index)][half];
        Ok(match self.cast.stage.perform(name, point, steps[step].around[self.index][half], self.slowness).await? {
            Act::Pending => HookReturn::Pending,
            Act::Skips => HookReturn::Skipped,
            _ => HookReturn::Nothing,
        })
    }
}

#[async_trait]
impl Hook for StepHook {
    async fn before(&self, call: HookCall) -> Result<HookReturn, Fault> {
        self.half(call, 0).await
    }

    async fn after(&self, call: HookCall, _: Outcome) -> Result<HookReturn, Fault> {
        self.half(call, 1).await
    }
}
