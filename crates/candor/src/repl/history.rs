//! The entries of earlier sessions. The editor's own history stays in memory, since it keeps whatever is typed.

use std::{fs, path::Path};

use candor_core::secrets::Masker;
use reedline::{FileBackedHistory, History, HistoryItem, SearchDirection, SearchQuery};

const ENTRIES: usize = 1000;

/// A project that cannot be written to has none.
pub struct Kept(Option<FileBackedHistory>);

impl Kept {
    pub fn open(root: &Path) -> Self {
        let folder = root.join(".candor/repl");
        let made = candor_sys::make_private_folder(&folder).and_then(|()| fs::write(folder.join(".gitignore"), "*\n"));
        Self(made.ok().and_then(|()| FileBackedHistory::with_file(ENTRIES, folder.join("history")).ok()))
    }

    pub fn recall(&self) -> Box<dyn History> {
        let mut history = FileBackedHistory::default();
        let all = self.0.iter().flat_map(|kept| kept.search(SearchQuery::everything(SearchDirection::Forward, None)));
        for item in all.flatten() {
            let _ = history.save(item);
        }
        Box::new(history)
    }

    /// Leaves out an entry that holds a secret or, as shells do, begins with a space.
    pub fn add(&mut self, entry: &str, masker: &Masker) {
        if let Some(kept) = self.0.as_mut().filter(|_| !entry.starts_with(' ') && masker.mask_text(entry) == entry) {
            let _ = kept.save(HistoryItem::from_command_line(entry));
            let _ = kept.sync();
        }
    }
}
