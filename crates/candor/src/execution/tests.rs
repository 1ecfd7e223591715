//! What no project can bring about: ports that panic, and reporters that fail. The ports here live in memory.

use std::{fs, io, sync::Mutex};

use candor_core::{
    capture::Evidence,
    declaration::{AdapterDeclaration, GroupDeclaration, HookDeclaration, StepDeclaration},
    fault::Fault,
    ports::{
        Adapter, Capability, Context, Ending, Group, GroupCall, Hook, HookCall, HookReturn, Notice, Outcome, Provision,
        Reporter, Started, Step, StepCall, StepReturn, async_trait,
    },
    registry::Registry,
};
use candor_sys::lock;
use futures_util::FutureExt;

use super::*;
use crate::{
    prepare::{prepare, runtime},
    project::{PlanRequest, Project, ProjectRequest},
};

#[test]
fn a_port_that_panics_is_exit_3_and_teardown_still_runs() {
    let whole = "start before provision step notices after release stop reap shut-down";
    for (panics_in, calls) in [
        ("start", "start reap shut-down"),
        ("before", "start before stop reap shut-down"),
        ("provision", "start before provision after stop reap shut-down"),
        ("step", whole),
        ("notices", whole),
        ("after", whole),
        ("release", whole),
    ] {
        let ports = Ports { panics_in, ..Ports::default() };
        let result = run(&ports, Vec::new());
        assert_eq!((result.exit_code, lock(&ports.calls).join(" ")), (3, calls.to_owned()), "{panics_in}");
        assert!(result.groups[0].scenarios[1].not_run.is_some(), "{panics_in}");
        assert!(serde_json::to_string(&result).unwrap().contains(&format!("a bug in {panics_in}")));
    }
    for panics_in in ["stop", "reap", "shut-down"] {
        let ports = Ports { panics_in, ..Ports::default() };
        assert_eq!(run(&ports, Vec::new()).exit_code, 3, "{panics_in}");
        assert!(lock(&ports.calls).ends_with(&["stop", "reap", "shut-down"]), "{panics_in}");
    }
    assert_eq!(run(&Ports::default(), Vec::new()).exit_code, 0);
}

#[test]
fn a_reporter_that_fails_or_panics_degrades_the_run_and_the_others_go_on() {
    let (sender, events) = std::sync::mpsc::channel();
    let reporters: Vec<Box<dyn Reporter>> = vec![
        Box::new(Reporting(|_: &Event| Err(io::Error::other("the disk is full")))),
        Box::new(Reporting(|_: &Event| panic!("a bug"))),
        Box::new(Reporting(move |event: &Event| sender.send(event.clone()).map_err(io::Error::other))),
    ];
    let result = run(&Ports::default(), reporters);
    let causes: Vec<_> = result.diagnostics.iter().map(|it| it.message.as_str()).collect();
    assert_eq!((result.exit_code, causes), (4, vec!["the disk is full", "a reporter crashed: a bug"]));
    let events: Vec<Event> = events.try_iter().collect();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::ScenarioFinished(_))).count(), 2);
    assert!(matches!(events.last(), Some(Event::RunFinished(last)) if last.exit_code == 4));
}

#[test]
fn a_step_cannot_hide_a_nested_step_that_it_left_running_or_that_got_no_answer() {
    for (conduct, trips, code, cause) in [
        (Conduct::Hurries, false, 1, "was still running"),
        (Conduct::Hurries, true, 1, "tripped"),
        (Conduct::ShrugsOff, false, 4, "the line is dead"),
        (Conduct::ShrugsOff, true, 4, "the line is dead"),
    ] {
        let result = run(&Ports { conduct, trips, ..Ports::default() }, Vec::new());
        let error = result.groups[0].scenarios[0].steps[0].error.as_ref().unwrap();
        assert!(result.exit_code == code && error.message.contains(cause), "{}: {error}", result.exit_code);
    }
}

#[test]
fn a_panic_that_no_guard_catches_is_still_its_scenarios_error() {
    let result = run(&Ports { panics_in: "drop", ..Ports::default() }, Vec::new());
    let scenario = &result.groups[0].scenarios[0];
    assert_eq!((result.exit_code, scenario.status.name()), (3, "error"));
    assert!(scenario.error.as_ref().unwrap().message.contains("a bug in drop"));
}

#[test]
fn a_context_that_outlives_its_call_reaches_nothing() {
    for conduct in [Conduct::RunsNone, Conduct::Hurries] {
        let ports = Ports { conduct, kept: Some(Arc::default()), ..Ports::default() };
        let result = run(&ports, Vec::new());
        let scenario = &result.groups[0].scenarios[0];
        assert_eq!((scenario.bindings.len(), scenario.attachments.len()), (0, 0));
        assert!(scenario.hooks.iter().all(|hook| hook.error.is_none()), "{scenario:?}");
    }
}

#[test]
fn a_log_is_cut_at_its_limit() {
    let result = run(&Ports { conduct: Conduct::Chatters, ..Ports::default() }, Vec::new());
    let log = &result.groups[0].scenarios[0].steps[0].log;
    assert!(log.ends_with("a log holds 1 MiB]\n") && (1 << 20..1_050_000).contains(&log.len()), "{}", log.len());
}

/// Two scenarios in a group, each with a hook, a capability and a step.
fn run(ports: &Ports, reporters: Vec<Box<dyn Reporter>>) -> Arc<RunResult> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("candor.toml"), "[interfaces.radio]\ntype = 'radio'").unwrap();
    fs::write(folder.path().join("a.feature"), "Feature: F\nScenario: A\n* I talk\nScenario: B\n* I talk\n").unwrap();
    let (mut own, ports) = (Registry::default(), Arc::new(ports.clone()));
    let step =
        StepDeclaration { pattern: "{subject} talks".into(), interface: Some("radio".into()), ..Default::default() };
    own.add_step(step, ports.clone(), None);
    let hook =
        HookDeclaration { name: "h".into(), global: true, has_before: true, has_after: true, ..Default::default() };
    own.add_hook(hook, ports.clone());
    own.add_group(
        GroupDeclaration { label: "g".into(), features: vec!["a.feature".into()], ..Default::default() },
        ports.clone(),
    );
    own.add_adapter(
        AdapterDeclaration { name: "radio".into(), interface_type: "radio".into(), ..Default::default() },
        ports,
    );
    let project = Project::load(&ProjectRequest { config: Some(folder.path().into()), paths: Vec::new() }).unwrap();
    runtime(&own).unwrap().block_on(async {
        let prepared = prepare(project, &PlanRequest::default(), &own).await;
        assert_eq!(prepared.plan.all_diagnostics(), []);
        let outputs = Outputs { reporters, ..Outputs::default() };
        execute(vec![prepared], Vec::new(), &RunRequest::default(), outputs, &Halt::default()).await
    })
}

type Contexts = Mutex<Vec<Arc<dyn Context>>>;

#[derive(Clone, Default)]
struct Ports {
    calls: Arc<Mutex<Vec<&'static str>>>,
    panics_in: &'static str,
    conduct: Conduct,
    /// The step fails in the end.
    trips: bool,
    /// The contexts of steps, for the After to use.
    kept: Option<Arc<Contexts>>,
}

/// What the step does, mostly about a nested one.
#[derive(Clone, Copy, Default)]
enum Conduct {
    #[default]
    RunsNone,
    Hurries,
    ShrugsOff,
    Chatters,
}

impl Ports {
    fn answer<T>(&self, call: &'static str, answer: T) -> T {
        lock(&self.calls).push(call);
        assert!(call != self.panics_in, "a bug in {call}");
        answer
    }
}

#[async_trait]
impl Group for Ports {
    async fn start(&self, _: GroupCall) -> Result<Started, Fault> {
        self.answer("start", Ok(Started::default()))
    }

    async fn stop(&self) -> Result<(), Fault> {
        self.answer("stop", Ok(()))
    }

    async fn reap(&self) {
        self.answer("reap", ());
    }
}

#[async_trait]
impl Hook for Ports {
    async fn before(&self, _: HookCall) -> Result<HookReturn, Fault> {
        self.answer("before", Ok(HookReturn::Nothing))
    }

    async fn after(&self, _: HookCall, _: Outcome) -> Result<HookReturn, Fault> {
        for context in self.kept.iter().flat_map(|kept| std::mem::take(&mut *lock(kept))) {
            context.bind("late", "value");
            context.attach("late", Evidence::text("text"));
            assert!(context.capabilities().is_empty());
        }
        self.answer("after", Ok(HookReturn::Nothing))
    }
}

#[async_trait]
impl Adapter for Ports {
    async fn provision(&self, _: Provision) -> Result<Arc<dyn Capability>, Fault> {
        self.answer("provision", ());
        if self.panics_in == "drop" {
            return Ok(Arc::new(Brittle));
        }
        Ok(Arc::new(self.clone()))
    }

    async fn shut_down(&self) {
        self.answer("shut-down", ());
    }
}

#[async_trait]
impl Capability for Ports {
    fn notices(&self) -> Vec<Notice> {
        self.answer("notices", Vec::new())
    }

    async fn release(&self, _: Ending) -> Result<(), Fault> {
        self.answer("release", Ok(()))
    }
}

struct Brittle;

impl Capability for Brittle {}

impl Drop for Brittle {
    fn drop(&mut self) {
        panic!("a bug in drop");
    }
}

#[async_trait]
impl Step for Ports {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        const NESTED: &str = "I talk within 1 second";
        self.kept.iter().for_each(|kept| lock(kept).push(call.context.clone()));
        let run_nested = || call.context.run(NESTED, Default::default());
        match (self.conduct, &*call.step.bound.text) {
            (Conduct::RunsNone, _) => {}
            (Conduct::Chatters, _) => (0..1500).for_each(|_| call.context.log(&"x".repeat(1000))),
            (Conduct::ShrugsOff, NESTED) => return Err(Fault::no_answer("the line is dead")),
            (_, NESTED) => std::future::pending::<()>().await,
            (Conduct::ShrugsOff, _) => assert!(run_nested().await.is_err()),
            (Conduct::Hurries, _) => assert!(run_nested().now_or_never().is_none()),
        }
        if self.trips {
            return Err(Fault::wrong("tripped"));
        }
        self.answer("step", Ok(StepReturn::Done))
    }
}

struct Reporting<F>(F);

impl<F: FnMut(&Event) -> io::Result<()> + Send> Reporter for Reporting<F> {
    fn report(&mut self, event: &Event) -> io::Result<()> {
        self.0(event)
    }
}
