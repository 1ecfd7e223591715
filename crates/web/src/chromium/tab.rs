//! One page, with the frames and workers inside it, and what their events say that it is doing.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;

use super::{
    capture,
    connection::{End, Listener, Reply, Session},
    context::Shared,
    lock,
    message::Event,
    navigation::Progress,
    network::NetworkEvent,
    requests::Requests,
    targets::{self, Attached},
    worlds::{self, Worlds},
};
use crate::{
    driver::{Activity, Dialog},
    script,
};

/// The size that a maximized window has, and the least that the screen reports.
pub const SCREEN: (u32, u32) = (1920, 1080);

const UNREAD: &str = concat!("'use strict';\n", include_str!("unread.js"));

pub struct Tab {
    pub session: Session,
    /// The id of the main frame, which is also the target's.
    pub frame: String,
    pub activity: watch::Sender<Activity>,
    pub worlds: watch::Sender<Worlds>,
    pub progress: Mutex<Progress>,
    /// While no step is looking, nobody else would answer its dialogs.
    pub driven: AtomicBool,
    requests: Mutex<Requests>,
    shared: Arc<Shared>,
}

impl Tab {
    pub fn attach(
        browser: &Session,
        session: Session,
        frame: String,
        shared: Arc<Shared>,
        driven: bool,
    ) -> (Arc<Self>, Vec<Reply>) {
        let tab = Arc::new(Self {
            session,
            frame,
            activity: watch::Sender::default(),
            worlds: watch::Sender::default(),
            progress: Mutex::default(),
            driven: driven.into(),
            requests: Mutex::default(),
            shared,
        });
        browser.adopt(&tab.session, tab.clone());
        let mut set_up = Vec::from_iter(driven.then(|| tab.reset_size()));
        set_up.extend(tab.watch(&tab.session, true));
        (tab, set_up)
    }

    pub fn resize(&self, width: u32, height: u32) -> Reply {
        let metrics = json!({
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false,
            "screenWidth": width.max(SCREEN.0), "screenHeight": height.max(SCREEN.1),
        });
        self.session.send("Emulation.setDeviceMetricsOverride", metrics)
    }

    pub fn reset_size(&self) -> Reply {
        let viewport = self.shared.options.viewport;
        self.resize(viewport.width.get().into(), viewport.height.get().into())
    }

    /// Subscribes to a paused target, and resumes it.
    fn watch(&self, session: &Session, has_documents: bool) -> Vec<Reply> {
        // Bodies are never read back, so the browser need not keep them.
        let unbuffered = json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 });
        let mut sent = vec![session.tell("Runtime.enable"), session.send("Network.enable", unbuffered)];
        if self.shared.captures(capture::CONSOLE) {
            sent.push(session.tell("Log.enable"));
        }
        if has_documents {
            sent.push(session.tell("Page.enable"));
            sent.push(session.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
            for (source, world) in [(UNREAD, ""), (script::MAIN_WORLD, ""), (script::ISOLATED_WORLD, worlds::NAME)] {
                let script = json!({ "source": source, "worldName": world, "runImmediately": true });
                sent.push(session.send("Page.addScriptToEvaluateOnNewDocument", script));
            }
        }
        sent.extend([targets::attach_to_children(session), targets::resume(session)]);
        sent
    }

    fn on_child(self: Arc<Self>, parent: &Session, Attached { session_id, target_info }: Attached) {
        // It runs apart from the page, so it may still write after the page has been left.
        lock(&self.shared.traces).spoil();
        let session = parent.named(session_id);
        match target_info.kind.as_str() {
            kind @ ("iframe" | "worker") => {
                parent.adopt(&session, self.clone());
                self.watch(&session, kind == "iframe");
            }
            _ => targets::dismiss(parent, &session),
        }
    }

    fn on_dialog(&self, event: &Event<'_>) {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Opening {
            r#type: String,
            message: String,
        }
        let Opening { r#type: kind, message } = event.read().unwrap_or_default();
        if self.driven.load(Ordering::Relaxed) {
            self.activity.send_modify(|activity| activity.dialog = Some(Dialog { kind, message }));
        } else {
            self.session.send("Page.handleJavaScriptDialog", json!({ "accept": kind == "beforeunload" }));
        }
    }

    fn on_network(&self, session: &Session, event: &Event<'_>) {
        let Some(read) = NetworkEvent::read(event) else { return };
        if matches!(&read, NetworkEvent::Sent(sent) if lock(&self.shared.unwatched).contains(&sent.request_id)) {
            return;
        }
        if self.shared.captures(capture::NETWORK) {
            lock(&self.shared.journal).network.record(event);
        }
        lock(&self.shared.traces).on_network(&read);
        lock(&self.progress).on_network(&read);
        let ignored = &self.shared.options.ignore_requests;
        self.update_requests(|requests, activity| requests.on_network(activity, session, &read, ignored));
    }

    /// `change` says whether it changed anything.
    pub fn update_requests(&self, change: impl FnOnce(&mut Requests, &mut Activity) -> bool) {
        self.activity.send_if_modified(|activity| change(&mut lock(&self.requests), activity));
    }

    pub fn shared(&self) -> &Shared {
        &self.shared
    }
}

impl Listener for Tab {
    fn event(self: Arc<Self>, session: &Session, event: &Event<'_>) {
        match event.method.split_once('.').unwrap_or_default() {
            ("Network", _) => self.on_network(session, event),
            ("Page", "javascriptDialogOpening") => self.on_dialog(event),
            ("Page", _) => self.on_page(event),
            ("Runtime", name) if name.starts_with("executionContext") => {
                self.worlds.send_modify(|worlds| worlds.on_event(session, event));
            }
            ("Runtime" | "Log", _) => lock(&self.shared.journal).on_event(event, &self.shared),
            _ => {
                if let Some(attached) = event.named(targets::ATTACHED) {
                    self.on_child(session, attached);
                }
            }
        }
    }

    fn ended(&self, session: &Session, end: End) {
        self.update_requests(|requests, activity| requests.forget_session(activity, session));
        if session.id() == self.session.id() {
            self.activity.send_modify(|activity| {
                *activity = Activity { ended: activity.ended, broken: Some(end.into()), ..Activity::default() };
            });
        }
        self.worlds.send_modify(|worlds| worlds.forget_session(session));
    }
}
