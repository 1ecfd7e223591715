//! Frames, and the other elements that only the browser can act on: file inputs.

use std::{path::PathBuf, time::Duration};

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::{Value, json};

use super::{connection::Session, lock, page::ChromiumPage, tab::Tab, worlds::World};
use crate::driver::{CallError, Frame, Frames, Uploads};

/// How long a frame may be between two documents before it is looked for again, in case it is no more.
const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(100);

/// A file chooser that has been kept from showing, and its input.
#[derive(Clone)]
pub struct Chooser {
    pub session: Session,
    pub node: Value,
}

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

#[async_trait]
impl Uploads for ChromiumPage {
    async fn set_files(&self, frame: Frame<'_>, files: &[PathBuf]) -> Result<(), CallError> {
        let tab = self.tab().map_err(CallError::Failed)?;
        tab.world(frame).await?.with_chosen("DOM.setFileInputFiles", json!({ "files": texts(files) })).await.map(drop)
    }

    async fn expect_chooser(&self, _frame: Frame<'_>) -> Result<(), Fault> {
        let tab = self.tab()?;
        lock(&tab.shared().traces).spoil();
        tab.chooser.send_replace(None);
        tab.shared()
            .tell_documents(|to| vec![to.send("Page.setInterceptFileChooserDialog", json!({ "enabled": true }))])
            .await
    }

    async fn answer_chooser(&self, files: &[PathBuf]) -> Result<(), Fault> {
        let opened = self.tab()?.chooser.subscribe().wait_for(Option::is_some).await?.clone();
        let Some(Chooser { session, node }) = opened.filter(|chooser| !chooser.node.is_null()) else {
            return Err(Fault::not_attempted("the chooser belongs to no file input, so it cannot be given a file"));
        };
        session.send("DOM.setFileInputFiles", json!({ "files": texts(files), "backendNodeId": node })).await?;
        Ok(())
    }
}

impl Tab {
    async fn world(&self, frame: Frame<'_>) -> Result<World, CallError> {
        let world = tokio::time::timeout(BETWEEN_DOCUMENTS, self.await_world(frame.unwrap_or(&self.frame))).await;
        world.ok().flatten().ok_or(CallError::DocumentGone)
    }
}

fn texts(files: &[PathBuf]) -> Value {
    files.iter().map(|file| file.to_string_lossy()).collect()
}
