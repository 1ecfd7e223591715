//! A feature file, reduced to what planning needs.

use std::{ops::Range, sync::Arc};

use candor_gherkin::{self as gherkin, Document, Heading, Location, ParseError, Pickle, PickleStep};

use super::{
    findings::Site,
    lints::{self, Lint},
};
use crate::{
    argument::Block,
    diagnostic::{Diagnostic, Place},
};

/// A feature file, parsed.
#[derive(Clone, Debug, Default)]
pub struct FeatureFile {
    pub path: Arc<str>,
    pub text: Arc<str>,
    pub(super) name: Arc<str>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) lints: Vec<Lint>,
    pub(super) scenarios: Vec<Scenario>,
    /// The first line of the feature and of every rule, scenario, examples block and row, in order.
    pub(super) starts: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Scenario {
    pub name: String,
    pub rule: Option<Arc<str>>,
    pub line: u32,
    pub tags: Vec<Tag>,
    pub steps: Vec<Step>,
    /// Those of the file's starts that select it: its own, and those of what it is part of.
    pub starts: [u32; 5],
}

#[derive(Clone, Debug)]
pub(super) struct Tag {
    pub name: String,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub keyword: Arc<str>,
    pub text: Arc<str>,
    pub block: Option<Arc<Block>>,
    /// Of its text, past the keyword.
    location: Location,
    /// Its text in the file, before an outline's values are put in.
    written: Range<usize>,
}

impl FeatureFile {
    /// Needs nothing but the text, so files can be parsed on any thread while step code loads. `path` is the one to
    /// show. Errors are kept for the plan to report.
    pub fn parse(path: Arc<str>, text: Arc<str>) -> Self {
        let mut file = Self { path, text: text.clone(), ..Self::default() };
        if let Err(errors) = gherkin::parse(&text).and_then(|document| file.read(&document)) {
            file.errors = explain(&file.path, errors);
        }
        file
    }

    pub(super) fn place(&self, line: u32) -> Place {
        Place { file: self.path.clone(), line }
    }

    pub(super) fn site<'a>(&'a self, location: Location, text: &'a str) -> Site<'a> {
        Site { file: &self.path, line: location.line, column: location.column, text }
    }

    pub(super) fn site_of(&self, step: &Step) -> Site<'_> {
        self.site(step.location, &self.text[step.written.clone()])
    }

    fn read(&mut self, document: &Document) -> Result<(), Vec<ParseError>> {
        let Some(feature) = &document.feature else { return Ok(()) };
        self.name = feature.heading.name.into();
        self.lints = lints::find(feature, document.dialect);

        let scenarios = feature.scenarios.iter().chain(feature.rules.iter().flat_map(|rule| &rule.scenarios));
        self.starts.push(1);
        self.starts.extend(feature.rules.iter().map(|rule| start(&rule.heading)));
        for scenario in scenarios {
            self.starts.push(start(&scenario.heading));
            for examples in &scenario.examples {
                self.starts.push(start(&examples.heading));
                self.starts.extend(examples.body().iter().map(|row| row.location.line));
            }
        }
        self.starts.sort_unstable();

        let mut keywords = Vec::new();
        self.scenarios =
            gherkin::compile(document)?.into_iter().map(|pickle| self.scenario(pickle, &mut keywords)).collect();
        Ok(())
    }

    fn scenario(&self, pickle: Pickle, keywords: &mut Vec<Arc<str>>) -> Scenario {
        let own = start(&pickle.scenario.heading);
        let rule = pickle.rule.map_or(own, |rule| start(&rule.heading));
        let (examples, row) =
            pickle.examples.map_or((own, own), |(block, row)| (start(&block.heading), row.location.line));
        Scenario {
            name: pickle.name.into_owned(),
            rule: pickle.rule.map(|rule| rule.heading.name.into()),
            line: pickle.location.line,
            tags: pickle.tags.iter().map(|tag| Tag::from(*tag)).collect(),
            steps: pickle.steps.into_iter().map(|step| self.step(step, keywords)).collect(),
            starts: [1, rule, own, examples, row],
        }
    }

    fn step(&self, step: PickleStep, keywords: &mut Vec<Arc<str>>) -> Step {
        let written = step.written;
        let keyword = keywords.iter().position(|known| **known == *written.keyword).unwrap_or_else(|| {
            keywords.push(written.keyword.into());
            keywords.len() - 1
        });
        let offset = written.text.as_ptr().addr() - self.text.as_ptr().addr();
        let before = &self.text[..offset];
        let gap = before[before.trim_end().len()..].chars().count();
        let column = written.location.column + (written.keyword.trim_end().chars().count() + gap) as u32;
        let block = match step.doc_string {
            Some(doc) => Some(Block::DocString {
                content: doc.content.into_owned(),
                media_type: doc.media_type.map(String::from),
            }),
            None if step.table.is_empty() => None,
            None => Some(Block::Table(
                step.table.into_iter().map(|row| row.into_iter().map(String::from).collect()).collect(),
            )),
        };
        Step {
            keyword: keywords[keyword].clone(),
            text: (*step.text).into(),
            block: block.map(Arc::new),
            location: Location { line: written.location.line, column },
            written: offset..offset + written.text.len(),
        }
    }
}

/// What to tell a person of a file's Gherkin errors.
pub fn explain(file: &Arc<str>, errors: Vec<ParseError>) -> Vec<Diagnostic> {
    let explain = |error: ParseError| {
        let diagnostic =
            Diagnostic::error("gherkin", error.cause).at(&Place { file: file.clone(), line: error.at.line });
        Diagnostic { column: Some(error.at.column.max(1)), ..diagnostic.suggesting(error.suggestion) }
    };
    errors.into_iter().filter(|error| !error.follow_on).map(explain).collect()
}

impl Step {
    pub fn line(&self) -> u32 {
        self.location.line
    }
}

impl From<&gherkin::Tag<'_>> for Tag {
    fn from(tag: &gherkin::Tag) -> Self {
        Self { name: tag.name.to_owned(), location: tag.location }
    }
}

impl AsRef<str> for Tag {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

/// A heading starts at its first tag.
pub(super) fn start(heading: &Heading) -> u32 {
    heading.tags.first().map_or(heading.location, |tag| tag.location).line
}
