//! Lists the files below a folder.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use candor_core::diagnostic::Diagnostic;

use super::show;

#[derive(Clone)]
pub struct Found {
    /// Absolute, by the way that it was reached.
    pub path: PathBuf,
    /// With links resolved: the same however it was reached.
    pub real: PathBuf,
}

impl Found {
    pub fn at(path: PathBuf) -> Self {
        Self { real: path.canonicalize().unwrap_or_else(|_| path.clone()), path }
    }
}

/// In the order of their paths, whatever the file system. Leaves out what is hidden, `node_modules`, and caches such as
/// Cargo's `target`. Follows links, but enters each folder once, so that loops end.
pub fn walk(top: &Path, enters: &dyn Fn(&Path) -> bool, problems: &mut Vec<Diagnostic>) -> Vec<Found> {
    walk_showing(top, enters, false, problems)
}

/// As [`walk`], but it may show hidden files too. Hidden folders stay out: they hold the state of tools.
pub fn walk_showing(
    top: &Path,
    enters: &dyn Fn(&Path) -> bool,
    hidden_files: bool,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Found> {
    let (mut files, mut entered) = (Vec::new(), HashSet::new());
    let mut waiting = vec![(Found::at(top.to_owned()), true)];
    while let Some((found, is_folder)) = waiting.pop() {
        if !is_folder {
            files.push(found);
        } else if enters(&found.path) && entered.insert(found.real.clone()) {
            match list(&found, hidden_files) {
                Ok(entries) if found.path != top && entries.iter().any(|(it, _)| it.path.ends_with("CACHEDIR.TAG")) => {
                }
                Ok(entries) => waiting.extend(entries.into_iter().rev()),
                Err(error) => problems.push(Diagnostic::error(
                    "unreadable-file",
                    format!("the folder {} cannot be read: {error}", show(&found.path)),
                )),
            }
        }
    }
    files
}

/// Each entry, and whether it is a folder.
fn list(folder: &Found, hidden_files: bool) -> io::Result<Vec<(Found, bool)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(&folder.path)? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        let is_hidden = name.as_encoded_bytes().starts_with(b".") && (!hidden_files || entry.path().is_dir());
        if name == "node_modules" || is_hidden {
            continue;
        }
        if !kind.is_symlink() {
            entries.push((Found { path: entry.path(), real: folder.real.join(name) }, kind.is_dir()));
            continue;
        }
        // A link back up would bring in everything beside the folder that was asked for.
        let target = Found::at(entry.path());
        if !folder.real.starts_with(&target.real) {
            entries.push((target, entry.path().is_dir()));
        }
    }
    entries.sort_by(|(a, _), (b, _)| a.path.as_os_str().cmp(b.path.as_os_str()));
    Ok(entries)
}
