//! Sending a tab somewhere, and following where it goes by itself.

use candor_core::fault::Fault;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{connection::Unanswered, lock, message::Event, network::NetworkEvent, tab::Tab};
use crate::{driver::Navigation, load_errors};

pub const BLANK: &str = "about:blank";

/// What is known of the navigation under way, beyond its address.
#[derive(Default)]
pub struct Progress {
    /// The browser has begun to fetch another document, so a change within this one is not the end of it.
    leaving: bool,
    /// A form announces its navigation before the page has had its chance to cancel it.
    by_form: bool,
    /// The last document that failed to load: its loader, and the network error.
    failure: Option<(String, String)>,
}

/// The fields used of the `Page` domain's events.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PageEvent {
    frame_id: String,
    frame: Frame,
    url: String,
    disposition: String,
    navigation_type: String,
    reason: String,
    result: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frame {
    id: String,
    loader_id: String,
    url: String,
    security_origin: String,
    unreachable_url: Option<String>,
}

impl Tab {
    pub async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        match navigation {
            Navigation::To(url) => self.open(url).await?,
            Navigation::Back => self.traverse(-1, "back").await?,
            Navigation::Forward => self.traverse(1, "forward").await?,
            Navigation::Reload => drop(self.start("the same page", "Page.reload", json!({})).await?),
        }
        let mut activity = self.activity.subscribe();
        let arrived = activity.wait_for(|activity| activity.navigating.is_none()).await?;
        arrived.broken.clone().map_or(Ok(()), Err)
    }

    async fn open(&self, url: &str) -> Result<(), Fault> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Navigated {
            loader_id: Option<String>,
            error_text: String,
            is_download: bool,
        }

        let reply = match self.start(url, "Page.navigate", json!({ "url": url })).await {
            Err(Unanswered::Refused(reason)) => return Err(Fault::wrong(format!("could not open {url}: {reason}"))),
            reply => reply?,
        };
        let navigated: Navigated = serde_json::from_str(&reply).unwrap_or_default();
        if navigated.loader_id.is_none() || navigated.is_download {
            self.arrive();
        }
        if navigated.error_text.is_empty() || navigated.is_download {
            return Ok(());
        }
        Err(load_errors::not_loaded(url, &navigated.error_text))
    }

    async fn traverse(&self, by: isize, direction: &str) -> Result<(), Fault> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct History {
            current_index: usize,
            entries: Vec<Entry>,
        }
        #[derive(Deserialize)]
        struct Entry {
            id: i64,
            url: String,
        }

        let History { current_index, entries } = self.session.tell("Page.getNavigationHistory").read().await?;
        // The first entry is the blank page that every tab starts with.
        let index = current_index.checked_add_signed(by).filter(|&index| index > 0);
        let entry = index.and_then(|index| entries.get(index));
        let entry = entry.ok_or_else(|| Fault::wrong(format!("there is no page to go {direction} to")))?;
        self.start(&entry.url, "Page.navigateToHistoryEntry", json!({ "entryId": entry.id })).await?;
        Ok(())
    }

    async fn start(&self, url: &str, method: &str, params: Value) -> Result<String, Unanswered> {
        self.depart(url.to_owned());
        self.session.send(method, params).await.inspect_err(|_| self.arrive())
    }

    pub(super) fn on_page(&self, event: &Event<'_>) {
        let Some(page) = event.read::<PageEvent>() else { return };
        let is_main = page.frame_id == self.frame;
        let Progress { leaving, by_form, .. } = *lock(&self.progress);
        match event.method.trim_start_matches("Page.") {
            "frameRequestedNavigation" if is_main && page.disposition == "currentTab" => {
                lock(&self.progress).by_form = page.reason.starts_with("formSubmission");
                self.depart(page.url);
            }
            "frameClearedScheduledNavigation" if is_main && by_form && !leaving => self.arrive(),
            "frameStartedNavigating" if is_main && !page.navigation_type.ends_with("ameDocument") => {
                self.depart(page.url);
                lock(&self.progress).leaving = true;
            }
            // A step through the history may move a frame alone.
            "frameStartedNavigating" if !is_main && !leaving && page.navigation_type.starts_with("history") => {
                self.arrive();
            }
            "navigatedWithinDocument" if is_main && !leaving && self.is_heading_for(&page.url) => self.arrive(),
            "frameStoppedLoading" | "downloadWillBegin" if is_main => self.arrive(),
            "frameNavigated" => self.on_commit(page.frame),
            "frameDetached" if page.reason != "swap" => {
                self.update_requests(|requests, activity| requests.forget_past(activity, Some(&page.frame_id), None));
            }
            "javascriptDialogClosed" => {
                let mut closed = None;
                self.activity.send_modify(|activity| closed = activity.dialog.take());
                if !page.result && closed.is_some_and(|dialog| dialog.kind == "beforeunload") {
                    self.arrive();
                }
            }
            _ => {}
        }
    }

    fn on_commit(&self, frame: Frame) {
        let is_main = frame.id == self.frame;
        let within = (!is_main).then_some(frame.id.as_str());
        self.update_requests(|requests, activity| requests.forget_past(activity, within, Some(&frame.loader_id)));
        lock(&self.shared().traces).shelves.note(&self.frame, is_main, &frame.security_origin);
        if !is_main {
            return;
        }
        if frame.url != BLANK {
            lock(&self.shared().traces).visit(&frame.security_origin);
        }
        let failure = lock(&self.progress).failure.take().filter(|(loader, _)| *loader == frame.loader_id);
        let error = failure.as_ref().map_or("ERR_FAILED", |(_, error)| error);
        let broken = frame.unreachable_url.map(|url| load_errors::not_loaded(&url, error));
        self.activity.send_modify(|activity| activity.broken = broken);
        self.arrive();
    }

    fn is_heading_for(&self, url: &str) -> bool {
        self.activity.borrow().navigating.as_deref() == Some(url)
    }

    fn depart(&self, url: String) {
        self.activity.send_modify(|activity| activity.navigating = Some(url));
    }

    fn arrive(&self) {
        let mut progress = lock(&self.progress);
        (progress.leaving, progress.by_form) = (false, false);
        drop(progress);
        self.activity.send_if_modified(|activity| {
            let was_navigating = activity.navigating.take().is_some();
            activity.ended += u64::from(was_navigating);
            was_navigating
        });
    }
}

impl Progress {
    pub fn on_network(&mut self, event: &NetworkEvent) {
        // A document's request has the id of its loader.
        if let NetworkEvent::Ended(ended) = event
            && let (Some(error), "Document", false) = (&ended.error_text, ended.kind.as_str(), ended.canceled)
        {
            self.failure = Some((ended.request_id.clone(), error.clone()));
        }
    }
}
