//! Numbered lines of a user's file, with carets under the part at fault.

use std::{cell::OnceCell, collections::HashMap, ops::Range};

use candor_core::result::Source;
use unicode_width::UnicodeWidthStr;

use crate::{
    page::{Page, Style},
    text::picture,
};

/// In characters. Of a longer line, only a window around the fault is shown.
const WINDOW: usize = 140;
const LEAD_IN: usize = 40;

/// The lines of the run's files, split when first asked for.
pub struct Sources<'a>(HashMap<&'a str, (&'a str, OnceCell<Vec<&'a str>>)>);

impl<'a> Sources<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        Self(sources.iter().map(|source| (&*source.file, (&*source.text, OnceCell::new()))).collect())
    }

    pub fn line(&self, file: &str, line: u32) -> Option<&'a str> {
        let (text, lines) = self.0.get(file)?;
        let lines = lines.get_or_init(|| text.trim_start_matches('\u{feff}').lines().collect());
        lines.get((line as usize).checked_sub(1)?).copied()
    }
}

/// The margin that holds line numbers.
pub struct Gutter(pub usize);

impl Gutter {
    pub fn place(&self, page: &mut Page, place: &str) {
        page.dim(format!("{:1$} ┌ ", "", self.0)).put(Style::Cyan, place).end();
    }

    pub fn context(&self, page: &mut Page, number: u32, text: &str) {
        page.dim(format!("{number:>0$} │ ", self.0)).dim(Window::around(text, 0..0).text).end();
    }

    /// `span` counts characters from 0. Without one, the whole line is at fault.
    pub fn marked(&self, page: &mut Page, number: u32, text: &str, span: Option<Range<usize>>, style: Style) {
        let indent = text.chars().take_while(|c| c.is_whitespace()).count();
        let window = Window::around(text, span.unwrap_or(indent..text.trim_end().chars().count()));
        page.dim(format!("{number:>0$} │ ", self.0)).plain(window.text).end();
        page.dim(format!("{:1$} │ ", "", self.0)).plain(" ".repeat(window.before));
        page.put(style, "^".repeat(window.marked.max(1))).end();
    }
}

/// The part of a line that is shown, with the display widths before and of the fault.
struct Window {
    text: String,
    before: usize,
    marked: usize,
}

impl Window {
    fn around(line: &str, span: Range<usize>) -> Self {
        let line: Vec<char> = line.trim_end().chars().collect();
        let start = span.start.min(line.len());
        let from = if line.len() > WINDOW { start.saturating_sub(LEAD_IN) } else { 0 };
        let to = line.len().min(from + WINDOW);
        let end = span.end.clamp(start, to);
        let shown = |range: Range<usize>| -> String {
            line[range].iter().collect::<String>().replace('\t', "    ").chars().map(picture).collect()
        };
        let before = format!("{}{}", if from > 0 { "…" } else { "" }, shown(from..start));
        let marked = shown(start..end);
        let text = format!("{before}{marked}{}{}", shown(end..to), if to < line.len() { "…" } else { "" });
        Self { text, before: before.width(), marked: marked.width() }
    }
}
