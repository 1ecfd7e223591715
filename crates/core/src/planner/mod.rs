//! Turns features, config and declarations into a [`Plan`], finding every problem on the way.

mod feature;
mod input;

pub use feature::FeatureFile;
pub use input::{GroupFiles, PlanInput, Selection};

use crate::{diagnostic::Diagnostic, plan::Plan};

/// Diagnostics come with their place; their excerpts are the caller's to fill.
pub fn plan(_input: PlanInput<'_>) -> Plan {
    Plan { diagnostics: vec![Diagnostic::error("no-planner", "steps cannot be bound yet")], ..Plan::default() }
}
