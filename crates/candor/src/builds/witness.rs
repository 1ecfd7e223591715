//! Looks at a build's files.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Read},
    path::Path,
    time::SystemTime,
};

use candor_core::{
    config::BuildConfig,
    staleness::{FileState, Receipt, Snapshot},
};
use candor_sys::FileStamp;

use crate::project::{Kind, Project};

const SECOND_NS: u64 = 1_000_000_000;
/// How the variables begin that common bundlers write into their output.
const BUNDLED_VARIABLES: [&str; 9] = [
    "EXPO_PUBLIC_",
    "GATSBY_",
    "NEXT_PUBLIC_",
    "NODE_ENV",
    "NUXT_PUBLIC_",
    "PUBLIC_",
    "REACT_APP_",
    "VITE_",
    "VUE_APP_",
];

pub struct Witnesses {
    pub sources: Snapshot,
    pub output: Snapshot,
}

impl Witnesses {
    /// A file that has not been written since `known` is not read again.
    pub fn take(project: &Project, config: &BuildConfig, known: Option<&Receipt>) -> Self {
        let root = &project.root;
        let written = config.output.iter().filter(|entry| !entry.starts_with('!')).map(|entry| format!("!{entry}"));
        let sources: Vec<String> = env_files(root, config).chain(config.sources.clone()).chain(written).collect();
        // In this order, a build that ends between the two cannot pair its output with the sources before it.
        let output = snapshot(root, &config.output, known.map(|receipt| &receipt.output));
        Self { sources: snapshot(root, &sources, known.map(|receipt| &receipt.sources)), output }
    }
}

/// A hash of all that decides a build beside its files.
pub fn recipe(project: &Project, config: &BuildConfig) -> u64 {
    let is_read = |name: &OsString| {
        let is_bundled = BUNDLED_VARIABLES.iter().any(|it| name.as_encoded_bytes().starts_with(it.as_bytes()));
        is_bundled && config.command.is_some() && !config.env.keys().any(|own| name == own.as_str())
    };
    let inherited: BTreeMap<OsString, OsString> = env::vars_os().filter(|(name, _)| is_read(name)).collect();
    let own = (&project.config.toolchain.kind, &config.command, &config.cwd, &config.env, &config.sources);
    let mut hasher = DefaultHasher::new();
    (serde_json::to_string(&own).expect("a config is plain data"), inherited).hash(&mut hasher);
    hasher.finish()
}

/// Bundlers read these unasked, so nobody thinks to list them. They alone never make a list of sources.
fn env_files(root: &Path, config: &BuildConfig) -> impl Iterator<Item = String> {
    let folder = root.join(config.cwd.as_deref().unwrap_or_default());
    let entries = fs::read_dir(folder).ok().filter(|_| config.command.is_some() && !config.sources.is_empty());
    let files = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|it| is_env_file(it) && Kind::Any.takes(it) && it.is_file()).map(|it| it.display().to_string())
}

/// `.env`, `.env.local`, and so on.
fn is_env_file(path: &Path) -> bool {
    path.file_name().and_then(|name| name.to_str()).is_some_and(|name| name == ".env" || name.starts_with(".env."))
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
    let changed_ns = nanoseconds(FileStamp::of(&metadata).changed);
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
