//! One step or macro, with the matcher that its pattern calls for.

use std::time::Duration;

use super::ParameterTypes;
use crate::{
    argument::RawArgument,
    config::MacroConfig,
    declaration::{Origin, StepDeclaration},
    diagnostic::Place,
    phrase::{
        Envelope, Flaw, Phrase, Slot, TooComplex,
        expression::{self, Part},
        js_regex::{self, Capture, JsRegex},
        template,
    },
};

pub struct Definition {
    pub target: Target,
    pub origin: Origin,

    pub pattern: String,
    pub place: Option<Place>,
    /// Which arguments, from 0, are the subject and the object.
    pub subject: Option<usize>,
    pub object: Option<usize>,
    matcher: Matcher,
}

/// An index among the declared steps, or among the config's macros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Step(usize),
    Macro(usize),
}

enum Matcher {
    Phrase(Phrase),
    /// With the name of each group's parameter type, where the pattern is an expression.
    Regex(Box<JsRegex>, Vec<Option<String>>),
}

/// A step's arguments, as written.
pub enum Given<'t> {
    /// One for each of [`Definition::slots`].
    Slots(Vec<&'t str>),
    /// The outermost groups of a regex, in the text that it matched.
    Groups(&'t str, Vec<Capture>),
}

impl Definition {
    pub fn of_step(index: usize, step: &StepDeclaration, types: &ParameterTypes) -> Result<Self, Flaw> {
        let (mut subject, mut object) = (step.subject, step.object);

        let matcher = if let Some(flags) = &step.regex_flags {
            js_regex::compile(&step.pattern, flags).map_err(invalid)?;

            let regex = JsRegex::new(step.pattern.clone(), flags.clone(), js_regex::repeats_a_group(&step.pattern));
            let names = vec![None; regex.argument_count()];
            Matcher::Regex(regex.into(), names)
        } else {
            let parts = expression::parse(&step.pattern).map_err(invalid)?;
            if step.origin == Origin::CucumberJs {
                Matcher::Regex(
                    types.regex_for(&parts)?.into(),
                    parameters(&parts).map(|name| Some(name.into())).collect(),
                )
            } else {
                let slots: Vec<_> =
                    parameters(&parts).map(|name| types.slot(name, step.origin)).collect::<Result<_, _>>()?;
                subject = subject.or_else(|| slots.iter().position(|slot| matches!(slot, Slot::Subject)));
                object =
                    object.or_else(|| slots.iter().position(|slot| matches!(slot, Slot::Element | Slot::Location)));
                Matcher::Phrase(Phrase::new(parts, slots, subject))
            }
        };
        let count = match &matcher {
            Matcher::Phrase(phrase) => phrase.slots().count(),
            Matcher::Regex(_, names) => names.len(),
        };
        for (role, argument) in [("subject", subject), ("object", object)] {
            if let Some(argument) = argument.filter(|&argument| argument >= count) {
                return Err(invalid(format!("its {role} is to be argument {}, but it has {count}", argument + 1)));
            }
        }
        let (pattern, place) = (step.shown_pattern(), step.place.clone());
        Ok(Self { target: Target::Step(index), origin: step.origin, pattern, place, subject, object, matcher })
    }

    /// A macro's text is plain but for its `{name}`s.
    pub fn of_macro(index: usize, config: &MacroConfig, place: Option<&Place>) -> Result<Self, Flaw> {
        let (mut parts, mut slots) = (Vec::new(), Vec::new());
        let mut names = Vec::new();
        let mut rest = config.step.trim();
        for name in template::names_in(&config.step) {
            if names.contains(&name) {
                return Err(invalid(format!("it has two parameters named `{name}`")));
            }
            names.push(name);
            let (before, after) = rest.split_once(&format!("{{{name}}}")).unwrap_or_default();
            // `'{name}'` asks for a quoted value, which a bare parameter takes as well, quotes and all.
            let unquoted = ['\'', '"'].iter().find_map(|&q| before.strip_suffix(q).zip(after.strip_prefix(q)));
            let (before, after) = unquoted.unwrap_or((before, after));
            parts.extend([Part::Text(before.into()), Part::Parameter(name.into())]);
            slots.push(if unquoted.is_some() { Slot::Value } else { Slot::Phrase });
            rest = after;
        }
        parts.push(Part::Text(rest.into()));
        if parts.len() > expression::MAX_PARTS {
            return Err(invalid("it has too many parameters".into()));
        }
        Ok(Self {
            target: Target::Macro(index),
            origin: Origin::Project,
            pattern: config.step.clone(),
            place: place.cloned(),
            subject: None,
            object: None,
            matcher: Matcher::Phrase(Phrase::new(parts, slots, Some(0))),
        })
    }

    pub fn literals(&self) -> Vec<String> {
        match &self.matcher {
            Matcher::Phrase(phrase) => phrase.literals().map(String::from).collect(),
            Matcher::Regex(regex, _) => regex.literals(),
        }
    }

    /// None for a regex.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        let phrase = if let Matcher::Phrase(phrase) = &self.matcher { Some(phrase) } else { None };
        phrase.into_iter().flat_map(Phrase::slots)
    }

    /// The argument that the group at `index` gives, for the step's own source to convert.
    pub fn raw(&self, index: usize, text: &str, capture: &Capture) -> RawArgument {
        let names = if let Matcher::Regex(_, names) = &self.matcher { names.as_slice() } else { &[] };
        RawArgument {
            parameter_type: names.get(index).cloned().flatten(),
            text: capture.range.clone().map(|range| text[range].to_owned()),
            groups: capture.inner.clone(),
        }
    }

    pub(super) fn fit<'t>(&self, text: &Envelope<'t>) -> Result<Option<(Given<'t>, Option<Duration>)>, TooComplex> {
        let bare = |text| Envelope { whole: text, instance: None, body: text, within: None };
        let text = match (self.origin, self.target, text.body.strip_suffix(" +")) {
            (Origin::CucumberJs, ..) => bare(text.whole),
            (_, Target::Macro(_), Some(body)) => Envelope::open(body),
            _ => *text,
        };
        for (text, deadline) in text.readings() {
            let given = match &self.matcher {
                Matcher::Phrase(phrase) => phrase.split(text)?.map(Given::Slots),
                Matcher::Regex(regex, _) => regex.arguments(text).map(|groups| Given::Groups(text, groups)),
            };
            if let Some(given) = given {
                return Ok(Some((given, deadline)));
            }
        }
        Ok(None)
    }
}

fn parameters(parts: &[Part]) -> impl Iterator<Item = &str> {
    parts.iter().filter_map(|part| if let Part::Parameter(name) = part { Some(name.as_str()) } else { None })
}

fn invalid(cause: String) -> Flaw {
    Flaw::new("invalid-pattern", cause)
}
