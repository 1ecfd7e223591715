//! From a match's arguments as written to what they mean.

use super::language::Language;
use crate::{
    argument::{Argument, Piece, RawArgument, Template},
    declaration::Origin,
    glossary,
    phrase::{
        Flaw, Slot, keys, scan,
        template::{self, Mention, Reader},
    },
    vocabulary::{Given, Match, Target},
};

#[derive(Default)]
pub struct Arguments {
    pub values: Vec<Argument<Template>>,
    pub subject: Option<String>,
    pub object: Option<String>,
    pub reader: Reader,
    /// Names that the glossary lacks. They do not keep the definition from being the one that is meant.
    pub flaws: Vec<Flaw>,
    /// The first location that is not a whole URL, as written.
    pub relative: Option<String>,
}

impl Arguments {
    /// Fails where an argument has the shape of its slot but no meaning, such as an unknown role.
    pub fn read(language: &Language, found: &Match) -> Result<Self, Flaw> {
        let definition = found.definition;
        let mut arguments = Self::default();
        match &found.given {
            _ if matches!(definition.target, Target::Macro(_)) => {}
            Given::Slots(written) => {
                arguments.values.reserve_exact(written.len());
                for (slot, written) in definition.slots().zip(written) {
                    let value = arguments.slot(language, slot, written)?;
                    arguments.push(language, found, value, written);
                }
            }
            Given::Groups(text, captures) => {
                for (index, capture) in captures.iter().enumerate() {
                    let value = match capture.range.clone().filter(|_| definition.origin != Origin::CucumberJs) {
                        None => Argument::Raw(definition.raw(index, text, capture)),
                        Some(range) if text[..range.start].ends_with(['\'', '"']) => {
                            arguments.reader.note(Mention::Quoted, template::names_in(&text[range.clone()]));
                            Argument::Text(Template::literal(&text[range]))
                        }
                        Some(range) => Argument::Text(arguments.reader.bare(&text[range])),
                    };
                    arguments.push(language, found, value, capture.range.clone().map_or("", |range| &text[range]));
                }
            }
        }
        Ok(arguments)
    }

    fn push(&mut self, language: &Language, found: &Match, mut value: Argument<Template>, written: &str) {
        let index = Some(self.values.len());
        let literal = if let Argument::Text(text) = &value { as_literal(text) } else { None };
        if index == found.definition.object {
            let is_location = matches!(found.definition.slots().nth(self.values.len()), Some(Slot::Location));
            let named = literal.filter(|_| !is_location);
            self.flaws.extend(named.and_then(|object| glossary::check_object(&language.config.intents, object)));
            self.object = Some(named.unwrap_or(written).to_owned());
        }
        if index == found.definition.subject && !matches!(value, Argument::Subject(_)) && !written.is_empty() {
            if scan::whole(written, scan::binding).is_some() {
                let flaw =
                    Flaw::new("bound-subject", "a subject cannot be a binding: actors are settled before the run");
                self.flaws.push(flaw.blaming(written));
            }
            let subject = self.subject(language, literal.unwrap_or(written));
            match value {
                Argument::Text(_) => value = Argument::Subject(subject),
                _ => self.subject = Some(subject),
            }
        }
        if let Argument::Subject(subject) = &value
            && index == found.definition.subject
        {
            self.subject = Some(subject.clone());
        }
        self.values.push(value);
    }

    fn slot(&mut self, language: &Language, slot: &Slot, written: &str) -> Result<Argument<Template>, Flaw> {
        let too_large = |limit: &str| Flaw::new("limit", format!("{written} is too large: {limit}")).blaming(written);
        Ok(match slot {
            Slot::Subject => Argument::Subject(self.subject(language, written)),
            Slot::Value => Argument::Text(self.reader.value(written)),
            Slot::Location => Argument::Text(self.location(language, written)?),
            Slot::Element => Argument::Element(glossary::locator(&language.config.intents, written, &mut self.reader)?),
            Slot::Regex => {
                let regex = self.reader.regex(written)?;
                self.reader.note(Mention::Produced, template::group_names(written));
                Argument::Regex(regex)
            }
            Slot::Duration => Argument::Duration(
                scan::to_duration(written).ok_or_else(|| too_large("a step may take 24 hours at most"))?,
            ),
            Slot::Key => {
                let key = scan::whole(written, scan::value)
                    .map_or_else(|| Template::literal(written), |value| self.reader.value(value));
                Argument::Text(as_literal(&key).map(keys::canonical).transpose()?.map_or(key, Template::literal))
            }
            Slot::Int => Argument::Int(written.parse().map_err(|_| too_large("a whole number has 64 bits"))?),
            Slot::Float => {
                let number = written.parse().ok().filter(|number: &f64| number.is_finite());
                Argument::Float(number.ok_or_else(|| too_large("a number has 64 bits"))?)
            }
            Slot::Word | Slot::Method | Slot::Anything | Slot::Phrase => Argument::Text(self.reader.bare(written)),
            Slot::Custom(custom) => Argument::Raw(RawArgument {
                parameter_type: Some(custom.name.clone()),
                text: Some(written.to_owned()),
                groups: custom.regex.arguments(written).into_iter().flatten().flat_map(|whole| whole.inner).collect(),
            }),
        })
    }

    fn subject(&mut self, language: &Language, written: &str) -> String {
        let (subject, flaw) = language.subjects.resolve(written);
        self.flaws.extend(flaw);
        subject
    }

    fn location(&mut self, language: &Language, written: &str) -> Result<Template, Flaw> {
        let location = match scan::value(written) {
            Some(_) => self.reader.value(written),
            None => self.reader.consume(glossary::location(&language.config.intents, written)?),
        };
        let is_relative = match location.0.as_slice() {
            [Piece::Literal(start), rest @ ..] => match start.find([':', '/', '?', '#']) {
                Some(at) => !start[at..].starts_with(':'),
                None => rest.is_empty(),
            },
            _ => false,
        };
        if is_relative {
            self.relative.get_or_insert_with(|| written.to_owned());
        }
        Ok(location)
    }
}

fn as_literal(template: &Template) -> Option<&str> {
    match template.0.as_slice() {
        [Piece::Literal(text)] => Some(text),
        _ => None,
    }
}
