//! New pages, frames and workers. Each starts paused, so that nothing it does is missed, and each is resumed.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use serde::Deserialize;
use serde_json::json;

use super::{
    connection::{Deaf, Listener, Reply, Session, Unanswered},
    context::Shared,
    lock,
    message::Event,
};

pub const ATTACHED: &str = "Target.attachedToTarget";

/// Hands the browser's top-level targets to the contexts that they belong to.
#[derive(Default)]
pub struct Targets(Mutex<HashMap<String, Weak<Shared>>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attached {
    pub session_id: String,
    pub target_info: Target,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Target {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    browser_context_id: String,
}

impl Targets {
    pub fn expect(&self, context_id: &str, context: &Arc<Shared>) {
        let mut contexts = lock(&self.0);
        contexts.retain(|_, context| context.strong_count() > 0);
        contexts.insert(context_id.to_owned(), Arc::downgrade(context));
    }
}

impl Listener for Targets {
    fn event(self: Arc<Self>, browser: &Session, event: &Event<'_>) {
        if event.method.starts_with("Browser.download") {
            let contexts: Vec<_> = lock(&self.0).values().filter_map(Weak::upgrade).collect();
            return contexts.iter().for_each(|context| context.on_download(event));
        }
        let Some(Attached { session_id, target_info: target }) = event.named(ATTACHED) else { return };
        let session = browser.named(session_id);
        let context = lock(&self.0).get(&target.browser_context_id).and_then(Weak::upgrade);
        match context {
            Some(context) if target.kind == "page" => return context.welcome(browser, session, target.target_id),
            Some(context) if target.kind.ends_with("worker") => {
                lock(&context.traces).spoil();
                lock(&context.unwatched).push(target.target_id);
                if context.options.rig.is_some() {
                    return context.fence(browser, &session);
                }
                return context.watch_worker(browser, session);
            }
            _ => {}
        }
        dismiss(browser, &session);
    }
}

/// The id of the context that a target is in.
pub async fn context_of(browser: &Session, target_id: &str) -> Result<String, Unanswered> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Described {
        target_info: Target,
    }
    let described: Described = browser.send("Target.getTargetInfo", json!({ "targetId": target_id })).read().await?;
    Ok(described.target_info.browser_context_id)
}

pub fn attach_to_children(session: &Session) -> Reply {
    session.send("Target.setAutoAttach", json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }))
}

pub fn resume(session: &Session) -> Reply {
    session.tell("Runtime.runIfWaitingForDebugger")
}

/// Lets a target run unwatched.
pub fn dismiss(parent: &Session, session: &Session) {
    parent.adopt(session, Arc::new(Deaf));
    resume(session);
}
