//! A `<name>` that an outline's examples do not fill stays as text, and would pass any `should not see`.

use std::{cell::LazyCell, collections::BTreeMap};

use candor_gherkin::{Scenario, Step};

use super::lints::{Condition, Lint};
use crate::{diagnostic::nearest, phrase::Flaw};

/// Bounds the search for a near name: in columns, in names of one step, and in the length of a name or value.
const MOST: usize = 100;

/// `<b>` may well be meant as it stands, so a name counts only where something shows that a column was meant.
pub fn unfilled(scenario: &Scenario) -> Vec<Lint> {
    let with_rows = scenario.examples.iter().filter(|examples| !examples.body().is_empty());
    // How many of the tables have each.
    let mut columns: BTreeMap<&str, usize> = BTreeMap::new();
    for cell in with_rows.clone().flat_map(|examples| &examples.table[0].cells) {
        *columns.entry(&cell.value).or_default() += 1;
    }
    if !(1..=MOST).contains(&columns.len()) {
        return Vec::new();
    }
    let tables = with_rows.count();
    let idle = LazyCell::new(|| columns.keys().copied().find(|column| !is_used(column, scenario)));
    let advice = |name: &str, step: &Step| match columns.get(name) {
        Some(&count) => (count < tables).then(|| "give it to each table of examples".to_owned()),
        None if name.starts_with('/') || !(3..MOST).contains(&name.len()) => None,
        None => {
            let is_whole_value = || ['\'', '"'].iter().any(|mark| step.text.contains(&format!("{mark}<{name}>{mark}")));
            let meant = nearest(name, columns.keys().copied()).or_else(|| is_whole_value().then(|| *idle)?);
            meant.map(|meant| format!("did you mean `<{meant}>`?"))
        }
    };

    let mut found = Vec::new();
    for step in &scenario.steps {
        for name in texts(step).flat_map(names_in).take(MOST) {
            let Some(advice) = advice(name, step) else { continue };
            let which = if columns.contains_key(name) { "some of the" } else { "the" };
            let flaw = Flaw::new("unknown-placeholder", format!("{which} examples have no column `{name}`"));
            let flaw = flaw.blaming(&format!("<{name}>")).advising(advice);
            let text = [step.keyword, step.text].concat();
            found.push(Lint { flaw, location: step.location, text, condition: Condition::Always });
        }
    }
    found
}

/// For a line that is no step, to see whether it would bind as one.
pub fn with_first_row(text: &str, scenario: &Scenario) -> String {
    let Some([header, row, ..]) = scenario.examples.first().map(|it| &it.table[..]) else { return text.to_owned() };
    let cells = header.cells.iter().zip(&row.cells).take(MOST).filter(|(_, cell)| cell.value.len() < MOST);
    let value_of = |name: &str| cells.clone().find(|(column, _)| column.value == name).map(|(_, cell)| &*cell.value);
    let known = names_in(text).take(MOST).filter_map(|name| Some((name, value_of(name)?)));
    known.fold(text.to_owned(), |text, (name, value)| text.replacen(&format!("<{name}>"), value, 1))
}

/// Without its doc string, which is often markup.
fn texts<'a>(step: &'a Step<'a>) -> impl Iterator<Item = &'a str> {
    let cells = step.table.iter().flat_map(|row| &row.cells).map(|cell| &*cell.value);
    std::iter::once(step.text).chain(cells)
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0))
}

fn is_used(column: &str, scenario: &Scenario) -> bool {
    let placeholder = format!("<{column}>");
    let doc_strings = scenario.steps.iter().filter_map(|step| step.doc_string.as_ref()).map(|doc| &*doc.content);
    let mut all = scenario.steps.iter().flat_map(|step| texts(step)).chain(doc_strings).chain([scenario.heading.name]);
    all.any(|text| text.contains(&placeholder))
}
