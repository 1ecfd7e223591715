//! Downloads. The browser saves each under a name of its own, and reports them for all contexts together.

use std::{collections::HashSet, path::Path};

use candor_core::{fault::Fault, ports::async_trait};
use serde::Deserialize;
use serde_json::json;

use super::{connection::Session, context::Shared, lock, message::Event, page::ChromiumPage};
use crate::driver::{Download, DownloadState, Downloads};

#[derive(Default)]
pub struct DownloadLog {
    /// Every frame but the main ones, since a frame is all that ties a download to its context.
    pub frames: HashSet<String>,
    begun: Vec<Report>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    guid: String,
    frame_id: String,
    suggested_filename: String,
    state: String,
}

pub fn allow(browser: &Session, context_id: &str, folder: &Path) {
    let behavior = json!({
        "behavior": "allowAndName", "downloadPath": folder.to_string_lossy(), "eventsEnabled": true,
        "browserContextId": context_id,
    });
    browser.send("Browser.setDownloadBehavior", behavior);
}

impl Shared {
    /// Takes the event if the download is this context's.
    pub fn on_download(&self, event: &Event<'_>) {
        let Some(report) = event.read::<Report>() else { return };
        let is_window = lock(&self.tabs).find(&report.frame_id).is_some();
        let log = &mut lock(&self.journal).downloads;
        if let Some(begun) = log.begun.iter_mut().find(|begun| begun.guid == report.guid) {
            begun.state = report.state;
        } else if is_window || log.frames.contains(&report.frame_id) {
            log.begun.push(report);
            lock(&self.traces).spoil();
        }
    }
}

impl DownloadLog {
    pub fn remove_files(&self, folder: &Path) {
        for begun in &self.begun {
            let _ = std::fs::remove_file(folder.join(&begun.guid));
        }
    }
}

#[async_trait]
impl Downloads for ChromiumPage {
    async fn downloads(&self) -> Result<Vec<Download>, Fault> {
        let begun = lock(&self.live_tab()?.shared().journal).downloads.begun.clone();
        let downloads = begun.into_iter().map(|begun| Download {
            name: begun.suggested_filename,
            state: match begun.state.as_str() {
                "completed" => DownloadState::Saved(self.downloads_folder().join(begun.guid)),
                "canceled" => DownloadState::Failed,
                _ => DownloadState::UnderWay,
            },
        });
        Ok(downloads.collect())
    }
}
