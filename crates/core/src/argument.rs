//! What a step's text gives to its definition.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{fault::Fault, locator::Locator, pattern::Pattern};

/// `T` is the text type: a [`Template`] in the plan, plain text when the step is called.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument<T = String> {
    /// `{subject}`, in its canonical spelling.
    Subject(String),
    /// `{value}`, `{location}`, `{word}`, `{string}`, `{}` and the groups of a regex definition.
    Text(T),
    Element(Locator<T>),
    Regex(Pattern<T>),
    Int(i64),
    Float(f64),
    Duration(Duration),
    /// A parameter that the step's own source converts: every argument of a cucumber-js step, and custom types.
    Raw(RawArgument),
}

#[derive(Clone, Debug, PartialEq)]
pub struct RawArgument {
    /// The parameter type's name, where the pattern gives one.
    pub parameter_type: Option<String>,
    /// The whole match; none for an optional group that took no part.
    pub text: Option<String>,
    /// The groups directly inside it.
    pub groups: Vec<Option<String>>,
}

/// Text with `{binding}` holes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Literal(String),
    Binding(String),
}

/// The table or doc string under a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Table(Vec<Vec<String>>),
    DocString { content: String, media_type: Option<String> },
}

/// The binding that Candor itself gives every scenario.
pub const UNIQUE: &str = "unique";

/// Looks a binding up by name, failing the step where there is none.
pub type Lookup<'a> = &'a mut dyn FnMut(&str) -> Result<String, Fault>;

impl Argument<Template> {
    /// Fills every hole. Inside a regex a binding matches itself, never as a pattern.
    pub fn resolve(&self, lookup: Lookup<'_>) -> Result<Argument, Fault> {
        Ok(match self {
            Self::Subject(name) => Argument::Subject(name.clone()),
            Self::Text(text) => Argument::Text(text.resolve(lookup)?),
            Self::Element(locator) => Argument::Element(locator.resolve(lookup)?),
            Self::Regex(pattern) => Argument::Regex(pattern.resolve(lookup)?),
            Self::Int(number) => Argument::Int(*number),
            Self::Float(number) => Argument::Float(*number),
            Self::Duration(duration) => Argument::Duration(*duration),
            Self::Raw(raw) => Argument::Raw(raw.clone()),
        })
    }
}

impl Template {
    pub fn literal(text: impl Into<String>) -> Self {
        Self(vec![Piece::Literal(text.into())])
    }

    pub fn resolve(&self, lookup: Lookup<'_>) -> Result<String, Fault> {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Literal(literal) => text.push_str(literal),
                Piece::Binding(name) => text.push_str(&lookup(name)?),
            }
        }
        Ok(text)
    }

    /// For text that is source or data. A binding that stands alone is the whole of that, and is not escaped.
    pub fn resolve_escaping(
        &self,
        bindings: &BTreeMap<String, String>,
        escape: fn(&str) -> String,
    ) -> Result<String, Fault> {
        let escape = if self.0.len() > 1 { escape } else { str::to_owned };
        let unbound = |name: &str| Fault::wrong(format!("{{{name}}} is not bound"));
        self.resolve(&mut |name| bindings.get(name).map(|value| escape(value)).ok_or_else(|| unbound(name)))
    }
}

/// Reads a built-in step's arguments in order. Each is `None` where the next is of another kind.
pub struct Slots<'a>(std::slice::Iter<'a, Argument>);

impl<'a> Slots<'a> {
    pub fn after_subject(arguments: &'a [Argument]) -> Self {
        Self(arguments.get(1..).unwrap_or_default().iter())
    }

    pub fn text(&mut self) -> Option<&'a str> {
        if let Argument::Text(text) = self.0.next()? { Some(text) } else { None }
    }

    pub fn element(&mut self) -> Option<&'a Locator> {
        if let Argument::Element(element) = self.0.next()? { Some(element) } else { None }
    }

    pub fn regex(&mut self) -> Option<&'a Pattern> {
        if let Argument::Regex(regex) = self.0.next()? { Some(regex) } else { None }
    }

    pub fn int(&mut self) -> Option<i64> {
        if let Argument::Int(number) = self.0.next()? { Some(*number) } else { None }
    }

    pub fn duration(&mut self) -> Option<Duration> {
        if let Argument::Duration(duration) = self.0.next()? { Some(*duration) } else { None }
    }
}

/// Replaces each `{name}` that `lookup` knows, and leaves all other braces alone, since JSON and GraphQL have their own.
pub fn fill_known(text: &str, lookup: impl Fn(&str) -> Option<String>) -> String {
    let pieces = crate::phrase::template::interpolating(text).0.into_iter().map(|piece| match piece {
        Piece::Literal(literal) => literal,
        Piece::Binding(name) => lookup(&name).unwrap_or_else(|| format!("{{{name}}}")),
    });
    pieces.collect()
}

/// A letter, then letters, digits and underscores.
pub fn is_binding_name(name: &str) -> bool {
    let mut chars = name.chars();
    chars.next().is_some_and(char::is_alphabetic) && chars.all(|c| c.is_alphanumeric() || c == '_')
}
