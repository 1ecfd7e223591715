//! Calls into frames.

use std::time::Duration;

use candor_core::ports::async_trait;
use serde_json::{Value, json};

use super::{page::ChromiumPage, tab::Tab, worlds::World};
use crate::driver::{CallError, Frame, Frames};

/// How long a frame may be between two documents before it is looked for again, in case it is no more.
const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(100);

#[async_trait]
impl Frames for ChromiumPage {
    async fn chosen(&self, parent: Frame<'_>) -> Result<String, CallError> {
        let tab = self.tab().map_err(CallError::Failed)?;
        let described = tab.world(parent).await?.with_chosen("DOM.describeNode", json!({})).await?;
        described["node"]["frameId"].as_str().map(str::to_owned).ok_or(CallError::DocumentGone)
    }

    async fn call_in(&self, frame: &str, function: &str, argument: &Value) -> Result<Value, CallError> {
        let tab = self.tab().map_err(CallError::Failed)?;
        let world = tab.world(Some(frame)).await?;
        tab.call_world(Some(world), crate::script::caller(function), &[function.into(), argument.clone()]).await
    }
}

impl Tab {
    pub(super) async fn world(&self, frame: Frame<'_>) -> Result<World, CallError> {
        let world = tokio::time::timeout(BETWEEN_DOCUMENTS, self.await_world(frame.unwrap_or(&self.frame))).await;
        world.ok().flatten().ok_or(CallError::DocumentGone)
    }
}
