//! Steps that wait for the page to show something.

use std::time::Duration;

use candor_core::{fault::Fault, pattern::Pattern};
use serde_json::json;

use super::{
    actor::Actor,
    command::{Condition, Source},
};

pub async fn holds(actor: &Actor<'_>, condition: &Condition<'_>) -> Result<(), Fault> {
    actor.ask("holds", json!({ "condition": condition })).await
}

pub async fn capture(actor: &Actor<'_>, source: &Source<'_>, regex: &Pattern) -> Result<(), Fault> {
    let groups: Vec<(String, String)> = actor.ask("capture", json!({ "source": source, "regex": regex })).await?;
    for (name, value) in groups {
        actor.call.context.bind(&name, &value);
    }
    Ok(())
}

pub async fn pause(actor: &Actor<'_>, duration: Duration) -> Result<(), Fault> {
    tokio::time::sleep_until(actor.clone().with_time(duration).deadline).await;
    Ok(())
}
