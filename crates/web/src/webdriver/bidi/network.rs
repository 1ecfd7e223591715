//! What the events of the `network` module say of a request, and the record of a scenario's requests.

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::Value;

use super::BidiPage;
use crate::{
    driver::{Exchange, Requests, Windows},
    lock,
    options::Regexes,
    webdriver::end::text,
};

/// The destinations and initiators of requests that stay open by design, or whose answer the page never sees.
const NOT_AWAITED: &[&str] = &["audio", "beacon", "ping", "report", "track", "video"];

#[async_trait]
impl Requests for BidiPage {
    async fn requests(&self) -> Result<Vec<Exchange>, Fault> {
        self.list().await?;
        self.window().peek(|state| state.doubt.clone()).map_or(Ok(()), Err)?;
        let journal = lock(&self.profile.journal);
        Ok(journal
            .exchanges
            .iter()
            .map(|it| Exchange { method: it.method.clone(), url: it.url.clone(), status: it.status })
            .collect())
    }
}

/// Whether a step would wait for it.
pub fn is_awaited(request: &Value, ignored: &Regexes) -> bool {
    let url = text(&request["url"]);
    let is_stream = header(request, "accept") == Some("text/event-stream") && request["initiatorType"].is_null();
    !is_stream
        && !ignored.any_matches(url)
        && !["destination", "initiatorType"].iter().any(|key| NOT_AWAITED.contains(&text(&request[key])))
        && !url.starts_with("ws")
        // Firefox gives a socket the address of its handshake.
        && header(request, "sec-websocket-version").is_none()
        && !url.ends_with("/favicon.ico")
}

/// For a response that has started.
pub fn may_never_end(event: &Value) -> bool {
    text(&event["response"]["mimeType"]).starts_with("text/event-stream") || is_opaque(&event["request"])
}

/// Names a request, or one step of its redirects, in an event of the `network` module.
pub fn hop(event: &Value) -> String {
    format!("{} {}", text(&event["request"]["request"]), event["redirectCount"])
}

/// Of a request or a response, by its name in lower case.
pub fn header<'a>(message: &'a Value, name: &str) -> Option<&'a str> {
    let mut headers = message["headers"].as_array()?.iter();
    headers.find(|header| text(&header["name"]).eq_ignore_ascii_case(name))?["value"]["value"].as_str()
}

/// The page cannot read the body of such an answer, so the browser may never finish loading it.
fn is_opaque(request: &Value) -> bool {
    request["initiatorType"] == "fetch"
        && header(request, "sec-fetch-mode") == Some("no-cors")
        && header(request, "sec-fetch-site") != Some("same-origin")
}
