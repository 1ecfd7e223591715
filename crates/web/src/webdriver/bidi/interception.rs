//! Requests that are held on their way out: for stubs and blocks, and to add headers and credentials.

use std::collections::{HashMap, HashSet};

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::{Value, json};

use super::{
    BidiPage, MISSES,
    network::{header, hop},
    saved_state::{EMPTY_PAGE, is_empty_page},
};
use crate::{
    driver::{Decision, Routes, Stubs},
    lock,
    options::{Options, Origin},
    webdriver::end::text,
};

/// It tells a stub's answer from a server's. Chromium also refuses a status that it has no phrase for.
const STUBBED: &str = "Stubbed";

#[derive(Default)]
pub struct Interception {
    routes: Routes,
    /// By the browser's clock.
    routed_at_ms: f64,
    /// The hops that have been held.
    held: HashSet<String>,
    /// Whether each request's latest hop is to a trusted origin. Firefox can name an earlier one in a challenge.
    is_trusted: HashMap<String, bool>,
    /// Requests that have been given the credentials. A second challenge means that those are wrong.
    challenged: HashSet<String>,
}

#[async_trait]
impl Stubs for BidiPage {
    async fn route(&self, routes: Routes) -> Result<(), Fault> {
        // What the cache answers never goes out.
        self.lasting("cache", "network.setCacheBehavior", json!({ "cacheBehavior": "bypass" }), |_| {
            ("network.setCacheBehavior", json!({ "cacheBehavior": "default" }))
        })
        .await?;
        self.intercept("beforeRequestSent").await?;
        let now = self.read("() => Date.now()").await?.as_f64().unwrap_or_default();
        let mut interception = lock(&self.profile.interception);
        (interception.routes, interception.routed_at_ms) = (routes, now);
        Ok(())
    }
}

impl BidiPage {
    pub(super) async fn intercept(&self, phase: &'static str) -> Result<(), Fault> {
        self.lasting(phase, "network.addIntercept", json!({ "phases": [phase] }), removal).await
    }
}

pub fn removal(added: Value) -> (&'static str, Value) {
    ("network.removeIntercept", added)
}

impl Interception {
    /// The command that lets a held request go on.
    pub fn release(&mut self, name: &str, event: &Value, options: &Options) -> (&'static str, Value) {
        let request = &event["request"];
        let (method, mut params) = if name == "authRequired" {
            ("network.continueWithAuth", self.sign_in(event, options))
        } else {
            self.held.insert(hop(event));
            self.is_trusted.insert(text(&request["request"]).to_owned(), options.trusts(text(&request["url"])));
            match self.decide(request) {
                _ if is_empty_page(event) => answer(200, &[("content-type", "text/html".into())], EMPTY_PAGE),
                Decision::Continue => ("network.continueRequest", with_headers(request, options)),
                Decision::Block => ("network.failRequest", json!({})),
                Decision::Answer { status, headers, body } => answer(status, &headers, &body),
            }
        };
        params["request"] = request["request"].clone();
        (method, params)
    }

    /// Says so if this answer is to a request that missed what was meant for it. ChromeDriver starts a new window
    /// before it intercepts there, and no driver can replace what a service worker answers.
    pub fn escape(&self, event: &Value, is_popup: bool, options: &Options) -> Option<Fault> {
        let (request, response) = (&event["request"], &event["response"]);
        let url = text(&request["url"]);
        if response["statusText"] == STUBBED || !url.starts_with("http") {
            return None;
        }
        // Each browser gives the time since 1970 in one of the two.
        let began: f64 = ["timeOrigin", "requestTime"].iter().filter_map(|key| request["timings"][key].as_f64()).sum();
        let is_unheld_page =
            event["navigation"].is_string() && response["fromCache"] != true && !self.held.contains(&hop(event));
        let missed = if began > self.routed_at_ms && self.decide(request) != Decision::Continue {
            "its stub or block"
        } else if is_popup && is_unheld_page && options.identifies_itself() && options.trusts(url) {
            "the interface's headers or credentials"
        } else {
            return None;
        };
        let message = format!("the driver let {} {url} through without {missed}", text(&request["method"]));
        Some(Fault::not_attempted(message).remedy(MISSES))
    }

    fn decide(&self, request: &Value) -> Decision {
        // ChromeDriver leaves the `Origin` header out, and a stub must answer it to be read from another origin.
        let origin = header(request, "referer").and_then(Origin::of).map(|origin| origin.0);
        let header = |name: &str| header(request, name).or(origin.as_deref().filter(|_| name == "origin"));
        self.routes.decide(text(&request["method"]), text(&request["url"]), header)
    }

    fn sign_in(&mut self, event: &Value, options: &Options) -> Value {
        let is_from_proxy = event["response"]["status"] == 407;
        let is_due = !is_from_proxy
            && options.trusts(text(&event["request"]["url"]))
            && self.is_trusted.get(text(&event["request"]["request"])) != Some(&false)
            && self.challenged.insert(text(&event["request"]["request"]).to_owned());
        match options.credentials.as_ref().filter(|_| is_due) {
            Some(given) => json!({
                "action": "provideCredentials",
                "credentials": { "type": "password", "username": given.username, "password": given.password },
            }),
            None => json!({ "action": "cancel" }),
        }
    }
}

/// Firefox carries added headers along a redirect, so they are also taken off what goes to another origin.
fn with_headers(request: &Value, options: &Options) -> Value {
    let (added, is_trusted) = (&options.headers.0, options.trusts(text(&request["url"])));
    let is_replaced = |own: &&Value| {
        added.iter().any(|(name, value)| {
            text(&own["name"]).eq_ignore_ascii_case(name) && (is_trusted || text(&own["value"]["value"]) == value)
        })
    };
    let (replaced, kept): (Vec<_>, Vec<_>) = request["headers"].as_array().into_iter().flatten().partition(is_replaced);
    let added: Vec<_> = added.iter().filter(|_| is_trusted).map(|(name, value)| entry(name, value)).collect();
    if replaced.is_empty() && added.is_empty() {
        return json!({});
    }
    json!({ "headers": kept.into_iter().cloned().chain(added).collect::<Value>() })
}

fn answer(status: u16, headers: &[(&str, String)], body: &str) -> (&'static str, Value) {
    let headers: Value = headers.iter().map(|(name, value)| entry(name, value)).collect();
    let answer = json!({ "statusCode": status, "reasonPhrase": STUBBED, "headers": headers, "body": string(body) });
    ("network.provideResponse", answer)
}

fn entry(name: &str, value: &str) -> Value {
    json!({ "name": name, "value": string(value) })
}

fn string(value: &str) -> Value {
    json!({ "type": "string", "value": value })
}
