//! `candor run`: plans, and runs the plan.

use std::{
    io::BufWriter,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use candor_core::{capture::CapturePolicy, diagnostic::Diagnostic};
use candor_report::EventLog;

use super::{
    flags::{SuiteArguments, shard},
    outputs::{self, ReportArguments},
};
use crate::{
    builds::Building,
    cli::Invocation,
    execution::{Outputs, RunRequest, ShardRequest, execute, halt_on_signals, run_command},
    output::Output,
    prepare::{Prepared, no_runtime, prepare, runtime},
    project::{Project, ProjectRequest, find_projects},
};

#[derive(clap::Args, Debug, Default)]
#[command(after_help = "Examples:
  candor run                                    Run everything
  candor run features/cart.feature:12 --headed  Watch one scenario
  candor run --dry-run                          Check the suite, and start nothing
  candor run --tags '@smoke and not @slow'      Choose by tag
  candor run --last-failed                      Rerun what was red
  candor run --name checkout --repeat 20        Hunt a flake
  candor run --shard 1/3 --junit-xml junit.xml  One of three CI jobs

Exit codes:
  0 passed, 1 the app gave a wrong answer, 2 could not be planned, 3 Candor crashed, 4 no verdict")]
pub struct Arguments {
    #[command(flatten)]
    pub(super) suite: SuiteArguments,
    /// Plan and show what would run, starting nothing
    #[arg(long)]
    dry_run: bool,
    /// Run each scenario N times, to hunt flakes; one failure is red
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroUsize>,
    /// Start no more scenarios after the first that is not green
    #[arg(long)]
    fail_fast: bool,
    /// Refuse a stale bundle, instead of building it
    #[arg(long)]
    no_build: bool,

    /// Only scenarios that were red, or did not run, last time
    #[arg(long, help_heading = "Selection")]
    last_failed: bool,
    /// Only the I-th of N parts of the suite
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Selection")]
    shard: Option<(usize, usize)>,
    /// Balance the shards by an earlier run: its --json document or its results folder
    #[arg(long, value_name = "RESULT", requires = "shard", help_heading = "Selection")]
    shard_timings: Option<PathBuf>,
    /// Every project in and below the working folder
    #[arg(long, conflicts_with_all = ["paths", "config"], help_heading = "Selection")]
    all: bool,

    /// When to take a kind of evidence: never, on-failure or every-step. Replaces the whole [capture] table
    #[arg(long, value_name = "KIND=POLICY", value_delimiter = ',', value_parser = capture, help_heading = "Reports")]
    capture: Vec<(String, CapturePolicy)>,
    /// Write each event as it happens, one JSON object a line
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    events: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportArguments,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let runtime = match runtime(&invocation.own) {
        Ok(runtime) => runtime,
        Err(error) => {
            return invocation.output.refuse(&no_runtime(error));
        }
    };
    let result = runtime.block_on(async {
        let mut problems = Vec::new();
        let mut outputs = arguments.open_outputs(invocation.output, &mut problems);
        let projects = arguments.prepare_all(invocation, &mut outputs, &mut problems).await;
        execute(projects, problems, &arguments.request(invocation), outputs, &halt_on_signals()).await
    });
    // A Rust step that timed out may never give its thread back.
    runtime.shutdown_background();
    outputs::finish(invocation.output, result)
}

impl Arguments {
    pub(super) fn open_outputs(&self, output: Output, problems: &mut Vec<Diagnostic>) -> Outputs {
        let mut outputs = self.reports.open(output, problems);
        match self.events.as_deref().map(|path| outputs.files.claim(path)) {
            Some(Ok(file)) => outputs.reporters.push(Box::new(EventLog::new(BufWriter::new(file)))),
            Some(Err(problem)) => problems.push(*problem),
            None => {}
        }
        outputs
    }

    async fn prepare_all(
        &self,
        invocation: &Invocation,
        outputs: &mut Outputs,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<Prepared> {
        let mut plan_request = self.suite.plan_request();
        plan_request.selection.is_of_a_part = self.all;
        let configs = match self.all.then(|| find_projects(Path::new("."))) {
            None => vec![self.suite.config.clone()],
            Some(Ok(found)) => found.into_iter().map(Some).collect(),
            Some(Err(found)) => {
                problems.extend(found);
                Vec::new()
            }
        };
        let mut projects = Vec::new();
        for config in configs {
            let loaded = Project::load_or_salvage(&ProjectRequest { config, ..self.suite.project_request() });
            let known = loaded.as_ref().map_or_else(|unloaded| unloaded.salvaged.as_deref(), Some);
            // A preview must not replace the report of the last real run, unless a flag says so.
            if let Some(project) = known.filter(|_| !self.dry_run) {
                outputs.add_configured(project, problems);
            }
            match loaded {
                Ok(mut project) => {
                    if !self.capture.is_empty() {
                        project.config.capture = self.capture.iter().cloned().collect();
                    }
                    projects.push(prepare(project, &plan_request, &invocation.own).await);
                }
                Err(unloaded) => projects.extend(Prepared::refusal(unloaded).map_err(|found| problems.extend(found))),
            }
        }
        projects
    }

    pub(super) fn files_written(&self) -> Vec<PathBuf> {
        self.reports.files().into_iter().filter_map(|(path, _)| path).chain(self.events.clone()).collect()
    }

    /// The flags that mean nothing for a series of runs, each with whether it was given.
    pub(super) fn one_off_flags(&self) -> [(&'static str, bool); 8] {
        [
            ("dry-run", self.dry_run),
            ("repeat", self.repeat.is_some()),
            ("last-failed", self.last_failed),
            ("shard", self.shard.is_some()),
            ("shard-timings", self.shard_timings.is_some()),
            ("all", self.all),
            ("no-build", self.no_build),
            ("capture", !self.capture.is_empty()),
        ]
    }

    pub(super) fn request(&self, invocation: &Invocation) -> RunRequest {
        // The `candor` binary would not have a Rust program's steps.
        let this_program: fn(u64) -> Vec<String> =
            |seed| run_command(&std::env::args().next().unwrap_or_default(), seed);
        RunRequest {
            rerun: (!invocation.own.hosts().is_empty()).then_some(this_program),
            building: if self.no_build { Building::Never } else { Building::AsNeeded },
            dry_run: self.dry_run,
            brief_preview: !invocation.output.json && self.events.is_none() && !self.reports.show_steps(),
            repeat: self.repeat,
            last_failed: self.last_failed,
            fail_fast: self.fail_fast,
            shard: self.shard.map(|(index, count)| ShardRequest { index, count, timings: self.shard_timings.clone() }),
            rerun_with: self.suite.rerun_flags(),
            ..self.suite.run_request()
        }
    }
}

fn capture(text: &str) -> Result<(String, CapturePolicy), String> {
    let (kind, policy) = text.split_once('=').ok_or("expected KIND=POLICY, such as screenshot=on-failure")?;
    Ok((kind.to_owned(), serde_json::from_value(policy.into()).map_err(|error| error.to_string())?))
}
