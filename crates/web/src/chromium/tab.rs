//! One page, with the frames and workers inside it, and what their events say that it is doing.

use std::sync::{Arc, Mutex, atomic::AtomicBool};

use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    connection::{End, Listener, Reply, Session},
    context::Shared,
    emulation, lock,
    message::Event,
    navigation::Progress,
    network::{self, NetworkEvent},
    requests::Requests,
    surface::Surface,
    targets::{self, Attached},
    uploads::Chooser,
    worlds::{self, Worlds},
};
use crate::{driver::Activity, evidence, script};

pub const UNREAD: &str = concat!("'use strict';\n", include_str!("unread.js"));

pub struct Tab {
    pub session: Session,
    /// The id of the main frame, which is also the target's.
    pub frame: String,
    pub activity: watch::Sender<Activity>,
    pub worlds: watch::Sender<Worlds>,
    pub progress: Mutex<Progress>,
    /// While no step is looking, nobody else would answer its dialogs.
    pub driven: AtomicBool,
    pub chooser: watch::Sender<Option<Chooser>>,
    /// What an HTML drag carries, once one has begun.
    pub dragged: watch::Sender<Option<Value>>,
    pub surface: Mutex<Surface>,
    requests: Mutex<Requests>,
    shared: Arc<Shared>,
}

impl Tab {
    pub fn attach(browser: &Session, session: Session, frame: String, shared: Arc<Shared>) -> (Arc<Self>, Vec<Reply>) {
        let tab = Arc::new(Self {
            session,
            frame,
            activity: watch::Sender::default(),
            worlds: watch::Sender::default(),
            progress: Mutex::default(),
            driven: true.into(),
            chooser: watch::Sender::default(),
            dragged: watch::Sender::default(),
            surface: Mutex::new(Surface::new(shared.headed)),
            requests: Mutex::default(),
            shared,
        });
        browser.adopt(&tab.session, tab.clone());
        lock(&tab.shared.tabs).add(&tab);
        let mut set_up = vec![tab.reset_size()];
        set_up.extend(tab.watch(&tab.session, true));
        (tab, set_up)
    }

    /// Subscribes to a paused target, and resumes it.
    fn watch(&self, session: &Session, has_documents: bool) -> Vec<Reply> {
        let mut sent = vec![session.tell("Runtime.enable"), network::enable(session)];
        if self.shared.captures(evidence::CONSOLE) {
            sent.push(session.tell("Log.enable"));
        }
        sent.extend(self.shared.rig(session, has_documents));
        if has_documents {
            sent.push(session.tell("Page.enable"));
            sent.push(session.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })));
            for (source, world) in [(UNREAD, ""), (script::MAIN_WORLD, ""), (script::ISOLATED_WORLD, worlds::NAME)] {
                let script = json!({ "source": source, "worldName": world, "runImmediately": true });
                sent.push(session.send("Page.addScriptToEvaluateOnNewDocument", script));
            }
            let mut documents = lock(&self.shared.documents);
            documents.retain(|known| known.end().is_none());
            documents.push(session.clone());
            sent.extend(emulation::apply(session, &self.shared.options));
            sent.extend(self.shared.add_init_scripts(session));
            sent.extend(self.shared.intercept(session));
        } else {
            sent.extend(emulation::apply_to_worker(session, &self.shared.options));
        }
        sent.extend([targets::attach_to_children(session), targets::resume(session)]);
        sent
    }

    fn on_child(self: Arc<Self>, parent: &Session, Attached { session_id, target_info }: Attached) {
        // It runs apart from the page, so it may still write after the page has been left.
        lock(&self.shared.traces).spoil();
        self.draw_whole();
        let session = parent.named(session_id);
        match target_info.kind.as_str() {
            kind @ ("iframe" | "worker") => {
                parent.adopt(&session, self.clone());
                self.watch(&session, kind == "iframe");
            }
            kind => {
                // A service worker starts as soon as any of its sessions resumes it.
                if kind == "service_worker" {
                    self.shared.rig(&session, false);
                }
                targets::dismiss(parent, &session);
            }
        }
    }

    fn on_network(&self, session: &Session, event: &Event<'_>) {
        let Some(read) = NetworkEvent::read(event) else { return };
        if matches!(&read, NetworkEvent::Sent(sent) if lock(&self.shared.unwatched).contains(&sent.request_id)) {
            return;
        }
        if self.shared.captures(evidence::NETWORK) {
            lock(&self.shared.journal).network.record_event(event);
        }
        lock(&self.shared.journal).traffic.on_network(&read);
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
        let field = |name: &str| event.read::<Value>().map(|mut params| params[name].take()).unwrap_or_default();
        match event.method.split_once('.').unwrap_or_default() {
            ("Network", _) => self.on_network(session, event),
            ("Page", "javascriptDialogOpening") => self.on_dialog(event),
            ("Page", "javascriptDialogClosed") => {
                self.on_page(event);
                lock(&self.shared.tabs).forget_dialog(&self.frame);
            }
            ("Page", "frameAttached") => {
                lock(&self.shared.journal).downloads.frames.extend(field("frameId").as_str().map(str::to_owned));
            }
            ("Page", "fileChooserOpened") => {
                self.chooser.send_replace(Some(Chooser { session: session.clone(), node: field("backendNodeId") }));
            }
            ("Page", _) => self.on_page(event),
            ("Input", "dragIntercepted") => drop(self.dragged.send_replace(Some(field("data")))),
            ("Fetch", "requestPaused") if self.shared.on_held_response(session, event) => {}
            ("Runtime", "bindingCalled") => self.shared.on_told(event),
            ("Fetch", _) => self.shared.on_held(session, event),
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
            lock(&self.shared.tabs).forget_dialog(&self.frame);
        }
        self.worlds.send_modify(|worlds| worlds.forget_session(session));
    }
}
