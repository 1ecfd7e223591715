//! `candor init`: looks at what a folder holds, and adds what a first run needs. It replaces no file.

mod cucumber;
mod dev_server;
mod package;
mod scaffold;
mod survey;

use std::{
    fmt::Write as _,
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use candor_core::{diagnostic::Diagnostic, verdict::Verdict};
use serde::Serialize;

use self::survey::Survey;
use crate::{cli::Invocation, project::show};

const IGNORED: &str = ".candor/";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor init                                    Set up for the app in this folder
  candor init demo                               Make a small project that passes at once
  candor init --base-url http://localhost:8000   Set up for an app that you start yourself")]
pub struct Arguments {
    /// The project's folder, which is made if need be
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// Test the app at this address, instead of looking for one to start
    #[arg(long, value_name = "URL", value_parser = super::flags::base_url)]
    base_url: Option<String>,
}

#[derive(Serialize)]
struct Body {
    kind: &'static str,
    files: Vec<Outcome>,
    /// The commands to run now.
    next: Vec<String>,
}

#[derive(Serialize)]
struct Outcome {
    path: Arc<str>,
    status: &'static str,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let root = &arguments.folder;
    let survey = match Survey::of(root, arguments.base_url.as_deref()) {
        Ok(survey) => survey,
        Err(problem) => return invocation.output.refuse(&[*problem]),
    };
    let mut body = Body { kind: survey.app.kind(), files: Vec::new(), next: next_commands(root, &survey) };
    let mut diagnostics = survey.doubts.clone();
    let written = write(root, &survey, &mut body.files);
    let mut text = format!("{}\n\n", survey.app.describe());
    for Outcome { path, status } in &body.files {
        let _ = writeln!(text, "  {status:8} {path}");
    }
    if let Err(problem) = written {
        diagnostics.push(*problem);
        body.next.clear();
        return invocation.output.finish(Verdict::Refused, &diagnostics, &text, body);
    }
    let _ =
        writeln!(text, "\nNext:\n  {}\n\n`candor docs getting-started` goes on from there.", body.next.join("\n  "));
    invocation.output.finish(Verdict::Passed, &diagnostics, &text, body)
}

fn write(root: &Path, survey: &Survey, outcomes: &mut Vec<Outcome>) -> Result<(), Box<Diagnostic>> {
    let mut note = |path: &Path, status: io::Result<&'static str>| {
        let path = show(path);
        let problem = |error| Diagnostic::error("unwritable-file", format!("{path} cannot be written: {error}"));
        let status = status.map_err(|error| Box::new(problem(error)))?;
        outcomes.push(Outcome { path, status });
        Ok::<_, Box<Diagnostic>>(())
    };
    for (name, text) in scaffold::files(survey) {
        let path = root.join(name);
        note(&path, create(&path, &text))?;
    }
    let path = root.join(".gitignore");
    note(&path, ignore_results(&path))
}

fn create(path: &Path, text: &str) -> io::Result<&'static str> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::File::create_new(path) {
        Ok(mut file) => file.write_all(text.as_bytes()).map(|()| "created"),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok("kept"),
        Err(error) => Err(error),
    }
}

/// Results hold screenshots, and costumes hold sessions, so neither may be committed.
fn ignore_results(path: &Path) -> io::Result<&'static str> {
    if !path.is_file() {
        return create(path, &format!("{IGNORED}\n"));
    }
    let bytes = fs::read(path)?;
    let old = String::from_utf8_lossy(&bytes);
    if old.lines().any(|line| line.trim_end().trim_matches(['/', '\u{feff}']) == IGNORED.trim_end_matches('/')) {
        return Ok("kept");
    }
    let ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { ending };
    write!(OpenOptions::new().append(true).open(path)?, "{gap}{IGNORED}{ending}").map(|()| "extended")
}

fn next_commands(root: &Path, survey: &Survey) -> Vec<String> {
    let shown = show(root);
    let enter = shlex::try_quote(&shown).ok().filter(|folder| folder != ".").map(|folder| format!("cd {folder}"));
    let package = survey.package.as_ref();
    let install = package.filter(|package| !package.is_installed).map(|it| format!("{} install", it.manager));
    let launcher = package.filter(|package| package.depends_on("candor")).map_or("", |package| package.launcher());
    enter.into_iter().chain(install).chain([format!("{launcher}candor run")]).collect()
}
