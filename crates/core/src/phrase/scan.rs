//! Scanners. Each takes what it recognises off the front of a text, in one pass, and returns that and the rest.

use std::time::Duration;

use crate::argument::is_binding_name;

pub type Scanned<'t> = Option<(&'t str, &'t str)>;

const MAX_DURATION: Duration = Duration::from_secs(24 * 60 * 60);

const UNITS: [(&str, f64); 10] = [
    ("ms", 0.001),
    ("millisecond", 0.001),
    ("milliseconds", 0.001),
    ("s", 1.0),
    ("second", 1.0),
    ("seconds", 1.0),
    ("minute", 60.0),
    ("minutes", 60.0),
    ("hour", 3600.0),
    ("hours", 3600.0),
];

/// `text`, if the scanner takes all of it.
pub fn whole<'t>(text: &'t str, scanner: fn(&'t str) -> Scanned<'t>) -> Option<&'t str> {
    scanner(text).filter(|(_, rest)| rest.is_empty()).map(|(all, _)| all)
}

/// `'text'`, `"text"`, `` `text` `` or `{binding}`.
pub fn value(text: &str) -> Scanned<'_> {
    quoted(text).or_else(|| binding(text))
}

pub fn quoted(text: &str) -> Scanned<'_> {
    let mut bytes = text.bytes().enumerate();
    let (_, quote) = bytes.next().filter(|(_, byte)| matches!(byte, b'\'' | b'"' | b'`'))?;
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' {
            bytes.next();
        } else if byte == quote {
            return Some(text.split_at(at + 1));
        }
    }
    None
}

/// `{name}`, with its braces.
pub fn binding(text: &str) -> Scanned<'_> {
    let (name, rest) = name(text.strip_prefix('{')?)?;
    up_to(text, rest.strip_prefix('}').filter(|_| is_binding_name(name))?)
}

/// `/source/flags`.
pub fn regex(text: &str) -> Scanned<'_> {
    let mut bytes = text.strip_prefix('/')?.bytes().enumerate();
    let mut in_class = false;
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => {
                let rest = text[at + 2..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
                return up_to(text, rest).filter(|_| at > 0);
            }
            _ => {}
        }
    }
    None
}

/// `alice`, `:alice` or `:user/alice`.
pub fn subject(text: &str) -> Scanned<'_> {
    let (_, rest) = name(text.strip_prefix(':').unwrap_or(text))?;
    up_to(text, rest.strip_prefix('/').and_then(name).map_or(rest, |(_, rest)| rest))
}

/// Letters, digits, `_` and `-`, not starting with a digit or `-`.
pub fn name(text: &str) -> Scanned<'_> {
    let starts = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    run(text, |c| c.is_alphanumeric() || matches!(c, '_' | '-' | '\u{300}'..='\u{36f}')).filter(|_| starts)
}

pub fn word(text: &str) -> Scanned<'_> {
    run(text, |c| !c.is_whitespace())
}

pub fn int(text: &str) -> Scanned<'_> {
    up_to(text, digits(text.strip_prefix('-').unwrap_or(text))?.1)
}

pub fn float(text: &str) -> Scanned<'_> {
    let (_, rest) = decimal(text.strip_prefix(['-', '+']).unwrap_or(text))?;
    let exponent = rest.strip_prefix('E').and_then(|rest| digits(rest.strip_prefix(['-', '+']).unwrap_or(rest)));
    up_to(text, exponent.map_or(rest, |(_, rest)| rest))
}

/// `2 seconds`, `1.5 minutes` or `300ms`.
pub fn duration(text: &str) -> Scanned<'_> {
    up_to(text, seconds(text)?.1)
}

/// None past [`MAX_DURATION`].
pub fn to_duration(text: &str) -> Option<Duration> {
    let millis = (seconds(text)?.0 * 1000.0).round();
    Some(Duration::from_millis(millis as u64)).filter(|duration| *duration <= MAX_DURATION)
}

fn seconds(text: &str) -> Option<(f64, &str)> {
    let (amount, rest) = decimal(text)?;
    let (unit, rest) = run(rest.strip_prefix(' ').unwrap_or(rest), char::is_alphabetic)?;
    let (_, scale) = UNITS.iter().find(|(name, _)| *name == unit)?;
    Some((amount.parse::<f64>().ok()? * scale, rest))
}

fn decimal(text: &str) -> Scanned<'_> {
    let rest = digits(text).map_or(text, |(_, rest)| rest);
    up_to(text, rest.strip_prefix('.').and_then(digits).map_or(rest, |(_, rest)| rest))
}

pub fn digits(text: &str) -> Scanned<'_> {
    run(text, |c| c.is_ascii_digit())
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> Scanned<'_> {
    up_to(text, text.trim_start_matches(belongs))
}

/// What precedes `rest`, a tail of `text`, unless that is nothing.
pub fn up_to<'t>(text: &'t str, rest: &'t str) -> Scanned<'t> {
    (rest.len() < text.len()).then(|| text.split_at(text.len() - rest.len()))
}

/// Cuts a text into its quoted values and regexes (`true`), and the stretches between them (`false`).
pub fn stretches(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    let enclosed = |text| quoted(text).or_else(|| regex(text));
    std::iter::from_fn(move || {
        let (stretch, rest, is_enclosed) = match enclosed(text) {
            Some((stretch, rest)) => (stretch, rest, true),
            None => {
                let next = text.match_indices(' ').map(|(at, _)| at + 1).find(|&at| enclosed(&text[at..]).is_some());
                let (stretch, rest) = text.split_at(next.unwrap_or(text.len()));
                (stretch, rest, false)
            }
        };
        text = rest;
        (!stretch.is_empty()).then_some((stretch, is_enclosed))
    })
}
