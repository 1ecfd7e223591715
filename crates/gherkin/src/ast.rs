//! A feature file as written.

use std::borrow::Cow;

use crate::{Dialect, KeywordType};

#[derive(Debug, Clone, PartialEq)]
pub struct Document<'a> {
    /// `None` in a file of only comments and blank lines.
    pub feature: Option<Feature<'a>>,
    pub comments: Vec<TextLine<'a>>,
    pub dialect: &'static Dialect,
    /// Every [`NodeId`] of this document is below this.
    pub node_count: NodeId,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Feature<'a> {
    pub heading: Heading<'a>,
    pub background: Option<Background<'a>>,
    /// Those before the first rule.
    pub scenarios: Vec<Scenario<'a>>,
    pub rules: Vec<Rule<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Rule<'a> {
    pub id: NodeId,
    pub heading: Heading<'a>,
    pub background: Option<Background<'a>>,
    pub scenarios: Vec<Scenario<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Background<'a> {
    pub id: NodeId,
    pub heading: Heading<'a>,
    pub steps: Vec<Step<'a>>,
}

/// A scenario, or an outline if it has examples. Its keyword does not decide which.
#[derive(Debug, Clone, PartialEq)]
pub struct Scenario<'a> {
    pub id: NodeId,
    pub heading: Heading<'a>,
    pub steps: Vec<Step<'a>>,
    pub examples: Vec<Examples<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Examples<'a> {
    pub id: NodeId,
    pub heading: Heading<'a>,
    /// The header, then the body; empty without a table.
    pub table: Vec<Row<'a>>,
}

impl<'a> Examples<'a> {
    pub fn header(&self) -> Option<&Row<'a>> {
        self.table.first()
    }

    pub fn body(&self) -> &[Row<'a>] {
        self.table.get(1..).unwrap_or_default()
    }
}

/// A `Keyword: name` line, with the tags above it and the free text below it.
#[derive(Debug, Clone, PartialEq)]
pub struct Heading<'a> {
    pub location: Location,
    pub tags: Vec<Tag<'a>>,
    /// Without the colon.
    pub keyword: &'static str,
    pub name: &'a str,
    /// Without comments and trailing blank lines.
    pub description: Vec<TextLine<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step<'a> {
    pub id: NodeId,
    pub location: Location,
    /// With its trailing space, where it has one.
    pub keyword: &'static str,
    pub keyword_type: KeywordType,
    pub text: &'a str,
    /// Empty without a data table.
    pub table: Vec<Row<'a>>,
    pub doc_string: Option<Box<DocString<'a>>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DocString<'a> {
    pub location: Location,
    pub delimiter: &'static str,
    pub media_type: Option<Cow<'a, str>>,
    pub content: Cow<'a, str>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row<'a> {
    pub id: NodeId,
    pub location: Location,
    pub cells: Vec<Cell<'a>>,
    /// What follows the last pipe, which Gherkin ignores. Trimmed.
    pub rest: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell<'a> {
    pub location: Location,
    /// Trimmed and unescaped.
    pub value: Cow<'a, str>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tag<'a> {
    pub id: NodeId,
    pub location: Location,
    /// With its `@`.
    pub name: &'a str,
}

/// A whole line of a description or a comment, indentation included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextLine<'a> {
    pub line: u32,
    pub text: &'a str,
}

/// Both count from 1; columns count characters. Column 0 stands for the end of the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

/// Numbers the nodes of one document from 0, in the order that Cucumber does.
pub type NodeId = u32;
