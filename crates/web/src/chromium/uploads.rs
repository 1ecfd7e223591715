//! File inputs and file choosers.

use std::path::PathBuf;

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::{Value, json};

use super::{connection::Session, lock, page::ChromiumPage};
use crate::driver::{CallError, Frame, Uploads};

/// A file chooser that has been kept from showing, and its input.
#[derive(Clone)]
pub struct Chooser {
    pub session: Session,
    pub node: Value,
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

fn texts(files: &[PathBuf]) -> Value {
    files.iter().map(|file| file.to_string_lossy()).collect()
}
