//! Turning users' text, numbers and commands into something safe and short to show.

use std::{
    borrow::Cow,
    time::{Duration, UNIX_EPOCH},
};

pub use candor_core::diagnostic::counted;

/// One line of text that cannot steer a terminal or break XML. Colour codes are dropped; other control
/// characters, line breaks among them, become their pictures (`␛`).
pub fn harmless(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| picture(c) == c) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(without_colour(text).chars().map(picture).collect())
}

/// As [`harmless`], but keeps line breaks and tabs.
pub fn harmless_lines(text: &str) -> String {
    let text = without_colour(text).replace("\r\n", "\n");
    text.chars().map(|c| if matches!(c, '\n' | '\t') { c } else { picture(c) }).collect()
}

fn without_colour(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\x1b[", piece]),
        }
    }
    plain
}

/// Always one character for one, so that columns keep their meaning.
pub fn picture(c: char) -> char {
    match c {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    }
}

pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

pub fn first_line(text: &str) -> &str {
    text.trim_start().lines().next().unwrap_or_default()
}

pub fn duration(ms: f64) -> String {
    let seconds = (ms / 1000.0).round() as u64;
    match ms {
        ..999.5 => format!("{} ms", ms.round() as u64),
        ..59_950.0 => format!("{:.1} s", ms / 1000.0),
        _ => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

/// As RFC 3339 has it, in UTC.
pub fn date(epoch_ms: u64) -> String {
    const LAST_OF_YEAR_9999: u64 = 253_402_300_799_999;
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(epoch_ms.min(LAST_OF_YEAR_9999))).to_string()
}
