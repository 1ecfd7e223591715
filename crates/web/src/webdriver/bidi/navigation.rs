//! Opening pages, and moving through the history.

use std::time::Duration;

use candor_core::fault::Fault;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::BidiPage;
use crate::{
    driver::{Navigation, Page},
    load_errors,
    webdriver::end::Failure,
};

/// Where a window is going until the browser says more.
pub const HISTORY: &str = "a page of its history";
/// Chromium calls a download a failed navigation first.
const DOWNLOAD_NOTICE: Duration = Duration::from_secs(1);

impl BidiPage {
    pub(super) async fn navigate(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        match navigation {
            Navigation::To(url) => {
                self.load(url, "browsingContext.navigate", json!({ "url": url, "wait": "none" })).await?
            }
            Navigation::Reload => {
                self.window().expect("the same page");
                self.load("the same page", "browsingContext.reload", json!({ "wait": "none" })).await?;
            }
            Navigation::Back => self.traverse(-1, "back").await?,
            Navigation::Forward => self.traverse(1, "forward").await?,
        }
        self.arrival().await
    }

    async fn load(&self, url: &str, method: &str, params: Value) -> Result<(), Fault> {
        let window = self.window();
        let mut downloads = self.profile.downloads.subscribe();
        let before = window.peek(|state| (state.commits, state.announced));
        let loaded = self.command(method, params).await;
        let Err(Failure::Refused { message, .. }) = &loaded else { return Ok(loaded.map(drop)?) };
        if ["ABORTED", "canceled", "aborted"].iter().any(|word| message.contains(word)) {
            // The new page has sent the window on already.
            let went_on = window.peek(|state| state.commits > before.0 || state.announced > before.1 + 1);
            if went_on || timeout(DOWNLOAD_NOTICE, downloads.changed()).await.is_ok() {
                return Ok(());
            }
        }
        Err(load_errors::not_loaded(url, message))
    }

    async fn traverse(&self, delta: i8, direction: &str) -> Result<(), Fault> {
        let window = self.window();
        let no_page = || Fault::wrong(format!("there is no page to go {direction} to"));
        window.expect(HISTORY);
        if let Err(failure) = self.command("browsingContext.traverseHistory", json!({ "delta": delta })).await {
            window.stop_expecting();
            return Err(if failure.is("no such history entry") { no_page() } else { failure.into() });
        }
        self.arrival().await?;
        // Chromium keeps the blank page that every tab starts with.
        if self.read("() => location.href").await? == "about:blank" { Err(no_page()) } else { Ok(()) }
    }

    async fn arrival(&self) -> Result<(), Fault> {
        let mut activity = self.activity();
        activity.wait_for(|now| now.navigating.is_none()).await?.broken.clone().map_or(Ok(()), Err)
    }
}
