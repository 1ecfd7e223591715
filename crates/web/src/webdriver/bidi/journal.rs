//! What the pages of a profile have said and fetched during one scenario.

use std::collections::HashMap;

use candor_core::capture::Evidence;
use serde_json::Value;

use super::network::hop;
use crate::{
    evidence::{self, Exchange, KEPT},
    options::Options,
    page_errors::Uncaught,
    recent::Recent,
    webdriver::end::text,
};

#[derive(Default)]
pub struct Journal {
    console: Recent<String, KEPT>,
    pub errors: Uncaught,
    pub exchanges: Vec<Exchange>,
    /// Where each hop of each request is in `exchanges`.
    places: HashMap<String, usize>,
    first_ms: Option<f64>,
}

impl Journal {
    pub fn on_log(&mut self, entry: &Value, options: &Options) {
        let mut message = text(&entry["text"]).to_owned();
        // Firefox passes its own warnings on in the same way, without a stack.
        let frames = entry["stackTrace"]["callFrames"].as_array().filter(|_| entry["type"] == "javascript");
        if let Some(frames) = frames.filter(|_| entry["level"] == "error") {
            message.insert_str(0, "Uncaught ");
            for frame in frames.iter().filter(|frame| text(&frame["url"]).contains(':')) {
                let line = frame["lineNumber"].as_u64().unwrap_or_default() + 1;
                message += &format!("\n    at {}:{line}", text(&frame["url"]));
            }
            self.errors.note(None, &message, options);
        }
        let line = format!("[{}] {message}", entry["method"].as_str().unwrap_or(text(&entry["level"])));
        self.console.record(line.len(), line);
    }

    /// `name` is that of an event of the `network` module.
    pub fn on_network(&mut self, name: &str, event: &Value, options: &Options) {
        let (request, response) = (&event["request"], &event["response"]);
        let now = event["timestamp"].as_f64().unwrap_or_default();
        let now = (now - *self.first_ms.get_or_insert(now)).round();
        let place = *self.places.entry(hop(event)).or_insert_with(|| {
            let kind =
                ["destination", "initiatorType"].map(|key| text(&request[key])).into_iter().find(|it| !it.is_empty());
            let (method, url) = (text(&request["method"]).into(), text(&request["url"]).into());
            // Firefox shows the interface's own headers after a redirect, and they may be keys.
            let own = headers(request).filter(|(name, _)| !options.headers.has(name));
            self.exchanges.push(Exchange::new(method, url, kind.unwrap_or("other"), now, own));
            self.exchanges.len() - 1
        });
        let exchange = &mut self.exchanges[place];
        if let Some(status) = response["status"].as_u64().and_then(|status| status.try_into().ok()) {
            exchange.answer(status, headers(response));
        }
        if matches!(name, "responseCompleted" | "fetchError") {
            exchange.end(now, event["errorText"].as_str().map(str::to_owned));
        }
    }

    pub fn take_console(&mut self) -> Option<Evidence> {
        let recent = std::mem::take(&mut self.console);
        evidence::console(recent.dropped, recent.entries().cloned())
    }

    pub fn network(&self) -> Option<Evidence> {
        let left_out = self.exchanges.len().saturating_sub(KEPT);
        evidence::network(&self.exchanges[left_out..], left_out == 0)
    }
}

fn headers(message: &Value) -> impl Iterator<Item = (String, String)> {
    let headers = message["headers"].as_array().into_iter().flatten();
    headers.map(|header| (text(&header["name"]).into(), text(&header["value"]["value"]).into()))
}
