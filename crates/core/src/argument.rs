//! What a step's text gives to its definition.

use std::time::Duration;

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

#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

/// A letter, then letters, digits and underscores.
pub fn is_binding_name(name: &str) -> bool {
    let mut chars = name.chars();
    chars.next().is_some_and(char::is_alphabetic) && chars.all(|c| c.is_alphanumeric() || c == '_')
}
