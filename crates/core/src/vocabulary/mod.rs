//! Every step and macro that a text could mean, compiled for matching.

mod cucumber;
mod definition;
mod idioms;
mod prefilter;
mod suggest;

use std::time::Duration;

use cucumber::ParameterTypes;
pub(crate) use definition::{Definition, Given, Target};
use prefilter::Prefilter;

use crate::{
    config::{MacroConfig, Places},
    declaration::Declarations,
    diagnostic::Diagnostic,
    phrase::{Envelope, Flaw, TooComplex},
};

pub(crate) struct Vocabulary {
    definitions: Vec<Definition>,
    prefilter: Prefilter,
}

/// A definition whose pattern fits a text. Its arguments are still as written.
pub(crate) struct Match<'v, 't> {
    pub definition: &'v Definition,
    pub given: Given<'t>,
    /// From a trailing `within …` that the pattern left over.
    pub deadline: Option<Duration>,
}

impl Vocabulary {
    /// Leaves out, and reports, each definition whose pattern is not valid.
    pub fn new(declared: &Declarations, macros: &[MacroConfig], places: &Places, found: &mut Vec<Diagnostic>) -> Self {
        let types = ParameterTypes::new(&declared.parameter_types, found);
        let steps = declared
            .steps
            .iter()
            .enumerate()
            .map(|(index, step)| (Definition::of_step(index, step, &types), &step.pattern, step.place.as_ref()));
        let macros = macros.iter().enumerate().map(|(index, config)| {
            let place = places.of(&["macro", &index.to_string(), "step"]);
            (Definition::of_macro(index, config, place), &config.step, place)
        });
        let mut definitions = Vec::new();
        for (definition, pattern, place) in steps.chain(macros) {
            match definition {
                Ok(definition) => definitions.push(definition),
                Err(flaw) => {
                    let message = format!("the pattern `{pattern}` is not valid: {}", flaw.message);
                    found.push(Diagnostic::error("invalid-pattern", message).at(place).suggesting(flaw.suggestion));
                }
            }
        }
        Self { prefilter: Prefilter::new(definitions.iter().map(Definition::literals)), definitions }
    }

    /// In registry order, macros last.
    pub fn matches<'t>(&self, text: &Envelope<'t>) -> Result<Vec<Match<'_, 't>>, Flaw> {
        let mut matches = Vec::new();
        for index in self.prefilter.candidates(text.whole) {
            let definition = &self.definitions[index];
            let fit = definition.fit(text).map_err(|TooComplex| {
                let message = format!("`{}` can split this step in too many ways", definition.pattern);
                Flaw::new("limit", message)
                    .advising("use quoted values in place of `{}`, or move long text to a doc string")
                    .see("the pattern is defined here", definition.place.as_ref())
            })?;
            matches.extend(fit.map(|(given, deadline)| Match { definition, given, deadline }));
        }
        Ok(matches)
    }
}
