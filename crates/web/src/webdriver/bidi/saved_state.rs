//! Copies cookies and storage from one profile to others.
//!
//! Storage can only be reached from a document of its origin. The window is sent to an empty one, which Candor serves
//! itself, so the app neither runs nor hears of it.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use candor_core::{
    fault::Fault,
    ports::{Capability, SavedState, StateKeeper, async_trait},
};
use serde_json::{Value, json};

use super::{BidiPage, cookies::Jar, interception};
use crate::{
    driver::{CallError, answered},
    lock,
    saved_state::{self, COPY_STORAGE, EMBED, Shelf, foreign},
    webdriver::{WebDriver, end::text},
};

const EMPTY_PATH: &str = "/.candor-storage";
/// Without an icon of its own, the browser would ask the app for one.
pub const EMPTY_PAGE: &str = "<!doctype html><link rel=icon href='data:,'>";
const BACKSTAGE: &str = "backstage";

/// It adds nothing to the window's history.
const LEAVE: &str = "(address) => { globalThis.isLeft = true; location.replace(address) }";
const HAS_COME: &str =
    "(origin) => !globalThis.isLeft && location.origin === origin && document.readyState !== 'loading'";
/// No event says that a frame's document has been parsed in every browser.
const POLL: Duration = Duration::from_millis(10);

struct Saved {
    cookies: Jar,
    storage: Vec<(Shelf, String)>,
}

#[async_trait]
impl StateKeeper for WebDriver {
    async fn save(&self, capability: Arc<dyn Capability>) -> Result<SavedState, Fault> {
        let (session, page) = saved_state::unwrap::<BidiPage>(capability)?;
        saved_state::settle(&session).await?;
        let shelves = lock(&page.profile.shelves).all.clone();
        page.enter_backstage().await?;
        let mut storage = Vec::new();
        for shelf in &shelves {
            storage.extend(page.copy(shelf, None).await?.map(|copy| (shelf.clone(), copy)));
        }
        let cookies = Jar::read(&page, &shelves).await?;
        if cookies.is_empty() && storage.is_empty() {
            return Err(saved_state::nothing_left());
        }
        Ok(Arc::new(Saved { cookies, storage }))
    }

    async fn restore(&self, capability: Arc<dyn Capability>, state: &SavedState) -> Result<(), Fault> {
        let Saved { cookies, storage } = state.downcast_ref().ok_or_else(foreign)?;
        let (_, page) = saved_state::unwrap::<BidiPage>(capability)?;
        if !storage.is_empty() {
            page.enter_backstage().await?;
            for (shelf, copy) in storage {
                page.copy(shelf, Some(copy)).await?;
            }
            page.leave_backstage().await?;
        }
        cookies.write(&page).await
    }
}

/// For an event of the `network` module.
pub fn is_empty_page(event: &Value) -> bool {
    text(&event["request"]["url"]).ends_with(EMPTY_PATH)
}

impl BidiPage {
    async fn enter_backstage(&self) -> Result<(), Fault> {
        self.profile.is_backstage.store(true, Ordering::Relaxed);
        let patterns = json!([{ "type": "pattern", "pathname": EMPTY_PATH }]);
        let intercept = json!({ "phases": ["beforeRequestSent"], "urlPatterns": patterns });
        self.lasting(BACKSTAGE, "network.addIntercept", intercept, interception::removal).await
    }

    async fn leave_backstage(&self) -> Result<(), Fault> {
        answered(self.evaluate(LEAVE, &["about:blank".into()]).await)?;
        self.frame_at("null", true).await?;
        self.profile.is_backstage.store(false, Ordering::Relaxed);
        Ok(self.undo(|name| name == BACKSTAGE).await?)
    }

    /// Writes `copy`, or without one reads.
    async fn copy(&self, shelf: &Shelf, copy: Option<&str>) -> Result<Option<String>, Fault> {
        if !shelf.top.starts_with("http") {
            return Err(shelf.uncopyable("its pages are not served over HTTP"));
        }
        let address = |origin: &str| [Value::from(format!("{origin}{EMPTY_PATH}"))];
        let failed = |error: CallError| shelf.interrupted(error);
        answered(self.evaluate(LEAVE, &address(&shelf.top)).await)?;
        let mut frame = self.frame_at(&shelf.top, true).await?;
        if let Some(origin) = &shelf.frame {
            self.evaluate(EMBED, &address(origin)).await.map_err(failed)?;
            frame = self.frame_at(origin, false).await?;
        }
        // From Firefox's isolated world, stored maps and typed arrays cannot be read.
        let function = format!("async (copy) => JSON.stringify(await ({COPY_STORAGE})(copy))");
        let arguments = copy.into_iter().map(|copy| json!({ "type": "string", "value": copy })).collect();
        let answer = self.profile.call_at(json!({ "context": frame }), &function, &arguments).await.map_err(failed)?;
        shelf.read(serde_json::from_str(text(&answer["value"]))?)
    }

    /// Waits until the window, or a frame inside it, has a new document of that origin.
    async fn frame_at(&self, origin: &str, is_top: bool) -> Result<String, Fault> {
        let window = self.window();
        loop {
            window.activity.borrow().broken.clone().map_or(Ok(()), Err)?;
            let frames = self.profile.frames_of(&window);
            for frame in frames.into_iter().filter(|frame| (*frame == window.id) == is_top) {
                let has_come = self.profile.evaluate(&frame, HAS_COME, &[origin.into()]).await;
                if matches!(has_come, Ok(Value::Bool(true))) && window.activity.borrow().navigating.is_none() {
                    return Ok(frame);
                }
                answered(has_come)?;
            }
            tokio::time::sleep(POLL).await;
        }
    }
}
