//! What the pages of a context have said and done during one scenario.

use std::collections::VecDeque;

use candor_core::ports::Notice;
use serde::Deserialize;

use super::{
    capture, console, context::Shared, downloads::DownloadLog, message::Event, network_log::NetworkLog,
    traffic::Traffic,
};
use crate::options::{Options, PageErrors};

/// A page that throws on every frame would otherwise bury its step.
const ERRORS_PER_STEP: usize = 20;
const KEPT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Journal {
    pub console: Recent<2_000>,
    pub network: NetworkLog,
    pub traffic: Traffic,
    pub downloads: DownloadLog,
    /// With the browser's number for each.
    errors: Vec<(u64, String)>,
}

/// The last `LIMIT` events, kept as they came: most are never looked at.
#[derive(Default)]
pub struct Recent<const LIMIT: usize> {
    events: VecDeque<(String, String)>,
    bytes: usize,
    pub dropped: usize,
}

impl Journal {
    /// Takes the events of the `Runtime` and `Log` domains.
    pub fn on_event(&mut self, event: &Event<'_>, context: &Shared) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Revoked {
            exception_id: u64,
        }

        if context.captures(capture::CONSOLE) {
            self.console.record(event);
        }
        if let Some(thrown) = console::thrown(event) {
            let message = thrown.to_string();
            let is_new = self.errors.len() < ERRORS_PER_STEP && self.errors.iter().all(|(_, known)| *known != message);
            if is_new && !context.options.ignore_page_errors.any_matches(&message) {
                self.errors.push((thrown.exception_id, message));
            }
        } else if let Some(Revoked { exception_id }) = event.named("Runtime.exceptionRevoked") {
            // A rejected promise that was handled after all.
            self.errors.retain(|(id, _)| *id != exception_id);
        }
    }

    pub fn take_errors(&mut self, options: &Options) -> Vec<Notice> {
        let fails = options.page_errors == PageErrors::Fail;
        self.errors.drain(..).map(|(_, message)| Notice { message, fails }).collect()
    }
}

impl<const LIMIT: usize> Recent<LIMIT> {
    pub fn record(&mut self, event: &Event<'_>) {
        self.events.push_back((event.method.to_owned(), event.params.to_owned()));
        self.bytes += event.params.len();
        while self.events.len() > LIMIT || self.bytes > KEPT_BYTES {
            self.bytes -= self.events.pop_front().map_or(0, |(_, params)| params.len());
            self.dropped += 1;
        }
    }

    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.events.iter().map(|(method, params)| Event { method, params })
    }
}
