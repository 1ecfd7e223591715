use crate::diagnostic::{Place, Related, advice};

/// Something wrong with a step's text, wherever that text is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub code: &'static str,
    pub message: String,
    pub suggestion: Option<String>,
    /// The part of the text that is at fault; empty for all of it.
    pub culprit: String,
    pub related: Vec<Related>,
}

impl Flaw {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), suggestion: None, culprit: String::new(), related: Vec::new() }
    }

    /// For a name that is none of the `known` ones. `noun` says what it should have been.
    pub fn unknown<'a>(code: &'static str, noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { suggestion: advice(name, known), ..Self::new(code, format!("unknown {noun} `{name}`")).blaming(name) }
    }

    pub fn blaming(self, culprit: &str) -> Self {
        Self { culprit: culprit.to_owned(), ..self }
    }

    /// Gives a suggestion, unless there is one already.
    pub fn advising(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestion.get_or_insert_with(|| suggestion.into());
        self
    }

    pub fn see(mut self, message: impl Into<String>, place: Option<&Place>) -> Self {
        self.related.extend(place.map(|place| Related { message: message.into(), place: place.clone() }));
        self
    }
}
