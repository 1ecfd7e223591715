//! `candor fmt`: formats feature files in place.

use std::{
    fs,
    io::{self, Write},
    os::unix::fs::{MetadataExt, fchown},
    path::Path,
    sync::Arc,
};

use candor_core::{diagnostic::Diagnostic, planner::explain, verdict::Verdict};
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::{
    cli::Invocation,
    project::{Kind, fill_excerpts, read_feature, show},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor fmt                    Format every feature below this folder
  candor fmt --check features   Only list the files that would change")]
pub struct Arguments {
    /// Write nothing; list the files that would change, and exit 1 if there are any
    #[arg(long)]
    check: bool,
    /// Feature files, or folders that hold them
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<String>,
}

#[derive(Serialize)]
struct Body {
    files: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    path: Arc<str>,
    status: Status,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Unchanged,
    Formatted,
    Unformatted,
    Failed,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let (found, mut problems) = Kind::Feature.named(&arguments.paths);
    let mut files = Vec::new();
    for file in found {
        let status = format_file(&file.path, arguments.check).unwrap_or_else(|of_file| {
            problems.extend(of_file);
            Status::Failed
        });
        files.push(Outcome { path: show(&file.path), status });
    }
    fill_excerpts(&mut problems);
    let verdict = if !problems.is_empty() {
        Verdict::Refused
    } else if files.iter().any(|file| file.status == Status::Unformatted) {
        Verdict::Failed
    } else {
        Verdict::Passed
    };
    invocation.output.finish(verdict, &problems, &describe(&files), Body { files })
}

fn format_file(path: &Path, check: bool) -> Result<Status, Vec<Diagnostic>> {
    let text = read_feature(path).map_err(|problem| vec![*problem])?;
    let formatted = candor_gherkin::format(&text).map_err(|errors| explain(&show(path), errors))?;
    if formatted == text {
        return Ok(Status::Unchanged);
    }
    if check {
        return Ok(Status::Unformatted);
    }
    replace(path, &formatted).map(|()| Status::Formatted).map_err(|error| {
        let file = show(path);
        let problem = Diagnostic::error("unwritable-file", format!("{file} cannot be replaced: {error}"));
        vec![Diagnostic { file: Some(file), ..problem }]
    })
}

/// In one step, so that no crash leaves half a file. Through a link, it is the target that is replaced.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let target = path.canonicalize()?;
    let old = fs::metadata(&target)?;
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    new.write_all(text.as_bytes())?;
    // Only root may give a file away, and root in a container should not take over a mounted project's files.
    let _ = fchown(&new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&new, None, Some(old.gid())));
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(target)?;
    Ok(())
}

/// A line for each file that changed or would, and the counts.
fn describe(files: &[Outcome]) -> String {
    let (mut text, mut counts) = (String::new(), Vec::new());
    for (status, label) in [
        (Status::Formatted, "formatted"),
        (Status::Unformatted, "not formatted"),
        (Status::Unchanged, "already formatted"),
        (Status::Failed, "failed"),
    ] {
        let such: Vec<_> = files.iter().filter(|file| file.status == status).collect();
        if matches!(status, Status::Formatted | Status::Unformatted) {
            text.extend(such.iter().map(|file| format!("{label}: {}\n", file.path)));
        }
        counts.extend((!such.is_empty()).then(|| format!("{} {label}", such.len())));
    }
    if counts.is_empty() { text } else { format!("{text}{}\n", counts.join(", ")) }
}
