//! The files in view, and which of them have changed. The system's events only say where to look: editors save in
//! many ways, and comparing with the disk reads them all alike.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs::{self, Metadata},
    ops::Bound,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use candor_core::diagnostic::Diagnostic;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::UnboundedSender;

use super::{
    Message,
    layout::{Layout, Meaning},
};
use crate::project::show;

const MAX_ENTRIES: usize = 500_000;

pub struct Tree {
    watcher: RecommendedWatcher,
    files: BTreeMap<PathBuf, Stamp>,
    /// Folders, and links to files. Each has its own watch, so that `node_modules` and the like cost nothing.
    watched: BTreeSet<PathBuf>,
    trouble: Option<String>,
    has_complained: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    /// Moves on every write and rename, also one that keeps the modification time.
    changed: SystemTime,
    length: u64,
    inode: u64,
}

#[derive(Default)]
struct Scan {
    files: BTreeMap<PathBuf, Stamp>,
    watched: BTreeSet<PathBuf>,
    /// Each linked folder is entered once, so that loops end.
    links: HashSet<PathBuf>,
    /// The folders may be new ones under old names.
    renews: bool,
}

impl Tree {
    pub(super) fn new(inbox: UnboundedSender<Message>) -> notify::Result<Self> {
        let forward = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if !event.need_rescan() => {
                event.paths.into_iter().for_each(|path| drop(inbox.send(Message::Touched(Some(path)))));
            }
            _ => drop(inbox.send(Message::Touched(None))),
        };
        let watcher =
            RecommendedWatcher::new(forward, notify::Config::default().with_event_kinds(EventKindMask::CORE))?;
        Ok(Self { watcher, files: BTreeMap::new(), watched: BTreeSet::new(), trouble: None, has_complained: false })
    }

    /// The files at or below a path, or anywhere, that were written, made or removed since the last look.
    pub fn scan(&mut self, layout: &Layout, at: Option<&Path>) -> Vec<PathBuf> {
        let mut scan = Scan { renews: at.is_some(), ..Scan::default() };
        let starts = layout.starts();
        for start in starts.iter().filter(|start| at.is_none_or(|at| start.starts_with(at))) {
            self.enter(layout, start, &mut scan);
        }
        if let Some(at) = at.filter(|at| at.parent().is_some_and(|parent| self.watched.contains(parent))) {
            self.visit(layout, at, &mut scan);
        }
        let top = at.unwrap_or(Path::new("/"));
        let below = (Bound::Included(top), Bound::Unbounded);
        let folders = self.watched.range::<Path, _>(below).take_while(|it| it.starts_with(top));
        for gone in folders.filter(|it| !scan.watched.contains(*it)).cloned().collect::<Vec<_>>() {
            // The watch of a folder that was removed has gone with it.
            let _ = self.watcher.unwatch(&gone);
            self.watched.remove(&gone);
        }
        self.watched.extend(scan.watched);
        let known = self.files.range::<Path, _>(below).map(|(path, _)| path).take_while(|it| it.starts_with(top));
        let mut changed: Vec<PathBuf> = known.filter(|it| !scan.files.contains_key(*it)).cloned().collect();
        for gone in &changed {
            self.files.remove(gone);
        }
        let mut is_new = |(path, stamp): &(PathBuf, Stamp)| self.files.insert(path.clone(), *stamp) != Some(*stamp);
        changed.extend(scan.files.into_iter().filter(&mut is_new).map(|(path, _)| path));
        changed
    }

    /// Takes in what a new layout brings into view, and returns those files that were written after `since`.
    pub fn adopt(&mut self, layout: &Layout, since: SystemTime) -> Vec<PathBuf> {
        let mut changed = self.scan(layout, None);
        let recently = since..=SystemTime::now();
        changed.retain(|path| match self.files.get(path) {
            Some(stamp) => recently.contains(&stamp.changed),
            None => !path.exists(),
        });
        changed
    }

    /// It is told once.
    pub fn take_trouble(&mut self) -> Option<Diagnostic> {
        let cause = self.trouble.take().filter(|_| !std::mem::replace(&mut self.has_complained, true))?;
        let problem = Diagnostic::warning("unwatched", format!("some saves will go unnoticed: {cause}"));
        Some(problem.suggesting("list large folders in `ignore` under [watch], or in .gitignore".to_owned()))
    }

    fn visit(&mut self, layout: &Layout, path: &Path, scan: &mut Scan) {
        let Ok(own) = fs::symlink_metadata(path) else { return };
        let is_link = own.is_symlink();
        let Ok(metadata) = (if is_link { fs::metadata(path) } else { Ok(own) }) else { return };
        if metadata.is_dir() {
            if layout.enters(path) && (!is_link || leads_somewhere_new(path, scan)) {
                self.enter(layout, path, scan);
            }
        } else if metadata.is_file() && layout.meaning(path) != Meaning::Noise {
            if is_link {
                self.watch(path, scan);
            }
            scan.files.insert(path.to_owned(), Stamp::of(&metadata));
        }
    }

    /// Watched before it is listed, so that no file falls between the two.
    fn enter(&mut self, layout: &Layout, folder: &Path, scan: &mut Scan) {
        if scan.files.len() + scan.watched.len() > MAX_ENTRIES {
            self.trouble = Some(format!("there are more than {MAX_ENTRIES} files and folders"));
        } else if !scan.watched.contains(folder) {
            self.watch(folder, scan);
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                self.visit(layout, &entry.path(), scan);
            }
        }
    }

    fn watch(&mut self, path: &Path, scan: &mut Scan) {
        scan.watched.insert(path.to_owned());
        if (scan.renews || !self.watched.contains(path))
            && let Err(error) = self.watcher.watch(path, RecursiveMode::NonRecursive)
            && !matches!(error.kind, notify::ErrorKind::PathNotFound)
            && fs::read_dir(path).is_ok()
        {
            self.trouble = Some(format!("{} cannot be watched: {error}", show(path)));
        }
    }
}

fn leads_somewhere_new(link: &Path, scan: &mut Scan) -> bool {
    let Ok(target) = link.canonicalize() else { return false };
    let leads_up = link.ancestors().skip(1).any(|folder| folder.canonicalize().is_ok_and(|it| it.starts_with(&target)));
    !leads_up && scan.links.insert(target)
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        let since_epoch = Duration::new(metadata.ctime().max(0).cast_unsigned(), metadata.ctime_nsec() as u32);
        Self { changed: SystemTime::UNIX_EPOCH + since_epoch, length: metadata.len(), inode: metadata.ino() }
    }
}
