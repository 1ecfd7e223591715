//! Input as WebDriver's actions, which both protocols spell alike.

use std::sync::Mutex;

use candor_core::fault::Fault;
use serde_json::{Value, json};

use crate::{
    driver::{Button, Input, Key, Pointer},
    lock,
};

/// The characters that the standard sets aside for named keys. F1 to F12 follow one another.
#[rustfmt::skip]
const NAMED: &[(&str, char)] = &[
    ("Backspace", '\u{E003}'), ("Tab", '\u{E004}'), ("Enter", '\u{E006}'), ("Shift", '\u{E008}'), ("Control", '\u{E009}'),
    ("Alt", '\u{E00A}'), ("Pause", '\u{E00B}'), ("Escape", '\u{E00C}'), ("PageUp", '\u{E00E}'), ("PageDown", '\u{E00F}'),
    ("End", '\u{E010}'), ("Home", '\u{E011}'), ("ArrowLeft", '\u{E012}'), ("ArrowUp", '\u{E013}'),
    ("ArrowRight", '\u{E014}'), ("ArrowDown", '\u{E015}'), ("Insert", '\u{E016}'), ("Delete", '\u{E017}'),
    ("Meta", '\u{E03D}'),
];
const BEFORE_F1: u32 = 0xE030;

/// The mouse and keyboard of one page.
pub struct Hands {
    /// Chromium's driver counts two quick clicks of one pointer as a double click, even across commands.
    renews_pointer: bool,
    mouse: Mutex<Mouse>,
}

#[derive(Default)]
struct Mouse {
    number: u64,
    at: (i64, i64),
    is_down: bool,
}

pub enum Stroke<'a> {
    Actions(Value),
    /// WebDriver has no input method, so the in-page script enters it.
    Text(&'a str),
}

impl Hands {
    pub fn new(renews_pointer: bool) -> Self {
        Self { renews_pointer, mouse: Mutex::default() }
    }

    pub fn strokes<'a>(&self, inputs: &'a [Input]) -> Result<Vec<Stroke<'a>>, Fault> {
        let is_text = |input: &Input| matches!(input, Input::Text(_));
        let strokes = inputs.chunk_by(|one, next| !is_text(one) && !is_text(next)).map(|run| match run {
            [Input::Text(text)] => Ok(Stroke::Text(text)),
            run => self.actions(run).map(Stroke::Actions),
        });
        strokes.collect()
    }

    /// One source for each device. While one acts, the other pauses, which keeps the order.
    fn actions(&self, inputs: &[Input]) -> Result<Value, Fault> {
        let mut mouse = lock(&self.mouse);
        mouse.number += u64::from(self.renews_pointer && !mouse.is_down);
        let mut ticks = Vec::new();
        for input in inputs {
            match input {
                Input::MouseMove(to) => ticks.extend(mouse.moves(to).into_iter().map(|action| ("pointer", action))),
                Input::MouseDown(_, press) | Input::MouseUp(_, press) => {
                    mouse.is_down = matches!(input, Input::MouseDown(..));
                    let kind = if mouse.is_down { "pointerDown" } else { "pointerUp" };
                    let button = if press.button == Button::Left { 0 } else { 2 };
                    ticks.push(("pointer", json!({ "type": kind, "button": button })));
                }
                Input::KeyDown(key, _) => ticks.push(("key", json!({ "type": "keyDown", "value": value_of(key)? }))),
                Input::KeyUp(key, _) => ticks.push(("key", json!({ "type": "keyUp", "value": value_of(key)? }))),
                Input::Text(_) => {}
            }
        }
        let devices = [("pointer", format!("mouse-{}", mouse.number)), ("key", "keyboard".to_owned())];
        let used = devices.into_iter().filter(|(device, _)| ticks.iter().any(|(own, _)| own == device));
        let sources = used.map(|(device, id)| {
            let or_pause = |(own, action): &(&str, Value)| {
                if *own == device { action.clone() } else { json!({ "type": "pause" }) }
            };
            json!({ "type": device, "id": id, "actions": ticks.iter().map(or_pause).collect::<Value>() })
        });
        Ok(sources.collect())
    }
}

impl Mouse {
    /// A driver drops a move to where the pointer is, so the pointer steps aside first.
    fn moves(&mut self, to: &Pointer) -> Vec<Value> {
        let (x, y) = (to.x as i64, to.y as i64);
        let aside = (std::mem::replace(&mut self.at, (x, y)) == (x, y)).then_some((x - 1).abs());
        aside.into_iter().chain([x]).map(|x| json!({ "type": "pointerMove", "x": x, "y": y, "duration": 0 })).collect()
    }
}

fn value_of(Key { key, .. }: &Key) -> Result<char, Fault> {
    let named = || NAMED.iter().find(|(name, _)| name == key).map(|(_, value)| *value);
    let function = || char::from_u32(BEFORE_F1 + key.strip_prefix('F')?.parse::<u32>().ok()?);
    let value = key.parse().ok().or_else(named).or_else(function);
    value.ok_or_else(|| Fault::not_attempted(format!("WebDriver cannot press {key}")))
}
