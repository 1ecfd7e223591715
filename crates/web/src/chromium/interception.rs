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
        shared.tell_documents(|session| shared.intercept(session)).await
    }
}

impl Shared {
    /// Holds no more requests than it must: each costs a round trip.
    pub fn intercept(&self, session: &Session) -> Vec<Reply> {
        let hold = |mut patterns: Vec<Value>| {
            patterns.extend(self.rigged_patterns());
            let handles_auth = self.options.credentials.is_some();
            session.send("Fetch.enable", json!({ "patterns": patterns, "handleAuthRequests": handles_auth }))
        };
        if !lock(&self.interception).routes.0.is_empty() {
            // What the cache or a service worker answers never goes out.
            return vec![
                hold(vec![json!({ "urlPattern": "*" })]),
                session.send("Network.setCacheDisabled", json!({ "cacheDisabled": true })),
                session.send("Network.setBypassServiceWorker", json!({ "bypass": true })),
            ];
        }
        let trusted = self.options.trusted_origins.iter().map(|it| json!({ "urlPattern": format!("{}/*", it.0) }));
        let trusted: Vec<_> = trusted.filter(|_| self.options.identifies_itself()).collect();
        Vec::from_iter((!trusted.is_empty() || self.options.rig.is_some()).then(|| hold(trusted)))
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
                let own = headers.0.iter().filter(|(name, _)| !added.keys().any(|it| it.eq_ignore_ascii_case(name)));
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
