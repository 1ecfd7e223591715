//! The grammar of step text: patterns, and the subjects, values and elements that fill their slots.

pub(crate) mod element;
pub(crate) mod expression;
mod flaw;
pub(crate) mod js_regex;
pub(crate) mod keys;
mod matcher;
mod person;
pub(crate) mod roles;
pub(crate) mod scan;
mod slot;
pub(crate) mod template;

use std::time::Duration;

pub(crate) use flaw::Flaw;
pub(crate) use matcher::{Phrase, TooComplex};
pub use person::first_person;
pub(crate) use slot::{CustomType, Slot};

/// A step's text, with what any step may carry around it taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Envelope<'t> {
    pub whole: &'t str,
    /// The name in a leading `[admin]` or `[:admin]`.
    pub instance: Option<&'t str>,
    /// What follows the instance.
    pub body: &'t str,
    /// The body without a trailing `within 20 seconds`, and that time.
    pub within: Option<(&'t str, Duration)>,
}

impl<'t> Envelope<'t> {
    pub fn open(whole: &'t str) -> Self {
        let (instance, body) = leading_instance(whole).map_or((None, whole), |(name, body)| (Some(name), body));
        Self { whole, instance, body, within: trailing_within(body) }
    }

    /// The texts to try a pattern on, each with the deadline that it sets. A pattern may itself end in `within …`.
    pub fn readings(&self) -> impl Iterator<Item = (&'t str, Option<Duration>)> + use<'t> {
        self.within.map(|(text, deadline)| (text, Some(deadline))).into_iter().chain([(self.body, None)])
    }
}

fn leading_instance(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?;
    let (name, rest) = scan::name(inside.strip_prefix(':').unwrap_or(inside))?;
    Some((name, rest.strip_prefix("] ")?.trim_start()))
}

fn trailing_within(text: &str) -> Option<(&str, Duration)> {
    // Nearly no step has one, and most end in a quote.
    if !text.ends_with(['s', 'd', 'e', 'r']) {
        return None;
    }
    let (before, time) = text.rsplit_once(" within ")?;
    Some((before, scan::whole(time, scan::duration).and_then(scan::to_duration)?))
}
