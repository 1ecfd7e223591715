//! `candor run`: plans, and runs the plan.

use std::{
    io::BufWriter,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use candor_core::{capture::CapturePolicy, config::MaxParallel, diagnostic::Diagnostic, planner::Selection};
use candor_report::EventLog;

use super::outputs::{self, ReportArguments};
use crate::{
    builds::Building,
    cli::Invocation,
    execution::{Outputs, RunRequest, ShardRequest, execute, halt_on_signals, run_command},
    output::Output,
    prepare::{Prepared, no_runtime, prepare, runtime},
    project::{PlanRequest, Project, ProjectRequest, find_projects},
};

/// JavaScript steps get the seed as a number.
pub(super) const MAX_SEED: u64 = (1 << 53) - 1;
/// A merge lists every shard that is missing.
const MAX_SHARDS: usize = 10_000;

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
    /// Feature files or folders; FILE:LINE picks the scenario at that line
    #[arg(value_name = "PATH[:LINE]")]
    pub(super) paths: Vec<String>,
    /// The config to use, instead of the nearest candor.toml
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// A profile of the project's cucumber-js config
    #[arg(long, short, value_name = "NAME")]
    profile: Vec<String>,
    /// Plan and show what would run, starting nothing
    #[arg(long)]
    dry_run: bool,
    /// The seed given to groups, hooks and steps
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=MAX_SEED))]
    seed: Option<u64>,
    /// How many scenarios run at once
    #[arg(long, value_name = "N|auto", value_parser = max_parallel)]
    max_parallel: Option<MaxParallel>,
    /// Show the browser
    #[arg(long)]
    headed: bool,
    /// Replace the base URL of every group and web interface
    #[arg(long, value_name = "URL", value_parser = base_url)]
    base_url: Option<String>,
    /// Run each scenario N times, to hunt flakes; one failure is red
    #[arg(long, value_name = "N")]
    repeat: Option<NonZeroUsize>,
    /// Start no more scenarios after the first that is not green
    #[arg(long)]
    fail_fast: bool,
    /// Refuse a stale bundle, instead of building it
    #[arg(long)]
    no_build: bool,

    /// Only scenarios whose tags match, such as '@smoke and not @slow'
    #[arg(long, short, value_name = "EXPR", help_heading = "Selection")]
    tags: Vec<String>,
    /// No scenarios whose tags match
    #[arg(long, value_name = "EXPR", help_heading = "Selection")]
    skip_tags: Vec<String>,
    /// Only scenarios whose name contains this text, or matches it as a regex
    #[arg(long, short, value_name = "TEXT", help_heading = "Selection")]
    name: Vec<String>,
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
    let code = outputs::finish(invocation.output, &result);
    // The process is about to end, and freeing a large result takes a while.
    std::mem::forget(result);
    code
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
        let plan_request = self.plan_request();
        let configs = match self.all.then(|| find_projects(Path::new("."))) {
            None => vec![self.config.clone()],
            Some(Ok(found)) => found.into_iter().map(Some).collect(),
            Some(Err(found)) => {
                problems.extend(found);
                Vec::new()
            }
        };
        let mut projects = Vec::new();
        for (position, config) in configs.into_iter().enumerate() {
            let loaded = Project::load_or_salvage(&ProjectRequest { config, paths: self.paths.clone() });
            let known = loaded.as_ref().map_or_else(|unloaded| unloaded.salvaged.as_deref(), Some);
            // A preview must not replace the report of the last real run, unless a flag says so.
            if let Some(project) = known.filter(|_| position == 0 && !self.dry_run) {
                outputs::add_configured(outputs, &project.config.report, &project.root, problems);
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

    pub(super) fn plan_request(&self) -> PlanRequest {
        let selection = Selection {
            tags: self.tags.clone(),
            skip_tags: self.skip_tags.clone(),
            names: self.name.clone(),
            ..Selection::default()
        };
        PlanRequest { selection, has_base_url: self.base_url.is_some(), profiles: self.profile.clone(), inline: None }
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
        let config = self.config.iter().flat_map(|path| ["--config".to_owned(), path.display().to_string()]);
        let profiles = self.profile.iter().flat_map(|name| ["--profile".to_owned(), name.clone()]);
        let base_url = self.base_url.iter().flat_map(|url| ["--base-url".to_owned(), url.clone()]);
        // The `candor` binary would not have a Rust program's steps.
        let this_program: fn(u64) -> Vec<String> =
            |seed| run_command(&std::env::args().next().unwrap_or_default(), seed);
        RunRequest {
            rerun: (!invocation.own.hosts().is_empty()).then_some(this_program),
            partial: None,
            building: if self.no_build { Building::Never } else { Building::AsNeeded },
            dry_run: self.dry_run,
            brief_preview: !invocation.output.json && self.events.is_none() && !self.reports.show_steps(),
            seed: self.seed,
            max_parallel: self.max_parallel,
            headed: self.headed,
            base_url: self.base_url.clone(),
            repeat: self.repeat,
            last_failed: self.last_failed,
            fail_fast: self.fail_fast,
            shard: self.shard.map(|(index, count)| ShardRequest { index, count, timings: self.shard_timings.clone() }),
            rerun_with: config.chain(profiles).chain(base_url).collect(),
        }
    }
}

pub(super) fn max_parallel(text: &str) -> Result<MaxParallel, &'static str> {
    if text == "auto" {
        return Ok(MaxParallel::Auto);
    }
    text.parse().map(MaxParallel::Count).map_err(|_| "expected a number from 1, or auto")
}

pub fn base_url(text: &str) -> Result<String, &'static str> {
    let is_absolute = url::Url::parse(text).is_ok_and(|url| !url.cannot_be_a_base());
    is_absolute.then(|| text.to_owned()).ok_or("expected an address such as http://localhost:3000")
}

pub(super) fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index) && *count <= MAX_SHARDS)
        .ok_or("expected I/N with I from 1 to N and N up to 10000, such as 2/3")
}

fn capture(text: &str) -> Result<(String, CapturePolicy), String> {
    let (kind, policy) = text.split_once('=').ok_or("expected KIND=POLICY, such as screenshot=on-failure")?;
    Ok((kind.to_owned(), serde_json::from_value(policy.into()).map_err(|error| error.to_string())?))
}
