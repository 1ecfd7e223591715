//! Each scenario as a test of `cargo test` and nextest. The tests that one process is asked for are one run.

mod verdicts;

use std::{
    env,
    num::NonZeroUsize,
    process::ExitCode,
    sync::{Arc, Mutex},
    thread,
};

use candor_core::{config::MaxParallel, diagnostic::Diagnostic, plan::ScenarioPlan, secrets::Masker};
use candor_report::render_diagnostic;
use candor_sys::lock;
use libtest_mimic::{Arguments, Trial};
use tokio::runtime::Runtime;
use verdicts::Verdicts;

use super::{Suite, turn::Turn};
use crate::{
    execution::{Outputs, RunRequest, execute, halt_on_signals, max_parallel},
    prepare::Prepared,
    project::PlanRequest,
};

/// The failing test that stands for whatever could not be planned.
const PLAN_TEST: &str = "plan";
const SEED_VARIABLE: &str = "CANDOR_SEED";

struct Harness {
    arguments: Arguments,
    /// nextest lists the tests, and then asks for each by name in a process of its own.
    is_nextest: bool,
}

impl Suite {
    /// Makes each scenario a test. Return it from the `main` of a test target with `harness = false`.
    pub fn test(self) -> ExitCode {
        let arguments = Arguments::from_args();
        let mut harness = Harness { is_nextest: arguments.exact && env::var_os("NEXTEST").is_some(), arguments };
        let request = PlanRequest { selection: self.selection.clone(), ..PlanRequest::default() };
        match harness.request().and_then(|run| Ok((run, self.prepare(&request)?))) {
            Ok((request, (runtime, prepared))) => harness.run(request, runtime, prepared),
            Err(problems) => harness.conclude(&problems, Vec::new()),
        }
    }
}

impl Harness {
    fn request(&self) -> Result<RunRequest, Vec<Diagnostic>> {
        let seed = env::var(SEED_VARIABLE).ok().map(|seed| seed.parse()).transpose().map_err(|error| {
            vec![Diagnostic::error("usage", format!("{SEED_VARIABLE} must be a whole number: {error}"))]
        })?;
        let rerun = |seed| ["env", &format!("{SEED_VARIABLE}={seed}"), "cargo", "test", "--"].map(String::from).into();
        Ok(RunRequest { seed, rerun: Some(rerun), ..RunRequest::default() })
    }

    fn run(&mut self, mut request: RunRequest, runtime: Runtime, mut prepared: Prepared) -> ExitCode {
        let mut problems = prepared.plan.all_diagnostics();
        problems.retain(Diagnostic::is_error);
        let masker = match prepared.project.masker() {
            Ok(masker) => masker,
            Err(problem) => return self.conclude(&[*problem], Vec::new()),
        };
        let problems = masker.mask(problems);
        let (chosen, others) = self.choose(&mut prepared, &masker);
        let planned = chosen.len() + others.len();
        // These are only listed, or counted as filtered out.
        let others = others.into_iter().map(|name| Trial::test(name, || Err("it was not run".into())));
        // A report from the process of one test would pass for the suite's.
        let writes_reports = !self.is_nextest && !self.arguments.list;
        if chosen.is_empty() && (problems.is_empty() || !writes_reports) {
            runtime.block_on(prepared.end_hosts());
            return self.conclude(&problems, others.collect());
        }

        if chosen.len() < planned {
            request.partial = Some(format!("{} of {planned} tests", chosen.len()));
        }
        if let Some(threads) = self.arguments.test_threads {
            let most = threads.min(max_parallel(&prepared.project, &request));
            request.max_parallel = NonZeroUsize::new(most).map(MaxParallel::Count);
        }
        if self.is_nextest {
            // Or later tests would prune the evidence of earlier ones.
            let keep = &mut prepared.project.config.run.keep_results;
            *keep = keep.saturating_add(planned);
        }
        let (reporter, verdicts) = Verdicts::new(chosen.len(), !problems.is_empty() && !self.is_nextest);
        let mut outputs = Outputs { reporters: vec![Box::new(reporter)], ..Outputs::default() };
        let running = thread::spawn(move || {
            let turn = Turn::wait(&prepared);
            let mut problems: Vec<_> = turn.as_ref().err().map(|problem| (**problem).clone()).into_iter().collect();
            if writes_reports {
                outputs.add_configured(&prepared.project, &mut problems);
            }
            runtime.block_on(async { execute(vec![prepared], problems, &request, outputs, &halt_on_signals()).await })
        });

        let verdicts = Arc::new(Mutex::new(verdicts));
        let tests = chosen.into_iter().map(|name| {
            let verdicts = verdicts.clone();
            Trial::ignorable_test(name, move || lock(&verdicts).next())
        });
        let code = self.conclude(&problems, tests.chain(others).collect());
        match running.join() {
            Ok(result) if result.exit_code == 0 || code != ExitCode::SUCCESS => {
                crate::output::print_diagnostics(&lock(&verdicts).untold(&result));
                code
            }
            _ => ExitCode::from(101),
        }
    }

    /// Leaves in the plan only what is to run. Returns the names of those tests, and of the others.
    fn choose(&self, prepared: &mut Prepared, masker: &Masker) -> (Vec<String>, Vec<String>) {
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        let is_refused = prepared.plan.is_refused();
        for group in &mut prepared.plan.groups {
            if is_refused || group.is_refused() {
                group.scenarios.clear();
            }
            group.scenarios.retain(|scenario| {
                let name = test_name(scenario, group.label.as_deref(), masker);
                let runs = self.runs(&name);
                if runs { &mut chosen } else { &mut others }.push(name);
                runs
            });
        }
        prepared.plan.groups.retain(|group| !group.scenarios.is_empty() || (group.is_refused() && !self.is_nextest));
        (chosen, others)
    }

    fn runs(&self, name: &str) -> bool {
        let test = Trial::test(name, || Ok(()));
        !(self.arguments.list || self.arguments.is_filtered_out(&test) || self.arguments.is_ignored(&test))
    }

    /// Has libtest print the tests, with one more that fails for `problems`.
    fn conclude(&mut self, problems: &[Diagnostic], mut tests: Vec<Trial>) -> ExitCode {
        let mut report: String = problems.iter().map(|problem| render_diagnostic(problem, false) + "\n").collect();
        if self.is_nextest && !self.arguments.list {
            if tests.iter().any(|test| self.runs(test.name())) {
                // Another process answers for the plan.
                report.clear();
            } else if report.is_empty() {
                report = "this test was listed, but is no longer in the plan: did a feature change?".to_owned();
            }
        }
        if !report.is_empty() {
            // No filter gets past a broken plan, since what it was meant to match may be among what is missing.
            let name = match &self.arguments.filter {
                Some(filter) if self.arguments.exact => filter.clone(),
                Some(filter) => format!("{PLAN_TEST} (for {filter})"),
                None => PLAN_TEST.to_owned(),
            };
            self.arguments.skip.retain(|skipped| !name.contains(skipped.as_str()));
            tests.insert(0, Trial::test(name, || Err(report.into())));
        }
        // The engine runs the scenarios side by side. The tests only collect their results, in order.
        self.arguments.test_threads = Some(1);
        libtest_mimic::run(&self.arguments, tests).exit_code()
    }
}

/// Starts with `PATH:LINE`, so it is unique, and the place in a report works as a filter.
fn test_name(scenario: &ScenarioPlan, group: Option<&str>, masker: &Masker) -> String {
    let group = group.map(|label| format!(" [{label}]")).unwrap_or_default();
    let name = masker.mask_text(&format!("{}{group}", scenario.name)).into_owned();
    format!("{}: {name}", scenario.place).replace(char::is_control, " ").trim_end().to_owned()
}
