//! The `network` evidence: every request of the scenario, with its status and timing.

use std::collections::HashMap;

use super::{journal::Events, network::NetworkEvent};
use crate::evidence::{Exchange, KEPT};

/// A request takes about four events.
pub type NetworkLog = Events<{ 4 * KEPT }>;

/// In the order in which they began. Each step of a redirect is one.
pub fn exchanges(log: &NetworkLog) -> Vec<Exchange> {
    let mut exchanges: Vec<Exchange> = Vec::new();
    let mut latest = HashMap::new();
    let mut first = None;
    let mut since_first = |seconds: f64| ((seconds - *first.get_or_insert(seconds)) * 1000.0).round();
    for event in log.events().filter_map(|event| NetworkEvent::read(&event)) {
        match event {
            NetworkEvent::Sent(sent) if !sent.request.url.starts_with("data:") => {
                let started_ms = since_first(sent.timestamp);
                if let (Some(before), Some(redirect)) =
                    (latest.insert(sent.request_id, exchanges.len()), sent.redirect_response)
                {
                    exchanges[before].answer(redirect.status, redirect.headers.0);
                    exchanges[before].end(started_ms, None);
                }
                let request = sent.request;
                exchanges.push(Exchange::new(request.method, request.url, &sent.kind, started_ms, request.headers.0));
            }
            NetworkEvent::Answered(answer) => {
                if let Some(&index) = latest.get(&answer.request_id) {
                    exchanges[index].answer(answer.response.status, answer.response.headers.0);
                }
            }
            NetworkEvent::Ended(ended) => {
                if let Some(&index) = latest.get(&ended.request_id) {
                    exchanges[index].end(since_first(ended.timestamp), ended.error_text);
                }
            }
            _ => {}
        }
    }
    exchanges
}
