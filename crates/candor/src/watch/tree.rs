//! The files in view, and which of them have changed. The system's events only say where to look: editors save in
//! many ways, and comparing with the disk reads them all alike.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    ops::Bound,
    path::{Path, PathBuf},
    time::SystemTime,
};

use candor_core::diagnostic::Diagnostic;
use candor_sys::FileStamp;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::UnboundedSender;

use super::{
    Message,
    layout::Layout,
    scan::{Found, MAX_ENTRIES, Scan},
};
use crate::project::show;

pub struct Tree {
    watcher: RecommendedWatcher,
    files: BTreeMap<PathBuf, FileStamp>,
    /// Folders, and links to files. Each has its own watch, so that `node_modules` and the like cost nothing.
    watched: BTreeSet<PathBuf>,
    trouble: Option<String>,
    has_complained: bool,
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
        let scan = self.look(layout, at);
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
        let mut is_new = |(path, stamp): &(PathBuf, FileStamp)| self.files.insert(path.clone(), *stamp) != Some(*stamp);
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

    /// Watches what it comes upon.
    fn look(&mut self, layout: &Layout, at: Option<&Path>) -> Found {
        let Self { watcher, watched, trouble, .. } = self;
        let mut watch = |path: &Path| {
            // After an event, the folders may be new ones under old names.
            if (at.is_some() || !watched.contains(path))
                && let Err(error) = watcher.watch(path, RecursiveMode::NonRecursive)
                && !matches!(error.kind, notify::ErrorKind::PathNotFound)
                && fs::read_dir(path).is_ok()
            {
                *trouble = Some(format!("{} cannot be watched: {error}", show(path)));
            }
        };
        let mut scan = Scan::new(layout, &mut watch);
        let starts = layout.starts().into_iter().filter(|start| at.is_none_or(|at| start.starts_with(at)));
        starts.for_each(|start| scan.enter(start));
        if let Some(at) = at.filter(|at| at.parent().is_some_and(|parent| watched.contains(parent))) {
            scan.visit(at);
        }
        let found = scan.found;
        if found.is_cut {
            self.trouble = Some(format!("there are more than {MAX_ENTRIES} files and folders"));
        }
        found
    }
}
