//! Requests that are held on their way out: for stubs and blocks, and to add headers and credentials.

use std::collections::HashSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::{fault::Fault, ports::async_trait};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    connection::{Reply, Session},
    context::Shared,
    lock,
    message::Event,
    network::Request,
    page::ChromiumPage,
    tampering::Tampering,
};
use crate::driver::{Decision, Routes, Stubs};

#[derive(Default)]
pub struct Interception {
    routes: Routes,
    /// Requests that have been given the credentials. A second challenge means that those are wrong.
    challenged: HashSet<String>,
    pub(super) tampering: Option<Tampering>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Held {
    request_id: String,
    request: Request,
    resource_type: String,
    auth_challenge: Challenge,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Challenge {
    source: String,
    origin: String,
}

#[async_trait]
impl Stubs for ChromiumPage {
    async fn route(&self, routes: Routes) -> Result<(), Fault> {
        let tab = self.tab()?;
        let shared = tab.shared();
        lock(&shared.traces).spoil();
        lock(&shared.interception).routes = routes;
        let held: Vec<_> = lock(&shared.workers).iter().filter_map(|worker| shared.hold(worker)).collect();
        for reply in held {
            // One that has stopped makes no requests.
            let _ = reply.await;
        }
        shared.tell_documents(|session| shared.intercept(session)).await
    }
}

impl Shared {
    /// For a window, or a frame in a process of its own.
    pub fn intercept(&self, session: &Session) -> Vec<Reply> {
        let mut sent = Vec::from_iter(self.hold(session));
        if self.has_routes() {
            // What the cache or a service worker answers never goes out.
            sent.push(session.send("Network.setCacheDisabled", json!({ "cacheDisabled": true })));
            sent.push(session.send("Network.setBypassServiceWorker", json!({ "bypass": true })));
        }
        sent
    }

    /// Holds no more requests than it must: each costs a round trip.
    pub fn hold(&self, session: &Session) -> Option<Reply> {
        let trusted = self.options.trusted_origins.iter().filter(|_| self.options.identifies_itself());
        let addresses =
            if self.has_routes() { vec!["*".into()] } else { Vec::from_iter(trusted.map(|it| format!("{}/*", it.0))) };
        let patterns: Vec<_> =
            addresses.iter().map(|it| json!({ "urlPattern": it })).chain(self.rigged_patterns()).collect();
        let handles_auth = self.options.credentials.is_some();
        (!patterns.is_empty())
            .then(|| session.send("Fetch.enable", json!({ "patterns": patterns, "handleAuthRequests": handles_auth })))
    }

    /// Whether a stub or block takes it.
    pub fn is_routed(&self, Request { method, url, headers }: &Request) -> bool {
        lock(&self.interception).routes.decide(method, url, |name| headers.get(name)) != Decision::Continue
    }

    fn has_routes(&self) -> bool {
        !lock(&self.interception).routes.0.is_empty()
    }

    /// Takes the events of the `Fetch` domain.
    pub fn on_held(&self, session: &Session, event: &Event<'_>) {
        let Some(held) = event.read::<Held>() else { return };
        let (method, mut params) = match event.method {
            "Fetch.authRequired" => ("Fetch.continueWithAuth", json!({ "authChallengeResponse": self.sign_in(&held) })),
            _ => self.decide(&held.request, &held.resource_type),
        };
        params["requestId"] = json!(held.request_id);
        session.send(method, params);
    }

    fn decide(&self, request: &Request, kind: &str) -> (&'static str, Value) {
        let Request { method, url, headers } = request;
        let entry = |name: &str, value: &str| json!({ "name": name, "value": value });
        let added = &self.options.headers.0;
        let routed = lock(&self.interception).routes.decide(method, url, |name| headers.get(name));
        match if routed == Decision::Continue { self.admit(request, kind) } else { routed } {
            Decision::Block => ("Fetch.failRequest", json!({ "errorReason": "BlockedByClient" })),
            Decision::Answer { status, headers, body } => {
                let headers: Value = headers.iter().map(|(name, value)| entry(name, value)).collect();
                // The browser refuses a status that it has no phrase for.
                let phrase = http::StatusCode::from_u16(status).ok().and_then(|it| it.canonical_reason());
                let answer = json!({
                    "responseCode": status, "responsePhrase": phrase.unwrap_or("Unknown"),
                    "responseHeaders": headers, "body": BASE64_STANDARD.encode(&*body),
                });
                ("Fetch.fulfillRequest", answer)
            }
            Decision::Continue if !added.is_empty() && self.options.trusts(url) => {
                let own = headers.0.iter().filter(|(name, _)| !self.options.headers.has(name));
                let headers: Value = own.chain(added).map(|(name, value)| entry(name, value)).collect();
                ("Fetch.continueRequest", json!({ "headers": headers }))
            }
            Decision::Continue => ("Fetch.continueRequest", json!({})),
        }
    }

    fn sign_in(&self, Held { request_id, auth_challenge: challenge, .. }: &Held) -> Value {
        let is_due = challenge.source != "Proxy"
            && self.options.trusts(&challenge.origin)
            && lock(&self.interception).challenged.insert(request_id.clone());
        let Some(given) = self.options.credentials.as_ref().filter(|_| is_due) else {
            return json!({ "response": "CancelAuth" });
        };
        // The browser would offer them to the next scenario's server before it is asked.
        lock(&self.traces).spoil();
        json!({ "response": "ProvideCredentials", "username": given.username, "password": given.password })
    }
}
