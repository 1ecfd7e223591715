//! `candor mutate`: breaks the app on purpose, and lists what no scenario noticed.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Mutex,
};

use candor_core::{diagnostic::Diagnostic, mutation::result::MutationResult, verdict::Verdict};
use candor_report::{
    ConsoleOptions, MutationProgress, render_mutation, write_mutation_html, write_mutation_json, write_mutation_schema,
};
use candor_sys::lock;

use super::flags::{SuiteArguments, shard};
use crate::{
    cli::Invocation,
    execution::{ReportFiles, halt_on_signals},
    mutation::{MutationRequest, Progress, mutate, refusal},
    output::{print, print_diagnostics},
    prepare::{no_runtime, prepare, runtime},
    project::{Project, show},
};

const EXAMPLES: &str = "Examples:
  candor mutate                          Try the faults that candor.toml declares
  candor mutate --auto --html mutants.html
  candor mutate --auto --list --include src/cart
  candor mutate --auto --since main --min-score 80";

type Writer = fn(&MutationResult, &mut dyn Write) -> io::Result<()>;

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    suite: SuiteArguments,
    /// Also derive mutants from the app's scripts, API calls and re-frame handlers
    #[arg(long)]
    auto: bool,
    /// Run the baseline and show the mutants, without judging them
    #[arg(long, conflicts_with = "min_score")]
    list: bool,
    /// Exit 1 if the score is lower
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_score: Option<f64>,
    /// Let the mutated app talk to this host, though it is not this machine
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,

    /// Only mutate source files that match, or FILE:FIRST-LAST; replaces `include` under [mutate]
    #[arg(long, value_name = "GLOB", help_heading = "Mutants")]
    include: Vec<String>,
    /// Do not mutate source files that match
    #[arg(long, value_name = "GLOB", help_heading = "Mutants")]
    exclude: Vec<String>,
    /// Only mutants on lines that have changed since this commit
    #[arg(long, value_name = "GIT_REF", requires = "auto", help_heading = "Mutants")]
    since: Option<String>,
    /// Only the mutant with this id
    #[arg(long, value_name = "ID", help_heading = "Mutants")]
    mutant: Vec<String>,
    /// Only this many, drawn by --seed
    #[arg(long, value_name = "N", help_heading = "Mutants")]
    sample: Option<NonZeroUsize>,
    /// Only the I-th of N parts of the mutants
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Mutants")]
    shard: Option<(usize, usize)>,

    /// Show every mutant, and every script that is left out
    #[arg(long, short, help_heading = "Reports")]
    verbose: bool,
    /// Write the annotated source as one HTML file
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
    /// Write JSON in the format of mutation-testing-report-schema
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    mutation_report: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let json = invocation.output.json;
    let console = ConsoleOptions::detect(arguments.verbose, json);
    let reports = arguments.claim_reports();
    let mut result = match &reports {
        Ok(_) => arguments.mutate(invocation, &console).unwrap_or_else(refusal),
        Err(problem) => refusal(vec![(**problem).clone()]),
    };
    for (path, file, write) in reports.unwrap_or_default() {
        let mut out = BufWriter::new(file);
        if let Err(error) = write(&result, &mut out).and_then(|()| out.flush()) {
            result
                .diagnostics
                .push(Diagnostic::error("lost-report", format!("could not write {}: {error}", show(path))));
            result.exit_code = worse(result.exit_code, Verdict::Degraded);
        }
    }
    let mut text = Vec::new();
    if json {
        write_mutation_json(&result, &mut text).expect("memory can be written");
    } else {
        print_diagnostics(&result.diagnostics);
        // Without a baseline there is nothing but the diagnostics.
        if !result.scenarios.is_empty() && result.exit_code != Verdict::Refused.exit_code() {
            text = render_mutation(&result, &console).into_bytes();
        }
    }
    worse(result.exit_code, print(&String::from_utf8_lossy(&text)))
}

impl Arguments {
    fn claim_reports(&self) -> Result<Vec<(&PathBuf, File, Writer)>, Box<Diagnostic>> {
        let mut files = ReportFiles::default();
        let asked: [(_, Writer); 2] =
            [(&self.html, write_mutation_html), (&self.mutation_report, write_mutation_schema)];
        let asked = asked.into_iter().filter_map(|(path, write)| Some((path.as_ref()?, write)));
        asked.map(|(path, write)| Ok((path, files.claim(path)?, write))).collect()
    }

    fn mutate(&self, invocation: &Invocation, console: &ConsoleOptions) -> Result<MutationResult, Vec<Diagnostic>> {
        let runtime = runtime(&invocation.own).map_err(no_runtime)?;
        let project = Project::load(&self.suite.project_request())?;
        let bar = Mutex::new(None);
        let show_progress = |progress: Progress<'_>| match progress {
            Progress::Baseline { scenarios } if !invocation.output.json => {
                print(&format!(
                    "Running the baseline: {scenarios} scenario{}\n",
                    if scenarios == 1 { "" } else { "s" }
                ));
            }
            Progress::Baseline { .. } => {}
            Progress::Judging { mutants } => *lock(&bar) = Some(MutationProgress::new(console, mutants)),
            Progress::Judged(mutant) => lock(&bar).iter_mut().for_each(|bar| bar.judged(mutant)),
        };
        let result = runtime.block_on(async {
            let prepared = prepare(project, &self.suite.plan_request(), &invocation.own).await;
            mutate(prepared, &self.request(), &show_progress, &halt_on_signals()).await
        });
        // A Rust step that timed out may never give its thread back.
        runtime.shutdown_background();
        Ok(result)
    }

    fn request(&self) -> MutationRequest {
        MutationRequest {
            run: self.suite.run_request(),
            paths: self.suite.paths.clone(),
            selection: self.suite.plan_request().selection,
            auto: self.auto,
            list: self.list,
            ids: self.mutant.clone(),
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            since: self.since.clone(),
            sample: self.sample,
            shard: self.shard,
            min_score: self.min_score,
            allow_hosts: self.allow_host.clone(),
        }
    }
}

/// Lost output outweighs only a pass or a low score.
fn worse(exit_code: u8, output: Verdict) -> u8 {
    if exit_code <= Verdict::Failed.exit_code() { exit_code.max(output.exit_code()) } else { exit_code }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}
