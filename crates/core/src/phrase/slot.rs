//! The kinds of hole in a pattern, and how far each can reach.

use std::sync::Arc;

use super::{element, js_regex::JsRegex, scan};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

#[derive(Clone, Debug)]
pub enum Slot {
    Subject,
    Value,
    Location,
    Element,
    Regex,
    Duration,
    Key,
    /// An HTTP method, in capitals.
    Method,
    Int,
    Float,
    Word,
    Anything,
    Custom(Arc<CustomType>),
    /// A macro's parameter: whatever one of the others could take, short of several plain words.
    Phrase,
}

#[derive(Debug)]
pub struct CustomType {
    pub name: String,
    /// Anchored, with one group around it all.
    pub regex: JsRegex,
}

impl Slot {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|(_, slot)| slot.clone())
    }

    pub const ALL: &[(&str, Slot)] = &[
        ("subject", Self::Subject),
        ("value", Self::Value),
        ("location", Self::Location),
        ("element", Self::Element),
        ("regex", Self::Regex),
        ("duration", Self::Duration),
        ("key", Self::Key),
        ("method", Self::Method),
        ("string", Self::Value),
        ("int", Self::Int),
        ("byte", Self::Int),
        ("short", Self::Int),
        ("long", Self::Int),
        ("float", Self::Float),
        ("double", Self::Float),
        ("word", Self::Word),
        ("", Self::Anything),
    ];

    /// Offers each length that the slot could take off the front of `text`, longest first, until one is accepted.
    /// A custom type's regex is left for the caller to check.
    pub fn offer(&self, text: &str, accept: &mut dyn FnMut(usize) -> bool) -> bool {
        let scanned = match self {
            Self::Subject => scan::subject(text),
            Self::Value => scan::value(text),
            Self::Location => scan::value(text).or_else(|| scan::name(text)),
            Self::Regex => scan::regex(text),
            Self::Duration => scan::duration(text),
            Self::Key => scan::quoted(text).or_else(|| scan::word(text)),
            Self::Method => scan::word(text).filter(|(word, _)| METHODS.contains(word)),
            Self::Int => scan::int(text),
            Self::Float => scan::float(text),
            Self::Element => return offer_element(text, accept),
            Self::Word => return scan::word(text).is_some_and(|(word, _)| prefixes(word).any(accept)),
            Self::Anything | Self::Custom(_) => return prefixes(text).chain([0]).any(accept),
            Self::Phrase => {
                let last = if scan::value(text).is_some() { Self::Value } else { Self::Word };
                return [Self::Element, Self::Regex, Self::Duration, last].iter().any(|slot| slot.offer(text, accept));
            }
        };
        scanned.is_some_and(|(taken, _)| accept(taken.len()))
    }
}

fn offer_element(text: &str, accept: &mut dyn FnMut(usize) -> bool) -> bool {
    let mut lengths = [0; element::MAX_CLAUSES];
    let mut count = 0;
    for (_, rest) in element::clauses(text) {
        lengths[count] = text.len() - rest.len();
        count += 1;
    }
    lengths[..count].iter().rev().copied().any(accept)
}

fn prefixes(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().rev().map(|(at, c)| at + c.len_utf8())
}
