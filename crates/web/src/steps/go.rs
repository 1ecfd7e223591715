//! Opening pages, and moving through the history.

use std::time::Duration;

use candor_core::{address::resolve, fault::Fault};
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::actor::{Actor, Answer, Unmet};
use crate::driver::{Activity, Navigation, WindowSize};

/// How long a loaded page may go on fetching scripts before it counts as started all the same.
const START_UP: Duration = Duration::from_secs(5);
const SCHEMES: &[&str] = &["http", "https", "file", "data", "about"];
const LARGEST_WINDOW: u32 = 10_000;

pub async fn open(actor: &Actor<'_>, location: &str) -> Result<(), Fault> {
    let address = resolve(location, actor.session.settings().base_url.as_deref(), SCHEMES)?;
    actor.session.note_opened();
    navigate(actor, Navigation::To(address.as_str())).await
}

pub async fn navigate(actor: &Actor<'_>, navigation: Navigation<'_>) -> Result<(), Fault> {
    actor.session.note_action();
    actor.session.frames().clear();
    let going = async {
        let late = |_| actor.fault(Unmet::late("the server has not answered".into()));
        timeout_at(actor.deadline, actor.page().go(navigation)).await.map_err(late)??;
        await_start(actor).await
    };
    unless_stopped(actor, going).await
}

/// A dialog that the old or the new page opens is the next step's to handle.
pub async fn unless_stopped(actor: &Actor<'_>, going: impl Future<Output = Result<(), Fault>>) -> Result<(), Fault> {
    let ended = actor.unless_dialog(going).await;
    if actor.activity(|now| now.dialog.is_some()) { Ok(()) } else { ended.map(drop) }
}

pub async fn await_start(actor: &Actor<'_>) -> Result<(), Fault> {
    await_load(actor).await?;
    await_scripts(actor).await
}

pub async fn resize(actor: &Actor<'_>, size: WindowSize) -> Result<(), Fault> {
    if let WindowSize::Exactly { width, height } = size
        && [width, height].iter().any(|side| !(1..=LARGEST_WINDOW).contains(side))
    {
        return Err(Fault::wrong(format!("a window's width and height must be from 1 to {LARGEST_WINDOW}")));
    }
    actor.session.note_action();
    actor.unblocked(actor.page().resize(size)).await?;
    if actor.session.has_opened() { actor.ask("frame", json!({})).await } else { Ok(()) }
}

async fn await_load(actor: &Actor<'_>) -> Result<(), Fault> {
    let Answer::<()>::Unmet(mut unmet) = actor.try_ask("loaded", json!({})).await? else { return Ok(()) };
    actor.activity(|now| unmet.actual.extend(now.requests.iter().map(|open| format!("\n  waiting for {}", open.url))));
    Err(actor.fault(unmet))
}

/// An app that fetches its code after the load event has no handlers until that code has run.
async fn await_scripts(actor: &Actor<'_>) -> Result<(), Fault> {
    let bound = actor.deadline.min(Instant::now() + START_UP);
    let ended_if_idle = |now: &Activity| (!now.requests.iter().any(|open| open.is_script)).then_some(now.ended);
    while let Ok(ended) = timeout_at(bound, actor.notice(ended_if_idle)).await {
        let unseen = actor.activity(|now| now.is_blind).then(|| bound.saturating_duration_since(Instant::now()));
        actor.ask::<()>("startUp", json!({ "scriptsMs": unseen.map(|left| left.as_millis()) })).await?;
        let is_quiet = actor.activity(|now| now.navigating.is_none() && ended_if_idle(now) == Some(ended));
        if is_quiet || Instant::now() >= bound {
            break;
        }
        await_load(actor).await?;
    }
    Ok(())
}
