//! One look at the files that a layout has in view.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use candor_sys::FileStamp;

use super::layout::{Layout, Meaning};

pub const MAX_ENTRIES: usize = 500_000;

pub struct Scan<'a> {
    layout: &'a Layout,
    /// Hears of each of `watched` before it is read, so that no change falls between the two.
    watch: &'a mut dyn FnMut(&Path),
    pub found: Found,
    /// Each linked folder is entered once, so that loops end.
    links: HashSet<PathBuf>,
}

#[derive(Default)]
pub struct Found {
    pub files: BTreeMap<PathBuf, FileStamp>,
    /// Folders, and links to files.
    pub watched: BTreeSet<PathBuf>,
    /// There are more than [`MAX_ENTRIES`].
    pub is_cut: bool,
}

pub fn files_in_view(layout: &Layout) -> BTreeMap<PathBuf, FileStamp> {
    let mut unwatched = |_: &Path| {};
    let mut scan = Scan::new(layout, &mut unwatched);
    layout.starts().into_iter().for_each(|start| scan.enter(start));
    scan.found.files
}

impl<'a> Scan<'a> {
    pub fn new(layout: &'a Layout, watch: &'a mut dyn FnMut(&Path)) -> Self {
        Self { layout, watch, found: Found::default(), links: HashSet::new() }
    }

    pub fn visit(&mut self, path: &Path) {
        let Ok(own) = fs::symlink_metadata(path) else { return };
        let is_link = own.is_symlink();
        let Ok(metadata) = (if is_link { fs::metadata(path) } else { Ok(own) }) else { return };
        if metadata.is_dir() {
            if self.layout.enters(path) && (!is_link || self.leads_somewhere_new(path)) {
                self.enter(path);
            }
        } else if metadata.is_file() && self.layout.meaning(path) != Meaning::Noise {
            if is_link {
                self.watch(path);
            }
            self.found.files.insert(path.to_owned(), FileStamp::of(&metadata));
        }
    }

    pub fn enter(&mut self, folder: &Path) {
        if self.found.files.len() + self.found.watched.len() > MAX_ENTRIES {
            self.found.is_cut = true;
        } else if !self.found.watched.contains(folder) {
            self.watch(folder);
            fs::read_dir(folder).into_iter().flatten().flatten().for_each(|entry| self.visit(&entry.path()));
        }
    }

    fn watch(&mut self, path: &Path) {
        self.found.watched.insert(path.to_owned());
        (self.watch)(path);
    }

    fn leads_somewhere_new(&mut self, link: &Path) -> bool {
        let Ok(target) = link.canonicalize() else { return false };
        let is_below_target = |folder: &Path| folder.canonicalize().is_ok_and(|it| it.starts_with(&target));
        !link.ancestors().skip(1).any(is_below_target) && self.links.insert(target)
    }
}
