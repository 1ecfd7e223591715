//! Typos that the grammar accepts, but that drop a test or a step.

use candor_gherkin::{Dialect, Feature, Heading, Location, Row, Scenario, Step, TextLine};

use super::{
    feature::{Tag, start},
    placeholders,
};
use crate::{diagnostic::nearest, phrase::Flaw};

#[derive(Clone, Debug)]
pub struct Lint {
    pub flaw: Flaw,
    pub location: Location,
    /// What stands at `location`.
    pub text: String,
    pub condition: Condition,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Always,
    /// This text means a step.
    Binds(String),
    /// The selection would take a scenario with this name, these tags and these starts.
    Selected {
        name: String,
        tags: Vec<Tag>,
        starts: [u32; 3],
    },
}

pub fn find(feature: &Feature, dialect: &Dialect) -> Vec<Lint> {
    let mut linter = Linter { dialect, found: Vec::new() };
    let top = std::iter::once((&feature.heading, &feature.background, &feature.scenarios));
    for (heading, background, scenarios) in
        top.chain(feature.rules.iter().map(|r| (&r.heading, &r.background, &r.scenarios)))
    {
        linter.description(heading, Below::Headings);
        if let Some(background) = background {
            linter.description(&background.heading, Below::steps(&background.steps));
            linter.blocks(&background.steps);
        }
        scenarios.iter().for_each(|scenario| linter.scenario(scenario, [&feature.heading, heading]));
    }
    linter.found
}

struct Linter<'a> {
    dialect: &'a Dialect,
    found: Vec<Lint>,
}

/// What follows a description.
#[derive(Clone, Copy, PartialEq)]
enum Below {
    Headings,
    Steps,
    NoSteps,
}

impl Below {
    fn steps<T>(steps: &[T]) -> Self {
        if steps.is_empty() { Self::NoSteps } else { Self::Steps }
    }
}

impl Linter<'_> {
    fn scenario(&mut self, scenario: &Scenario, parents: [&Heading; 2]) {
        let heading = &scenario.heading;
        let earlier = self.found.len();
        self.description(heading, Below::steps(&scenario.steps));
        for lint in &mut self.found[earlier..] {
            if let Condition::Binds(text) = &mut lint.condition {
                *text = placeholders::with_first_row(text, scenario);
            }
        }
        let selected = |examples: Option<&Heading>| Condition::Selected {
            name: heading.name.to_owned(),
            tags: parents.into_iter().chain([heading]).chain(examples).flat_map(|h| &h.tags).map(Tag::from).collect(),
            starts: [1, start(parents[1]), start(heading)],
        };
        if scenario.steps.is_empty() {
            let flaw = Flaw::new("empty-scenario", "this scenario has no steps, so it checks nothing");
            self.at_heading(
                heading,
                flaw.advising("add its steps, or tag it and leave it out with --skip-tags"),
                selected(None),
            );
        }
        if self.dialect.scenario_outline.contains(&heading.keyword) && scenario.examples.is_empty() {
            let flaw = Flaw::new("empty-outline", "this outline has no examples");
            let advice = format!("add `{}:` and a table below its steps", self.dialect.examples[0]);
            self.at_heading(heading, flaw.advising(advice), selected(None));
        }
        for examples in &scenario.examples {
            self.description(&examples.heading, Below::Headings);
            self.table(&examples.table);
            if examples.body().is_empty() {
                let flaw = Flaw::new("empty-outline", "these examples have no rows, so they run nothing");
                let flaw = flaw.advising("add a row of values below the row of column names");
                self.at_heading(&examples.heading, flaw, selected(Some(&examples.heading)));
            }
        }
        self.found.extend(placeholders::unfilled(scenario));
        self.blocks(&scenario.steps);
    }

    fn table(&mut self, rows: &[Row]) {
        if let Some(row) = rows.iter().find(|row| !row.rest.is_empty() && !row.rest.starts_with('#')) {
            let flaw = Flaw::new("unclosed-row", "what follows the last `|` of this row is in no cell, and is lost");
            let flaw = flaw.advising("end each row with `|`, or start a comment with `#`");
            self.found.push(Lint { flaw, location: row.location, text: "|".to_owned(), condition: Condition::Always });
        }
    }

    fn blocks(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.table(&step.table));
        for step in steps.iter().filter(|step| step.doc_string.is_some() && !step.table.is_empty()) {
            let flaw = Flaw::new("unexpected-block", "a step can take a table or a doc string, but not both");
            let (flaw, text) = (flaw.advising("split it into two steps"), step.keyword.trim_end().to_owned());
            self.found.push(Lint { flaw, location: step.location, text, condition: Condition::Always });
        }
    }

    fn description(&mut self, heading: &Heading, below: Below) {
        let lines: Vec<_> = heading.description.iter().filter(|line| !line.text.trim().is_empty()).collect();
        let mut is_lost = false;
        for (index, line) in lines.iter().enumerate() {
            let text = line.text.trim();
            let leads_a_test = match lines.get(index + 1).map(|next| next.text.trim()) {
                Some(next) => {
                    next.starts_with('|') || self.dialect.step_keyword(next).is_some_and(|(keyword, _)| keyword != "* ")
                }
                None => below == Below::Steps,
            };
            if let Some(keyword) = leads_a_test.then(|| self.meant_heading(text, heading)).flatten() {
                let flaw = Flaw::new("missing-colon", "this line looks like a heading, but is read as description");
                self.at_line(line, flaw.advising(format!("start it with `{keyword}:`")), Condition::Always);
                is_lost = true;
            } else if let Some((condition, advice)) = self.meant_step(text, below).filter(|_| !is_lost) {
                let flaw =
                    Flaw::new("step-in-description", "this line is a step, but is read as description and never runs");
                self.at_line(line, flaw.advising(advice), condition);
            }
        }
    }

    fn meant_heading(&self, text: &str, above: &Heading) -> Option<&'static str> {
        let (dialect, has_colon) = (self.dialect, text.contains([':', '：']));
        // Between a scenario's heading and its steps, `Background on this bug` is prose.
        let in_scenario =
            dialect.scenario.iter().chain(dialect.scenario_outline).any(|keyword| *keyword == above.keyword);
        let others = [dialect.background, dialect.rule, dialect.examples].into_iter().filter(|_| !in_scenario);
        let keywords = [dialect.scenario_outline, dialect.scenario].into_iter().chain(others).flatten();
        keywords.copied().find(|keyword| {
            let words = text.split([' ', ':', '：']).take(keyword.split(' ').count()).collect::<Vec<_>>().join(" ");
            let is_near = words.len() < 64
                && strsim::osa_distance(&words.to_lowercase(), &keyword.to_lowercase()) <= keyword.chars().count() / 4;
            if in_scenario {
                words == *keyword && *keyword == above.keyword
            } else {
                words == *keyword || (is_near && (has_colon || words.starts_with(char::is_uppercase)))
            }
        })
    }

    /// What would make the line a step, and what to do then.
    fn meant_step(&self, text: &str, below: Below) -> Option<(Condition, String)> {
        let binds = |text: &str| Condition::Binds(text.trim().to_owned());
        if let Some((keyword, _)) = self.dialect.step_keyword(text) {
            let advice =
                format!("put `{}:` or `{}:` above it", self.dialect.scenario.last()?, self.dialect.background[0]);
            return Some((binds(&text[keyword.len()..]), advice));
        }
        // Text that is copied from a web page has no-break spaces, and with them it would bind to nothing.
        let text = text.replace(char::is_whitespace, " ");
        if let Some((keyword, _)) = self.dialect.step_keyword(&text) {
            let could_be_prose = below == Below::Headings || keyword == "* ";
            let condition = if could_be_prose { binds(&text[keyword.len()..]) } else { Condition::Always };
            return Some((condition, "it has a no-break space or a tab; type a plain space in its place".to_owned()));
        }
        let (first, rest) = text.split_once(' ').unwrap_or((&text, ""));
        let keywords = self.dialect.step_keywords().map(str::trim_end).filter(|keyword| *keyword != "*");
        match nearest(first.trim_end_matches(':'), keywords.filter(|_| first.len() < 64)) {
            Some(keyword) => Some((binds(rest), format!("did you mean `{keyword}`?"))),
            None if below == Below::Headings => None,
            None => {
                let keyword = self.dialect.given.last()?.trim_end();
                Some((binds(&text), format!("start it with a keyword such as `{keyword}`")))
            }
        }
    }

    fn at_heading(&mut self, heading: &Heading, flaw: Flaw, condition: Condition) {
        self.found.push(Lint { flaw, location: heading.location, text: heading.keyword.to_owned(), condition });
    }

    fn at_line(&mut self, line: &TextLine, flaw: Flaw, condition: Condition) {
        let indent = line.text.chars().take_while(|c| c.is_whitespace()).count() as u32;
        let location = Location { line: line.line, column: indent + 1 };
        self.found.push(Lint { flaw, location, text: line.text.trim().to_owned(), condition });
    }
}
