//! Text for a terminal. All of it passes through [`Page::put`], so none of the user's can steer the terminal.

use candor_core::result::{ScenarioStatus, StepStatus};
use textwrap::{Options, WordSplitter};

use crate::{
    findings::rank,
    text::{clipped, harmless},
};

const BAR: usize = 24;
const LABEL_WIDTH: usize = 12;
const NARROWEST: usize = 30;
const FIELD_LINES: usize = 40;
const FIELD_COLUMNS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Bold,
    Dim,
    Red,
    Green,
    Yellow,
    Magenta,
    Cyan,
}

pub struct Page {
    pub text: String,
    colour: bool,
    whole: bool,
    width: Option<usize>,
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), colour, whole: false, width: None }
    }

    /// Whether long fields are shown whole.
    pub fn whole(self, whole: bool) -> Self {
        Self { whole, ..self }
    }

    /// The width that fields wrap at.
    pub fn width(self, width: Option<usize>) -> Self {
        Self { width, ..self }
    }

    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = harmless(text.as_ref());
        match style.code().filter(|_| self.colour) {
            Some(code) => self.text.extend(["\x1b[", code, "m", &text, "\x1b[0m"]),
            None => self.text.push_str(&text),
        }
        self
    }

    pub fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.put(Style::Plain, text)
    }

    pub fn dim(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.put(Style::Dim, text)
    }

    pub fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    pub fn bar(&mut self, done: usize, total: usize) -> &mut Self {
        let filled = (done * BAR / total.max(1)).min(BAR);
        self.put(Style::Cyan, "━".repeat(filled)).dim("─".repeat(BAR - filled)).plain(format!(" {done}/{total}"))
    }

    /// A label and the lines beside it; nothing if there are none. The middle of a long text is left out.
    pub fn field(&mut self, label: &str, style: Style, text: &str) {
        let lines: Vec<_> = text.trim_end().lines().collect();
        let (most, columns) = if self.whole { (usize::MAX, usize::MAX) } else { (FIELD_LINES, FIELD_COLUMNS) };
        let left_out = most / 2..lines.len().saturating_sub(most / 2);
        for (index, line) in lines.iter().enumerate() {
            let label = if index == 0 { label } else { "" };
            if !left_out.contains(&index) {
                self.wrapped(label, style, &harmless(&clipped(line, columns)));
            } else if index == left_out.start {
                self.row(label, Style::Dim, &format!("… {} more lines; -v shows them", left_out.len()));
            }
        }
    }

    fn wrapped(&mut self, label: &str, style: Style, line: &str) {
        let Some(width) = self.width else { return self.row(label, style, line) };
        let room = width.saturating_sub(LABEL_WIDTH + 3).max(NARROWEST);
        let whole_words = Options::new(room).break_words(false).word_splitter(WordSplitter::NoHyphenation);
        for (index, piece) in textwrap::wrap(line, whole_words).iter().enumerate() {
            self.row(if index == 0 { label } else { "" }, style, piece);
        }
    }

    /// One line of a field, never clipped or wrapped, so that it can be copied.
    pub fn row(&mut self, label: &str, style: Style, text: &str) {
        self.dim(format!("{label:>LABEL_WIDTH$} │"));
        if !text.is_empty() {
            self.plain(" ").put(style, text);
        }
        self.end();
    }
}

impl Style {
    fn code(self) -> Option<&'static str> {
        Some(match self {
            Self::Plain => return None,
            Self::Bold => "1",
            Self::Dim => "2",
            Self::Red => "1;31",
            Self::Green => "32",
            Self::Yellow => "33",
            Self::Magenta => "1;35",
            Self::Cyan => "36",
        })
    }
}

/// Marks differ in shape, so colour is never the only sign.
pub fn scenario_mark(status: ScenarioStatus) -> (Style, &'static str) {
    match status {
        ScenarioStatus::Passed => (Style::Green, "✓"),
        ScenarioStatus::Skipped => (Style::Dim, "-"),
        ScenarioStatus::Pending => (Style::Yellow, "…"),
        ScenarioStatus::Incomplete => (Style::Magenta, "?"),
        ScenarioStatus::Failed => (Style::Red, "✗"),
        ScenarioStatus::Error => (Style::Magenta, "!"),
    }
}

pub fn step_mark(status: StepStatus) -> (Style, &'static str) {
    scenario_mark(rank(status))
}
