//! Shared and service workers, which belong to no tab. They get the context's clock, stubs and headers all the same.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use candor_core::fault::Fault;
use serde_json::{Value, json};

use super::{
    connection::{Listener, Session},
    context::Shared,
    emulation, lock,
    message::Event,
    network::{self, NetworkEvent},
    targets,
};

struct Worker {
    /// In a costume, a worker can outlive its scenario.
    shared: Weak<Shared>,
    /// The addresses of its requests that a stub or block is meant for, by id. None once it has had a request held:
    /// the browser holds none of a shared worker that was running before the first stub.
    at_risk: Mutex<Option<HashMap<String, String>>>,
}

impl Shared {
    /// Subscribes to a paused worker, and resumes it.
    pub fn watch_worker(self: Arc<Self>, browser: &Session, worker: Session) {
        let listener = Worker { shared: Arc::downgrade(&self), at_risk: Mutex::new(Some(HashMap::new())) };
        browser.adopt(&worker, Arc::new(listener));
        let mut workers = lock(&self.workers);
        workers.retain(|known| known.end().is_none());
        workers.push(worker.clone());
        self.hold(&worker);
        network::enable(&worker);
        emulation::apply_to_worker(&worker, &self.options);
        targets::resume(&worker);
    }
}

impl Listener for Worker {
    fn event(self: Arc<Self>, worker: &Session, event: &Event<'_>) {
        let Some(shared) = self.shared.upgrade() else {
            if let Some(held) = event.named::<Value>("Fetch.requestPaused") {
                worker.send("Fetch.continueRequest", json!({ "requestId": held["requestId"] }));
            }
            return;
        };
        if event.method.starts_with("Fetch.") {
            lock(&self.at_risk).take();
            shared.on_held(worker, event);
        } else if let Some(event) = NetworkEvent::read(event) {
            lock(&shared.journal).traffic.on_network(&event);
            if let Some(fault) = self.escape(&shared, &event) {
                let tabs = lock(&shared.tabs).open();
                tabs.iter().for_each(|tab| tab.activity.send_modify(|activity| activity.broken = Some(fault.clone())));
            }
        }
    }
}

impl Worker {
    /// Says so if a server has answered a request that a stub or block was meant for.
    fn escape(&self, shared: &Shared, event: &NetworkEvent) -> Option<Fault> {
        let mut at_risk = lock(&self.at_risk);
        let at_risk = at_risk.as_mut()?;
        match event {
            NetworkEvent::Sent(sent) if matches!(&*sent.kind, "Fetch" | "XHR") && shared.is_routed(&sent.request) => {
                at_risk.insert(sent.request_id.clone(), sent.request.url.clone());
                None
            }
            NetworkEvent::Answered(answer) => at_risk.remove(&answer.request_id).map(|url| {
                Fault::not_attempted(format!("a worker's request for {url} went through without its stub or block"))
                    .remedy("Put the first stub or block before the page is opened.")
            }),
            _ => None,
        }
    }
}
