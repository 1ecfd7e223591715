//! Whether what would be tested is what is on disk, on three axes. A missing witness gives `unknown`, never `ok`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{config::Config, ports::BuildStatus};

/// Worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Freshness {
    Ok,
    Unknown,
    Stale,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub verdict: Freshness,
    pub reason: String,
}

/// The files that a list of paths and globs matched at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub files: BTreeMap<String, FileState>,
    /// When each folder last gained or lost an entry, in nanoseconds.
    #[serde(skip)]
    pub folders: BTreeMap<String, u64>,
    /// Why it may not show everything: an entry that matched nothing, a file that could not be read.
    #[serde(skip)]
    pub gaps: Vec<String>,
    pub taken_ns: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    /// Of the contents.
    pub hash: u64,
    pub modified_ns: u64,
    /// Moves on every write, also one that puts the modification time back.
    pub changed_ns: u64,
}

/// What Candor saw of the last build that it asked for, or of one that it cannot make when it last found that fresh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// A hash of the build's settings.
    pub recipe: u64,
    pub ending: Ending,
    /// From before it began, so that an edit during the build shows.
    pub sources: Snapshot,
    /// From after it ended.
    pub output: Snapshot,
    /// Sources that were written while it ran.
    pub written: BTreeSet<String>,
    /// One of those that the build before did not write too, so that it is no generated file.
    pub disturbed_by: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    #[default]
    Unfinished,
    Succeeded,
    /// With the compiler's message.
    Failed(String),
}

pub struct Bundle<'a> {
    pub recipe: u64,
    pub sources: &'a Snapshot,
    pub output: &'a Snapshot,
    pub receipt: Option<&'a Receipt>,
    /// Candor cannot build it, so only times can tell that a new output is fresh.
    pub is_external: bool,
}

/// `on_disk` is None where the project has no config file, and an error where that no longer loads.
pub fn of_config(loaded: &Config, on_disk: Option<Result<&Config, &str>>) -> Finding {
    match on_disk {
        None => unknown("there is no config file"),
        Some(Err(cause)) => stale(format!("the config on disk no longer loads: {cause}")),
        Some(Ok(on_disk)) if on_disk != loaded => stale("the config has changed since it was loaded"),
        Some(Ok(_)) => ok("the loaded config is the one on disk"),
    }
}

/// `status` is what the build tool says of a declared build: None if it has no such build, an error if it is down.
pub fn of_served(status: Result<Option<&BuildStatus>, &str>) -> Finding {
    match status.map(|status| status.map(|it| it.served)) {
        Err(cause) => unknown(cause),
        Ok(None) => stale("the build tool has no build of this name"),
        Ok(Some(None)) => unknown("nothing tells what is served"),
        Ok(Some(Some(false))) => stale("the build tool is not watching it"),
        Ok(Some(Some(true))) => ok("it is served"),
    }
}

pub fn of_bundle(bundle: &Bundle<'_>) -> Finding {
    let Bundle { sources, output, .. } = bundle;
    let receipt = bundle.receipt.filter(|receipt| receipt.is_about(bundle));
    if let Some(reason) = receipt.and_then(|receipt| objection(receipt, bundle)) {
        return stale(reason);
    }
    if let Some(gap) = output.gaps.first() {
        return stale(format!("the output is missing: {gap}"));
    }
    if output.files.is_empty() {
        return unknown("no `output` is declared");
    }
    let built = output.files.values().map(|file| file.modified_ns).max();
    let is_newer = |time: u64| receipt.is_none() && Some(time) > built;
    if let Some((path, _)) = sources.files.iter().find(|(_, file)| is_newer(file.modified_ns)) {
        return stale(format!("{path} is newer than the output"));
    }
    // A source was deleted or renamed, or else an editor made a swap file.
    if let Some((path, _)) = sources.folders.iter().find(|(_, time)| is_newer(**time)) {
        return unknown(format!("{path} has gained or lost a file since the output was written"));
    }
    match (sources.gaps.first(), receipt) {
        (Some(gap), _) => unknown(format!("the sources are not all there: {gap}")),
        _ if sources.files.is_empty() => unknown("no `sources` are declared"),
        (None, Some(_)) if bundle.is_external => ok("the sources are as they were when this output was new"),
        (None, Some(_)) => ok("it was built from the sources as they are"),
        _ if bundle.is_external => match backdated(sources, output) {
            Some(path) => unknown(format!("{path} was moved or rewritten after the output, whatever its date says")),
            None => ok("the output is newer than every source"),
        },
        _ => unknown("Candor did not see this output being built"),
    }
}

fn backdated<'a>(sources: &'a Snapshot, output: &Snapshot) -> Option<&'a String> {
    let written = output.files.values().map(|file| file.changed_ns).max();
    sources.files.iter().find(|(_, file)| Some(file.changed_ns) > written).map(|(path, _)| path)
}

fn objection(receipt: &Receipt, bundle: &Bundle<'_>) -> Option<String> {
    match receipt.ending {
        Ending::Unfinished => Some("the last build did not finish".to_owned()),
        Ending::Failed(_) => Some("the last build failed".to_owned()),
        Ending::Succeeded if receipt.recipe != bundle.recipe => {
            Some("the build's variables or settings have changed".to_owned())
        }
        Ending::Succeeded => difference(&receipt.sources, bundle.sources)
            .or_else(|| Some(format!("{} was written during the build", receipt.disturbed_by.as_ref()?))),
    }
}

/// The first way in which the contents differ. Times do not count.
fn difference(then: &Snapshot, now: &Snapshot) -> Option<String> {
    let changed = now.files.iter().find_map(|(path, file)| match then.files.get(path) {
        None => Some(format!("{path} is new")),
        Some(before) => (before.hash != file.hash).then(|| format!("{path} has changed")),
    });
    let gone = || then.files.keys().find(|path| !now.files.contains_key(*path));
    changed.or_else(|| Some(format!("{} is gone", gone()?)))
}

impl Receipt {
    /// Once something else has written the output, it is about another bundle.
    fn is_about(&self, bundle: &Bundle<'_>) -> bool {
        if bundle.is_external {
            // The same output, written again, may have come from other sources.
            return self.recipe == bundle.recipe && self.output.files == bundle.output.files;
        }
        self.ending == Ending::Unfinished || difference(&self.output, bundle.output).is_none()
    }

    /// Completes the receipt of a build that has ended. An edit that was undone meanwhile may be in the bundle, and
    /// only the file's times tell of it.
    pub fn end(&mut self, ending: Ending, sources: &Snapshot, output: Snapshot) {
        let was_written = |path: &String, now: &FileState| self.sources.files.get(path) != Some(now);
        let written: BTreeSet<String> =
            sources.files.iter().filter(|(path, now)| was_written(path, now)).map(|(path, _)| path.clone()).collect();
        self.disturbed_by = written.difference(&self.written).next().cloned();
        (self.ending, self.output, self.written) = (ending, output, written);
    }
}

fn ok(reason: &str) -> Finding {
    Finding { verdict: Freshness::Ok, reason: reason.to_owned() }
}

fn unknown(reason: impl Into<String>) -> Finding {
    Finding { verdict: Freshness::Unknown, reason: reason.into() }
}

fn stale(reason: impl Into<String>) -> Finding {
    Finding { verdict: Freshness::Stale, reason: reason.into() }
}
