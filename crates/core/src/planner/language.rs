//! All that gives a text its meaning, but for a group's interfaces.

use std::sync::Arc;

use super::{binder::GroupBinder, findings::Findings};
use crate::{
    config::{Config, Places},
    declaration::{Declarations, Origin, StepDeclaration},
    diagnostic::{Diagnostic, Place},
    glossary::{self, Subjects},
    phrase::Flaw,
    plan::{Binder, PlannedStep},
    vocabulary::Vocabulary,
};

/// Owns what it needs, because a group's binder outlives the planner's input.
pub struct Language {
    pub config: Config,
    pub steps: Vec<StepDeclaration>,
    pub vocabulary: Vocabulary,
    pub subjects: Subjects,
    /// For each macro, the place of each of its steps.
    pub macro_places: Vec<Vec<Place>>,
}

impl Language {
    pub(super) fn new(config: &Config, places: &Places, declared: &Declarations, findings: &mut Findings) -> Self {
        let mut invalid = Vec::new();
        let vocabulary = Vocabulary::new(declared, &config.macros, places, &mut invalid);
        invalid.into_iter().for_each(|diagnostic| findings.add(diagnostic));
        glossary::check(config, places).into_iter().for_each(|(flaw, place)| findings.at(place, flaw));
        check_verbs(config, &declared.steps, findings);

        let place = |index: usize, line: usize| places.of(&["macro", &index.to_string(), "steps", &line.to_string()]);
        let macro_places = config.macros.iter().enumerate().map(|(index, config)| {
            (0..config.steps.len()).map(|line| place(index, line).cloned().unwrap_or_default()).collect()
        });
        Self {
            config: config.clone(),
            steps: declared.steps.clone(),
            vocabulary,
            subjects: Subjects::new(&config.subjects),
            macro_places: macro_places.collect(),
        }
    }
}

/// Binds one text in a project that has only `patterns`, `config` and no interface. It ends quickly on any input.
pub fn read_step(patterns: &[&str], config: &Config, text: &str) -> Result<Vec<PlannedStep>, Vec<Diagnostic>> {
    let steps = patterns.iter().map(|&pattern| StepDeclaration { pattern: pattern.to_owned(), ..Default::default() });
    let declared = Declarations { steps: steps.collect(), ..Declarations::default() };
    let mut findings = Findings::new(&config.lints);
    let language = Arc::new(Language::new(config, &Places::default(), &declared, &mut findings));
    match findings.finish() {
        invalid if invalid.iter().any(Diagnostic::is_error) => Err(invalid),
        _ => GroupBinder { language, interfaces: Default::default() }.bind(text, &Place::default()),
    }
}

fn check_verbs(config: &Config, steps: &[StepDeclaration], findings: &mut Findings) {
    for step in steps.iter().filter(|step| step.origin != Origin::BuiltIn && !config.verbs.is_empty()) {
        let Some(verb) = &step.verb else { continue };
        let applies = |kind: Option<&String>| step.interface.is_none() || kind == step.interface.as_ref();
        let built_in =
            steps.iter().filter(|other| other.origin == Origin::BuiltIn && applies(other.interface.as_ref()));
        let declared = config.verbs.iter().filter(|(kind, _)| applies(Some(kind))).flat_map(|(_, verbs)| verbs);
        let known: indexmap::IndexSet<_> = declared.chain(built_in.filter_map(|other| other.verb.as_ref())).collect();
        if !known.contains(verb) {
            let flaw = Flaw::unknown("unknown-verb", "verb", verb, known.into_iter().map(String::as_str));
            findings.at(step.place.as_ref(), flaw.advising("add it to its type of interface under [verbs]"));
        }
    }
}
