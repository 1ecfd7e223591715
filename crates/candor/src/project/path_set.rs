//! A list of files, folders and globs, as a test of paths that need not exist.

use std::path::Path;

use super::files::Entry;

#[derive(Default)]
pub struct PathSet {
    taken: Vec<Entry>,
    left_out: Vec<Entry>,
}

impl PathSet {
    /// The entries are relative to `root`. One that starts with `!` leaves out what it matches.
    pub fn new(root: &Path, entries: &[String]) -> Result<Self, globset::Error> {
        let mut set = Self::default();
        for written in entries {
            match written.strip_prefix('!') {
                Some(negated) => set.left_out.push(Entry::parse(root, negated)?),
                None => set.taken.push(Entry::parse(root, written)?),
            }
        }
        Ok(set)
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.taken.iter().any(|it| it.covers(path)) && !self.left_out.iter().any(|it| it.covers(path))
    }

    /// All that it covers is at or below one of these.
    pub fn bases(&self) -> impl Iterator<Item = &Path> {
        self.taken.iter().map(|entry| &*entry.base)
    }
}
