//! The syntax of an element: `the 2nd 'Delete' button in Orders.row containing {id}`.

use super::{roles, scan};

/// Bounds the work of matching, which tries each place where an element could end.
pub const MAX_CLAUSES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clause<'t> {
    /// The element itself, or after `in` one around it.
    Find { ordinal: Option<Ordinal<'t>>, base: Base<'t> },
    /// A value or regex, as written.
    Containing(&'t str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ordinal<'t> {
    pub written: &'t str,
    pub nth: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base<'t> {
    /// `'Save' button`. The name is a value or regex, as written.
    Named { name: &'t str, role: &'t str },
    /// `{css "#x"}`
    Raw { key: &'t str, value: &'t str },
    /// An intent's path, or a role. `definite` says that it follows `the`.
    Path { path: &'t str, definite: bool },
}

/// The clauses at the front of `text`, each with the text that follows it.
pub fn clauses(text: &str) -> impl Iterator<Item = (Clause<'_>, &str)> {
    std::iter::successors(find(text), |(_, rest)| narrowing(rest)).take(MAX_CLAUSES)
}

/// The parts of `Feed.post[2].author`, each a name and maybe an index.
pub fn segments(path: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    path.split('.').map(|segment| match segment.split_once('[') {
        Some((name, index)) => (name, index.strip_suffix(']')),
        None => (segment, None),
    })
}

fn narrowing(text: &str) -> Option<(Clause<'_>, &str)> {
    match text.strip_prefix(" containing ") {
        Some(rest) => text_match(rest).map(|(text, rest)| (Clause::Containing(text), rest)),
        None => find(text.strip_prefix(" in ")?),
    }
}

fn find(text: &str) -> Option<(Clause<'_>, &str)> {
    let (ordinal, (base, rest)) = match text.strip_prefix("the ") {
        None => (None, base(text, false)?),
        Some(text) => match ordinal(text) {
            Some((ordinal, rest)) => (Some(ordinal), base(rest.strip_prefix("the ").unwrap_or(rest), true)?),
            None => (None, base(text, true)?),
        },
    };
    Some((Clause::Find { ordinal, base }, rest))
}

fn base(text: &str, definite: bool) -> Option<(Base<'_>, &str)> {
    if let Some((name, rest)) = text_match(text) {
        let (role, rest) = scan::name(rest.strip_prefix(' ')?)?;
        // Without `the`, only a real role tells an element from a value with a word after it.
        return (definite || roles::is_role(role)).then_some((Base::Named { name, role }, rest));
    }
    raw(text).or_else(|| path(text).map(|(path, rest)| (Base::Path { path, definite }, rest)))
}

fn text_match(text: &str) -> scan::Scanned<'_> {
    scan::value(text).or_else(|| scan::regex(text))
}

fn raw(text: &str) -> Option<(Base<'_>, &str)> {
    let inside = text.strip_prefix('{')?.trim_start();
    let (key, rest) = scan::name(inside.strip_prefix(':').unwrap_or(inside))?;
    let (value, rest) = scan::value(rest.strip_prefix(' ')?.trim_start())?;
    Some((Base::Raw { key, value }, rest.trim_start().strip_prefix('}')?))
}

pub fn path(text: &str) -> scan::Scanned<'_> {
    fn segment(text: &str) -> Option<&str> {
        let (_, rest) = scan::name(text)?;
        let indexed = rest.strip_prefix('[').and_then(scan::int).and_then(|(_, rest)| rest.strip_prefix(']'));
        Some(indexed.unwrap_or(rest))
    }
    let rests = std::iter::successors(segment(text), |rest| segment(rest.strip_prefix('.')?));
    scan::up_to(text, rests.take(MAX_CLAUSES).last()?)
}

fn ordinal(text: &str) -> Option<(Ordinal<'_>, &str)> {
    const WORDS: [&str; 10] =
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    let (written, rest) = scan::word(text)?;
    let nth = match scan::digits(written) {
        Some((number, "st" | "nd" | "rd" | "th")) => number.parse().ok()?,
        _ if written == "last" => -1,
        _ => WORDS.iter().position(|word| *word == written)? as i32 + 1,
    };
    Some((Ordinal { written, nth }, rest.strip_prefix(' ')?))
}
