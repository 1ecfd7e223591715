//! Picks the one definition that a text means, among those whose pattern fits it.

use super::{arguments::Arguments, binder::GroupBinder, interfaces::Instance};
use crate::{
    declaration::Origin,
    phrase::{Envelope, Flaw},
    vocabulary::{Match, Target},
};

pub const UNDEFINED: &str = "undefined-step";

pub struct Choice<'b, 't> {
    pub found: Match<'b, 't>,
    pub arguments: Arguments,
    /// The one that a leading `[name]` picks.
    pub instance: Option<&'b Instance>,
}

impl GroupBinder {
    pub(super) fn choose<'t>(&self, text: &'t str) -> Result<Choice<'_, 't>, Flaw> {
        let envelope = Envelope::open(text);
        let mut matches = self.language.vocabulary.matches(&envelope)?;
        let instance = envelope.instance.map(|name| self.narrow(name, &mut matches)).transpose()?.flatten();

        // A pattern can fit by shape alone, as `the top` fits an element. Its flaw counts only if nothing else fits.
        let mut near_miss = None;
        let mut choices = Vec::with_capacity(1);
        for found in matches {
            match Arguments::read(&self.language, &found) {
                Ok(arguments) => choices.push(Choice { found, arguments, instance }),
                Err(flaw) if self.is_plain_word(&flaw, text) => {}
                Err(flaw) => drop(near_miss.get_or_insert(flaw)),
            }
        }
        if choices.len() > 1 {
            self.prefer(&mut choices);
        }
        match choices.len() {
            0 => Err(near_miss.unwrap_or_else(|| self.undefined(text))),
            1 => Ok(choices.remove(0)),
            _ => Err(self.ambiguous(&choices)),
        }
    }

    /// Keeps the definitions that can act through the named interface.
    fn narrow(&self, name: &str, matches: &mut Vec<Match>) -> Result<Option<&Instance>, Flaw> {
        let instance = self.interfaces.named(name);
        let interface_type = instance.as_ref().ok().map(|instance| instance.interface.interface_type.as_str());
        let first = matches.first().map(|found| self.type_of(found));
        matches.retain(|found| match (found.definition.origin, found.definition.target) {
            (Origin::CucumberJs, _) => true,
            (_, Target::Macro(_)) => interface_type.is_some(),
            _ => interface_type.is_some() && self.type_of(found) == interface_type,
        });
        let Some(interface_type) = interface_type else {
            return if matches.is_empty() { instance.map(Some) } else { Ok(None) };
        };
        match first.filter(|_| matches.is_empty()) {
            None => Ok(instance.ok()),
            Some(own) => {
                let own = own.map_or("names no interface".to_owned(), |own| format!("is for `{own}`"));
                let message = format!("`{name}` is an interface of type `{interface_type}`, but this step {own}");
                Err(Flaw::new("wrong-interface", message).blaming(name).advising(format!("remove `[{name}]`")))
            }
        }
    }

    /// Drops the steps of interfaces that this group lacks, and the built-in ones that a project's own shadow.
    fn prefer(&self, choices: &mut Vec<Choice>) {
        let is_usable = |choice: &Choice| {
            let own = self.type_of(&choice.found);
            own.is_none_or(|own| self.interfaces.all.iter().any(|instance| instance.interface.interface_type == own))
        };
        if choices.iter().any(is_usable) {
            choices.retain(is_usable);
        }
        let is_built_in = |choice: &Choice| choice.found.definition.origin == Origin::BuiltIn;
        let shadowed = choices.iter().find(|choice| is_built_in(choice)).map(|choice| choice.found.definition);
        if let Some(shadowed) = shadowed.filter(|_| !choices.iter().all(is_built_in)) {
            choices.retain(|choice| !is_built_in(choice));
            let own = choices[0].found.definition;
            let message = format!("the project's `{}` shadows the built-in step `{}`", own.pattern, shadowed.pattern);
            choices[0]
                .arguments
                .flaws
                .push(Flaw::new("shadowed-step", message).see("it is defined here", own.place.as_ref()));
        }
    }

    /// In a project without intents, the `results` of `should see results` was never meant as one.
    fn is_plain_word(&self, flaw: &Flaw, text: &str) -> bool {
        flaw.code == "unknown-intent"
            && self.language.config.intents.is_empty()
            && !text.contains(&format!("{}.", flaw.culprit))
    }

    fn undefined(&self, text: &str) -> Flaw {
        if !text.ends_with(" +") {
            return Flaw::new(UNDEFINED, format!("undefined step: {text}"));
        }
        let known = self.language.config.macros.iter().map(|config| config.step.as_str());
        Flaw::unknown("unknown-macro", "macro", &text[..text.len() - 2], known).advising("declare it with [[macro]]")
    }

    fn ambiguous(&self, choices: &[Choice]) -> Flaw {
        let definitions = || choices.iter().map(|choice| choice.found.definition);
        let patterns: Vec<_> = definitions().map(|definition| format!("`{}`", definition.pattern)).collect();
        let types: Option<Vec<_>> = choices.iter().map(|choice| self.type_of(&choice.found)).collect();
        let advice = match types {
            Some(types) if types.iter().any(|other| *other != types[0]) => {
                "start the step with its interface's `[name]`"
            }
            _ => "reword or remove a definition, so that only one matches",
        };
        let flaw = Flaw::new("ambiguous-step", format!("ambiguous step: it matches {}", patterns.join(" and ")));
        definitions()
            .fold(flaw.advising(advice), |flaw, known| flaw.see(format!("`{}`", known.pattern), known.place.as_ref()))
    }

    fn type_of(&self, found: &Match) -> Option<&str> {
        match found.definition.target {
            Target::Step(index) => self.language.steps[index].interface.as_deref(),
            Target::Macro(_) => None,
        }
    }
}
