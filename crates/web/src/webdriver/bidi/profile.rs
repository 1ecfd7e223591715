//! One user context, which shares nothing with any other, and the events of its windows and frames.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use candor_core::fault::Fault;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    Connection, SANDBOX,
    journal::Journal,
    window::{Report, Window, header},
};
use crate::{
    driver::{CallError, Decision, Download, DownloadState, Routes},
    lock,
    options::Options,
    script,
    webdriver::end::{Failure, text},
};

/// How the browsers say that a document went away during a call, or before it.
const GONE: &[&str] = &[
    "navigated",
    "Cannot find context",
    "context was destroyed",
    "context cleared",
    "AbortError",
    "discarded",
    "destroyed before",
];

pub struct Profile {
    pub id: String,
    pub connection: Connection,
    pub options: Options,
    /// The open ones, oldest first.
    pub windows: watch::Sender<Vec<Arc<Window>>>,
    pub journal: Mutex<Journal>,
    pub routes: Mutex<Routes>,
    /// With the address of each.
    pub downloads: watch::Sender<Vec<(String, Download)>>,
    /// The event of the last file chooser that opened.
    pub chooser: watch::Sender<Option<Value>>,
    documents_seen: AtomicU64,
    frames: Mutex<HashMap<String, Arc<Frame>>>,
    /// The requests that have been given the credentials once.
    authenticated: Mutex<HashSet<String>>,
}

/// A browsing context: a window's main frame, or one inside it.
struct Frame {
    window: Arc<Window>,
    /// Changes when its document goes.
    document: watch::Sender<()>,
    /// Held by the one task that waits for news of its requests.
    asking: Arc<tokio::sync::Mutex<()>>,
}

impl Profile {
    pub fn new(id: &str, connection: Connection, options: Options) -> Arc<Self> {
        let profile = Arc::new(Self {
            id: id.to_owned(),
            connection,
            options,
            windows: watch::Sender::default(),
            journal: Mutex::default(),
            routes: Mutex::default(),
            downloads: watch::Sender::default(),
            chooser: watch::Sender::default(),
            documents_seen: 0.into(),
            frames: Mutex::default(),
            authenticated: Mutex::default(),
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

    /// Awaits a function in the isolated world of a frame's document, and returns its JSON.
    pub async fn evaluate(self: &Arc<Self>, id: &str, function: &str, arguments: &[Value]) -> Result<Value, CallError> {
        let (value, news) = self.evaluate_and_report(id, function, arguments).await?;
        let turn = self.frame(id).and_then(|frame| frame.asking.clone().try_lock_owned().ok());
        if let (Some(mut version), Some(turn)) = (news, turn) {
            let (profile, id) = (self.clone(), id.to_owned());
            tokio::spawn(async move {
                let _turn = turn;
                while let Ok((_, Some(next))) = profile.evaluate_and_report(&id, "candorNews", &[version.into()]).await
                {
                    version = next;
                }
            });
        }
        Ok(value)
    }

    /// With the version of the document's report, if there is more to come.
    async fn evaluate_and_report(
        &self,
        id: &str,
        function: &str,
        arguments: &[Value],
    ) -> Result<(Value, Option<u64>), CallError> {
        let reporting = format!(
            "async (json) => globalThis.candorReport && ({})([(await ({function})(...JSON.parse(json))) ?? null, candorReport()])",
            script::STRINGIFY
        );
        let arguments = json!([{ "type": "string", "value": json!(arguments).to_string() }]);
        let mut answer = self.call(id, &reporting, &arguments).await?;
        // A document that the browser made itself gets no preload script.
        if answer["type"] == "undefined" {
            self.call(id, &super::isolated_world(), &json!([])).await?;
            answer = self.call(id, &reporting, &arguments).await?;
        }
        let (value, report): (Value, Report) =
            serde_json::from_str(text(&answer["value"])).map_err(|_| CallError::DocumentGone)?;
        let version = report.version;
        let has_more =
            self.frame(id).is_some_and(|frame| frame.window.on_report(id, report, &self.options.ignore_requests));
        Ok((value, has_more.then_some(version)))
    }

    /// Returns the result as the protocol describes values.
    pub async fn call(&self, id: &str, function: &str, arguments: &Value) -> Result<Value, CallError> {
        let mut document = self.frame(id).ok_or(CallError::DocumentGone)?.document.subscribe();
        let call = json!({
            "functionDeclaration": function, "arguments": arguments, "awaitPromise": true,
            "target": { "context": id, "sandbox": SANDBOX }, "serializationOptions": { "maxDomDepth": 0 },
        });
        let answer = tokio::select! {
            biased;
            answer = self.connection.send("script.callFunction", call) => answer,
            _ = document.changed() => return Err(CallError::DocumentGone),
        };
        match answer {
            Ok(mut answer) if answer["type"] == "success" => Ok(answer["result"].take()),
            Ok(answer) => {
                let thrown = text(&answer["exceptionDetails"]["text"]);
                Err(CallError::Failed(Fault::no_answer(format!("Candor's script failed in the page: {thrown}"))))
            }
            Err(failure) if is_gone(&failure) => Err(CallError::DocumentGone),
            Err(failure) => Err(CallError::Failed(failure.into())),
        }
    }

    pub fn lose(&self, fault: Fault) {
        self.windows.borrow().iter().for_each(|window| window.lose(fault.clone()));
    }

    pub fn on_event(&self, method: &str, event: &Value) {
        let id = event["context"].as_str().unwrap_or(text(&event["source"]["context"]));
        let (module, name) = method.split_once('.').unwrap_or_default();
        let is_new_document = matches!(name, "contextCreated" | "navigationCommitted");
        self.documents_seen.fetch_add(is_new_document.into(), Ordering::Relaxed);
        if name == "contextCreated" {
            return self.on_frame(id, event);
        }
        if event["isBlocked"] == true {
            self.unblock(name, &event["request"]);
        }
        let Some(frame) = self.frame(id) else { return };
        match (module, name) {
            ("log", _) => lock(&self.journal).on_log(event, &self.options),
            ("input", _) => drop(self.chooser.send_replace(Some(event.clone()))),
            ("network", _) if text(&event["request"]["url"]).starts_with("data:") => {}
            ("network", _) => {
                lock(&self.journal).on_network(name, event);
                frame.window.on_network(name, event, &self.options.ignore_requests);
            }
            // Windows that share a process stop together, so a dialog in one counts as a dialog in all.
            (_, "userPromptOpened" | "userPromptClosed" | "contextDestroyed") => {
                self.windows.borrow().iter().for_each(|window| window.on_navigation(name, event));
            }
            _ => frame.window.on_navigation(name, event),
        }
        match name {
            "navigationCommitted" => {
                frame.document.send_replace(());
                self.help_popup(id, &frame.window, event, 1);
            }
            "responseCompleted" if event["navigation"].is_string() => self.help_popup(id, &frame.window, event, 0),
            "contextDestroyed" => self.on_destroyed(id, event),
            "downloadWillBegin" | "downloadEnd" => self.on_download(event),
            _ => {}
        }
    }

    /// For a popup that has had that many documents. ChromeDriver may never say that its first page has come.
    fn help_popup(&self, id: &str, window: &Arc<Window>, event: &Value, commits: u64) {
        if window.id == id && self.windows.borrow().len() > 1 && window.peek(|state| state.commits == commits) {
            let (connection, window) = (self.connection.clone(), window.clone());
            let navigation = text(&event["navigation"]).to_owned();
            let is_redirect = event["response"]["status"].as_u64().is_some_and(|status| status / 100 == 3);
            tokio::spawn(async move {
                if !is_redirect && announce_realms(connection, &window.id).await.is_ok() {
                    window.arrive(&navigation);
                }
            });
        }
    }

    fn frame(&self, id: &str) -> Option<Arc<Frame>> {
        lock(&self.frames).get(id).cloned()
    }

    fn on_frame(&self, id: &str, event: &Value) {
        let window = match event["parent"].as_str() {
            Some(parent) => self.frame(parent).map(|parent| parent.window.clone()),
            None => (event["userContext"] == *self.id).then(|| Arc::new(Window::new(id))),
        };
        let Some(window) = window else { return };
        let frame = Frame { window: window.clone(), document: watch::Sender::default(), asking: Arc::default() };
        if lock(&self.frames).insert(id.to_owned(), Arc::new(frame)).is_none() && window.id == id {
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
            frame.window.lose(Fault::wrong("the window has closed"));
            self.windows.send_modify(|windows| windows.retain(|window| window.id != id));
        }
        frame.document.send_replace(());
    }

    fn on_download(&self, event: &Value) {
        let url = text(&event["url"]);
        self.downloads.send_modify(|downloads| {
            if let Some(name) = event["suggestedFilename"].as_str() {
                downloads.push((url.to_owned(), Download { name: name.to_owned(), state: DownloadState::UnderWay }));
            } else if let Some((_, ended)) =
                downloads.iter_mut().find(|(own, it)| own == url && it.state == DownloadState::UnderWay)
            {
                ended.state =
                    event["filepath"].as_str().map_or(DownloadState::Failed, |path| DownloadState::Saved(path.into()));
            }
        });
    }

    /// Answers for a request that an intercept has stopped.
    fn unblock(&self, name: &str, request: &Value) {
        let (id, url) = (text(&request["request"]), text(&request["url"]));
        let string = |value: &str| json!({ "type": "string", "value": value });
        let (method, mut params) = if name == "authRequired" {
            let credentials = self.options.credentials.as_ref().filter(|_| self.options.trusts(url));
            let answer = match credentials.filter(|_| lock(&self.authenticated).insert(id.to_owned())) {
                Some(given) => json!({
                    "action": "provideCredentials",
                    "credentials": { "type": "password", "username": given.username, "password": given.password },
                }),
                None => json!({ "action": "cancel" }),
            };
            ("network.continueWithAuth", answer)
        } else {
            // ChromeDriver leaves the `Origin` header out, and a stub must answer it to be read from another origin.
            let referrer = header(request, "referer").and_then(|it| url::Url::parse(it).ok());
            let origin = referrer.map(|it| it.origin().ascii_serialization());
            let header = |name: &str| header(request, name).or(origin.as_deref().filter(|_| name == "origin"));
            match lock(&self.routes).decide(text(&request["method"]), url, header) {
                Decision::Continue => ("network.continueRequest", json!({})),
                Decision::Block => ("network.failRequest", json!({})),
                Decision::Answer { status, headers, body } => {
                    let headers: Value =
                        headers.iter().map(|(name, value)| json!({ "name": name, "value": string(value) })).collect();
                    (
                        "network.provideResponse",
                        // Chromium refuses a status that it has no phrase for.
                        json!({ "statusCode": status, "reasonPhrase": "Stubbed", "headers": headers, "body": string(&body) }),
                    )
                }
            }
        };
        params["request"] = json!(id);
        self.connection.tell(method, params);
    }
}

/// The first page of a same-origin popup keeps the realms of its blank page, while ChromeDriver waits for new ones for
/// ever. Restarting the page's runtime agent announces them again. Other drivers refuse the first command.
async fn announce_realms(connection: Connection, context: &str) -> Result<(), Failure> {
    let session = connection.send("goog:cdp.getSession", json!({ "context": context })).await?["session"].take();
    for method in ["Runtime.disable", "Runtime.enable"] {
        connection.tell("goog:cdp.sendCommand", json!({ "method": method, "params": {}, "session": session }));
    }
    Ok(())
}

pub fn is_gone(failure: &Failure) -> bool {
    failure.is("no such frame") || failure.mentions(GONE)
}
