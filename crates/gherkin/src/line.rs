//! One line of text, and the pieces that it can be cut into.

use std::borrow::Cow;

use crate::{Dialect, Location};

pub const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, Default)]
pub struct Line<'a> {
    pub number: u32,
    /// Without the line ending.
    pub raw: &'a str,
    /// `raw` without its indentation.
    pub text: &'a str,
}

/// What a line can be. Which of these it is depends on where it stands. The names appear in Cucumber's messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Eof,
    Empty,
    Comment,
    Language,
    TagLine,
    FeatureLine,
    RuleLine,
    BackgroundLine,
    ScenarioLine,
    ExamplesLine,
    StepLine,
    TableRow,
    DocStringSeparator,
    Other,
}

impl Kind {
    pub fn heading_keywords(self, dialect: &Dialect) -> impl Iterator<Item = &'static str> + use<> {
        let (first, second): (&[&str], &[&str]) = match self {
            Kind::FeatureLine => (dialect.feature, &[]),
            Kind::RuleLine => (dialect.rule, &[]),
            Kind::BackgroundLine => (dialect.background, &[]),
            Kind::ScenarioLine => (dialect.scenario, dialect.scenario_outline),
            Kind::ExamplesLine => (dialect.examples, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second).copied()
    }
}

impl<'a> Line<'a> {
    pub fn new(number: u32, raw: &'a str) -> Self {
        Self { number, raw, text: raw.trim_start_matches(is_space) }
    }

    pub fn is(&self, kind: Kind, dialect: &Dialect) -> bool {
        match kind {
            Kind::Eof => false,
            Kind::Empty => self.text.is_empty(),
            Kind::Comment => self.text.starts_with('#'),
            Kind::Language => self.language().is_some(),
            Kind::TagLine => self.text.starts_with('@'),
            Kind::StepLine => dialect.step_keyword(self.text).is_some(),
            Kind::TableRow => self.text.starts_with('|'),
            Kind::DocStringSeparator => self.delimiter().is_some(),
            Kind::Other => true,
            heading => self.heading(heading, dialect).is_some(),
        }
    }

    pub fn indentation(&self) -> &'a str {
        &self.raw[..self.raw.len() - self.text.len()]
    }

    pub fn location(&self) -> Location {
        Location { line: self.number, column: length(self.indentation()) + 1 }
    }

    /// The line without up to `width` characters of its indentation.
    pub fn outdented(&self, width: usize) -> &'a str {
        self.indentation().char_indices().nth(width).map_or(self.text, |(start, _)| &self.raw[start..])
    }

    /// The keyword and the name.
    pub fn heading(&self, kind: Kind, dialect: &Dialect) -> Option<(&'static str, &'a str)> {
        kind.heading_keywords(dialect)
            .find_map(|keyword| Some((keyword, trim(self.text.strip_prefix(keyword)?.strip_prefix(':')?))))
    }

    /// The code in `# language: code`.
    pub fn language(&self) -> Option<&'a str> {
        let rest = trim(self.text.strip_prefix('#')?).strip_prefix("language")?;
        let code = trim(trim(rest).strip_prefix(':')?);
        (!code.is_empty() && code.chars().all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_')).then_some(code)
    }

    pub fn delimiter(&self) -> Option<&'static str> {
        ["\"\"\"", "```"].into_iter().find(|delimiter| self.text.starts_with(delimiter))
    }

    /// Cuts a tag line where its comment starts.
    pub fn tags_and_comment(&self) -> (&'a str, &'a str) {
        let comment = self.text.match_indices('#').find(|&(at, _)| self.text[..at].ends_with(is_space));
        self.text.split_at(comment.map_or(self.text.len(), |(at, _)| at))
    }

    /// Hands each cell of a table row to `cell`, trimmed but still escaped, with its column.
    /// Returns what follows the last pipe, which Gherkin ignores.
    pub fn split_cells(&self, mut cell: impl FnMut(u32, &'a str)) -> &'a str {
        let (mut start, mut column, mut escaped) = (1, self.location().column + 1, false);
        for (at, byte) in self.text.bytes().enumerate().skip(1) {
            if byte == b'|' && !escaped {
                let padded = &self.text[start..at];
                let content = padded.trim_start_matches(is_cell_padding);
                let padding = length(&padded[..padded.len() - content.len()]);
                cell(column + padding, content.trim_end_matches(is_cell_padding));
                column += padding + length(content) + 1;
                start = at + 1;
            }
            escaped = byte == b'\\' && !escaped;
        }
        &self.text[start..]
    }
}

pub fn unescape_cell(cell: &str) -> Cow<'_, str> {
    if !cell.contains('\\') {
        return Cow::Borrowed(cell);
    }
    let mut value = String::with_capacity(cell.len());
    let mut chars = cell.chars().peekable();
    while let Some(c) = chars.next() {
        value.push(match chars.next_if(|next| c == '\\' && matches!(next, 'n' | '|' | '\\')) {
            Some('n') => '\n',
            Some(escaped) => escaped,
            None => c,
        });
    }
    Cow::Owned(value)
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// JavaScript's `\s`, so that a file reads the same here as in cucumber-js.
pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

fn is_cell_padding(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{a0}')
}

/// In characters. The limit on a file's size keeps this within `u32`.
pub fn length(text: &str) -> u32 {
    text.chars().count() as u32
}
