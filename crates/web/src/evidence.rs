//! The kinds of evidence that a browser gives, whatever drives it.

use std::{collections::BTreeMap, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::{
    capture::{CaptureKind, Evidence},
    fault::Fault,
    ports::RunSettings,
};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::driver::Activity;

pub const SCREENSHOT: &str = "screenshot";
pub const CONSOLE: &str = "console";
pub const PAGE_SOURCE: &str = "page-source";
pub const NETWORK: &str = "network";

/// How many console messages, and how many requests, are kept.
pub const KEPT: usize = 2_000;

/// Functions for the isolated world.
pub const OBSCURE: &str =
    concat!("(secrets, frames) => {'use strict';\n", include_str!("script/obscure.js"), "\nobscure(secrets, frames) }");
pub const SOURCE: &str = concat!("() => {'use strict';\n", include_str!("script/source.js"), "\nreturn source() }");

/// How long a page may take to show itself. One in an endless loop never does.
const PATIENCE: Duration = Duration::from_secs(10);
const EXCERPT_LINES: usize = 8;
/// Parts of the names of headers that let their holder in.
const MASKED: &[&str] = &["authorization", "-auth", "cookie", "csrf", "key", "password", "secret", "session", "token"];

/// A request, or one step of a redirect.
#[derive(Serialize)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    r#type: String,
    pub status: Option<u16>,
    failure: Option<String>,
    /// Since the first request.
    started_ms: f64,
    /// None while it is open.
    duration_ms: Option<f64>,
    request_headers: BTreeMap<String, String>,
    response_headers: BTreeMap<String, String>,
}

pub fn kinds() -> Vec<CaptureKind> {
    let kind = |name: &str| CaptureKind { name: name.to_owned(), drains: name == CONSOLE };
    [SCREENSHOT, CONSOLE, PAGE_SOURCE, NETWORK].map(kind).into()
}

/// A dialog stops the page, and leaves nothing to show.
pub async fn unless_blocked(
    mut activity: watch::Receiver<Activity>,
    take: impl Future<Output = Result<Evidence, Fault>>,
) -> Result<Option<Evidence>, Fault> {
    tokio::select! {
        biased;
        _ = activity.wait_for(|activity| activity.dialog.is_some()) => Ok(None),
        taken = tokio::time::timeout(PATIENCE, take) => match taken {
            Ok(taken) => taken.map(Some),
            Err(_) => Err(Fault::no_answer(format!("the page did not respond for {} seconds", PATIENCE.as_secs()))),
        },
    }
}

/// What a screenshot must not show.
pub fn secrets(run: &RunSettings) -> Vec<&String> {
    run.secrets.values().filter(|secret| !secret.is_empty()).collect()
}

pub fn screenshot(base64: &str) -> Result<Evidence, Fault> {
    Ok(evidence(BASE64_STANDARD.decode(base64)?, "image/png", "png", &[]))
}

pub fn page_source(html: &Value) -> Evidence {
    evidence(html.as_str().unwrap_or_default().into(), "text/html", "html", &[])
}

pub fn console(dropped: usize, lines: impl Iterator<Item = String>) -> Option<Evidence> {
    let dropped = (dropped > 0).then(|| format!("({dropped} earlier messages are left out)"));
    let lines: Vec<_> = dropped.into_iter().chain(lines).collect();
    let text = lines.join("\n") + "\n";
    (!lines.is_empty()).then(|| evidence(text.into(), "text/plain", "log", &lines))
}

pub fn network(exchanges: &[Exchange], complete: bool) -> Option<Evidence> {
    let troubled: Vec<_> = exchanges.iter().filter(|exchange| !exchange.went_well()).map(Exchange::line).collect();
    let log = json!({ "version": 1, "complete": complete, "requests": exchanges });
    (!exchanges.is_empty()).then(|| evidence(format!("{log:#}\n").into(), "application/json", "json", &troubled))
}

/// The last of `notable` are its excerpt.
fn evidence(data: Vec<u8>, media_type: &str, extension: &str, notable: &[String]) -> Evidence {
    let excerpt = (!notable.is_empty()).then(|| notable[notable.len().saturating_sub(EXCERPT_LINES)..].join("\n"));
    Evidence { data, media_type: media_type.to_owned(), extension: extension.to_owned(), excerpt }
}

impl Exchange {
    pub fn new(
        method: String,
        url: String,
        kind: &str,
        started_ms: f64,
        headers: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        Self {
            method,
            url,
            r#type: kind.to_lowercase(),
            status: None,
            failure: None,
            started_ms,
            duration_ms: None,
            request_headers: masked(headers),
            response_headers: BTreeMap::new(),
        }
    }

    pub fn answer(&mut self, status: u16, headers: impl IntoIterator<Item = (String, String)>) {
        self.status = Some(status);
        self.response_headers = masked(headers);
    }

    pub fn end(&mut self, at_ms: f64, failure: Option<String>) {
        self.duration_ms = Some((at_ms - self.started_ms).max(0.0));
        self.failure = failure;
    }

    fn went_well(&self) -> bool {
        self.status.is_some_and(|status| status < 400)
    }

    fn line(&self) -> String {
        let outcome = self.status.map(|status| status.to_string()).or_else(|| self.failure.clone());
        let took = self.duration_ms.map(|ms| format!(" in {ms} ms")).unwrap_or_default();
        format!("{} {}: {}{took}", self.method, self.url, outcome.as_deref().unwrap_or("no answer yet"))
    }
}

fn masked(headers: impl IntoIterator<Item = (String, String)>) -> BTreeMap<String, String> {
    let lowered = headers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value));
    let is_masked = |name: &str| name != "www-authenticate" && MASKED.iter().any(|part| name.contains(part));
    lowered.map(|(name, value)| if is_masked(&name) { (name, "***".to_owned()) } else { (name, value) }).collect()
}
