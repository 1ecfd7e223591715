//! A TOML document in which every value knows where it was written.

use std::{collections::HashSet, ops::Range, sync::Arc};

use indexmap::IndexMap;
use serde_json::Value;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    config::Places,
    diagnostic::{Diagnostic, Place},
};

pub struct Node {
    pub content: Content,
    /// Of its key; for an item of a list, of the item.
    pub key: Spot,
    pub value: Spot,
    /// The text as written, if variables were expanded in it.
    pub written: Option<String>,
}

pub enum Content {
    Single(Value),
    List(Vec<Node>),
    Table(IndexMap<String, Node>),
}

pub struct Origin {
    pub file: Arc<str>,
    /// From the project's folder to the one that this file's paths start from.
    pub folder: String,
}

#[derive(Clone)]
pub struct Spot {
    pub origin: Arc<Origin>,
    line: u32,
    column: u32,
    length: u32,
}

/// After a syntax error the tree holds what could be made out, without the values on lines that have an error.
pub fn parse(origin: Origin, text: &str) -> (Node, Option<Diagnostic>) {
    let mut source = Source::new(origin, text.trim_start_matches('\u{feff}'));
    let (table, errors) = DeTable::parse_recoverable(source.text);
    let spot = |error: &toml::de::Error| source.spot(error.span().unwrap_or_default());
    // What a parser reports after the first error is mostly its consequence.
    let problem = errors.first().map(|error| {
        let line = source.text.lines().nth(spot(error).line as usize - 1).unwrap_or_default();
        let problem = spot(error).error("bad-toml", format!("this is not valid TOML: {}", error.message()));
        problem.suggesting(super::advice::for_syntax(line, error.message()))
    });
    source.bad_lines = errors.iter().map(|error| spot(error).line).collect();
    (source.node(0..0, Spanned::new(0..0, DeValue::Table(table.into_inner()))), problem)
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        if let Content::Table(table) = &self.content { table.get(key) } else { None }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&String, &Node)> {
        if let Content::Table(table) = &self.content { Some(table) } else { None }.into_iter().flatten()
    }

    pub fn items(&self) -> &[Node] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Single(value) = &self.content { value.as_str() } else { None }
    }

    /// The number or boolean that a variable's text spells, if it spells one.
    pub fn retyped(&self) -> Option<Value> {
        self.written.as_ref()?;
        self.text()?.parse().ok().filter(|value: &Value| value.is_number() || value.is_boolean())
    }

    pub fn to_json(&self, retype: bool) -> Value {
        match &self.content {
            Content::Single(value) => self.retyped().filter(|_| retype).unwrap_or_else(|| value.clone()),
            Content::List(items) => items.iter().map(|item| item.to_json(retype)).collect(),
            Content::Table(table) => table.iter().map(|(key, node)| (key.clone(), node.to_json(retype))).collect(),
        }
    }

    pub fn record_places(&self, path: &mut Vec<String>, places: &mut Places) {
        let items = self.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
        for (key, node) in self.entries().map(|(key, node)| (key.clone(), node)).chain(items) {
            path.push(key);
            places.insert(path.clone(), node.key.place());
            node.record_places(path, places);
            path.pop();
        }
    }
}

impl Spot {
    pub fn place(&self) -> Place {
        Place { file: self.origin.file.clone(), line: self.line }
    }

    pub fn error(&self, code: &str, message: impl Into<String>) -> Diagnostic {
        let problem = Diagnostic::error(code, message).at(&self.place());
        Diagnostic { column: Some(self.column), length: Some(self.length), ..problem }
    }
}

struct Source<'a> {
    origin: Arc<Origin>,
    text: &'a str,
    /// For each byte and for the end, its line and column.
    positions: Vec<(u32, u32)>,
    bad_lines: HashSet<u32>,
}

impl<'a> Source<'a> {
    fn new(origin: Origin, text: &'a str) -> Self {
        let mut positions = Vec::with_capacity(text.len() + 1);
        let (mut line, mut column) = (1, 1);
        for c in text.chars() {
            positions.extend(std::iter::repeat_n((line, column), c.len_utf8()));
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        positions.push((line, column));
        Self { origin: Arc::new(origin), text, positions, bad_lines: HashSet::new() }
    }

    fn spot(&self, span: Range<usize>) -> Spot {
        let [(line, column), end] = [span.start, span.end].map(|at| self.positions[at.min(self.text.len())]);
        let length = if end.0 == line { end.1.saturating_sub(column).max(1) } else { 1 };
        Spot { origin: self.origin.clone(), line, column, length }
    }

    fn node(&self, key: Range<usize>, value: Spanned<DeValue<'_>>) -> Node {
        let span = value.span();
        let content = match value.into_inner() {
            DeValue::String(_) if self.bad_lines.contains(&self.spot(span.clone()).line) => {
                Content::Single(Value::Null)
            }
            DeValue::String(text) => Content::Single(text.into()),
            DeValue::Boolean(flag) => Content::Single(flag.into()),
            DeValue::Datetime(time) => Content::Single(time.to_string().into()),
            // A number that JSON cannot hold becomes null, which no setting takes.
            DeValue::Float(number) => Content::Single(number.as_str().parse::<f64>().ok().into()),
            DeValue::Integer(number) => {
                let number = i128::from_str_radix(number.as_str(), number.radix()).ok();
                Content::Single(number.and_then(serde_json::Number::from_i128).into())
            }
            DeValue::Array(items) => {
                Content::List(items.into_iter().map(|item| self.node(item.span(), item)).collect())
            }
            DeValue::Table(table) => Content::Table(
                table
                    .into_iter()
                    .map(|(key, value)| (key.get_ref().to_string(), self.node(key.span(), value)))
                    .collect(),
            ),
        };
        Node { content, key: self.spot(key), value: self.spot(span), written: None }
    }
}
