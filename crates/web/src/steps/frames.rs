//! Working inside frames. A subject's frame is found anew for each call, since an app may replace it at any time.

use candor_core::{fault::Fault, locator::Locator};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    act::Point,
    actor::{Actor, Answer, Unmet},
};
use crate::{driver::answered, session::EnteredFrame};

pub async fn enter(actor: &Actor<'_>, element: &Locator) -> Result<(), Fault> {
    let has_source = actor.ask("chooseFrame", json!({ "element": element })).await?;
    actor.ask::<()>("revealFrame", json!({})).await?;
    actor.session.frames().push(EnteredFrame { element: element.clone(), id: String::new() });
    let entered = actor.ask(if has_source { "hasContent" } else { "loaded" }, json!({})).await;
    if entered.is_err() {
        actor.session.frames().pop();
    }
    entered
}

/// Finds each frame on the way to the actor's. `None` if a document went away meanwhile.
pub async fn find_again(actor: &Actor<'_>) -> Result<Option<Answer<()>>, Fault> {
    for depth in 0..actor.depth() {
        let parent = actor.at_depth(depth);
        let element = actor.session.frames()[depth].element.clone();
        match parent.ask_once::<bool>("chooseFrame", json!({ "element": element })).await? {
            None => return Ok(None),
            Some(Answer::Met(_)) => {}
            Some(Answer::Unmet(unmet)) => {
                return Ok(Some(Answer::Unmet(Unmet {
                    actual: format!("the frame {} is no longer there: {}", element.written, unmet.actual),
                    remedy: Some(format!(
                        "If it is meant to go, continue with: {} switches to the main frame",
                        actor.name
                    )),
                    ..unmet
                })));
            }
        }
        let frames = actor.port(|ports| &ports.frames)?;
        let Some(id) = answered(frames.chosen(parent.frame().as_deref()).await)? else { return Ok(None) };
        actor.session.frames()[depth].id = id;
    }
    Ok(Some(Answer::Met(())))
}

/// Where a point of the actor's frame lies in the main frame. `None` if the way is not clear yet, so aim again.
pub async fn outward(actor: &Actor<'_>, mut point: Point, input: &Value) -> Result<Option<Point>, Fault> {
    for depth in (0..actor.depth()).rev() {
        let parent = actor.at_depth(depth);
        match actor.unblocked(parent.ask_once("throughFrame", json!({ "point": point, "input": input }))).await? {
            Some(Answer::Met(outer)) => point = outer,
            Some(Answer::Unmet(unmet)) if Instant::now() >= actor.deadline => return Err(actor.fault(unmet)),
            _ => return Ok(None),
        }
    }
    Ok(Some(point))
}

/// The focus takes a moment to reach a frame in another process. Until then, text must not land in a field outside it.
pub async fn shield_from_typing(actor: &Actor<'_>) -> Result<(), Fault> {
    for depth in 0..actor.depth() {
        actor.unblocked(actor.at_depth(depth).ask_once::<()>("shieldFrame", json!({ "input": "typing" }))).await?;
    }
    Ok(())
}
