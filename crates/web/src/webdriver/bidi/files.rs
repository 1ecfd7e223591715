//! Uploads and downloads.

use std::path::PathBuf;

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::{Value, json};

use super::{BidiPage, profile::Profile};
use crate::{
    driver::{CallError, Download, DownloadState, Downloads, Frame, Uploads, Windows},
    webdriver::end::text,
};

#[async_trait]
impl Uploads for BidiPage {
    async fn set_files(&self, frame: Frame<'_>, files: &[PathBuf]) -> Result<(), CallError> {
        let context = self.context(frame);
        let input = self.profile.call(&context, "() => candor.chosen()", &json!([])).await?;
        self.give_files(&context, &input, files).await.map_err(CallError::Failed)
    }

    async fn expect_chooser(&self, _frame: Frame<'_>) -> Result<(), Fault> {
        self.profile.chooser.send_replace(None);
        Ok(())
    }

    async fn answer_chooser(&self, files: &[PathBuf]) -> Result<(), Fault> {
        let opened = self.profile.chooser.subscribe().wait_for(Option::is_some).await?.clone().unwrap_or_default();
        self.give_files(text(&opened["context"]), &opened["element"], files).await
    }
}

#[async_trait]
impl Downloads for BidiPage {
    async fn downloads(&self) -> Result<Vec<Download>, Fault> {
        self.list().await?;
        Ok(self.profile.downloads.borrow().iter().map(|(_, download)| download.clone()).collect())
    }
}

impl BidiPage {
    async fn give_files(&self, context: &str, input: &Value, files: &[PathBuf]) -> Result<(), Fault> {
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        let params = json!({ "context": context, "element": { "sharedId": input["sharedId"] }, "files": files });
        Ok(self.profile.connection.send("input.setFiles", params).await.map(drop)?)
    }
}

impl Profile {
    pub(super) fn on_download(&self, event: &Value) {
        let url = text(&event["url"]);
        self.downloads.send_modify(|downloads| {
            if let Some(name) = event["suggestedFilename"].as_str() {
                downloads.push((url.to_owned(), Download { name: name.to_owned(), state: DownloadState::UnderWay }));
            } else if let Some((_, ended)) =
                downloads.iter_mut().find(|(own, it)| own == url && it.state == DownloadState::UnderWay)
            {
                ended.state =
                    event["filepath"].as_str().map_or(DownloadState::Failed, |path| DownloadState::Saved(path.into()));
            }
        });
    }
}
