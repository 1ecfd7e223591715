//! The keys that a step may press, by the names of the DOM's `KeyboardEvent.key`.

use super::Flaw;
use crate::fault::Fault;

const MODIFIERS: &[&str] = &["Alt", "Control", "ControlOrMeta", "Meta", "Shift"];

/// Beside these, any single character is a key.
#[rustfmt::skip]
const NAMED_KEYS: &[&str] = &[
    "ArrowDown", "ArrowLeft", "ArrowRight", "ArrowUp", "Backspace", "CapsLock", "ContextMenu", "Delete", "End", "Enter",
    "Escape", "Home", "Insert", "PageDown", "PageUp", "Pause", "Plus", "Space", "Tab",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
];

const ALIASES: [(&str, &str); 11] = [
    ("Ctrl", "Control"),
    ("Cmd", "Meta"),
    ("Command", "Meta"),
    ("Option", "Alt"),
    ("Esc", "Escape"),
    ("Return", "Enter"),
    ("Del", "Delete"),
    ("Up", "ArrowUp"),
    ("Down", "ArrowDown"),
    ("Left", "ArrowLeft"),
    ("Right", "ArrowRight"),
];

/// The proper spelling of a chord that was not known when the run was planned.
pub fn spell_chord(chord: &str) -> Result<String, Fault> {
    canonical(chord).map_err(|flaw| {
        let mut fault = Fault::wrong(flaw.message);
        fault.remedy = flaw.suggestion;
        fault
    })
}

/// A key or chord with every name in its proper spelling: `ctrl+A` is `Control+A`.
pub(crate) fn canonical(chord: &str) -> Result<String, Flaw> {
    // The last character is never a separator, so that `Control++` presses the plus key.
    let last = chord.char_indices().next_back().map_or(0, |(at, _)| at);
    let (held, key) = chord.split_at(chord[..last].rfind('+').map_or(0, |at| at + 1));
    let mut names = Vec::new();
    for name in held.split_terminator('+') {
        names.push(spelling(name, MODIFIERS.iter().copied(), "modifier key")?);
    }
    let is_character = key.chars().count() == 1;
    names.push(if is_character { key } else { spelling(key, MODIFIERS.iter().chain(NAMED_KEYS).copied(), "key")? });
    Ok(names.join("+"))
}

fn spelling<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone, noun: &str) -> Result<&'a str, Flaw> {
    let proper = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |(_, key)| key);
    known.clone().find(|key| key.eq_ignore_ascii_case(proper)).ok_or_else(|| {
        Flaw::unknown("unknown-key", noun, name, known)
            .advising("name one character or a key such as Enter, Tab or ArrowDown; text is entered with `types`")
    })
}
