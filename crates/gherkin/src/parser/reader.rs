//! Walks the lines for the grammar: sets comments and tags aside, and reports and skips lines that do not fit.

use std::str::Lines;

use super::{Expected, explain};
use crate::limits::{MAX_ERRORS, MAX_FILE_BYTES};
use crate::line::Kind::{self, *};
use crate::line::{BOM, Line, is_space, length, trim};
use crate::{Dialect, Location, ParseError, Tag, TextLine};

pub struct Reader<'a> {
    /// The line that the grammar is at, and what it is.
    pub line: Line<'a>,
    pub kind: Kind,
    /// The tags above `line`.
    pub tags: Vec<Tag<'a>>,
    pub dialect: &'static Dialect,
    pub comments: Vec<TextLine<'a>>,
    pub errors: Vec<ParseError>,
    /// Of every line so far. Complete only while there are no errors.
    pub kinds: Vec<Kind>,
    rest: Lines<'a>,
    /// Nothing more will be read or reported.
    halted: bool,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Result<Self, ParseError> {
        if source.len() > MAX_FILE_BYTES {
            return Err(explain::too_large());
        }
        let source = source.strip_prefix(BOM).unwrap_or(source);
        // Cucumber would read a file with such line endings as one long line, and find no scenarios in it.
        if let Some((at, _)) = source.match_indices('\r').find(|(at, _)| !source[at + 1..].starts_with('\n')) {
            return Err(explain::carriage_return(&source[..at]));
        }
        Ok(Self {
            line: Line::default(),
            kind: Eof,
            tags: Vec::new(),
            dialect: Dialect::english(),
            comments: Vec::new(),
            errors: Vec::new(),
            kinds: Vec::new(),
            rest: source.lines(),
            halted: false,
        })
    }

    /// Moves to the feature line, if there is one.
    pub fn start(&mut self) {
        self.seek(&[&[Eof, Language, TagLine, FeatureLine]]);
        if self.kind == Language {
            match self.line.language().and_then(Dialect::by_code) {
                Some(dialect) => self.dialect = dialect,
                None => {
                    self.report(explain::unknown_language(self.line));
                    self.halted = true;
                }
            }
            self.seek(&[&[TagLine, FeatureLine]]);
        }
        self.read_tags(FeatureLine);
    }

    /// Moves to the next of the `expected` lines.
    pub fn advance(&mut self, expected: Expected) {
        self.seek(&[&[Eof], expected[0], expected[1]]);
        self.read_tags_of_next(expected);
    }

    /// Like `advance`, but what does not fit is free text.
    pub fn description(&mut self, expected: Expected) -> Vec<TextLine<'a>> {
        let mut lines = Vec::new();
        let mut started = false;
        while self.read(&[&[Empty, Comment], expected[0], expected[1]]) {
            match self.kind {
                Empty if !started => continue,
                Empty | Other => lines.push(TextLine { line: self.line.number, text: self.line.raw }),
                Comment => {}
                _ => break,
            }
            started = true;
        }
        while lines.pop_if(|line| trim(line.text).is_empty()).is_some() {}
        self.read_tags_of_next(expected);
        lines
    }

    /// The lines of a doc string.
    pub fn lines_until(&mut self, delimiter: &str) -> Vec<Line<'a>> {
        let opening = self.line;
        let mut lines = Vec::new();
        while self.next_line() {
            if self.line.text.starts_with(delimiter) {
                self.kinds.push(DocStringSeparator);
                return lines;
            }
            self.kinds.push(Other);
            lines.push(self.line);
        }
        self.report(explain::open_doc_string(opening, delimiter, self.end()));
        lines
    }

    pub fn report(&mut self, error: ParseError) {
        if !self.halted {
            self.errors.push(error);
            self.halted = self.errors.len() == MAX_ERRORS;
        }
    }

    fn seek(&mut self, expected: &[&[Kind]]) {
        let (from, errors_before) = (self.line, self.errors.len());
        loop {
            let at_end = !self.read(expected);
            if self.kind == Other {
                if self.line.is(Comment, self.dialect) {
                    self.keep_as(Comment);
                } else if self.line.is(Empty, self.dialect) {
                    self.keep_as(Empty);
                } else {
                    let again = self.errors.len() > errors_before;
                    self.report(explain::unexpected_line(self.line, &expected.concat(), self.dialect, again));
                }
                continue;
            }
            if at_end && !expected[0].contains(&Eof) {
                let again = self.errors.len() > errors_before;
                self.report(explain::unexpected_end(from, self.end(), &expected.concat(), self.dialect, again));
            }
            return;
        }
    }

    /// Reads a line as the first of `kinds` that fits it, or else as `Other`. False at the end of the file.
    fn read(&mut self, kinds: &[&[Kind]]) -> bool {
        if !self.next_line() {
            self.kind = Eof;
            return false;
        }
        let kind = kinds.iter().copied().flatten().find(|kind| self.line.is(**kind, self.dialect));
        self.kinds.push(Other);
        self.keep_as(kind.copied().unwrap_or(Other));
        true
    }

    fn keep_as(&mut self, kind: Kind) {
        self.kind = kind;
        self.kinds.pop();
        self.kinds.push(kind);
        if kind == Comment {
            self.comments.push(TextLine { line: self.line.number, text: self.line.raw });
        }
    }

    fn next_line(&mut self) -> bool {
        let Some(raw) = self.rest.next().filter(|_| !self.halted) else { return false };
        self.line = Line::new(self.line.number + 1, raw);
        true
    }

    fn end(&self) -> Location {
        Location { line: self.line.number + 1, column: 0 }
    }

    /// Tags belong to the heading below them. If none follows, Cucumber asks for a rule.
    fn read_tags_of_next(&mut self, expected: Expected) {
        if self.kind != TagLine {
            return;
        }
        let mut below = self.rest.clone().map(|raw| Line::new(0, raw));
        let next = below.find(|line| !line.text.is_empty() && !line.text.starts_with(['#', '@'])).unwrap_or_default();
        self.read_tags(expected[1].iter().copied().find(|kind| next.is(*kind, self.dialect)).unwrap_or(RuleLine));
    }

    fn read_tags(&mut self, owner: Kind) {
        while self.kind == TagLine {
            let (mut rest, _) = self.line.tags_and_comment();
            let mut location = self.line.location();
            while !rest.is_empty() {
                let (padded, next) = rest.split_at(rest[1..].find('@').map_or(rest.len(), |at| at + 1));
                let name = trim(padded);
                if name.contains(is_space) {
                    self.report(explain::space_in_tag(location, name));
                } else if name != "@" {
                    self.tags.push(Tag { id: 0, location, name });
                }
                location.column += length(padded);
                rest = next;
            }
            self.seek(&[&[TagLine, owner]]);
        }
    }
}
