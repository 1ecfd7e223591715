//! Documents, pickles and errors as [Cucumber messages](https://github.com/cucumber/messages).
//! Each message serialises with its envelope, as in `{"pickle": {…}}`.

#![allow(non_camel_case_types, reason = "`object!` names each type parameter after its key")]

use serde::{Serialize, Serializer};

use crate::ast::*;
use crate::{ParseError, Pickle, PickleStep};

/// A JSON object. Keys after the `;` hold options, and are left out when empty.
macro_rules! object {
    ($($key:ident: $value:expr),* $(; $($optional:ident: $option:expr),*)? $(,)?) => {{
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Object<$($key,)* $($($optional,)*)?> {
            $($key: $key,)*
            $($(#[serde(skip_serializing_if = "Option::is_none")] $optional: Option<$optional>,)*)?
        }
        Object { $($key: $value,)* $($($optional: $option,)*)? }
    }};
}

/// Hands out the ids of one stream of messages, so that they are unique across its files.
#[derive(Debug, Default)]
pub struct Ids(u64);

impl Ids {
    pub fn fresh(&mut self) -> Id {
        self.reserve(1)
    }

    fn reserve(&mut self, count: u64) -> Id {
        self.0 += count;
        Id(self.0 - count)
    }
}

/// Serialises as a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(pub u64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// The ids of one pickle and its steps.
#[derive(Debug, Clone, Copy)]
pub struct PickleIds {
    pub pickle: Id,
    first_step: Id,
}

impl PickleIds {
    pub fn new(pickle: &Pickle, ids: &mut Ids) -> Self {
        let first_step = ids.reserve(pickle.steps.len() as u64);
        Self { pickle: ids.fresh(), first_step }
    }

    pub fn step(self, index: usize) -> Id {
        Id(self.first_step.0 + index as u64)
    }
}

pub fn parse_error(uri: &str, error: &ParseError) -> impl Serialize {
    let source = object! { uri: uri, location: location(error.location) };
    object! { parse_error: object! { source: source, message: error.to_string() } }
}

/// The messages of one file.
#[derive(Debug, Clone, Copy)]
pub struct Messages<'a> {
    uri: &'a str,
    document: &'a Document<'a>,
    first_node: Id,
}

impl<'a> Messages<'a> {
    pub fn new(uri: &'a str, document: &'a Document<'a>, ids: &mut Ids) -> Self {
        Self { uri, document, first_node: ids.reserve(document.node_count.into()) }
    }

    pub fn document(self) -> impl Serialize {
        let comments = list(&self.document.comments, |comment| {
            object! { location: location(Location { line: comment.line, column: 1 }), text: comment.text }
        });
        let feature = self.document.feature.as_ref().map(|feature| self.feature(feature));
        object! { gherkin_document: object! { uri: self.uri, comments: comments; feature: feature } }
    }

    pub fn pickle(self, pickle: &'a Pickle<'a>, ids: PickleIds) -> impl Serialize {
        let row = pickle.examples.map(|(_, row)| row.id);
        let inherited = pickle.steps.len() - pickle.scenario.steps.len();
        let steps = pickle.steps.iter().enumerate();
        let steps = steps.map(|(at, step)| self.pickle_step(step, ids.step(at), row.filter(|_| at >= inherited)));
        object! { pickle: object! {
            id: ids.pickle, uri: self.uri, location: location(pickle.location), name: &*pickle.name,
            language: self.document.dialect.code, steps: steps.collect::<Vec<_>>(),
            tags: list(&pickle.tags, |tag| object! { name: tag.name, ast_node_id: self.id(tag.id) }),
            ast_node_ids: self.ids(pickle.scenario.id, row)
        } }
    }

    fn pickle_step(self, step: &'a PickleStep<'a>, id: Id, row: Option<NodeId>) -> impl Serialize {
        let table_first =
            step.written.table.first().zip(step.doc_string.as_ref()).map(|(r, d)| r.location < d.location);
        let data_table = (!step.table.is_empty()).then(|| {
            let rows = list(&step.table, |row| object! { cells: list(row, |value| object! { value: &**value }) });
            object! { rows: rows; argument_index: table_first.map(|first| if first { 1 } else { 2 }) }
        });
        let doc_string = step.doc_string.as_ref().map(|doc| {
            let index = table_first.map(|first| if first { 2 } else { 1 });
            object! { content: &*doc.content; media_type: doc.media_type.as_deref(), argument_index: index }
        });
        let argument = (data_table.is_some() || doc_string.is_some())
            .then_some(object! { ; data_table: data_table, doc_string: doc_string });
        object! {
            id: id, text: &*step.text, r#type: step.keyword_type, ast_node_ids: self.ids(step.written.id, row);
            argument: argument
        }
    }

    fn feature(self, feature: &'a Feature<'a>) -> impl Serialize {
        let children = self.children(&feature.background, &feature.scenarios).map(Child::Own);
        let rules = feature.rules.iter().map(|rule| {
            let children = self.children(&rule.background, &rule.scenarios).collect::<Vec<_>>();
            let rest = object! { id: self.id(rule.id), tags: self.tags(&rule.heading), children: children };
            Child::Rule(object! { rule: headed(&rule.heading, rest) })
        });
        let children = children.chain(rules).collect::<Vec<_>>();
        let language = self.document.dialect.code;
        headed(&feature.heading, object! { language: language, tags: self.tags(&feature.heading), children: children })
    }

    fn children(
        self,
        background: &'a Option<Background<'a>>,
        scenarios: &'a [Scenario<'a>],
    ) -> impl Iterator<Item = impl Serialize> {
        let background = background.iter().map(move |Background { id, heading, steps }| {
            (Some(headed(heading, object! { id: self.id(*id), steps: list(steps, |step| self.step(step)) })), None)
        });
        let scenarios = scenarios.iter().map(move |scenario| (None, Some(self.scenario(scenario))));
        background
            .chain(scenarios)
            .map(|(background, scenario)| object! { ; background: background, scenario: scenario })
    }

    fn scenario(self, Scenario { id, heading, steps, examples }: &'a Scenario<'a>) -> impl Serialize {
        let steps = list(steps, |step| self.step(step));
        let examples = list(examples, |block| self.examples(block));
        headed(heading, object! { id: self.id(*id), tags: self.tags(heading), steps: steps, examples: examples })
    }

    fn examples(self, examples: &'a Examples<'a>) -> impl Serialize {
        let rest = object! {
            id: self.id(examples.id), tags: self.tags(&examples.heading),
            table_body: list(examples.body(), |row| self.row(row));
            table_header: examples.header().map(|row| self.row(row))
        };
        headed(&examples.heading, rest)
    }

    fn step(self, step: &'a Step<'a>) -> impl Serialize {
        let data_table = step.table.first().map(|first| {
            object! { location: location(first.location), rows: list(&step.table, |row| self.row(row)) }
        });
        let doc_string = step.doc_string.as_ref().map(|doc| {
            object! {
                location: location(doc.location), content: &*doc.content, delimiter: doc.delimiter;
                media_type: doc.media_type.as_deref()
            }
        });
        object! {
            id: self.id(step.id), location: location(step.location), keyword: step.keyword,
            keyword_type: step.keyword_type, text: step.text;
            data_table: data_table, doc_string: doc_string
        }
    }

    fn row(self, row: &'a Row<'a>) -> impl Serialize {
        let cells = list(&row.cells, |cell| object! { location: location(cell.location), value: &*cell.value });
        object! { id: self.id(row.id), location: location(row.location), cells: cells }
    }

    fn tags(self, heading: &'a Heading<'a>) -> impl Serialize {
        list(&heading.tags, |tag| object! { id: self.id(tag.id), location: location(tag.location), name: tag.name })
    }

    fn ids(self, node: NodeId, row: Option<NodeId>) -> Vec<Id> {
        [node].into_iter().chain(row).map(|node| self.id(node)).collect()
    }

    fn id(self, node: NodeId) -> Id {
        Id(self.first_node.0 + u64::from(node))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Child<O, R> {
    Own(O),
    Rule(R),
}

/// The keys of `heading`, tags aside, and those of `rest`.
fn headed(heading: &Heading, rest: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Both<A, B> {
        #[serde(flatten)]
        first: A,
        #[serde(flatten)]
        rest: B,
    }
    let Heading { keyword, name, .. } = *heading;
    let description = list(&heading.description, |line| line.text).join("\n");
    let first =
        object! { location: location(heading.location), keyword: keyword, name: name, description: description };
    Both { first, rest }
}

fn location(Location { line, column }: Location) -> impl Serialize {
    object! { line: line; column: Some(column).filter(|column| *column > 0) }
}

fn list<'a, T, U>(items: &'a [T], message: impl FnMut(&'a T) -> U) -> Vec<U> {
    items.iter().map(message).collect()
}
