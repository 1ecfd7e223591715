//! A browser context: cookies, storage, cache and pages that no other context can see.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::fault::Fault;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::oneshot;

use super::{
    browser::Browser,
    connection::{End, Reply, Session, Unanswered},
    downloads,
    interception::Interception,
    journal::Journal,
    lock,
    main_world::InitScripts,
    tab::Tab,
    traces::Traces,
    windows::Tabs,
};
use crate::options::{Options, Permission};

/// How long teardown waits for the pages of a context to close. They go on closing after that.
const CLOSING: Duration = Duration::from_secs(5);

/// The permissions that a page can ask for. A full browser would remember its refusal; while one is pinned to
/// `prompt`, a request is refused and leaves no mark.
const PERMISSIONS: &[&str] = &[
    "camera",
    "clipboard-read",
    "geolocation",
    "idle-detection",
    "local-fonts",
    "microphone",
    "midi",
    "notifications",
    "window-management",
];

pub struct Context {
    pub tab: Arc<Tab>,
    pub shared: Arc<Shared>,
    handle: Handle,
}

/// What all the tabs of a context go by, and report to.
pub struct Shared {
    pub options: Options,
    /// The capture kinds that may be asked for.
    pub capture: Vec<String>,
    pub headed: bool,
    pub journal: Mutex<Journal>,
    pub traces: Mutex<Traces>,
    /// The ids of workers that belong to no tab. The request for a worker's script has its id, and ends unheard.
    pub unwatched: Mutex<Vec<String>>,
    pub tabs: Mutex<Tabs>,
    /// Of its windows, and of frames in other processes.
    pub documents: Mutex<Vec<Session>>,
    /// Of the workers that belong to no tab.
    pub workers: Mutex<Vec<Session>>,
    pub interception: Mutex<Interception>,
    pub init_scripts: Mutex<InitScripts>,
    first_tab: Mutex<Option<oneshot::Sender<Opening>>>,
}

/// A new tab, and the answers to the commands that set it up.
type Opening = (Arc<Tab>, Vec<Reply>);

/// Disposes of the context when dropped, so that one abandoned half-way is not left running.
struct Handle {
    browser: Session,
    id: Option<String>,
}

impl Context {
    pub async fn open(browser: &Browser, options: Options, capture: Vec<String>) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }

        let session = &browser.session;
        let costume = browser.costume.get();
        let id = match costume {
            Some(costume) => costume.context.clone(),
            None => session.tell("Target.createBrowserContext").read::<Created>().await?.browser_context_id,
        };
        let handle = Handle { browser: session.clone(), id: costume.is_none().then(|| id.clone()) };
        let (first_tab, mut opened) = oneshot::channel();
        let first_tab = Mutex::new(Some(first_tab));
        let shared = Arc::new(Shared {
            options,
            capture,
            headed: browser.launch.headed,
            journal: Mutex::default(),
            traces: Mutex::default(),
            unwatched: Mutex::default(),
            tabs: Mutex::default(),
            documents: Mutex::default(),
            workers: Mutex::default(),
            interception: Mutex::default(),
            init_scripts: Mutex::default(),
            first_tab,
        });
        browser.targets.expect(&id, &shared);

        downloads::allow(session, &id, &browser.downloads);
        // A person's browser lets a page copy without asking, which the headless shell does not.
        let granted =
            shared.options.permissions.iter().chain(&[Permission::ClipboardWrite]).map(|name| (json!(name), "granted"));
        let rigged = super::tampering::PERMISSIONS.iter().filter(|_| shared.options.rig.is_some());
        let granted = granted.chain(rigged.map(|name| (json!(name), "granted")));
        for (name, setting) in PERMISSIONS.iter().map(|name| (json!(name), "prompt")).chain(granted) {
            let pinned = json!({ "permission": { "name": name }, "setting": setting, "browserContextId": id });
            session.send("Browser.setPermission", pinned);
        }
        session.send("Target.createTarget", json!({ "url": "about:blank", "browserContextId": id })).await?;
        // The browser attaches to a page before it answers for it.
        let (tab, set_up) = opened.try_recv().map_err(|_| Fault::from(End::Crashed))?;
        for reply in set_up {
            reply.await?;
        }
        Ok(Self { tab, shared, handle })
    }

    /// Closes its pages without asking them, so neither a dialog nor an endless loop can hold it up.
    pub async fn close(mut self) {
        if let Some(disposed) = self.handle.dispose() {
            let _ = tokio::time::timeout(CLOSING, disposed).await;
        }
    }
}

impl Shared {
    /// Takes in a new page: the context's first, or a popup.
    pub fn welcome(self: Arc<Self>, browser: &Session, session: Session, target_id: String) {
        let waiting = lock(&self.first_tab).take();
        if waiting.is_none() {
            lock(&self.traces).spoil();
        }
        let opening = Tab::attach(browser, session, target_id, self);
        if let Some(waiting) = waiting {
            let _ = waiting.send(opening);
        }
    }

    /// Sends commands to every window and frame that takes its own. One that has gone needs none.
    pub async fn tell_documents(&self, tell: impl Fn(&Session) -> Vec<Reply>) -> Result<(), Fault> {
        let documents = lock(&self.documents).clone();
        let sent: Vec<_> = documents.iter().flat_map(tell).collect();
        for reply in sent {
            match reply.await {
                Ok(_) | Err(Unanswered::Ended(End::Detached)) => {}
                Err(unanswered) => return Err(unanswered.into()),
            }
        }
        Ok(())
    }

    pub fn captures(&self, kind: &str) -> bool {
        self.capture.iter().any(|asked| asked == kind)
    }
}

impl Handle {
    fn dispose(&mut self) -> Option<Reply> {
        Some(self.browser.send("Target.disposeBrowserContext", json!({ "browserContextId": self.id.take()? })))
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.dispose();
    }
}
