//! Pickles: scenarios ready to run, with backgrounds prepended, tags inherited and outlines expanded.

use std::borrow::Cow;

use crate::ast::*;
use crate::limits::{MAX_EXAMPLES_COLUMNS, MAX_EXPANDED_BYTES, MAX_EXPANDED_ITEMS, MAX_PICKLES};
use crate::{KeywordType, ParseError};

#[derive(Debug, Clone, PartialEq)]
pub struct Pickle<'a> {
    pub name: Cow<'a, str>,
    /// Of the examples row for an outline, else of the scenario.
    pub location: Location,
    pub rule: Option<&'a Rule<'a>>,
    pub scenario: &'a Scenario<'a>,
    /// For an outline, the block and the row that gave this pickle.
    pub examples: Option<(&'a Examples<'a>, &'a Row<'a>)>,
    /// Those of the feature, the rule, the scenario and the examples, in that order.
    pub tags: Vec<&'a Tag<'a>>,
    /// Background steps first. A scenario with no steps of its own gets none.
    pub steps: Vec<PickleStep<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PickleStep<'a> {
    /// The step as written, with its keyword and location.
    pub written: &'a Step<'a>,
    /// Never `Conjunction`: an `And` takes the type of the step before it.
    pub keyword_type: KeywordType,
    pub text: Cow<'a, str>,
    /// Rows of cells; empty without a data table.
    pub table: Vec<Vec<Cow<'a, str>>>,
    pub doc_string: Option<Box<DocString<'a>>>,
}

/// The document's pickles, in order. Fails only past one of the [`limits`](crate::limits).
pub fn compile<'a>(document: &'a Document<'a>) -> Result<Vec<Pickle<'a>>, Vec<ParseError>> {
    let Some(feature) = &document.feature else { return Ok(Vec::new()) };
    let mut compiler = Compiler { feature, items_left: MAX_EXPANDED_ITEMS, bytes_left: MAX_EXPANDED_BYTES };
    let mut pickles = Vec::with_capacity(feature.scenarios.len());
    let in_rules = feature.rules.iter().flat_map(|rule| rule.scenarios.iter().map(move |s| (Some(rule), s)));
    for (rule, scenario) in feature.scenarios.iter().map(|s| (None, s)).chain(in_rules) {
        let rows = scenario.examples.iter().flat_map(|block| block.body().iter().map(move |row| Some((block, row))));
        for examples in rows.chain(scenario.examples.is_empty().then_some(None)) {
            let location = examples.map_or(scenario.heading.location, |(_, row)| row.location);
            let pickle = match examples {
                _ if pickles.len() == MAX_PICKLES => Err(Limit::Pickles),
                Some((_, row)) if row.cells.len() > MAX_EXAMPLES_COLUMNS => Err(Limit::Columns),
                _ => compiler.pickle(location, rule, scenario, examples),
            };
            pickles.push(pickle.map_err(|limit| vec![limit.passed_at(location)])?);
        }
    }
    Ok(pickles)
}

struct Compiler<'a> {
    feature: &'a Feature<'a>,
    items_left: usize,
    bytes_left: usize,
}

/// Each `<name>` with its value, in column order.
type Placeholders<'a> = [(String, &'a str)];

impl<'a> Compiler<'a> {
    fn pickle(
        &mut self,
        location: Location,
        rule: Option<&'a Rule<'a>>,
        scenario: &'a Scenario<'a>,
        examples: Option<(&'a Examples<'a>, &'a Row<'a>)>,
    ) -> Result<Pickle<'a>, Limit> {
        let columns = examples.iter().flat_map(|(block, row)| block.table[0].cells.iter().zip(&row.cells));
        let mut placeholders = Vec::new();
        for (name, cell) in columns {
            self.spend(0, name.value.len())?;
            placeholders.push((["<", &name.value, ">"].concat(), &*cell.value));
        }

        let headings = [
            Some(&self.feature.heading),
            rule.map(|r| &r.heading),
            Some(&scenario.heading),
            examples.map(|e| &e.0.heading),
        ];
        let tags: Vec<_> = headings.into_iter().flatten().flat_map(|heading| &heading.tags).collect();
        self.spend(tags.len(), tags.iter().map(|tag| tag.name.len()).sum())?;

        let backgrounds = [self.feature.background.as_ref(), rule.and_then(|rule| rule.background.as_ref())];
        let inherited = backgrounds.into_iter().flatten().filter(|_| !scenario.steps.is_empty()).flat_map(|b| &b.steps);
        let mut steps = Vec::with_capacity(inherited.clone().count() + scenario.steps.len());
        let mut keyword_type = KeywordType::Unknown;
        let own = scenario.steps.iter().map(|step| (step, &placeholders[..]));
        for (step, placeholders) in inherited.map(|step| (step, &[][..])).chain(own) {
            if step.keyword_type != KeywordType::Conjunction {
                keyword_type = step.keyword_type;
            }
            steps.push(self.step(step, keyword_type, placeholders)?);
        }

        let name = self.fill(scenario.heading.name, &placeholders)?;
        Ok(Pickle { name, location, rule, scenario, examples, tags, steps })
    }

    fn step(
        &mut self,
        written: &'a Step<'a>,
        keyword_type: KeywordType,
        placeholders: &Placeholders,
    ) -> Result<PickleStep<'a>, Limit> {
        self.spend(1, 0)?;
        let mut table = Vec::with_capacity(written.table.len());
        for row in &written.table {
            self.spend(row.cells.len().max(1), 0)?;
            table.push(row.cells.iter().map(|cell| self.fill(&cell.value, placeholders)).collect::<Result<_, _>>()?);
        }
        let doc_string = match written.doc_string.as_deref() {
            Some(doc) => Some(Box::new(DocString {
                media_type: doc.media_type.as_deref().map(|text| self.fill(text, placeholders)).transpose()?,
                content: self.fill(&doc.content, placeholders)?,
                ..*doc
            })),
            None => None,
        };
        Ok(PickleStep { written, keyword_type, text: self.fill(written.text, placeholders)?, table, doc_string })
    }

    /// One column after another, as in Cucumber, so a value may name a column to its right.
    fn fill(&mut self, template: &'a str, placeholders: &Placeholders) -> Result<Cow<'a, str>, Limit> {
        self.spend(0, template.len())?;
        let mut text = Cow::Borrowed(template);
        if placeholders.is_empty() || !template.contains('<') {
            return Ok(text);
        }
        for (placeholder, value) in placeholders {
            if text.contains(placeholder) {
                self.spend(0, text.matches(placeholder).count().saturating_mul(value.len()))?;
                text = text.replace(placeholder, value).into();
            }
        }
        Ok(text)
    }

    fn spend(&mut self, items: usize, bytes: usize) -> Result<(), Limit> {
        self.items_left = self.items_left.checked_sub(items).ok_or(Limit::Items)?;
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Limit::Bytes)?;
        Ok(())
    }
}

enum Limit {
    Pickles,
    Items,
    Bytes,
    Columns,
}

impl Limit {
    fn passed_at(self, location: Location) -> ParseError {
        let amount = match self {
            Limit::Pickles => format!("{MAX_PICKLES} scenarios"),
            Limit::Items => format!("{MAX_EXPANDED_ITEMS} steps, tags and table cells"),
            Limit::Bytes => format!("{} MiB of text", MAX_EXPANDED_BYTES >> 20),
            Limit::Columns => {
                let cause = format!("an examples table may have {MAX_EXAMPLES_COLUMNS} columns at most");
                return ParseError::new(location, cause, "move the data to a table or doc string below a step");
            }
        };
        ParseError::new(location, format!("this file expands to more than {amount}"), "split it into several files")
    }
}
