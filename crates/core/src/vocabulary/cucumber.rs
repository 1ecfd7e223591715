//! Cucumber's parameter types, and the regex that Cucumber makes of an expression.

use std::sync::Arc;

use crate::{
    declaration::{Origin, ParameterType},
    diagnostic::Diagnostic,
    pattern::escape,
    phrase::{
        CustomType, Flaw, Slot,
        expression::Part,
        js_regex::{self, JsRegex},
    },
};

const INTEGER: &[&str] = &[r"-?\d+", r"\d+"];
const DECIMAL: &[&str] = &[r"(?=.*\d.*)[-+]?\d*(?:\.(?=\d.*))?\d*(?:\d+[E][+-]?\d+)?"];

/// As cucumber-js has them, so that a text matches here exactly when it does there.
const BUILT_IN: [(&str, &[&str]); 11] = [
    ("int", INTEGER),
    ("float", DECIMAL),
    ("word", &[r"[^\s]+"]),
    ("string", &[r#""([^"\\]*(\\.[^"\\]*)*)"|'([^'\\]*(\\.[^'\\]*)*)'"#]),
    ("", &[".*"]),
    ("double", DECIMAL),
    ("bigdecimal", DECIMAL),
    ("byte", INTEGER),
    ("short", INTEGER),
    ("long", INTEGER),
    ("biginteger", INTEGER),
];

/// The built-in ones, then the project's.
pub struct ParameterTypes(Vec<ParameterType>);

impl ParameterTypes {
    pub fn new(declared: &[ParameterType], found: &mut Vec<Diagnostic>) -> Self {
        let built_in = BUILT_IN.iter().map(|(name, regexes)| ParameterType {
            name: (*name).to_owned(),
            regexes: regexes.iter().map(|&regex| regex.to_owned()).collect(),
            place: None,
        });
        let mut types: Vec<_> = built_in.collect();
        for custom in declared {
            let name = &custom.name;
            let invalid = custom.regexes.iter().find_map(|regex| js_regex::compile(regex, "").err());
            let problem = match invalid {
                Some(cause) => Some(format!("the regex of the parameter type `{name}` is not valid: {cause}")),
                None if name.is_empty() || types.iter().all(|known| known.name != *name) => None,
                None => Some(format!("there is already a parameter type named `{name}`")),
            };
            found.extend(
                problem.map(|text| Diagnostic::error("invalid-parameter-type", text).at(custom.place.as_ref())),
            );
            types.push(custom.clone());
        }
        Self(types)
    }

    pub fn regex_for(&self, parts: &[Part]) -> Result<JsRegex, Flaw> {
        let mut source = String::from("^");
        let mut is_risky = false;
        for part in parts {
            match part {
                Part::Text(text) => source.push_str(&escape(text)),
                Part::OneOf(texts) => {
                    source.extend(["(?:", &texts.iter().map(|text| escape(text)).collect::<Vec<_>>().join("|"), ")"]);
                }
                Part::Parameter(name) => {
                    let index = self.position(name).ok_or_else(|| self.unknown(name, &[]))?;
                    let regexes = &self.0[index].regexes;
                    is_risky |= index >= BUILT_IN.len() && regexes.iter().any(|regex| js_regex::repeats_a_group(regex));
                    source.extend(["((?:", &regexes.join(")|(?:"), "))"]);
                }
            }
        }
        Ok(JsRegex::new(source + "$", String::new(), is_risky))
    }

    /// In a project's steps, its own parameter type wins over a slot of the same name.
    pub fn slot(&self, name: &str, origin: Origin) -> Result<Slot, Flaw> {
        let position = self.position(name);
        let is_own = origin != Origin::BuiltIn && position.is_some_and(|index| index >= BUILT_IN.len());
        match (Slot::named(name), position) {
            (Some(slot), _) if !is_own => Ok(slot),
            (_, None) => Err(self.unknown(name, Slot::ALL)),
            (_, Some(_)) => {
                let regex = self.regex_for(&[Part::Parameter(name.to_owned())])?;
                Ok(Slot::Custom(Arc::new(CustomType { name: name.to_owned(), regex })))
            }
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|known| known.name == name)
    }

    fn unknown(&self, name: &str, slots: &[(&str, Slot)]) -> Flaw {
        let known = self.0.iter().map(|known| known.name.as_str()).chain(slots.iter().map(|(name, _)| *name));
        Flaw::unknown("invalid-pattern", "parameter type", name, known.filter(|name| !name.is_empty()))
            .advising("use a type such as {string}, {int} or {word}, or define this one")
    }
}
