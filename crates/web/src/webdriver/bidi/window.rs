//! What one window is doing, going by the browser's events and by its documents' own reports.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use candor_core::fault::Fault;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::watch;

use super::network;
use crate::{
    driver::{Activity, Dialog, Request},
    load_errors, lock,
    options::Regexes,
    webdriver::end::text,
};

/// How long the browser may take to announce a navigation. Some, as to `mailto:`, are never announced.
const ANNOUNCEMENT: Duration = Duration::from_secs(2);

pub struct Window {
    pub id: String,
    pub activity: watch::Sender<Activity>,
    state: Mutex<State>,
}

/// What [`Activity`] is made from.
#[derive(Default)]
pub struct State {
    navigation: Option<Navigation>,
    /// The ids of navigations that another overtook.
    overtaken: HashSet<String>,
    /// The navigation whose failure the window shows.
    failed: Option<(String, Fault)>,
    lost: Option<Fault>,
    /// Why the page may not show what the scenario set up.
    pub doubt: Option<Fault>,
    pub dialog: Option<Dialog>,
    /// The frame that opened the dialog, and what its field holds if it is a prompt.
    pub dialog_frame: String,
    pub default_answer: Option<String>,
    pub dialogs_closed: u64,
    /// With the frame that made each.
    requests: Vec<(String, Request)>,
    /// Chromium's events for one request can come in any order.
    finished: HashSet<String>,
    /// For each frame that is leaving its document: requests from before then are the old document's.
    cutoffs: HashMap<String, Instant>,
    reports: HashMap<String, Report>,
    /// Navigations announced since the current document came.
    pub announced: u64,
    pub commits: u64,
}

struct Navigation {
    /// None until the browser announces it.
    id: Option<String>,
    url: String,
    since: Instant,
    is_fetching: bool,
}

/// What `report.js` gives.
#[derive(Clone, Default, Deserialize)]
pub struct Report {
    document: f64,
    pub version: u64,
    pub late: bool,
    /// Told only where the interface sets a `clock`.
    pub has_worker: bool,
    departures: u64,
    unanswered: Vec<(i64, String, String, bool)>,
}

impl Window {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), activity: watch::Sender::default(), state: Mutex::default() }
    }

    /// Changes the state, and publishes the result.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        let result = change(&mut state);
        self.activity.send_modify(|activity| {
            let requests: Vec<_> = state.requests.iter().map(|(_, request)| request.clone()).collect();
            let open: HashSet<_> = requests.iter().map(|request| &request.id).collect();
            let ended = activity.requests.iter().filter(|request| !open.contains(&request.id)).count();
            let navigating = state.navigation.as_ref().map(|navigation| navigation.url.clone());
            activity.ended += ended as u64 + u64::from(activity.navigating.is_some() && navigating.is_none());
            let failed = state.failed.as_ref().map(|(_, fault)| fault);
            activity.broken = [&state.lost, &state.doubt].into_iter().flatten().chain(failed).next().cloned();
            (activity.navigating, activity.requests, activity.dialog) = (navigating, requests, state.dialog.clone());
        });
        result
    }

    pub fn peek<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&lock(&self.state))
    }

    pub fn lose(&self, fault: Fault) {
        self.update(|state| *state = State { lost: Some(fault), ..State::default() });
    }

    /// The window counts as navigating until the browser says where to, or has had its time to.
    pub fn expect(self: &Arc<Self>, url: &str) {
        let since = Instant::now();
        self.update(|state| {
            state.navigation.get_or_insert(Navigation { id: None, url: url.to_owned(), since, is_fetching: false });
        });
        let window = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(ANNOUNCEMENT).await;
            window.update(|state| state.navigation.take_if(|it| it.id.is_none() && it.since == since));
        });
    }

    pub fn is_awaiting(&self, navigation: &str) -> bool {
        self.peek(|state| state.navigation.as_ref().is_some_and(|it| it.id.as_deref() == Some(navigation)))
    }

    pub fn arrive(&self, navigation: &str) {
        self.update(|state| state.navigation.take_if(|it| it.id.as_deref() == Some(navigation)));
    }

    pub fn stop_expecting(&self) {
        self.update(|state| state.navigation.take_if(|navigation| navigation.id.is_none()));
    }

    /// Takes a report from the document in `frame`. Says whether it has requests whose end only it will tell.
    pub fn on_report(self: &Arc<Self>, frame: &str, mut report: Report, ignored: &Regexes) -> bool {
        report.unanswered.retain(|(_, _, url, _)| !ignored.any_matches(url));
        let (is_leaving, has_requests) = self.update(|state| {
            let before = state.reports.get(frame).filter(|before| before.document == report.document);
            if before.is_some_and(|before| before.version > report.version) {
                return (false, false);
            }
            let is_leaving = report.departures > before.map_or(0, |it| it.departures).max(state.announced);
            let named = |id: &i64| format!("page {} {id}", report.document);
            let unanswered: HashSet<_> = report.unanswered.iter().map(|(id, ..)| named(id)).collect();
            state
                .requests
                .retain(|(own, it)| own != frame || !it.id.starts_with("page ") || unanswered.contains(&it.id));
            for (id, method, url, is_script) in &report.unanswered {
                state.begin(frame, &named(id), method, url, *is_script);
            }
            state.reports.insert(frame.to_owned(), report);
            (is_leaving, !unanswered.is_empty())
        });
        if is_leaving && frame == self.id {
            self.expect("the next page");
        }
        has_requests
    }

    /// `name` is that of an event of the `browsingContext` module.
    pub fn on_navigation(&self, name: &str, event: &Value) {
        let [frame, id, url] = ["context", "navigation", "url"].map(|key| text(&event[key]));
        self.update(|state| {
            match name {
                "navigationStarted" => drop(state.cutoffs.insert(frame.to_owned(), Instant::now())),
                "navigationCommitted" => state.forget_document(frame),
                "contextDestroyed" => {
                    state.requests.retain(|(own, _)| own != frame);
                    state.dialog.take_if(|_| state.dialog_frame == frame);
                }
                "userPromptOpened" => {
                    state.dialog_frame = frame.to_owned();
                    state.default_answer = event["defaultValue"].as_str().map(str::to_owned);
                    state.dialog =
                        Some(Dialog { kind: text(&event["type"]).into(), message: text(&event["message"]).into() });
                }
                "userPromptClosed" => {
                    state.dialogs_closed += 1;
                    let closed = state.dialog.take();
                    if event["accepted"] == false && closed.is_some_and(|dialog| dialog.kind == "beforeunload") {
                        state.navigation = None;
                    }
                }
                _ => {}
            }
            if frame == self.id {
                state.on_main_frame(name, id, url);
            }
        });
    }

    /// `name` is that of an event of the `network` module.
    pub fn on_network(&self, name: &str, event: &Value, ignored: &Regexes) {
        let (request, frame) = (&event["request"], text(&event["context"]));
        let (url, navigation) = (text(&request["url"]), text(&event["navigation"]));
        let id = network::hop(event);
        let is_over = match name {
            "beforeRequestSent" => false,
            "responseStarted" => network::may_never_end(event),
            "responseCompleted" | "fetchError" => true,
            _ => return,
        };
        self.update(|state| {
            if is_over {
                state.requests.retain(|(_, open)| open.id != id);
                state.finished.insert(id);
            } else if network::is_awaited(request, ignored) {
                state.begin(frame, &id, text(&request["method"]), url, request["destination"] == "script");
            }
            if name == "responseStarted" && !navigation.is_empty() {
                state.cutoffs.insert(frame.to_owned(), Instant::now());
            }
            let Some(current) = state.navigation.as_mut().filter(|it| it.id.as_deref() == Some(navigation)) else {
                return;
            };
            current.is_fetching = true;
            if let Some(error) = event["errorText"].as_str() {
                state.navigation = None;
                if !error.ends_with("_ABORTED") {
                    state.failed = Some((navigation.to_owned(), load_errors::not_loaded(url, error)));
                }
            }
        });
    }
}

impl State {
    fn on_main_frame(&mut self, name: &str, id: &str, url: &str) {
        match name {
            "navigationStarted" => {
                let new =
                    Navigation { id: Some(id.into()), url: url.into(), since: Instant::now(), is_fetching: false };
                self.overtaken.extend(self.navigation.replace(new).and_then(|old| old.id));
                self.announced += 1;
            }
            "navigationCommitted" => {
                self.navigation.take_if(|_| !self.overtaken.contains(id));
                self.announced = self.navigation.is_some().into();
                self.commits += 1;
                self.failed.take_if(|(failed, _)| failed != id);
                if self.failed.is_none() && ["about:neterror", "about:certerror"].iter().any(|it| url.starts_with(it)) {
                    self.failed = Some((id.into(), load_errors::not_loaded("the page", url)));
                }
            }
            "navigationFailed" => drop(self.navigation.take_if(|it| it.id.as_deref() == Some(id))),
            "downloadWillBegin" => drop(self.navigation.take_if(|it| it.id.as_deref().is_none_or(|own| own == id))),
            "fragmentNavigated" | "historyUpdated" => {
                self.navigation
                    .take_if(|it| !it.is_fetching && (it.url == url || it.url == super::navigation::HISTORY));
            }
            _ => {}
        }
    }

    fn begin(&mut self, frame: &str, id: &str, method: &str, url: &str, is_script: bool) {
        if !self.finished.contains(id) && self.requests.iter().all(|(_, open)| open.id != id) {
            let request =
                Request { id: id.into(), method: method.into(), url: url.into(), is_script, started: Instant::now() };
            self.requests.push((frame.to_owned(), request));
        }
    }

    /// The browser says nothing more of the requests of a document that has gone.
    fn forget_document(&mut self, frame: &str) {
        let cutoff = self.cutoffs.remove(frame).unwrap_or_else(Instant::now);
        self.requests.retain(|(own, open)| own != frame || (open.started > cutoff && !open.id.starts_with("page ")));
        self.reports.remove(frame);
    }
}
