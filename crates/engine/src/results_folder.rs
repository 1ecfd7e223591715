//! Where runs keep what they found: one folder each, below the project's results folder.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use candor_core::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

pub const RESULT: &str = "result.json";
pub(crate) const ATTACHMENTS: &str = "attachments";
const GROUP_OUTPUT: &str = "groups";
/// Says that Candor made the folder. It stays locked while its run lasts.
const MARKER: &str = ".candor-run";
const DIRTY_TEARDOWN: &str = "dirty-teardown.ndjson";
const VERSION: u32 = 1;
const MAX_SLUG_BYTES: usize = 80;

/// The folder of a run in progress.
#[derive(Debug)]
pub struct ResultsFolder {
    base: PathBuf,
    /// Holds what every later run of the project must hear of, also one with another base.
    shared: PathBuf,
    path: PathBuf,
    _lock: File,
}

/// The folder of an earlier run, or of one that another process is busy with.
#[derive(Debug)]
pub struct StoredRun {
    pub path: PathBuf,
    /// What the paths in its result are relative to.
    pub working_dir: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Marker {
    version: u32,
    working_dir: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct DirtyTeardown {
    version: u32,
    message: String,
}

impl ResultsFolder {
    /// `name` must sort after those of earlier runs.
    pub fn create(base: &Path, shared: &Path, name: &str, working_dir: &Path) -> io::Result<Self> {
        create_base(base)?;
        let path = base.join(name);
        fs::create_dir(&path)?;
        let mut lock = File::create_new(path.join(MARKER))?;
        // Where the file system has no locks, pruning falls back on age alone.
        let _ = lock.try_lock();
        lock.write_all(&serde_json::to_vec(&Marker { version: VERSION, working_dir: working_dir.to_owned() })?)?;
        Ok(Self { base: base.to_owned(), shared: shared.to_owned(), path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes all but the newest `keep` runs. It leaves running ones, and any file that Candor did not put there.
    pub fn prune(&self, keep: usize) {
        for run in stored_runs(&self.base).into_iter().skip(keep.max(1)) {
            let in_use = |marker: File| matches!(marker.try_lock(), Err(fs::TryLockError::WouldBlock));
            if File::open(run.path.join(MARKER)).is_ok_and(in_use) {
                continue;
            }
            // Whatever cannot be removed now is only clutter.
            for folder in [ATTACHMENTS, GROUP_OUTPUT] {
                let _ = fs::remove_dir_all(run.path.join(folder));
            }
            for file in [RESULT, MARKER] {
                let _ = fs::remove_file(run.path.join(file));
            }
            let _ = fs::remove_dir(&run.path);
        }
    }

    /// Announces, and clears, what earlier runs failed to stop.
    pub fn take_dirty_teardowns(&self) -> Vec<Diagnostic> {
        let path = self.shared.join(DIRTY_TEARDOWN);
        let lines = fs::read_to_string(&path).unwrap_or_default();
        let _ = fs::remove_file(path);
        let announce = |dirty: DirtyTeardown| {
            Diagnostic::warning("dirty-teardown", format!("in an earlier run, {}", dirty.message))
                .suggesting("Check that nothing it started is still running.".to_owned())
        };
        lines.lines().filter_map(|line| serde_json::from_str(line).ok()).map(announce).collect()
    }

    pub(crate) fn mark_dirty(&self, message: &str) -> io::Result<()> {
        let line = serde_json::to_string(&DirtyTeardown { version: VERSION, message: message.to_owned() })? + "\n";
        create_base(&self.shared)?;
        File::options().create(true).append(true).open(self.shared.join(DIRTY_TEARDOWN))?.write_all(line.as_bytes())
    }

    pub(crate) fn keep_group_output(&self, label: &str, output: &str) -> io::Result<()> {
        let folder = self.path.join(GROUP_OUTPUT);
        fs::create_dir_all(&folder)?;
        // Appended, because two labels can share a slug.
        File::options().create(true).append(true).open(folder.join(slug(label) + ".log"))?.write_all(output.as_bytes())
    }
}

/// Makes the folder that holds runs, and keeps it out of Git.
pub fn create_base(base: &Path) -> io::Result<()> {
    if base.exists() {
        return Ok(());
    }
    fs::create_dir_all(base)?;
    fs::write(base.join(".gitignore"), "*\n")
}

/// Newest first.
pub fn stored_runs(base: &Path) -> Vec<StoredRun> {
    let folders = fs::read_dir(base).into_iter().flatten().flatten();
    let mut runs: Vec<StoredRun> = folders
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter_map(|entry| {
            let marker: Marker = serde_json::from_slice(&fs::read(entry.path().join(MARKER)).ok()?).ok()?;
            Some(StoredRun { path: entry.path(), working_dir: marker.working_dir })
        })
        .collect();
    runs.sort_by(|a, b| b.path.cmp(&a.path));
    runs
}

/// Text as a safe part of a file name.
pub(crate) fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = words.join("-");
    let short = slug[..slug.floor_char_boundary(MAX_SLUG_BYTES)].trim_end_matches('-');
    if short.is_empty() { "unnamed" } else { short }.to_owned()
}
