//! Finding browsers and drivers, and quoting them when they fail.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

/// How much of a failed program's output is quoted.
const LAST_LINES: usize = 6;

/// A bare name is looked up on PATH, as a shell would.
pub fn locate(name: &Path, base: &Path) -> Option<PathBuf> {
    let found = if name.components().count() == 1 { on_path(name) } else { None };
    found.or_else(|| Some(base.join(name)).filter(|path| path.is_file()))
}

pub fn on_path(name: &Path) -> Option<PathBuf> {
    env::split_paths(&variable("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Its last lines, without the stack dump that follows a fatal one.
pub fn last_words(output: &str) -> String {
    let mut lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    lines.truncate(lines.iter().position(|line| line.contains(":FATAL:")).map_or(lines.len(), |fatal| fatal + 1));
    match &lines[lines.len().saturating_sub(LAST_LINES)..] {
        [] => "it ended without a word".to_owned(),
        last => format!("it ended after saying\n{}", last.join("\n")),
    }
}
