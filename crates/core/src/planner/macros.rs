//! Expands a call of a macro.

use std::{sync::Arc, time::Duration};

use super::{
    binder::{GroupBinder, Meaning},
    choice::Choice,
    interfaces::Instance,
    limits::{MAX_MACRO_DEPTH, MAX_MACRO_STEPS, MAX_STEP_BYTES},
};
use crate::{
    diagnostic::Place,
    glossary::macros::{conjugated, fill},
    phrase::{Flaw, template},
    result::MacroCall,
    vocabulary::Given,
};

/// One line of a macro that is being expanded.
pub struct Frame<'a> {
    outer: Option<&'a Frame<'a>>,
    index: usize,
    call: &'a Arc<str>,
    pub line: &'a Place,
    /// A call's `[name]` and `within …` hold for each of its steps that has none of its own.
    pub instance: Option<&'a Instance>,
    pub deadline: Option<Duration>,
}

impl Frame<'_> {
    /// The calls made by macros on the way here, outermost first.
    pub fn calls(&self) -> Vec<MacroCall> {
        let call = |frame: &Frame| {
            Some(MacroCall { keyword: Arc::default(), text: frame.call.clone(), place: frame.outer?.line.clone() })
        };
        let mut calls: Vec<_> = self.chain().filter_map(call).collect();
        calls.reverse();
        calls
    }

    /// Innermost first.
    fn chain(&self) -> impl Iterator<Item = &Frame<'_>> {
        std::iter::successors(Some(self), |frame| frame.outer)
    }
}

impl GroupBinder {
    pub(super) fn expand(
        &self,
        index: usize,
        choice: Choice,
        call: &Arc<str>,
        outer: Option<&Frame>,
        meaning: &mut Meaning,
    ) -> Result<(), Flaw> {
        let macros = &self.language.config.macros;
        let callers: Vec<_> = outer.into_iter().flat_map(Frame::chain).map(|frame| frame.index).collect();
        if let Some(at) = callers.iter().position(|&caller| caller == index) {
            let cycle: Vec<_> =
                callers[..=at].iter().rev().chain([&index]).map(|&it| format!("`{}`", macros[it].step)).collect();
            return Err(Flaw::new("macro-cycle", format!("a macro calls itself: {}", cycle.join(" calls "))));
        }
        if callers.len() == MAX_MACRO_DEPTH {
            return Err(Flaw::new("limit", format!("macros may call macros {MAX_MACRO_DEPTH} deep at most")));
        }
        meaning.macros.push(index);

        let given = if let Given::Slots(given) = &choice.found.given { given.as_slice() } else { &[] };
        let arguments: Vec<_> = template::names_in(&macros[index].step).zip(given.iter().copied()).collect();
        let longest = given.iter().map(|text| text.len()).max().unwrap_or(0);
        let instance = choice.instance.or(outer.and_then(|outer| outer.instance));
        let deadline = choice.found.deadline.or(outer.and_then(|outer| outer.deadline));
        for (template, line) in macros[index].steps.iter().zip(&self.language.macro_places[index]) {
            // A line that could grow very long counts as several, before it is built.
            meaning.cost += 1 + (template.len() + template.matches('{').count() * longest) / (MAX_STEP_BYTES / 16);
            if meaning.cost > MAX_MACRO_STEPS {
                break;
            }
            let text = fill(template, &arguments);
            let text = conjugated(&text).filter(|own| !template.contains("I ") && self.binds(own)).unwrap_or(text);
            self.mean(&text.into(), Some(&Frame { outer, index, call, line, instance, deadline }), meaning);
        }
        if meaning.cost > MAX_MACRO_STEPS && outer.is_none() {
            return Err(Flaw::new(
                "limit",
                format!("one call of a macro may expand to {MAX_MACRO_STEPS} steps at most"),
            ));
        }
        Ok(())
    }
}
