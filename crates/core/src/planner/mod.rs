//! Turns features, config and declarations into a [`Plan`], finding every problem on the way.

mod arguments;
mod binder;
mod bindings;
mod capture;
mod choice;
mod entrances;
mod feature;
mod findings;
mod group;
mod hooks;
mod input;
mod interfaces;
mod language;
pub mod limits;
mod lints;
mod macros;
mod meanings;
mod placeholders;
mod selection;

use std::sync::Arc;

pub use feature::{FeatureFile, explain};
pub use input::{GroupFiles, PlanInput, Selection};
pub use language::read_step;

use self::{findings::Findings, hooks::Hooks, interfaces::Interfaces, language::Language, selection::Selector};
use crate::{
    diagnostic::Diagnostic,
    plan::{Plan, Usage},
    result::Source,
};

/// Diagnostics come with their place; their excerpts are the caller's to fill. A group with no scenario selected and
/// nothing wrong is left out.
pub fn plan(input: PlanInput<'_>) -> Plan {
    let mut findings = Findings::new(&input.config.lints);
    findings.check_levels(input.places);
    interfaces::check_types(input, &mut findings);
    check_groups(input, &mut findings);
    let mut run = Run {
        input,
        language: Arc::new(Language::new(input.config, input.places, input.declarations, &mut findings)),
        hooks: Hooks::new(&input.declarations.hooks, &mut findings),
        selector: Selector::new(input, &mut findings),
        usage: Usage::default(),
        steps_left: limits::MAX_PLAN_STEPS,
        searches_left: limits::MAX_SEARCHES,
        selected: vec![false; input.features.len()],
    };

    let mut groups = Vec::new();
    for files in input.groups {
        let declaration = files.declaration.map(|index| &input.declarations.groups[index]);
        let interfaces = Interfaces::new(input, declaration, &mut findings);
        let group = group::plan(&mut run, files, interfaces);
        if group.scenarios.is_empty() && !group.is_refused() {
            group.diagnostics.into_iter().for_each(|diagnostic| findings.add(diagnostic));
        } else {
            groups.push(group);
        }
    }
    capture::check(input, &mut groups, &mut findings);
    if groups.is_empty() {
        run.selector.report_empty(&mut findings);
    }

    let selected = input.features.iter().zip(run.selected).filter(|(_, selected)| *selected);
    let sources = selected.map(|(file, _)| Source { file: file.path.clone(), text: file.text.clone() }).collect();
    Plan { groups, diagnostics: findings.finish(), sources, usage: run.usage }
}

/// What the groups of one plan share.
struct Run<'a> {
    input: PlanInput<'a>,
    language: Arc<Language>,
    hooks: Hooks<'a>,
    selector: Selector<'a>,
    usage: Usage,
    steps_left: usize,
    /// How many more undefined steps get a search for the nearest known one.
    searches_left: usize,
    /// For each feature file, whether a scenario of it is selected.
    selected: Vec<bool>,
}

fn check_groups(input: PlanInput<'_>, findings: &mut Findings) {
    let declared = &input.declarations.groups;
    let labels = declared.iter().map(|group| (group.label.as_str(), group.place.as_ref()));
    findings.check_unique("duplicate-group", "two groups have the label", labels);
    for files in input.groups.iter().filter(|files| files.matched == 0) {
        let Some(group) = files.declaration.map(|index| &declared[index]) else { continue };
        let message = format!("the group `{}` matches no feature file", group.label);
        let suggestion = format!("its `features` are: {}", group.features.join(", "));
        findings.add(Diagnostic::error("empty-group", message).at(group.place.as_ref()).suggesting(suggestion));
    }
}
