//! Windows, and the dialogs that stop them.

use candor_core::fault::Fault;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::{
    absence,
    actor::{Actor, Unmet},
    go,
};
use crate::driver::{Activity, Dialog};

pub async fn switch_to_next(actor: &Actor<'_>) -> Result<(), Fault> {
    let windows = actor.port(|ports| &ports.windows)?;
    let current = windows.current();
    let open = windows.list().await?;
    if open.len() > 1 && open.last() == Some(&current) {
        // The last action may be about to open a newer one. Whatever keeps it from settling is no reason to stay.
        let _ = absence::settled(&actor.clone().with_time(actor.call.timing.deadline)).await;
    }
    let actor = &actor.clone().with_time(actor.call.timing.deadline);
    let look = || async { Ok(next(windows.list().await?, &current).ok_or_else(|| "no other window is open".into())) };
    windows.switch_to(&actor.poll(look).await?).await?;
    actor.session.frames().clear();
    go::unless_stopped(actor, async {
        actor.ask::<()>("hasContent", json!({})).await?;
        go::await_start(actor).await
    })
    .await
}

/// After the newest comes the oldest. After one that has closed comes the newest.
fn next(mut open: Vec<String>, current: &str) -> Option<String> {
    match open.iter().position(|window| window == current) {
        Some(at) => (open.len() > 1).then(|| open.swap_remove((at + 1) % open.len())),
        None => open.pop(),
    }
}

/// One that has closed itself is only left.
pub async fn close(actor: &Actor<'_>) -> Result<(), Fault> {
    let windows = actor.port(|ports| &ports.windows)?;
    let (open, current) = (windows.list().await?, windows.current());
    let at = open.iter().position(|window| *window == current);
    let (older, newer) = open.split_at(at.unwrap_or(open.len()));
    let Some(remaining) = older.last().or(newer.get(1)) else {
        return Err(actor.fault(Unmet::refused("no other window is open".into())));
    };
    actor.session.note_action();
    if at.is_some() {
        actor.unblocked(windows.close()).await?;
    }
    actor.session.frames().clear();
    windows.switch_to(remaining).await
}

pub async fn has_closed(actor: &Actor<'_>) -> bool {
    let Some(windows) = &actor.session.ports().windows else { return false };
    windows.list().await.is_ok_and(|open| !open.contains(&windows.current()))
}

pub async fn see_dialog(actor: &Actor<'_>, text: Option<&str>) -> Result<(), Fault> {
    let fold = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let dialog = await_dialog(actor).await?;
    if text.is_some_and(|text| !fold(&dialog.message).contains(&fold(text))) {
        return Err(actor.fault(Unmet::refused(dialog.to_string())));
    }
    Ok(())
}

pub async fn answer_dialog(actor: &Actor<'_>, accept: bool, text: Option<&str>) -> Result<(), Fault> {
    let dialog = await_dialog(actor).await?;
    if text.is_some() && ![Dialog::OF_ANY_KIND, "prompt"].contains(&dialog.kind.as_str()) {
        return Err(actor.fault(Unmet::refused(format!("only a prompt takes an answer, and this is {dialog}"))));
    }
    actor.session.note_action();
    actor.port(|ports| &ports.dialogs)?.answer(accept, text).await?;
    if accept && dialog.kind == "beforeunload" {
        let actor = &actor.clone().with_time(actor.call.timing.deadline).at_depth(0);
        return go::unless_stopped(actor, go::await_start(actor)).await;
    }
    Ok(())
}

async fn await_dialog(actor: &Actor<'_>) -> Result<Dialog, Fault> {
    let read = |now: &Activity| now.dialog.clone().map(Ok).or_else(|| now.broken.clone().map(Err));
    let none = |_| actor.fault(Unmet::late("no alert, confirm, prompt or leave-page dialog is open".into()));
    // A blind driver hears of a dialog only when it gets in the way of a call.
    while actor.activity(|now| now.is_blind && read(now).is_none()) {
        let is_last = Instant::now() >= actor.deadline;
        let _ = actor.unless_dialog(actor.ask_once::<()>("frame", json!({}))).await?;
        if is_last {
            break;
        }
    }
    timeout_at(actor.deadline, actor.notice(read)).await.map_err(none)?
}
