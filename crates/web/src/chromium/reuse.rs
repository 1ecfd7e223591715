//! Using a context again, where the next scenario cannot tell it from a new one.
//!
//! It is parked when its scenario ends, so that the page stops at once, and wiped only when it is wanted. If either
//! fails, or takes long, the context is closed instead: that is always right, only slower.

use std::{sync::atomic::Ordering, time::Duration};

use candor_core::fault::Fault;
use serde_json::{Value, json};

use super::{context::Context, journal::Journal, lock, navigation::BLANK};
use crate::driver::Navigation;

const PATIENCE: Duration = Duration::from_secs(3);

impl Context {
    /// Leaves the page, and says whether all that it has left behind can be wiped.
    pub async fn park(&self) -> bool {
        let is_idle = {
            let activity = self.tab.activity.borrow();
            activity.dialog.is_none() && activity.broken.is_none() && activity.navigating.is_none()
        };
        is_idle && self.can_be_wiped() && succeeds(self.leave()).await && self.can_be_wiped()
    }

    /// Says whether the parked context is now as good as new.
    pub async fn wipe(&self) -> bool {
        self.can_be_wiped() && succeeds(self.clear()).await && self.can_be_wiped()
    }

    fn can_be_wiped(&self) -> bool {
        lock(&self.shared.traces).can_be_wiped()
    }

    /// The blank page replaces the old one only after that has unloaded, if both are in one process. Says if they were.
    async fn leave(&self) -> Result<bool, Fault> {
        let Self { tab, .. } = self;
        tab.driven.store(false, Ordering::Relaxed);
        if !tab.remove_init_scripts().await? {
            return Ok(false);
        }
        let process = tab.session.tell("Runtime.getIsolateId");
        tab.go(Navigation::To(BLANK)).await?;
        Ok(tab.session.tell("Runtime.getIsolateId").await? == process.await?)
    }

    async fn clear(&self) -> Result<bool, Fault> {
        let Self { tab, shared, .. } = self;
        let traces = std::mem::take(&mut *lock(&shared.traces));
        let mut sent = vec![tab.session.tell("Page.resetNavigationHistory")];
        sent.extend(traces.stale_cache.then(|| tab.session.tell("Network.clearBrowserCache")));
        sent.extend(traces.resized.then(|| tab.reset_size()));
        sent.extend(traces.pointer_moved.then(|| tab.withdraw_pointer()).into_iter().flatten());
        let is_empty = self.clear_storage().await?;
        let address = tab.call("() => { window.name = ''; return location.href }", &[]).await;
        for reply in sent {
            reply.await?;
        }
        *lock(&shared.journal) = Journal::default();
        tab.driven.store(true, Ordering::Relaxed);
        Ok(is_empty && address.is_ok_and(|address| address == BLANK))
    }

    /// An origin that is none stands for all, and only then is session storage cleared too. The protocol does not
    /// promise that, so a cookie of an origin that nobody has visited shows whether this browser still does it.
    async fn clear_storage(&self) -> Result<bool, Fault> {
        let session = &self.tab.session;
        let witness = "http://candor.invalid/";
        session.send("Network.setCookie", json!({ "url": witness, "name": "wiped", "value": "no" })).await?;
        session.send("Storage.clearDataForOrigin", json!({ "origin": "*", "storageTypes": "all" })).await?;
        let left: Value = session.send("Network.getCookies", json!({ "urls": [witness] })).read().await?;
        Ok(left["cookies"] == json!([]))
    }
}

async fn succeeds(work: impl Future<Output = Result<bool, Fault>>) -> bool {
    matches!(tokio::time::timeout(PATIENCE, work).await, Ok(Ok(true)))
}
