//! What the pages of a profile have said and fetched during one scenario.

use std::collections::{HashMap, VecDeque};

use candor_core::{capture::Evidence, ports::Notice};
use serde_json::Value;

use super::window::hop;
use crate::{
    evidence::{self, Exchange},
    options::{Options, PageErrors},
    webdriver::end::text,
};

const ERRORS_PER_STEP: usize = 20;
const KEPT: usize = 2_000;
const KEPT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Journal {
    console: VecDeque<String>,
    console_bytes: usize,
    dropped: usize,
    errors: Vec<String>,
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
            let is_new = self.errors.len() < ERRORS_PER_STEP && !self.errors.contains(&message);
            if is_new && !options.ignore_page_errors.any_matches(&message) {
                self.errors.push(message.clone());
            }
        }
        let line = format!("[{}] {message}", entry["method"].as_str().unwrap_or(text(&entry["level"])));
        self.console_bytes += line.len();
        self.console.push_back(line);
        while self.console.len() > KEPT || self.console_bytes > KEPT_BYTES {
            self.console_bytes -= self.console.pop_front().map_or(0, |line| line.len());
            self.dropped += 1;
        }
    }

    /// `name` is that of an event of the `network` module.
    pub fn on_network(&mut self, name: &str, event: &Value) {
        let (request, response) = (&event["request"], &event["response"]);
        let now = event["timestamp"].as_f64().unwrap_or_default();
        let now = (now - *self.first_ms.get_or_insert(now)).round();
        let place = *self.places.entry(hop(event)).or_insert_with(|| {
            let kind =
                ["destination", "initiatorType"].map(|key| text(&request[key])).into_iter().find(|it| !it.is_empty());
            let (method, url) = (text(&request["method"]).into(), text(&request["url"]).into());
            self.exchanges.push(Exchange::new(method, url, kind.unwrap_or("other"), now, headers(request)));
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

    pub fn take_errors(&mut self, options: &Options) -> Vec<Notice> {
        let fails = options.page_errors == PageErrors::Fail;
        self.errors.drain(..).map(|message| Notice { message, fails }).collect()
    }

    pub fn take_console(&mut self) -> Option<Evidence> {
        self.console_bytes = 0;
        evidence::console(std::mem::take(&mut self.dropped), self.console.drain(..))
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
