//! Looks at a build's files.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hasher},
    io::{self, Read},
    os::unix::fs::MetadataExt,
    path::Path,
    time::SystemTime,
};

use candor_core::{
    config::BuildConfig,
    staleness::{FileState, Receipt, Snapshot},
};

use crate::project::{Kind, Project};

const SECOND_NS: u64 = 1_000_000_000;

pub struct Witnesses {
    pub sources: Snapshot,
    pub output: Snapshot,
}

impl Witnesses {
    /// A file that has not been written since `known` is not read again.
    pub fn take(project: &Project, config: &BuildConfig, known: Option<&Receipt>) -> Self {
        let written = config.output.iter().filter(|entry| !entry.starts_with('!')).map(|entry| format!("!{entry}"));
        let sources: Vec<String> = config.sources.iter().cloned().chain(written).collect();
        Self {
            sources: snapshot(&project.root, &sources, known.map(|receipt| &receipt.sources)),
            output: snapshot(&project.root, &config.output, known.map(|receipt| &receipt.output)),
        }
    }
}

fn snapshot(root: &Path, entries: &[String], known: Option<&Snapshot>) -> Snapshot {
    let mut snapshot = Snapshot { taken_ns: nanoseconds(SystemTime::now()), ..Snapshot::default() };
    let listing = Kind::Any.list(root, entries, &|_| None);
    snapshot.gaps.extend(listing.problems.into_iter().chain(listing.idle).map(|problem| problem.message));
    let name = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
    for found in listing.files {
        let key = name(&found.path);
        let before = known.and_then(|known| known.files.get(&key).filter(|file| had_settled(file, known.taken_ns)));
        match state(&found.path, before) {
            Ok(Some(state)) => drop(snapshot.files.insert(key, state)),
            Ok(None) => {}
            Err(error) => snapshot.gaps.push(format!("{key} cannot be read: {error}")),
        }
        for folder in found.path.ancestors().skip(1).take_while(|folder| !root.starts_with(folder)) {
            let modified = || fs::metadata(folder).and_then(|it| it.modified()).map_or(0, nanoseconds);
            snapshot.folders.entry(name(folder)).or_insert_with(modified);
        }
    }
    snapshot
}

/// None for what is no regular file: a socket, a link that leads nowhere, or one that has just been deleted.
fn state(path: &Path, before: Option<&FileState>) -> io::Result<Option<FileState>> {
    let Some(metadata) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else { return Ok(None) };
    let modified_ns = nanoseconds(metadata.modified()?);
    let changed_ns = metadata.ctime().max(0).cast_unsigned() * SECOND_NS + metadata.ctime_nsec().cast_unsigned();
    let hash = match before {
        Some(before) if (before.modified_ns, before.changed_ns) == (modified_ns, changed_ns) => before.hash,
        _ => hash(path)?,
    };
    Ok(Some(FileState { hash, modified_ns, changed_ns }))
}

/// A second write within one tick of the file system's clock leaves the times as they were.
fn had_settled(file: &FileState, taken_ns: u64) -> bool {
    let tick = if file.changed_ns.is_multiple_of(SECOND_NS) { 2 * SECOND_NS } else { SECOND_NS / 50 };
    file.changed_ns.saturating_add(tick) < taken_ns
}

fn hash(path: &Path) -> io::Result<u64> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, DefaultHasher::new(), [0; 32 << 10]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.write(&buffer[..count]);
    }
    Ok(hasher.finish())
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}
