//! From the names of keys, and from text, to the events of a US keyboard.

use candor_core::{fault::Fault, spell_chord};

use crate::driver::{Input, Key, Modifiers};

/// Keys that go down in order and come up in reverse.
#[derive(Debug, Default)]
pub struct Chord(Vec<Key>);

/// Name, and legacy key code.
#[rustfmt::skip]
const NAMED: &[(&str, u8)] = &[
    ("Backspace", 8), ("Tab", 9), ("Enter", 13), ("Shift", 16), ("Control", 17), ("Alt", 18), ("Pause", 19),
    ("CapsLock", 20), ("Escape", 27), ("PageUp", 33), ("PageDown", 34), ("End", 35), ("Home", 36), ("ArrowLeft", 37),
    ("ArrowUp", 38), ("ArrowRight", 39), ("ArrowDown", 40), ("Insert", 45), ("Delete", 46), ("Meta", 91),
    ("ContextMenu", 93), ("F1", 112), ("F2", 113), ("F3", 114), ("F4", 115), ("F5", 116), ("F6", 117), ("F7", 118),
    ("F8", 119), ("F9", 120), ("F10", 121), ("F11", 122), ("F12", 123),
];

/// Character, character with Shift, code, and legacy key code.
#[rustfmt::skip]
const PUNCTUATION: &[(char, char, &str, u8)] = &[
    (' ', ' ', "Space", 32), (';', ':', "Semicolon", 186), ('=', '+', "Equal", 187), (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189), ('.', '>', "Period", 190), ('/', '?', "Slash", 191), ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219), ('\\', '|', "Backslash", 220), (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

impl Chord {
    /// `Enter`, `Control+A`, `Control++`.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut chord = Self::default();
        let spelt = spell_chord(text)?;
        let spelt = spelt.strip_suffix('+').map_or(spelt.clone(), |held| format!("{held}Plus"));
        for name in spelt.split('+') {
            let key = key_named(name, chord.modifiers());
            chord.0.push(key.ok_or_else(|| Fault::wrong(format!("'{name}' is not on the keyboard")))?);
        }
        Ok(chord)
    }

    pub fn press(&self) -> Vec<Input> {
        self.around([])
    }

    /// The keys go down, `inputs` happen, and the keys come up.
    pub fn around(&self, inputs: impl IntoIterator<Item = Input>) -> Vec<Input> {
        let keys = self.0.iter().cloned().enumerate();
        let down = keys.clone().map(|(at, key)| Input::KeyDown(key, modifiers_of(&self.0[..=at])));
        let up = keys.rev().map(|(at, key)| Input::KeyUp(key, modifiers_of(&self.0[..at])));
        down.chain(inputs).chain(up).collect()
    }

    pub fn modifiers(&self) -> Modifiers {
        modifiers_of(&self.0)
    }
}

/// What is not on the keyboard arrives as from an input method.
pub fn typing(text: &str) -> Vec<Input> {
    let strokes = text.chars().filter(|&character| character != '\r').flat_map(|character| {
        let key = match character {
            '\n' => key_named("Enter", Modifiers::default()),
            '\t' => key_named("Tab", Modifiers::default()),
            _ => Some(key_typing(character)).filter(|key| !key.code.is_empty()),
        };
        let shift = position(character).is_some_and(|(plain, ..)| plain != character);
        let modifiers = Modifiers { shift, ..Modifiers::default() };
        match key {
            Some(key) => vec![Input::KeyDown(key.clone(), modifiers), Input::KeyUp(key, modifiers)],
            None => vec![Input::Text(character.into())],
        }
    });
    strokes.collect()
}

fn key_named(name: &str, held: Modifiers) -> Option<Key> {
    let name = match name {
        "Space" => " ",
        "Plus" => "+",
        "ControlOrMeta" if cfg!(target_os = "macos") => "Meta",
        "ControlOrMeta" => "Control",
        _ => name,
    };
    let is_shortcut = held.control || held.meta || held.alt;
    let mut key = if let Some(&(name, key_code)) = NAMED.iter().find(|(known, _)| *known == name) {
        let side = if matches!(name, "Shift" | "Control" | "Alt" | "Meta") { "Left" } else { "" };
        Key { key: name.into(), code: format!("{name}{side}"), key_code, text: (name == "Enter").then(|| "\r".into()) }
    } else {
        let character = name.parse::<char>().ok()?;
        key_typing(match position(character) {
            Some((_, shifted, ..)) if held.shift => shifted,
            // Control+A is written with a capital, and pressed without Shift.
            _ if is_shortcut => character.to_ascii_lowercase(),
            _ => character,
        })
    };
    key.text.take_if(|_| is_shortcut);
    Some(key)
}

fn key_typing(character: char) -> Key {
    let (code, key_code) = position(character).map(|(_, _, code, key_code)| (code, key_code)).unwrap_or_default();
    Key { key: character.into(), code, key_code, text: Some(character.into()) }
}

/// The key that a character is on, as a row of [`PUNCTUATION`] would give it.
fn position(character: char) -> Option<(char, char, String, u8)> {
    if character.is_ascii_alphabetic() {
        let capital = character.to_ascii_uppercase();
        return Some((character.to_ascii_lowercase(), capital, format!("Key{capital}"), capital as u8));
    }
    let digits = ('0'..='9').zip(SHIFTED_DIGITS.chars());
    let digits = digits.map(|(digit, shifted)| (digit, shifted, format!("Digit{digit}"), digit as u8));
    let marks = PUNCTUATION.iter().map(|&(plain, shifted, code, key_code)| (plain, shifted, code.into(), key_code));
    digits.chain(marks).find(|(plain, shifted, ..)| character == *plain || character == *shifted)
}

fn modifiers_of(keys: &[Key]) -> Modifiers {
    let held = |name| keys.iter().any(|key| key.key == name);
    Modifiers { alt: held("Alt"), control: held("Control"), meta: held("Meta"), shift: held("Shift") }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn typing_enters_exactly_the_text(text in "[ -~é😀]{0,40}") {
            let entered = typing(&text).into_iter().filter_map(|input| match input {
                Input::KeyDown(key, _) => key.text,
                Input::Text(text) => Some(text),
                _ => None,
            });
            prop_assert_eq!(entered.collect::<String>(), text);
        }

        #[test]
        fn a_chord_leaves_no_key_held(text in "((Control|shift|Alt|Cmd)[+]){0,3}([!-~]|Enter|Space|F5)") {
            let inputs = Chord::parse(&text).unwrap().press();
            let downs = inputs.iter().filter(|input| matches!(input, Input::KeyDown(..))).count();
            prop_assert_eq!(downs * 2, inputs.len());
            prop_assert!(matches!(inputs.last(), Some(Input::KeyUp(_, held)) if *held == Modifiers::default()));
        }
    }
}
