//! One user context, which shares nothing with any other, and the events of its windows and frames.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
};

use candor_core::fault::Fault;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    Connection,
    chromedriver::{self, Pauses},
    interception::Interception,
    journal::Journal,
    saved_state::is_empty_page,
    window::Window,
};
use crate::{
    driver::Download,
    lock,
    options::{Options, Origin},
    saved_state::Shelves,
    webdriver::end::text,
};

pub struct Profile {
    pub id: String,
    pub connection: Connection,
    pub options: Options,
    /// The open ones, oldest first.
    pub windows: watch::Sender<Vec<Arc<Window>>>,
    pub journal: Mutex<Journal>,
    pub interception: Mutex<Interception>,
    pub pauses: Pauses,
    pub shelves: Mutex<Shelves>,
    /// Storage is being copied, and no page may keep its window from leaving.
    pub is_backstage: AtomicBool,
    /// With the address of each.
    pub downloads: watch::Sender<Vec<(String, Download)>>,
    /// The event of the last file chooser that opened.
    pub chooser: watch::Sender<Option<Value>>,
    first_window: OnceLock<String>,
    documents_seen: AtomicU64,
    frames: Mutex<HashMap<String, Arc<Frame>>>,
}

/// A browsing context: a window's main frame, or one inside it.
pub struct Frame {
    pub window: Arc<Window>,
    pub address: Mutex<String>,
    /// Changes when its document goes.
    pub document: watch::Sender<()>,
    /// Held by the one task that waits for news of its requests.
    pub asking: Arc<tokio::sync::Mutex<()>>,
}

impl Profile {
    pub fn new(id: &str, connection: Connection, options: Options) -> Arc<Self> {
        let profile = Arc::new(Self {
            id: id.to_owned(),
            connection,
            options,
            windows: watch::Sender::default(),
            journal: Mutex::default(),
            interception: Mutex::default(),
            pauses: Pauses::default(),
            shelves: Mutex::default(),
            is_backstage: false.into(),
            downloads: watch::Sender::default(),
            chooser: watch::Sender::default(),
            first_window: OnceLock::new(),
            documents_seen: 0.into(),
            frames: Mutex::default(),
        });
        profile.connection.listen(&profile);
        profile
    }

    pub fn documents_seen(&self) -> u64 {
        self.documents_seen.load(Ordering::Relaxed)
    }

    /// The window's own, and those inside it.
    pub fn frames_of(&self, window: &Window) -> Vec<String> {
        lock(&self.frames).iter().filter(|(_, frame)| frame.window.id == window.id).map(|(id, _)| id.clone()).collect()
    }

    pub fn lose(&self, fault: Fault) {
        self.windows.borrow().iter().for_each(|window| window.lose(fault.clone()));
    }

    pub fn on_event(&self, method: &str, event: &Value) {
        if chromedriver::EVENTS.contains(&method) {
            return self.on_devtools_event(method, event);
        }
        let id = event["context"].as_str().unwrap_or(text(&event["source"]["context"]));
        let (module, name) = method.split_once('.').unwrap_or_default();
        let is_new_document = matches!(name, "contextCreated" | "navigationCommitted");
        self.documents_seen.fetch_add(is_new_document.into(), Ordering::Relaxed);
        if name == "contextCreated" {
            return self.on_frame(id, event);
        }
        if event["isBlocked"] == true {
            let (method, params) = lock(&self.interception).release(name, event, &self.options);
            self.answer_held(method, params);
        }
        let frame = self.frame(id);
        // ChromeDriver gives a worker's requests no frame.
        if module == "network" && (frame.is_some() || event["userContext"] == *self.id) {
            self.on_network(name, event, frame.as_deref());
        }
        let Some(frame) = frame else { return };
        match (module, name) {
            ("log", _) => lock(&self.journal).on_log(event, &self.options),
            ("input", _) => drop(self.chooser.send_replace(Some(event.clone()))),
            ("network", _) => {}
            (_, "userPromptOpened") if self.is_backstage.load(Ordering::Relaxed) => {
                self.connection.tell("browsingContext.handleUserPrompt", json!({ "context": id, "accept": true }));
            }
            // Windows that share a process stop together, so a dialog in one counts as a dialog in all.
            (_, "userPromptOpened" | "userPromptClosed" | "contextDestroyed") => {
                self.windows.borrow().iter().for_each(|window| window.on_navigation(name, event));
            }
            _ => frame.window.on_navigation(name, event),
        }
        match name {
            "navigationCommitted" => {
                *lock(&frame.address) = text(&event["url"]).to_owned();
                frame.document.send_replace(());
                self.note_document(id, &frame.window, &event["url"]);
                self.help_popup(id, &frame.window, event, 1);
            }
            "navigationStarted" => self.follow_popup(id, &frame.window, text(&event["navigation"])),
            "responseCompleted" if event["navigation"].is_string() => {
                if frame.window.id == id && frame.window.peek(|state| state.commits == 0) {
                    self.note_document(id, &frame.window, &event["request"]["url"]);
                }
                self.help_popup(id, &frame.window, event, 0);
            }
            "contextDestroyed" => self.on_destroyed(id, event),
            "downloadWillBegin" | "downloadEnd" => self.on_download(event),
            _ => {}
        }
    }

    pub fn frame(&self, id: &str) -> Option<Arc<Frame>> {
        lock(&self.frames).get(id).cloned()
    }

    pub(super) fn is_popup(&self, window: &str) -> bool {
        self.first_window.get().is_some_and(|first| first != window)
    }

    fn on_frame(&self, id: &str, event: &Value) {
        let window = match event["parent"].as_str() {
            Some(parent) => self.frame(parent).map(|parent| parent.window.clone()),
            None => (event["userContext"] == *self.id).then(|| Arc::new(Window::new(id))),
        };
        let Some(window) = window else { return };
        let frame = Frame {
            window: window.clone(),
            address: Mutex::default(),
            document: watch::Sender::default(),
            asking: Arc::default(),
        };
        if lock(&self.frames).insert(id.to_owned(), Arc::new(frame)).is_none() && window.id == id {
            self.first_window.get_or_init(|| id.to_owned());
            self.windows.send_modify(|windows| windows.push(window));
        }
    }

    /// The browser announces only the outermost of the frames that go.
    fn on_destroyed(&self, id: &str, event: &Value) {
        for child in event["children"].as_array().into_iter().flatten() {
            self.on_destroyed(text(&child["context"]), child);
        }
        let Some(frame) = lock(&self.frames).remove(id) else { return };
        frame.window.on_navigation("contextDestroyed", event);
        if frame.window.id == id {
            // Firefox closes a window whose page has crashed. An app seldom closes one that it did not open.
            frame.window.lose(match self.is_popup(id) {
                true => Fault::wrong("the window has closed"),
                false => Fault::no_answer("the page crashed, or the window has closed"),
            });
            self.windows.send_modify(|windows| windows.retain(|window| window.id != id));
        }
        frame.document.send_replace(());
    }

    fn on_network(&self, name: &str, event: &Value, frame: Option<&Frame>) {
        if text(&event["request"]["url"]).starts_with("data:") || is_empty_page(event) {
            return;
        }
        lock(&self.journal).on_network(name, event, &self.options);
        let windows = self.windows.borrow().clone();
        let is_popup = frame.is_some_and(|frame| self.is_popup(&frame.window.id));
        if name == "responseStarted"
            && let Some(fault) = lock(&self.interception).escape(event, is_popup, &self.options)
        {
            windows.iter().for_each(|window| window.update(|state| state.doubt = Some(fault.clone())));
        }
        if let Some(frame) = frame {
            frame.window.on_network(name, event, &self.options.ignore_requests);
        }
    }

    fn note_document(&self, id: &str, window: &Window, address: &Value) {
        let origin = Origin::of(text(address)).map_or_else(|| text(address).to_owned(), |origin| origin.0);
        lock(&self.shelves).note(&window.id, window.id == id, &origin);
    }
}
