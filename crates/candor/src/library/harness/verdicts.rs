//! Turns the events of one run into the outcomes of its tests.

use std::{
    io,
    sync::{Arc, mpsc},
};

use candor_core::{
    diagnostic::Diagnostic,
    event::Event,
    ports::Reporter,
    result::{RunInfo, RunResult, ScenarioResult, ScenarioStatus, Source, StepStatus},
    verdict::Verdict,
};
use candor_report::{render_diagnostic, render_ending, render_failure};
use libtest_mimic::{Completion, Failed};

pub struct Forward(mpsc::Sender<Event>);

/// Gives one outcome per scenario, in plan order, each as soon as it is known.
pub struct Verdicts {
    events: mpsc::Receiver<Event>,
    tests_left: usize,
    any_failed: bool,
    info: RunInfo,
    sources: Arc<[Source]>,
    /// Errors that no failure has shown yet.
    errors: Vec<Diagnostic>,
    ended: Option<Arc<RunResult>>,
    ending_shown: bool,
}

impl Reporter for Forward {
    fn report(&mut self, event: &Event) -> io::Result<()> {
        if !matches!(event, Event::StepStarted { .. } | Event::StepFinished { .. }) {
            self.0.send(event.clone()).map_err(|_| io::Error::other("the test harness has gone"))?;
        }
        Ok(())
    }
}

impl Verdicts {
    /// `any_failed` says that a test outside the run has already told of a group with plan errors.
    pub fn new(tests: usize, any_failed: bool) -> (Forward, Self) {
        let (sender, events) = mpsc::channel();
        let (info, sources, errors, ended, ending_shown) = Default::default();
        (Forward(sender), Self { events, tests_left: tests, any_failed, info, sources, errors, ended, ending_shown })
    }

    pub fn next(&mut self) -> Result<Completion, Failed> {
        let scenario = self.next_scenario().ok_or_else(|| self.ending())?;
        let outcome = self.outcome(&scenario);
        self.any_failed |= outcome.is_err();
        self.tests_left -= 1;
        if self.tests_left == 0 {
            // The last test also answers for what spoils a run outside its scenarios.
            while self.next_scenario().is_some() {}
            let is_told = |run: &RunResult| {
                let hooks_passed = run.hooks.iter().all(|hook| hook.status != StepStatus::Failed);
                run.exit_code == 0 || (self.any_failed && run.mishaps.is_empty() && hooks_passed)
            };
            if !self.ended.as_deref().is_some_and(is_told) {
                return Err(self.ending());
            }
        }
        outcome
    }

    /// The warnings and notes of the run, unless a failure has shown them.
    pub fn untold(&self, run: &RunResult) -> Vec<Diagnostic> {
        run.diagnostics.iter().filter(|it| !it.is_error() && !self.ending_shown).cloned().collect()
    }

    fn outcome(&mut self, scenario: &ScenarioResult) -> Result<Completion, Failed> {
        if let Some(why) = &scenario.not_run {
            let errors: String = self.errors.drain(..).map(|error| render_diagnostic(&error, false)).collect();
            return Err(format!("not run: {why}\n{errors}").into());
        }
        match (Verdict::of_scenario(scenario, self.info.allow_pending), scenario.status) {
            (Verdict::Passed, ScenarioStatus::Passed) => Ok(Completion::Completed),
            (Verdict::Passed, status) => Ok(Completion::ignored_with(status.name())),
            _ => Err(render_failure(scenario, &self.info, &self.sources).into()),
        }
    }

    /// None once the run has ended.
    fn next_scenario(&mut self) -> Option<Arc<ScenarioResult>> {
        while self.ended.is_none() {
            match self.events.recv().ok()? {
                Event::RunStarted { info, sources, .. } => (self.info, self.sources) = (info, sources),
                Event::Diagnostic(diagnostic) if diagnostic.is_error() => self.errors.push(diagnostic),
                Event::ScenarioFinished(scenario) => return Some(scenario),
                Event::RunFinished(run) => self.ended = Some(run),
                _ => {}
            }
        }
        None
    }

    fn ending(&mut self) -> Failed {
        self.ending_shown = true;
        match &self.ended {
            Some(run) => format!("the run as a whole did not pass\n{}", render_ending(run)).into(),
            None => "Candor crashed before the run had a result".into(),
        }
    }
}
