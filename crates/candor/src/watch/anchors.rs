//! `FILE:LINE` means what was on that line when the watch began, wherever edits move it.

use candor_gherkin::limits::MAX_FILE_BYTES;
use similar::{Algorithm, capture_diff_slices};

use crate::project::{PathArgument, read_text};

pub struct Anchored {
    typed: String,
    /// With the file's text as it was, where lines are given.
    origin: Option<(PathArgument, String)>,
}

impl Anchored {
    pub fn new(typed: &str) -> Self {
        let argument = PathArgument::parse(typed).ok().filter(|it| !it.lines.is_empty());
        let origin = argument.and_then(|it| read_text(&it.path, MAX_FILE_BYTES).ok().map(|text| (it, text)));
        Self { typed: typed.to_owned(), origin }
    }

    /// As it would have to be typed now. While a line is gone, that is the whole file.
    pub fn now(&self) -> String {
        let moved = self.origin.as_ref().and_then(|(PathArgument { path, lines, .. }, then)| {
            let now = read_text(path, MAX_FILE_BYTES).ok().filter(|now| now != then)?;
            let (old, new): (Vec<&str>, Vec<&str>) = (then.lines().collect(), now.lines().collect());
            let edits = capture_diff_slices(Algorithm::Myers, &old, &new);
            let follow = |&line: &u32| {
                let index = (line as usize).checked_sub(1)?;
                let edit = edits.iter().find(|edit| edit.old_range().contains(&index))?;
                let there = edit.new_range().take(index - edit.old_range().start + 1).next_back()?;
                Some(format!(":{}", there + 1))
            };
            Some(format!(
                "{}{}",
                path.display(),
                lines.iter().map(follow).collect::<Option<String>>().unwrap_or_default()
            ))
        });
        moved.unwrap_or_else(|| self.typed.clone())
    }
}
