//! Actions. Each waits until its target can take input, and then delivers that input exactly once.

use std::future::ready;

use candor_core::{fault::Fault, locator::Locator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    actor::{Actor, Answer, Unmet},
    command::{Click, ScrollTo, State},
    frames,
    keys::Chord,
    windows,
};
use crate::{
    clipboard::{self, Use},
    driver::{Input, Modifiers, Pointer, Press},
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn pointer(self) -> Pointer {
        Pointer { x: self.x, y: self.y, modifiers: Modifiers::default() }
    }
}

/// How the page wants a field's text entered.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Type,
    Commit,
}

/// How the page wants an option chosen.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    Commit,
    /// A text field with suggestions.
    Fill,
    /// Type to bring up the options, then pick.
    Search,
    /// Click to bring up the options, then pick.
    Open,
    Pick,
}

pub async fn click(actor: &Actor<'_>, element: &Locator, click: Click<'_>) -> Result<(), Fault> {
    aim_and_click(actor, "aim", json!({ "element": element, "input": "press" }), click).await
}

pub async fn hover(actor: &Actor<'_>, element: &Locator) -> Result<(), Fault> {
    while let Some(point) = aim(actor, "aim", json!({ "element": element, "input": "hover" })).await? {
        if send_guarded(actor, &[Input::MouseMove(point.pointer())]).await? {
            break;
        }
    }
    Ok(())
}

pub async fn fill(actor: &Actor<'_>, element: &Locator, text: &str) -> Result<(), Fault> {
    let inputs = if text.is_empty() { Chord::parse("Delete")?.press() } else { vec![Input::Text(text.into())] };
    loop {
        let delivered = match actor.ask("prepareFill", json!({ "element": element, "text": text })).await? {
            Entry::Type => {
                frames::shield_from_typing(actor).await?;
                send_guarded(actor, &inputs).await?
            }
            Entry::Commit => commit(actor).await?,
        };
        if delivered {
            return Ok(());
        }
    }
}

pub async fn select(actor: &Actor<'_>, element: &Locator, text: &str) -> Result<(), Fault> {
    loop {
        match actor.ask("prepareSelect", json!({ "element": element, "text": text })).await? {
            Choice::Commit if commit(actor).await? => return Ok(()),
            Choice::Commit => continue,
            Choice::Fill => return fill(actor, element, text).await,
            Choice::Search => fill(actor, element, text).await?,
            Choice::Open => click(actor, element, Click::PLAIN).await?,
            Choice::Pick => {}
        }
        return aim_and_click(actor, "aimAtOption", json!({ "text": text }), Click::PLAIN).await;
    }
}

pub async fn set(actor: &Actor<'_>, element: &Locator, state: State) -> Result<(), Fault> {
    aim_and_click(actor, "aimToSet", json!({ "element": element, "state": state }), Click::PLAIN).await?;
    if actor.activity(|now| now.dialog.is_some() || now.navigating.is_some()) {
        return Ok(());
    }
    actor.ask("isSet", json!({ "state": state })).await
}

pub async fn send_keys(actor: &Actor<'_>, inputs: &[Input]) -> Result<(), Fault> {
    actor.ask::<()>("prepareKeys", json!({})).await?;
    if inputs.iter().any(clipboard::is_paste) {
        actor.use_clipboard(Use::Read)?;
    }
    // Keys have no target to miss, but the verdict also brings word of a navigation that they set off.
    send_guarded(actor, inputs).await.map(drop)
}

pub async fn scroll(actor: &Actor<'_>, to: ScrollTo<'_>) -> Result<(), Fault> {
    actor.session.note_action();
    actor.ask("scroll", json!(to)).await
}

/// A point of the main frame. The page gives none where there is nothing left to do.
pub async fn aim(actor: &Actor<'_>, function: &str, argument: Value) -> Result<Option<Point>, Fault> {
    let input = argument.get("input").cloned().unwrap_or_else(|| "press".into());
    while let Some(point) = actor.ask(function, argument.clone()).await? {
        if let Some(point) = frames::outward(actor, point, &input).await? {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

async fn aim_and_click(actor: &Actor<'_>, function: &str, argument: Value, click: Click<'_>) -> Result<(), Fault> {
    let held = click.holding.map(Chord::parse).transpose()?.unwrap_or_default();
    while let Some(Point { x, y }) = aim(actor, function, argument.clone()).await? {
        let pointer = Pointer { x, y, modifiers: held.modifiers() };
        let presses = (1..=click.times).map(|count| Press { button: click.button, count });
        let presses = presses.flat_map(|press| [Input::MouseDown(pointer, press), Input::MouseUp(pointer, press)]);
        if send_guarded(actor, &held.around([Input::MouseMove(pointer)].into_iter().chain(presses))).await? {
            break;
        }
    }
    Ok(())
}

async fn send_guarded(actor: &Actor<'_>, inputs: &[Input]) -> Result<bool, Fault> {
    deliver(actor, actor.page().send(inputs), "delivered").await
}

async fn commit(actor: &Actor<'_>) -> Result<bool, Fault> {
    deliver(actor, ready(Ok(())), "commit").await
}

/// Whether the input reached its target, as the page's `verdict` has it. If not, the page got none of it.
///
/// Input that missed was swallowed, so a dialog, a navigation or a closed window means that it hit.
pub async fn deliver(
    actor: &Actor<'_>,
    sending: impl Future<Output = Result<(), Fault>>,
    verdict: &str,
) -> Result<bool, Fault> {
    actor.session.note_action();
    let delivering = async {
        sending.await?;
        tokio::select! {
            biased;
            answer = actor.ask_once::<()>(verdict, json!({})) => answer,
            () = actor.notice(|now| now.navigating.is_some().then_some(())) => Ok(None),
        }
    };
    let delivered = actor.unless_dialog(delivering).await;
    if delivered.is_err() && windows::has_closed(actor).await {
        return Ok(true);
    }
    match delivered? {
        Ok(Some(Answer::Unmet(_))) if Instant::now() < actor.deadline => Ok(false),
        Ok(Some(Answer::Unmet(miss))) => Err(actor.fault(Unmet::late(miss.actual))),
        _ => Ok(true),
    }
}
