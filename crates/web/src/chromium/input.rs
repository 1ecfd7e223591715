//! Trusted input, as the protocol spells it.

use candor_core::fault::Fault;
use serde_json::{Value, json};

use super::{
    connection::{Reply, Unanswered},
    lock,
    tab::Tab,
};
use crate::driver::{Button, Input, Key, Modifiers, Pointer, Press};

pub const MOUSE: &str = "Input.dispatchMouseEvent";

impl Tab {
    pub async fn send(&self, inputs: &[Input]) -> Result<(), Fault> {
        // The browser keeps the order within each kind of input, so a run of one kind goes out together.
        for run in inputs.chunk_by(|one, next| method(one) == method(next)) {
            let sent: Vec<_> = run.iter().map(|input| self.session.send(method(input), self.describe(input))).collect();
            for reply in sent {
                reply.await.or_else(|unanswered| match unanswered {
                    Unanswered::Refused(reason) if reason.contains("navigated") => Ok(reason),
                    unanswered => Err(unanswered),
                })?;
            }
        }
        Ok(())
    }

    /// Takes the pointer out of the window. A move alone would wait for a frame; releasing no button flushes it.
    pub fn withdraw_pointer(&self) -> [Reply; 2] {
        let outside = Pointer { x: -1.0, y: -1.0, modifiers: Modifiers::default() };
        ["mouseMoved", "mouseReleased"].map(|kind| self.session.send(MOUSE, mouse(kind, &outside, None)))
    }

    fn describe(&self, input: &Input) -> Value {
        match input {
            Input::MouseMove(pointer) => {
                lock(&self.shared().traces).pointer_moved = true;
                mouse("mouseMoved", pointer, None)
            }
            Input::MouseDown(pointer, press) | Input::MouseUp(pointer, press) => {
                let is_down = matches!(input, Input::MouseDown(..));
                lock(&self.shared().traces).button_held = is_down;
                mouse(if is_down { "mousePressed" } else { "mouseReleased" }, pointer, Some(press))
            }
            Input::KeyDown(key, held) => key_down(key, *held),
            Input::KeyUp(key, held) => keyboard("keyUp", key, *held),
            Input::Text(text) => json!({ "text": text }),
        }
    }
}

fn method(input: &Input) -> &'static str {
    match input {
        Input::MouseMove(_) | Input::MouseDown(..) | Input::MouseUp(..) => MOUSE,
        Input::KeyDown(..) | Input::KeyUp(..) => "Input.dispatchKeyEvent",
        Input::Text(_) => "Input.insertText",
    }
}

pub fn mouse(kind: &str, pointer: &Pointer, press: Option<&Press>) -> Value {
    let (button, bit) = match press.map(|press| press.button) {
        None => ("none", 0),
        Some(Button::Left) => ("left", 1),
        Some(Button::Right) => ("right", 2),
    };
    let is_down = kind == "mousePressed";
    json!({
        "type": kind, "x": pointer.x, "y": pointer.y, "modifiers": bits(pointer.modifiers),
        "button": button, "clickCount": press.map_or(0, |press| press.count),
        "buttons": if is_down { bit } else { 0 }, "force": if is_down { 0.5 } else { 0.0 },
    })
}

fn key_down(key: &Key, held: Modifiers) -> Value {
    let mut event = keyboard(if key.text.is_some() { "keyDown" } else { "rawKeyDown" }, key, held);
    if let Some(text) = &key.text {
        event["text"] = json!(text);
        event["unmodifiedText"] = json!(text);
    }
    // On macOS the menu bar, which these events never pass, is what turns a shortcut into an edit.
    if cfg!(target_os = "macos") && held.meta {
        let commands = [("KeyA", "selectAll"), ("KeyC", "copy"), ("KeyV", "paste"), ("KeyX", "cut")];
        let history = ("KeyZ", if held.shift { "redo" } else { "undo" });
        let matching = commands.into_iter().chain([history]).filter(|(code, _)| *code == key.code);
        event["commands"] = matching.map(|(_, command)| command).collect();
    }
    event
}

fn keyboard(kind: &str, key: &Key, held: Modifiers) -> Value {
    json!({
        "type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.key_code, "modifiers": bits(held),
    })
}

fn bits(held: Modifiers) -> u8 {
    u8::from(held.alt) | u8::from(held.control) << 1 | u8::from(held.meta) << 2 | u8::from(held.shift) << 3
}
