//! A made-up run with a scenario of every status, and the reports of it.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
};

use candor_core::{
    diagnostic::{Diagnostic, Place},
    event::Event,
    fault::Fault,
    ports::Reporter,
    result::*,
    verdict::Verdict,
};
use candor_report::{Console, ConsoleOptions};

const FILE: &str = "features/my shop.feature";
const FEATURE: &str = "\
Feature: Shop

  Scenario: Browses
    Given alice opens the browser to '/'
    Then alice should see 'Tea'

  @money
  Scenario: Pays
    Given alice captures the heading matching /(?<id>\\d+)/
    When alice pays for {id}
    Then bob should see 'Sold'

  Scenario: Refunds
    When the refund is made

  Scenario: Tracks
    Then alice should not see 'Lost'

  Scenario: Mails
    Then a mail is sent

  Scenario: Prints
    Then it is printed
";

pub fn run() -> RunResult {
    use {ScenarioStatus as S, StepStatus::*};
    let id = Binding { name: "id".into(), value: "42".into(), origin: Producer::Step(0) };
    let call = MacroCall { keyword: "When ".into(), text: "alice pays for {id}".into(), place: at(10) };
    let in_macro = |line, text: &str, status| StepResult {
        keyword: "".into(),
        text: text.into(),
        place: Place { file: "candor.toml".into(), line },
        via: vec![call.clone()],
        ..step(10, 1, status)
    };
    let wrong = Fault::wrong("alice did not see 'Paid' within 5 s").expected("Paid").actual("Card declined");
    let alice = Actor { subject: Some("alice".into()), interface: "web".into() };
    let pays = ScenarioResult {
        tags: vec!["@money".into()],
        serial: Some("the hook reset requires it".into()),
        actors: vec![alice.clone(), Actor { subject: Some("bob".into()), ..alice.clone() }],
        hooks: vec![
            HookResult { gave: vec!["token".into()], ..hook("reset", Phase::Before, Passed) },
            hook("reset", Phase::After, Passed),
        ],
        bindings: vec![id.clone()],
        attachments: vec![
            Attachment {
                kind: "screenshot".into(),
                path: Some("/runs/1/pays.png".into()),
                step: Some(2),
                actor: Some(alice),
                ..Attachment::default()
            },
            Attachment {
                kind: "dump".into(),
                hook: Some("reset".into()),
                error: Some("no such file".into()),
                ..Attachment::default()
            },
        ],
        ..scenario(
            8,
            S::Failed,
            vec![
                step(9, 0, Passed),
                StepResult {
                    used: vec![id],
                    log: "charging\n".into(),
                    ..in_macro(21, "alice clicks the row containing {id}", Passed)
                },
                StepResult {
                    error: Some(wrong.remedy("add `within 20 seconds` if the app is slow")),
                    notices: vec!["uncaught TypeError: card is null".into()],
                    ..in_macro(22, "alice should see 'Paid'", Failed)
                },
                step(11, 2, Skipped),
            ],
        )
    };
    let open = Fault::not_attempted("GET /track was still open at the deadline");
    let no_browser = Fault::no_answer("no browser was found").remedy("install Chromium");
    run_of(vec![
        scenario(3, S::Passed, vec![step(4, 0, Passed), step(5, 1, Passed)]),
        pays,
        scenario(13, S::Pending, vec![step(14, 0, Pending)]),
        scenario(16, S::Incomplete, vec![StepResult { error: Some(open), ..step(17, 0, Incomplete) }]),
        ScenarioResult { error: Some(no_browser), ..scenario(19, S::Error, vec![step(20, 0, Skipped)]) },
        scenario(22, S::Skipped, vec![step(23, 0, Skipped)]),
    ])
}

pub fn scenario_with(status: ScenarioStatus) -> ScenarioResult {
    ScenarioResult::clone(run().scenarios().find(|scenario| scenario.status == status).unwrap())
}

pub fn run_of(scenarios: Vec<ScenarioResult>) -> RunResult {
    let numbered = scenarios.into_iter().enumerate().map(|(id, scenario)| Arc::new(ScenarioResult { id, ..scenario }));
    let scenarios: Vec<_> = numbered.collect();
    let info = RunInfo {
        seed: 7,
        started_at_ms: 1_700_000_000_000,
        planned: scenarios.len(),
        max_parallel: 1,
        rerun: ["candor", "run", "--seed", "7"].map(String::from).to_vec(),
        ..RunInfo::default()
    };
    judged(RunResult {
        version: RESULT_VERSION,
        info,
        duration_ms: 1234.0,
        groups: vec![GroupResult { scenarios, ..GroupResult::default() }],
        sources: vec![Source { file: FILE.into(), text: FEATURE.into() }],
        ..RunResult::default()
    })
}

pub fn judged(run: RunResult) -> RunResult {
    RunResult { exit_code: Verdict::of(&run).exit_code(), ..run }
}

pub fn hook(name: &str, phase: Phase, status: StepStatus) -> HookResult {
    HookResult {
        name: name.into(),
        phase,
        status,
        started_ms: 0.0,
        duration_ms: 3.0,
        definition: Some(Place { file: "features/hooks.js".into(), line: 2 }),
        gave: Vec::new(),
        error: (status == StepStatus::Failed).then(|| Fault::wrong("the database is gone")),
        log: String::new(),
    }
}

pub fn undefined_step() -> Diagnostic {
    let error = Diagnostic::error("undefined-step", "no step matches `it is printed`").at(&at(23));
    let error = error.suggesting("define it:\nstep('it is printed', (ctx) => {\n  return 'pending'\n})".to_owned());
    Diagnostic { excerpt: Some(line(23).into()), column: Some(10), length: Some(13), ..error }
}

fn scenario(number: u32, status: ScenarioStatus, steps: Vec<StepResult>) -> ScenarioResult {
    let name = line(number).split_once(": ").unwrap().1.into();
    let (feature, place) = ("Shop".into(), at(number));
    ScenarioResult { name, status, feature, place, steps, duration_ms: 40.0, ..ScenarioResult::default() }
}

fn step(number: u32, written: usize, status: StepStatus) -> StepResult {
    let (keyword, text) = line(number).trim().split_once(' ').unwrap();
    let (keyword, text) = (format!("{keyword} ").into(), text.into());
    let duration_ms = if status == StepStatus::Skipped { 0.0 } else { 12.0 };
    StepResult { keyword, text, status, written, place: at(number), duration_ms, ..StepResult::default() }
}

fn at(line: u32) -> Place {
    Place { file: FILE.into(), line }
}

fn line(number: u32) -> &'static str {
    FEATURE.lines().nth(number as usize - 1).unwrap()
}

pub fn written(write: fn(&RunResult, &mut dyn Write) -> io::Result<()>, run: &RunResult) -> String {
    let mut bytes = Vec::new();
    write(run, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn events(run: &RunResult) -> Vec<Event> {
    let started =
        Event::RunStarted { version: run.version, info: run.info.clone(), sources: run.sources.clone().into() };
    let diagnostics = run.diagnostics.iter().cloned().map(Event::Diagnostic);
    let scenarios = run.scenarios().cloned().map(Event::ScenarioFinished);
    [started].into_iter().chain(diagnostics).chain(scenarios).chain([Event::RunFinished(run.clone().into())]).collect()
}

/// Both streams, as a terminal would mix them.
pub fn console(run: &RunResult, options: ConsoleOptions) -> String {
    let terminal = Shared::default();
    let mut console = Console::writing_to(options, Box::new(terminal.clone()), Box::new(terminal.clone()));
    for event in events(run) {
        console.report_live(&event).and_then(|()| console.report(&event)).unwrap();
    }
    terminal.text()
}

#[derive(Clone, Default)]
pub struct Shared(Arc<Mutex<Vec<u8>>>);

impl Shared {
    pub fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
