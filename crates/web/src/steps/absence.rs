//! Negation. It does not wait for a thing to go: it lets the last action settle, watching meanwhile, and then looks.

use std::{future::pending, sync::Arc, time::Duration};

use candor_core::fault::Fault;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    actor::{Actor, Answer, Unmet},
    command::Condition,
    doubts::{self, Doubts, Glimpse},
    windows,
};
use crate::driver::Activity;

/// For short timers and animations, in all.
pub const ALLOWANCE_MS: f64 = 1000.0;

#[derive(Deserialize)]
struct Settled {
    used: f64,
    /// What shows that the condition holds.
    seen: Option<String>,
    #[serde(default)]
    doubts: Doubts,
    /// How many links lead to a container of the element that is not there.
    missing: Option<usize>,
}

pub async fn once_settled(actor: &Actor<'_>, condition: &Condition<'_>) -> Result<(), Fault> {
    let settling = settle_last_action(actor, Some(condition));
    let watching = async {
        match actor.try_ask("watch", json!({ "condition": condition, "lenient": true })).await {
            Ok(Answer::Met(Some(seen))) => seen,
            // Whatever else ended the watch, settling meets it too.
            _ => pending().await,
        }
    };
    tokio::select! {
        biased;
        seen = watching => Err(present(actor, condition, "it appeared while the last action settled", seen)),
        seen = settling => match seen? {
            None => Ok(()),
            Some(seen) => Err(still_present(actor, condition, seen)),
        },
    }
}

pub async fn throughout(actor: &Actor<'_>, condition: &Condition<'_>, duration: Duration) -> Result<(), Fault> {
    once_settled(actor, condition).await?;
    let argument = json!({ "condition": condition, "lenient": false });
    let watcher = actor.clone().with_time(duration);
    let in_frames = async {
        loop {
            sleep(actor.call.timing.interval).await;
            // Whatever keeps it from looking, the watch or the last look meets it too.
            if let Ok(Glimpse::Seen(seen)) = doubts::glance_into_frames(&watcher, usize::MAX, condition, &mut 0.0).await
            {
                return seen;
            }
        }
    };
    let watched = tokio::select! {
        watched = watcher.try_ask("watch", argument) => watched?,
        seen = in_frames => Answer::Met(Some(seen)),
    };
    let seen = match watched {
        Answer::Met(Some(seen)) => Some(seen),
        // The time may have run out between two documents.
        _ => {
            let actor = actor.clone().with_time(actor.call.timing.deadline);
            settle(&actor, std::time::Instant::now(), &mut 0.0, Some(condition)).await?
        }
    };
    let when = format!("it appeared within {} ms", duration.as_millis());
    seen.map_or(Ok(()), |seen| Err(present(actor, condition, &when, seen)))
}

/// Unlike the others, this does wait for the thing to go.
pub async fn gone(actor: &Actor<'_>, condition: &Condition<'_>) -> Result<(), Fault> {
    loop {
        let is_last = Instant::now() >= actor.deadline;
        let doubts: Doubts = actor.ask("gone", json!({ "condition": condition })).await?;
        // An app may be blank between its splash and its first screen, while the script that failed is a tracker's.
        if doubts.wreck.is_some() && !is_last {
            sleep(actor.call.timing.interval).await;
            continue;
        }
        doubts.require_the_app(actor)?;
        match doubts::look_into_frames(actor, doubts.frames, condition, &mut 0.0).await? {
            None => return Ok(()),
            Some(seen) if is_last => return Err(actor.fault(Unmet::late(seen))),
            Some(_) => sleep(actor.call.timing.interval).await,
        }
    }
}

pub async fn settled(actor: &Actor<'_>) -> Result<(), Fault> {
    settle_last_action(actor, None).await.map(drop)
}

/// Gives what shows that the condition then holds.
async fn settle_last_action(actor: &Actor<'_>, condition: Option<&Condition<'_>>) -> Result<Option<String>, Fault> {
    if let Some(blind) = actor.everyone().find(|each| each.session.has_opened() && each.activity(|now| now.is_blind)) {
        let message =
            format!("absence cannot be judged: the driver of {} cannot tell when an action has settled", blind.name);
        return Err(Fault::not_attempted(message)
            .remedy("Check for something that is there, or use a driver with WebDriver BiDi."));
    }
    let last = actor.everyone().filter_map(|each| Some((each.session.last_action()?, each))).max_by_key(|(at, _)| *at);
    let (since, last) = last.unwrap_or_else(|| (std::time::Instant::now(), actor.clone()));
    let mut allowance = ALLOWANCE_MS;
    if !Arc::ptr_eq(&last.session, &actor.session)
        && last.session.has_opened()
        && let Err(fault) = settle(&last, since, &mut allowance, None).await
        && !windows::has_closed(&last).await
    {
        return Err(fault);
    }
    settle(actor, since, &mut allowance, condition).await
}

/// Waits until a round of the page's timers and animations passes with no request of the action's open or ending.
async fn settle(
    actor: &Actor<'_>,
    since: std::time::Instant,
    allowance: &mut f64,
    condition: Option<&Condition<'_>>,
) -> Result<Option<String>, Fault> {
    loop {
        let is_over = |now: &Activity| unfinished(now, since).is_none() || now.broken.is_some() || now.dialog.is_some();
        let over = timeout_at(actor.deadline, actor.notice(|now| is_over(now).then_some(now.ended))).await;
        let Ok(ended) = over else {
            return Err(unsettled(actor, actor.activity(|now| unfinished(now, since)).unwrap_or_default()));
        };
        let terms = json!({ "allowance": allowance, "condition": condition });
        let Settled { used, mut seen, doubts, missing } = actor.ask("settle", terms).await?;
        *allowance -= used;
        if let Some(condition) = condition.filter(|_| doubts.frames > 0) {
            seen = doubts::look_into_frames(actor, doubts.frames, condition, allowance).await?;
        }
        let is_late = Instant::now() >= actor.deadline;
        if !actor.activity(|now| unfinished(now, since).is_none() && (now.ended == ended || is_late)) {
            continue;
        }
        if seen.is_none() {
            doubts.require_the_app(actor)?;
        }
        match (condition, missing) {
            (Some(Condition::Visible { element }), Some(count))
                if seen.is_none() && !actor.session.has_found(&element.links[..count]) =>
            {
                doubts::await_container(actor, element, count).await?;
            }
            _ => return Ok(seen),
        }
    }
}

/// The navigation, or the first request since the action, that is still open.
pub fn unfinished(activity: &Activity, since: std::time::Instant) -> Option<String> {
    let request = || activity.requests.iter().find(|open| open.started >= since);
    activity.navigating.clone().or_else(|| request().map(|open| format!("{} {}", open.method, open.url)))
}

fn unsettled(actor: &Actor<'_>, request: String) -> Fault {
    Fault::not_attempted(format!("the last action did not settle within {}, so absence cannot be judged", actor.call.timing))
        .actual(format!("the page of {} is still waiting for {request}", actor.name))
        .remedy("If that request is meant to stay open, list it in the interface's ignore-requests. If it is slow, end the step with 'within 20 seconds'.")
}

fn present(actor: &Actor<'_>, condition: &Condition<'_>, when: &str, seen: String) -> Fault {
    Fault::wrong(format!("{} saw {condition}: {when}", actor.name)).expected(format!("not {condition}")).actual(seen)
}

fn still_present(actor: &Actor<'_>, condition: &Condition<'_>, seen: String) -> Fault {
    let fault = present(actor, condition, "it was there once the last action had settled", seen);
    match condition {
        Condition::On { .. } => fault,
        _ => fault.remedy(format!("If it is meant to go later, use: … waits for {condition} to disappear")),
    }
}
