//! Delivering input, and keeping the driver from adding clicks of its own.

use std::time::Duration;

use candor_core::fault::Fault;
use serde_json::json;
use tokio::time::{Instant, sleep_until};

use super::{ClassicPage, is_interruption};
use crate::{
    driver::{Button, Input, Pointer, Press, answered},
    lock, script,
    webdriver::{actions::Stroke, settings::Browser},
};

/// Presses that come sooner and nearer than this, in pixels, are a double click, even across commands.
const DOUBLE_CLICK: (Duration, f64) = (Duration::from_millis(500), 8.0);

impl ClassicPage {
    pub(super) async fn deliver(&self, inputs: &[Input]) -> Result<(), Fault> {
        let press = inputs.iter().find_map(|input| if let Input::MouseDown(at, _) = input { Some(*at) } else { None });
        if let Some(at) = press {
            self.part_from_last_press(at).await;
        }
        // WebKitGTK would release the left button instead, which is a click. So it is told to forget the press.
        let is_mistaken = |input: &Input| {
            self.browser == Browser::Webkit && matches!(input, Input::MouseUp(_, Press { button: Button::Right, .. }))
        };
        let (mistaken, inputs): (Vec<_>, Vec<_>) = inputs.iter().cloned().partition(is_mistaken);
        self.perform(&inputs).await?;
        if !mistaken.is_empty() {
            self.end.below("actions").delete().await?;
        }
        if let Some(at) = press {
            *lock(&self.last_press) = Some((Instant::now(), at));
        }
        Ok(())
    }

    async fn perform(&self, inputs: &[Input]) -> Result<(), Fault> {
        for stroke in self.hands.strokes(inputs)? {
            match stroke {
                Stroke::Text(text) => drop(answered(self.evaluate(script::INSERT, &[text.into()]).await)?),
                Stroke::Actions(actions) => match self.end.post("actions", json!({ "actions": actions })).await {
                    Err(failure) if is_interruption(&failure) => return self.look_for_dialog().await,
                    done => drop(done?),
                },
            }
        }
        Ok(())
    }

    async fn part_from_last_press(&self, here: Pointer) {
        let last = *lock(&self.last_press);
        if let Some((then, _)) = last.filter(|(_, at)| (at.x - here.x).hypot(at.y - here.y) < DOUBLE_CLICK.1) {
            sleep_until(then + DOUBLE_CLICK.0).await;
        }
    }
}
