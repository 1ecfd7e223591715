//! Generated suites with faults at every point of the lifecycle, run on ports in memory and held against the contract.

mod foresight;
mod oracle;
mod ports;
mod reports;
mod stage;
mod suite;

use std::{fs, io, num::NonZeroUsize, sync::Arc};

use candor_core::{config::MaxParallel, event::Event, ports::Reporter, result::RunResult};
use candor_report::{Console, ConsoleOptions};
use proptest::{prelude::*, test_runner::RngSeed};

use self::{
    stage::{Call, Stage},
    suite::Suite,
};
use super::{Format, Outputs, RunRequest, execute};
use crate::{
    prepare::{prepare, runtime},
    project::{PlanRequest, Project, ProjectRequest},
};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` search further.
fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(10);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 150;
    }
    config
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_parallel_run_keeps_the_contract_and_equals_a_serial_one(suite in suite::suites(false)) {
        let [serial, parallel] = [1, 3].map(|lanes| run_and_check(&suite, lanes));
        prop_assert_eq!(timeless(&serial), timeless(&parallel));
    }

    #[test]
    fn a_run_that_ends_early_keeps_the_contract(suite in suite::suites(true), lanes in 1..4_usize) {
        run_and_check(&suite, lanes);
    }
}

/// Too rare for the generated suites to meet.
#[test]
fn a_step_that_passes_as_an_interrupt_comes_does_not_pass_unchecked() {
    use suite::{Act::*, Actor, Group, Scenario, Step};
    let step = Step { actor: None, asserts: false, act: Signals, around: [[Fine; 2]; 2], check: Throws, alarms: false };
    let (name, hooks, steps) = ("g0s0".to_owned(), Vec::new(), vec![step]);
    let actors = [Actor { provision: Fine, capture: Fine, release: Fine }; 2];
    let scenarios = vec![Scenario { name, hooks, step_hooks: 0, steps, actors, is_serial: false, slowness: 0 }];
    let groups = vec![Group { label: "g0".to_owned(), start: Fine, stop: Fine, scenarios }];
    let (is_lazy, allow_pending, fail_fast, loses_a_report) = Default::default();
    let suite = Suite { groups, is_lazy, allow_pending, fail_fast, capture: "never", loses_a_report };
    assert_eq!(run_and_check(&suite, 1).groups[0].scenarios[0].status.name(), "incomplete");
}

fn run_and_check(suite: &Suite, lanes: usize) -> Arc<RunResult> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, text) in suite.files() {
        fs::write(path(&name), text).unwrap();
    }
    let stage = Arc::new(Stage::default());
    let own = ports::register(suite, &stage);
    let screen = Box::new(fs::File::create(path("console")).unwrap());
    let mut outputs = Outputs::default();
    outputs.reporters.push(Box::new(Console::writing_to(ConsoleOptions::default(), screen, Box::new(io::sink()))));
    outputs.reporters.push(Box::new(InOrder(0)));
    outputs.reporters.extend(suite.loses_a_report.then(|| Box::new(FullDisk) as Box<dyn Reporter>));
    for (name, format) in
        [("json", Format::Json), ("junit", Format::Junit), ("html", Format::Html), ("messages", Format::Messages)]
    {
        outputs.files.add(path(name), format).unwrap();
    }
    let max_parallel = NonZeroUsize::new(lanes).map(MaxParallel::Count);
    let request = RunRequest { max_parallel, fail_fast: suite.fail_fast, ..RunRequest::default() };
    let project = Project::load(&ProjectRequest { config: Some(folder.path().into()), paths: Vec::new() }).unwrap();
    // On one thread, so that a seed gives the same interleaving every time.
    let result = runtime(&Default::default()).unwrap().block_on(async {
        let prepared = prepare(project, &PlanRequest::default(), &own).await;
        assert!(!prepared.plan.is_refused(), "{:?}", prepared.plan.diagnostics);
        execute(vec![prepared], Vec::new(), &request, outputs, &stage.halt).await
    });
    let calls: Vec<Call> = stage.calls();
    oracle::check(suite, &calls, &result);
    reports::check(&result, suite.allow_pending, |name| fs::read_to_string(path(name)).unwrap());
    result
}

/// All that a result says, without what depends on time and place.
fn timeless(result: &RunResult) -> String {
    let mut text = format!("{} {:?}\n", result.exit_code, result.mishaps);
    for it in result.scenarios() {
        let steps: Vec<_> =
            it.steps.iter().map(|step| (step.status, step.error.as_ref().map(|fault| fault.kind))).collect();
        let hooks: Vec<_> = it.hooks.iter().map(|hook| (&hook.name, hook.phase, hook.status)).collect();
        let files: Vec<_> = it.attachments.iter().map(|file| (file.step, &file.actor, file.error.is_some())).collect();
        text += &format!("{} {} {:?} {:?} {steps:?} {hooks:?} {files:?}\n", it.id, it.name, it.status, it.not_run);
    }
    let mut codes: Vec<&str> = result.diagnostics.iter().map(|it| it.code.as_str()).collect();
    codes.sort_unstable();
    text + &codes.join(" ")
}

/// Holds the id of the scenario whose events are due. It fails, and so spoils the exit code, at any other's.
struct InOrder(usize);

impl Reporter for InOrder {
    fn report(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::ScenarioStarted { id, .. } => assert_eq!(*id, self.0),
            Event::StepStarted { scenario, .. } | Event::StepFinished { scenario, .. } => assert_eq!(*scenario, self.0),
            Event::ScenarioFinished(_) => self.0 += 1,
            _ => {}
        }
        Ok(())
    }
}

struct FullDisk;

impl Reporter for FullDisk {
    fn report(&mut self, _: &Event) -> io::Result<()> {
        Err(io::Error::other("the disk is full"))
    }
}
