//! Why a document that does not show something may yet be no proof of its absence.

use candor_core::{fault::Fault, locator::Locator};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{
    actor::{Actor, Answer},
    command::Condition,
};
use crate::driver::answered;

#[derive(Default, Deserialize)]
pub struct Doubts {
    /// How many frames might show it.
    pub frames: usize,
    /// An error page that no step has recognised.
    stray: Option<String>,
    /// A page that is blank after a script of its has failed.
    pub wreck: Option<String>,
}

pub enum Glimpse {
    Seen(String),
    Nothing,
    /// Names a frame that could not be judged yet.
    Unready(String),
}

impl Doubts {
    pub fn require_the_app(&self, actor: &Actor<'_>) -> Result<(), Fault> {
        let (page, what, remedy) = match (&self.stray, &self.wreck) {
            (None, None) => return Ok(()),
            (Some(page), _) => (
                page,
                "an error page",
                "If that is the page you mean, first check what it shows, as in: should see 'Not found'",
            ),
            (_, Some(page)) => (
                page,
                "a blank page",
                "One of its scripts has thrown or did not load. The `console` evidence says which.",
            ),
        };
        let message = format!("the page of {} is {what}, where absence proves nothing", actor.name);
        Err(Fault::not_attempted(message).actual(page.clone()).remedy(remedy))
    }
}

/// Anything is absent from a container that is misspelt. `count` of the element's links lead to this one.
pub async fn await_container(actor: &Actor<'_>, element: &Locator, count: usize) -> Result<(), Fault> {
    let container = Locator { written: element.written.clone(), links: element.links[..count].to_vec() };
    match actor.try_ask("holds", json!({ "condition": Condition::Visible { element: &container } })).await? {
        Answer::Met(()) => {
            actor.session.note_found(&container);
            Ok(())
        }
        Answer::Unmet(unmet) => {
            let message = format!("absence proves nothing where the container of {element} has never been seen");
            Err(Fault::not_attempted(message).actual(unmet.actual).remedy(
                "Check how the container is written. If it is meant to be missing, say that of the container itself.",
            ))
        }
    }
}

/// What shows the condition to hold in one of the first `count` frames of the actor's document, or in a frame of
/// theirs. Their short timers are waited for within `allowance`.
pub async fn look_into_frames(
    actor: &Actor<'_>,
    mut count: usize,
    condition: &Condition<'_>,
    allowance: &mut f64,
) -> Result<Option<String>, Fault> {
    loop {
        let is_last = Instant::now() >= actor.deadline;
        match actor.unblocked(glance_into_frames(actor, count, condition, allowance)).await? {
            Glimpse::Seen(seen) => return Ok(Some(seen)),
            Glimpse::Nothing => return Ok(None),
            Glimpse::Unready(frame) if is_last => {
                let message =
                    format!("a frame was not ready within {}, so absence cannot be judged", actor.call.timing);
                return Err(Fault::not_attempted(message).actual(format!("{frame} is still loading")).remedy(
                    "If it is slow, end the step with 'within 20 seconds'. If it does not matter, block its address.",
                ));
            }
            Glimpse::Unready(_) => sleep(actor.call.timing.interval).await,
        }
        count = usize::MAX;
    }
}

/// One attempt at that.
pub async fn glance_into_frames(
    actor: &Actor<'_>,
    count: usize,
    condition: &Condition<'_>,
    allowance: &mut f64,
) -> Result<Glimpse, Fault> {
    #[derive(Deserialize)]
    struct Chosen {
        terms: Value,
        /// Names the frame, if it must come to have a document.
        due: Option<String>,
    }
    #[derive(Default, Deserialize)]
    struct Glance {
        used: f64,
        seen: Option<String>,
        is_ready: bool,
        frames: usize,
    }

    let mut unready = None;
    let mut hosts = vec![(actor.clone(), count, json!(condition))];
    while let Some((host, count, condition)) = hosts.pop() {
        for index in 0..count {
            let chosen = host.ask_once("chooseFrameAt", json!({ "condition": condition, "index": index })).await?;
            let Some(Answer::Met(Some(Chosen { mut terms, due }))) = chosen else { break };
            let mut glance = Glance::default();
            if let Some(id) = answered(actor.port(|ports| &ports.frames)?.chosen(host.frame().as_deref()).await)? {
                let inside = actor.glancing_into(id);
                terms["allowance"] = json!(allowance);
                // What the browser saves instead of showing, such as a PDF, leaves its frame empty for good.
                if terms["hasOwnSource"] == true && has_downloaded(actor).await? {
                    terms["hasOwnSource"] = json!(false);
                }
                if let Some(Answer::Met(answer)) = inside.ask_once("glance", terms.clone()).await? {
                    glance = answer;
                }
                hosts.push((inside, glance.frames, terms["condition"].take()));
            }
            *allowance -= glance.used;
            if let Some(seen) = glance.seen {
                return Ok(Glimpse::Seen(seen));
            }
            unready = unready.or(due.filter(|_| !glance.is_ready));
        }
    }
    Ok(unready.map_or(Glimpse::Nothing, Glimpse::Unready))
}

async fn has_downloaded(actor: &Actor<'_>) -> Result<bool, Fault> {
    let Some(port) = actor.session.ports().downloads.clone() else { return Ok(false) };
    Ok(!port.downloads().await?.is_empty())
}
