//! `candor report merge`: one verdict and one set of reports from the results of shards.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use candor_core::{
    diagnostic::Diagnostic,
    merge::merge,
    result::{Mishap, RunResult},
};
use candor_engine::{EventStream, results_folder::RESULT};

use super::outputs::{self, ReportArguments};
use crate::{cli::Invocation, execution::stored, project::show};

/// Enough for a folder of downloaded CI artifacts that each hold `.candor/runs/RUN`.
const MAX_DEPTH: usize = 8;

pub const EXAMPLES: &str = "Examples:
  candor report merge shards --html report.html   One report from all results below shards/";

#[derive(clap::Subcommand, Debug)]
pub enum Arguments {
    /// Merge the results of shards into one verdict and one set of reports
    #[command(after_help = EXAMPLES)]
    Merge {
        /// The shards' results folders, folders that hold them, or their --json documents
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        #[command(flatten)]
        reports: ReportArguments,
    },
}

pub fn run(Arguments::Merge { folders, reports }: &Arguments, invocation: &Invocation) -> u8 {
    let mut problems = Vec::new();
    let outputs = reports.open(invocation.output, &mut problems);
    let files: Vec<PathBuf> = folders.iter().flat_map(|folder| results_in(folder, &mut problems)).collect();
    let mut merged = merge(files.iter().filter_map(|file| {
        let result = stored::read(file).map_err(|problem| problems.push(*problem)).ok()?;
        Some((show(file).to_string(), relocated(result, file)))
    }));
    problems.into_iter().for_each(|problem| merged.spoil(Mishap::Refused, problem));
    let stream = EventStream::open(outputs.reporters, Arc::default());
    stream.events().replay(&merged);
    outputs::finish(invocation.output, outputs.files.conclude(merged, &stream))
}

fn results_in(path: &Path, problems: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let files = if path.is_dir() { results_below(path, MAX_DEPTH) } else { vec![path.to_owned()] };
    if files.is_empty() {
        problems.push(Diagnostic::error("no-result", format!("there is no {RESULT} in or below {}", show(path))));
    }
    files
}

fn results_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    if folder.join(RESULT).is_file() {
        return vec![folder.join(RESULT)];
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_worth_a_look =
        |entry: &fs::DirEntry| entry.file_type().is_ok_and(|it| it.is_dir()) && entry.file_name() != "node_modules";
    let mut inner: Vec<PathBuf> =
        entries.filter(|entry| depth > 0 && is_worth_a_look(entry)).map(|it| it.path()).collect();
    inner.sort();
    inner.iter().flat_map(|inner| results_below(inner, depth - 1)).collect()
}

/// A results folder that was copied from another machine brings its attachments along.
fn relocated(mut result: RunResult, file: &Path) -> RunResult {
    let now =
        std::path::absolute(file).ok().filter(|it| it.ends_with(RESULT)).and_then(|it| Some(it.parent()?.to_owned()));
    let (Some(then), Some(now)) = (result.info.results_dir.clone(), now) else { return result };
    let scenarios = result.groups.iter_mut().flat_map(|group| &mut group.scenarios).map(Arc::make_mut);
    for path in scenarios.flat_map(|it| &mut it.attachments).filter_map(|it| it.path.as_mut()) {
        if let Ok(inside) = Path::new(path).strip_prefix(&then) {
            *path = now.join(inside).display().to_string();
        }
    }
    result
}
