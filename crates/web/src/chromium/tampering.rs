//! Carries out what a trial's [`Tamper`] decides.
//!
//! A context is rigged when it is made, and then serves only trials of the same rig: its caches hold rewritten scripts.

use std::sync::{Arc, Weak};

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::{
    fault::Fault,
    ports::{Admission, Head, Outgoing, Purpose, Sign, TELL, Tamper},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    connection::{Listener, Reply, Session},
    context::Shared,
    lock,
    message::Event,
    network::Request,
    page::ChromiumPage,
    targets,
};
use crate::{
    driver::{AddressPattern, Decision, MainWorld, Route, Routes},
    script,
};

/// A rewritten document has no address of its own, so the browser takes it for a public one and keeps it from
/// loopback ports. Versions differ in what they call the permission, and refuse the names that they do not know.
pub const PERMISSIONS: &[&str] = &["local-network-access", "local-network", "loopback-network"];

/// They describe the body that the server sent.
const STALE_HEADERS: &[&str] = &["content-encoding", "content-length", "content-digest", "integrity-policy"];

#[derive(Clone)]
pub struct Tampering {
    tamper: Arc<dyn Tamper>,
    /// What a page does while it is being left depends on how it is left, so it is not reported.
    is_over: bool,
}

/// Hears a service worker or a shared worker. It may pass on what a mutated page gives it.
struct Fence(Weak<Shared>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answered {
    request_id: String,
    request: Request,
    resource_type: String,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

impl ChromiumPage {
    pub(super) async fn obey(&self, tamper: &Arc<dyn Tamper>) -> Result<(), Fault> {
        let tampering = Tampering { tamper: tamper.clone(), is_over: false };
        lock(&self.tab()?.shared().interception).tampering = Some(tampering);
        self.add_init_script(&format!("() => {{\n{}\n}}", tamper.page_script())).await
    }
}

impl Shared {
    /// Prepares a paused window, frame or worker.
    pub fn rig(&self, session: &Session, has_documents: bool) -> Vec<Reply> {
        if self.options.rig.is_none() {
            return Vec::new();
        }
        let mut sent = vec![session.send("Runtime.addBinding", json!({ "name": TELL }))];
        if has_documents {
            sent.extend([
                session.send("Page.setBypassCSP", json!({ "enabled": true })),
                session.send("Network.setBypassServiceWorker", json!({ "bypass": true })),
                session.send("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script::TRIAL })),
            ]);
        } else if let Some(Tampering { tamper, .. }) = self.tampering() {
            let expression = format!("(() => {{{}\n}})()", tamper.worker_script());
            sent.push(session.send("Runtime.evaluate", json!({ "expression": expression })));
        }
        sent
    }

    /// Resumes a paused worker that belongs to no tab, and keeps it from the hosts that a page is kept from.
    pub fn fence(self: Arc<Self>, browser: &Session, worker: &Session) {
        browser.adopt(worker, Arc::new(Fence(Arc::downgrade(&self))));
        worker.send("Fetch.enable", json!({ "patterns": [{ "urlPattern": "http*", "resourceType": "XHR" }] }));
        self.rig(worker, false);
        targets::resume(worker);
    }

    /// What a rigged context holds. `XHR` stands for `fetch` and event streams too, and `Other` for a worker's script.
    pub fn rigged_patterns(&self) -> Vec<Value> {
        let stages: [(_, &[_]); 2] =
            [("Request", &["Document", "XHR", "Ping"]), ("Response", &["Document", "XHR", "Script", "Other"])];
        let patterns = stages.into_iter().filter(|_| self.options.rig.is_some()).flat_map(|(stage, kinds)| {
            kinds.iter().map(move |kind| json!({ "urlPattern": "http*", "resourceType": kind, "requestStage": stage }))
        });
        patterns.collect()
    }

    /// For a request that no stub takes.
    pub fn admit(&self, request: &Request, kind: &str) -> Decision {
        let Some(Tampering { tamper, .. }) = self.tampering() else { return Decision::Continue };
        if !matches!(kind, "Document" | "XHR" | "Fetch" | "EventSource" | "Ping") {
            return Decision::Continue;
        }
        match tamper.admit(&outgoing(request, kind)) {
            Admission::Pass => Decision::Continue,
            Admission::Block => Decision::Block,
            Admission::Refuse(status) => {
                let (method, address) = (request.method.clone(), AddressPattern::parse("*").expect("it takes all"));
                let stub = Route::Stub { method, address, status, media_type: "text/plain".into(), body: "".into() };
                Routes(vec![stub]).decide(&request.method, &request.url, |name| request.headers.get(name))
            }
        }
    }

    /// Says whether the event was about a held response, which is then taken care of.
    pub fn on_held_response(&self, session: &Session, event: &Event<'_>) -> bool {
        let is_response = |held: &Answered| held.response_status_code.is_some() || held.response_error_reason.is_some();
        let Some(held) = self.options.rig.and_then(|_| event.read().filter(is_response)) else { return false };
        tokio::spawn(pass_on(session.clone(), self.tampering().map(|it| it.tamper), held));
        true
    }

    pub fn on_told(&self, event: &Event<'_>) {
        #[derive(Deserialize)]
        struct Called {
            name: String,
            payload: String,
        }

        if let (Some(Tampering { tamper, is_over: false }), Some(called)) = (self.tampering(), event.read::<Called>())
            && called.name == TELL
        {
            tamper.hear(Sign::Told(&called.payload));
        }
    }

    /// Requests still go by the tamper, so that none gets out that it would stop.
    pub fn end_trial(&self) {
        lock(&self.interception).tampering.iter_mut().for_each(|tampering| tampering.is_over = true);
    }

    fn tampering(&self) -> Option<Tampering> {
        lock(&self.interception).tampering.clone()
    }
}

impl Listener for Fence {
    fn event(self: Arc<Self>, worker: &Session, event: &Event<'_>) {
        if let Some(shared) = self.0.upgrade().filter(|_| event.method == "Runtime.bindingCalled") {
            return shared.on_told(event);
        }
        let Some(Answered { request_id, request, .. }) = event.named("Fetch.requestPaused") else { return };
        let admits = |it: Tampering| it.tamper.admit(&outgoing(&request, "Other")) == Admission::Pass;
        if self.0.upgrade().and_then(|shared| shared.tampering()).is_some_and(admits) {
            worker.send("Fetch.continueRequest", json!({ "requestId": request_id }));
        } else {
            worker.send("Fetch.failRequest", json!({ "requestId": request_id, "errorReason": "BlockedByClient" }));
        }
    }
}

async fn pass_on(session: Session, tamper: Option<Arc<dyn Tamper>>, held: Answered) {
    let id = json!({ "requestId": held.request_id });
    let headers = held.response_headers.into_iter().map(|Header { name, value }| (name, value)).collect();
    let head = Head { status: held.response_status_code.unwrap_or_default(), headers };
    let rewritten = match (tamper, held.response_error_reason) {
        (Some(tamper), None) => {
            let body = Box::pin(read_body(session.clone(), id.clone()));
            tamper.rewrite(&outgoing(&held.request, &held.resource_type), &head, body).await
        }
        (Some(tamper), Some(reason)) if reason != "Aborted" => {
            tamper.hear(Sign::Unanswered);
            None
        }
        _ => None,
    };
    let Some(body) = rewritten else { return drop(session.send("Fetch.continueRequest", id)) };
    let kept = head.headers.iter().filter(|(name, _)| !STALE_HEADERS.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let headers: Value = kept.map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let phrase = http::StatusCode::from_u16(head.status).ok().and_then(|it| it.canonical_reason());
    let answer = json!({
        "requestId": held.request_id, "responseCode": head.status, "responsePhrase": phrase.unwrap_or("Unknown"),
        "responseHeaders": headers, "body": BASE64_STANDARD.encode(&*body),
    });
    session.send("Fetch.fulfillRequest", answer);
}

async fn read_body(session: Session, id: Value) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Read {
        body: String,
        base64_encoded: bool,
    }

    let Read { body, base64_encoded } = session.send("Fetch.getResponseBody", id).read().await.ok()?;
    if base64_encoded { BASE64_STANDARD.decode(body).ok() } else { Some(body.into_bytes()) }
}

fn outgoing(request: &Request, kind: &str) -> Outgoing {
    let purpose = match kind {
        "Document" => Purpose::Document,
        "Script" => Purpose::Script,
        _ if request.headers.get("accept") == Some("text/event-stream") => Purpose::Other,
        "XHR" | "Fetch" => Purpose::Call,
        _ => Purpose::Other,
    };
    Outgoing { method: request.method.clone(), url: request.url.clone(), purpose }
}
