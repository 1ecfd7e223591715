//! What the pages of a context have said and done during one scenario.

use serde::Deserialize;

use super::{
    console, context::Shared, downloads::DownloadLog, message::Event, network_log::NetworkLog, traffic::Traffic,
};
use crate::{evidence, page_errors::Uncaught, recent::Recent};

#[derive(Default)]
pub struct Journal {
    pub console: Events<{ evidence::KEPT }>,
    pub network: NetworkLog,
    pub traffic: Traffic,
    pub downloads: DownloadLog,
    pub errors: Uncaught,
}

/// Kept as they came: most are never looked at.
pub type Events<const LIMIT: usize> = Recent<(String, String), LIMIT>;

impl Journal {
    /// Takes the events of the `Runtime` and `Log` domains.
    pub fn on_event(&mut self, event: &Event<'_>, context: &Shared) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Revoked {
            exception_id: u64,
        }

        if context.captures(evidence::CONSOLE) {
            self.console.record_event(event);
        }
        if let Some(thrown) = console::thrown(event) {
            self.errors.note(Some(thrown.exception_id), &thrown.to_string(), &context.options);
        } else if let Some(Revoked { exception_id }) = event.named("Runtime.exceptionRevoked") {
            self.errors.revoke(exception_id);
        }
    }
}

impl<const LIMIT: usize> Events<LIMIT> {
    pub fn record_event(&mut self, event: &Event<'_>) {
        self.record(event.params.len(), (event.method.to_owned(), event.params.to_owned()));
    }

    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.entries().map(|(method, params)| Event { method, params })
    }
}
