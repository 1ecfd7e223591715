//! What every driver needs to copy a signed-in session: the moment to do it, the places to look, and the script.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use candor_core::{fault::Fault, ports::Capability};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    WebSession,
    driver::{Activity, CallError},
};

/// A function for any world of an empty document. Without an argument it answers with a [`Copied`] of that document's
/// storage; given such a copy, it writes it.
pub const COPY_STORAGE: &str = concat!(
    "(copy) => {'use strict';\n",
    include_str!("script/storage-values.js"),
    include_str!("script/storage.js"),
    "\nreturn copyStorage(copy)}"
);

pub(crate) const EMBED: &str =
    "(src) => void document.documentElement.append(Object.assign(document.createElement('iframe'), { src }))";

const SETTLING: Duration = Duration::from_secs(30);

/// An origin's storage, as it is below one top-level origin.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shelf {
    pub top: String,
    /// None for that of the top-level origin itself.
    pub frame: Option<String>,
}

/// Those that a session's documents could have written to.
#[derive(Default)]
pub struct Shelves {
    pub all: BTreeSet<Shelf>,
    /// The origin that each window shows.
    tops: HashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Copied {
    /// None where there is nothing to copy.
    Copy(Option<String>),
    Refused(String),
}

impl Shelves {
    pub fn note(&mut self, window: &str, is_top: bool, origin: &str) {
        if is_top {
            self.tops.insert(window.to_owned(), origin.to_owned());
        }
        let has_storage = |origin: &str| origin.starts_with("http") || origin.starts_with("file:");
        if let Some(top) = self.tops.get(window).filter(|top| has_storage(top) && has_storage(origin)) {
            self.all.insert(Shelf { top: top.clone(), frame: (top != origin).then(|| origin.to_owned()) });
        }
    }
}

impl Shelf {
    /// Reads what [`COPY_STORAGE`] answered here.
    pub fn read(&self, answer: Value) -> Result<Option<String>, Fault> {
        match serde_json::from_value(answer)? {
            Copied::Copy(copy) => Ok(copy),
            Copied::Refused(why) => Err(self.uncopyable(&why)),
        }
    }

    pub fn interrupted(&self, error: CallError) -> Fault {
        match error {
            CallError::Failed(fault) => fault,
            CallError::DocumentGone => self.uncopyable("its page went away"),
        }
    }

    pub fn uncopyable(&self, why: &str) -> Fault {
        let origin = self.frame.as_ref().unwrap_or(&self.top);
        Fault::no_answer(format!("the storage of {origin} cannot be copied: {why}"))
            .remedy("Call the macro in a Background instead, or let the subject wear a costume.")
    }
}

/// A sign-in's last step may have only sent the form. Waits for what that set off, as a negation would.
pub async fn settle(session: &WebSession) -> Result<(), Fault> {
    let (page, since) = (session.page(), session.last_action().unwrap_or_else(Instant::now));
    let awaited = |now: &Activity| crate::steps::unfinished(now, since);
    let settling = async {
        let mut allowance = crate::steps::ALLOWANCE_MS;
        loop {
            let mut activity = page.activity();
            let is_over = |now: &Activity| awaited(now).is_none() || now.broken.is_some() || now.dialog.is_some();
            let Activity { broken, dialog, ended, .. } = activity.wait_for(is_over).await?.clone();
            let dialog = dialog.map(|it| Fault::wrong(format!("no step handled the dialog '{}'", it.message)));
            broken.or(dialog).map_or(Ok(()), Err)?;
            let terms = json!({ "allowance": allowance, "ms": SETTLING.as_millis(), "interval": 50 });
            match page.call("settle", &terms).await {
                Ok(answer) => allowance -= answer["met"]["used"].as_f64().unwrap_or_default(),
                Err(CallError::DocumentGone) => continue,
                Err(CallError::Failed(fault)) => return Err(fault),
            }
            let now = activity.borrow();
            if awaited(&now).is_none() && now.ended == ended {
                return Ok(());
            }
        }
    };
    tokio::time::timeout(SETTLING, settling).await.unwrap_or_else(|_| {
        let awaited = awaited(&page.activity().borrow()).unwrap_or_else(|| "one request after another".to_owned());
        Err(Fault::no_answer(format!("its last action did not settle: the page is still waiting for {awaited}"))
            .remedy("If that request is meant to stay open, list it in the interface's ignore-requests."))
    })
}

/// The session that a capability is, and the driver's own page in it.
pub fn unwrap<P: Capability>(capability: Arc<dyn Capability>) -> Result<(Arc<WebSession>, Arc<P>), Fault> {
    let session: Arc<WebSession> = capability.downcast().ok_or_else(foreign)?;
    let page: Arc<dyn Capability> = session.page().clone();
    Ok((session, page.downcast().ok_or_else(foreign)?))
}

pub fn foreign() -> Fault {
    Fault::no_answer("this session is one of another adapter")
}

pub fn nothing_left() -> Fault {
    Fault::wrong("it left no cookie and nothing in storage")
        .remedy("End the macro with a step that sees that the subject is signed in.")
}
