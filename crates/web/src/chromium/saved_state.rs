//! Copies cookies and storage from one context to others.
//!
//! Storage can only be reached from a document of its origin. The tab is sent to an empty one, which Candor serves
//! itself, so the app neither runs nor hears of it.

use std::sync::{Arc, atomic::Ordering};

use candor_core::{
    fault::Fault,
    ports::{Capability, SavedState, StateKeeper, async_trait},
};
use serde_json::{Value, json};

use super::{
    Chromium, ChromiumPage,
    connection::{Deaf, Listener, Session},
    cookies::Jar,
    journal::Journal,
    lock,
    message::Event,
    navigation::BLANK,
    tab::Tab,
    targets,
    worlds::World,
};
use crate::{
    driver::Navigation,
    saved_state::{self, COPY_STORAGE, EMBED, Shelf, foreign},
};

/// Each visit adds its number, so that no document is mistaken for the one before it.
const EMPTY_PAGE: &str = "/.candor-storage-";

const HAS_LOADED: &str = "(address) => location.href === address && \
    (document.readyState === 'complete' || new Promise((done) => addEventListener('load', () => done(true))))";

struct Saved {
    cookies: Jar,
    storage: Vec<(Shelf, String)>,
}

/// While it lasts, every document of the tab is empty. It has a session of its own, apart from a scenario's stubs.
struct Backstage {
    tab: Arc<Tab>,
    browser: Session,
    /// A second session with the browser, where attaching to the tab is not mistaken for a new window.
    usher: Session,
    session: Session,
    visits: usize,
}

struct EmptyPages;

#[async_trait]
impl StateKeeper for Chromium {
    async fn save(&self, capability: Arc<dyn Capability>) -> Result<SavedState, Fault> {
        let (session, page) = saved_state::unwrap::<ChromiumPage>(capability)?;
        saved_state::settle(&session).await?;
        let (tab, browser) = (page.tab()?, &page.browser.session);
        let shelves = lock(&tab.shared().traces).shelves.all.clone();
        let mut backstage = Backstage::enter(browser, tab.clone()).await?;
        let mut storage = Vec::new();
        for shelf in shelves {
            storage.extend(backstage.copy(&shelf, None).await?.map(|copy| (shelf, copy)));
        }
        backstage.leave().await?;
        let cookies = Jar::read(browser, &targets::context_of(browser, &tab.frame).await?).await?;
        if cookies.is_empty() && storage.is_empty() {
            return Err(saved_state::nothing_left());
        }
        Ok(Arc::new(Saved { cookies, storage }))
    }

    async fn restore(&self, capability: Arc<dyn Capability>, state: &SavedState) -> Result<(), Fault> {
        let Saved { cookies, storage } = state.downcast_ref().ok_or_else(foreign)?;
        let (_, page) = saved_state::unwrap::<ChromiumPage>(capability)?;
        let (tab, browser) = (page.tab()?, &page.browser.session);
        if !storage.is_empty() {
            let mut backstage = Backstage::enter(browser, tab.clone()).await?;
            for (shelf, copy) in storage {
                backstage.copy(shelf, Some(copy)).await?;
            }
            backstage.leave().await?;
        }
        cookies.write(browser, &targets::context_of(browser, &tab.frame).await?).await
    }
}

impl Backstage {
    async fn enter(browser: &Session, tab: Arc<Tab>) -> Result<Self, Fault> {
        let usher = attach(browser, "Target.attachToBrowserTarget", json!({}), Arc::new(Deaf)).await?;
        let target = json!({ "targetId": tab.frame, "flatten": true });
        let session = attach(&usher, "Target.attachToTarget", target, Arc::new(EmptyPages)).await?;
        tab.driven.store(false, Ordering::Relaxed);
        let patterns = json!([{ "urlPattern": format!("*{EMPTY_PAGE}*") }, { "urlPattern": "*/favicon.ico" }]);
        let backstage = Self { tab, browser: browser.clone(), usher, session, visits: 0 };
        let set_up = [
            backstage.session.tell("Network.enable"),
            backstage.session.send("Network.setBypassServiceWorker", json!({ "bypass": true })),
            backstage.session.send("Fetch.enable", json!({ "patterns": patterns })),
        ];
        for reply in set_up {
            reply.await?;
        }
        Ok(backstage)
    }

    /// Writes `copy`, or without one reads.
    async fn copy(&mut self, shelf: &Shelf, copy: Option<&str>) -> Result<Option<String>, Fault> {
        let tab = &self.tab;
        if !shelf.top.starts_with("http") {
            return Err(shelf.uncopyable("its pages are not served over HTTP"));
        }
        self.visits += 1;
        let address = |origin: &str| format!("{origin}{EMPTY_PAGE}{}", self.visits);
        tab.go(Navigation::To(&address(&shelf.top))).await?;
        let mut world = self.world_at(&address(&shelf.top)).await?;
        let failed = |error| shelf.interrupted(error);
        if let Some(origin) = &shelf.frame {
            world.call(EMBED, &[address(origin).into()]).await.map_err(failed)?;
            world = self.world_at(&address(origin)).await?;
        }
        shelf.read(world.call(COPY_STORAGE, &Vec::from_iter(copy.map(Value::from))).await.map_err(failed)?)
    }

    /// Waits until a document of that address has loaded.
    async fn world_at(&self, address: &str) -> Result<World, Fault> {
        let mut worlds = self.tab.worlds.subscribe();
        loop {
            let all = worlds.borrow_and_update().all();
            for world in all {
                if world.call(HAS_LOADED, &[address.into()]).await.is_ok_and(|answer| answer == true) {
                    return Ok(world);
                }
            }
            self.tab.session.end().map_or(Ok(()), Err)?;
            worlds.changed().await?;
        }
    }

    /// Leaves the tab blank, with no history and nothing for capture to show.
    async fn leave(self) -> Result<(), Fault> {
        let tab = &self.tab;
        tab.go(Navigation::To(BLANK)).await?;
        self.usher.send("Target.detachFromTarget", json!({ "sessionId": self.session.id() })).await?;
        self.world_at(BLANK).await?;
        tab.session.tell("Page.resetNavigationHistory").await?;
        *lock(&tab.shared().journal) = Journal::default();
        tab.driven.store(true, Ordering::Relaxed);
        Ok(())
    }
}

impl Drop for Backstage {
    fn drop(&mut self) {
        self.browser.send("Target.detachFromTarget", json!({ "sessionId": self.usher.id() }));
    }
}

impl Listener for EmptyPages {
    fn event(self: Arc<Self>, session: &Session, event: &Event<'_>) {
        let Some(paused) = event.named::<Value>("Fetch.requestPaused") else { return };
        let headers = [("content-type", "text/html"), ("cache-control", "no-store")];
        let headers = headers.map(|(name, value)| json!({ "name": name, "value": value }));
        let page =
            json!({ "requestId": paused["requestId"], "responseCode": 200, "responseHeaders": headers, "body": "" });
        session.send("Fetch.fulfillRequest", page);
    }
}

async fn attach(parent: &Session, method: &str, params: Value, listener: Arc<dyn Listener>) -> Result<Session, Fault> {
    let attached: Value = parent.send(method, params).read().await?;
    let session = parent.named(attached["sessionId"].as_str().unwrap_or_default());
    parent.adopt(&session, listener);
    Ok(session)
}
