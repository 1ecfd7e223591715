//! The `network` evidence: every request of the scenario, with its status and timing.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{
    journal::Recent,
    network::{Headers, NetworkEvent, Response},
};

/// A request takes about four events.
pub type NetworkLog = Recent<8_000>;

const MASKED: &[&str] = &["authorization", "cookie", "proxy-authorization", "set-cookie"];

#[derive(Serialize)]
pub struct Exchange {
    method: String,
    url: String,
    r#type: String,
    status: Option<u16>,
    failure: Option<String>,
    /// Since the first request.
    started_ms: f64,
    /// None while it is open.
    duration_ms: Option<f64>,
    request_headers: BTreeMap<String, String>,
    response_headers: BTreeMap<String, String>,
}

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
                    exchanges[before].answer(redirect);
                    exchanges[before].end(started_ms);
                }
                exchanges.push(Exchange {
                    method: sent.request.method,
                    url: sent.request.url,
                    r#type: sent.kind.to_lowercase(),
                    status: None,
                    failure: None,
                    started_ms,
                    duration_ms: None,
                    request_headers: masked(sent.request.headers),
                    response_headers: BTreeMap::new(),
                });
            }
            NetworkEvent::Answered(answer) => {
                if let Some(&index) = latest.get(&answer.request_id) {
                    exchanges[index].answer(answer.response);
                }
            }
            NetworkEvent::Ended(ended) => {
                if let Some(&index) = latest.get(&ended.request_id) {
                    exchanges[index].end(since_first(ended.timestamp));
                    exchanges[index].failure = ended.error_text;
                }
            }
            _ => {}
        }
    }
    exchanges
}

impl Exchange {
    pub fn went_well(&self) -> bool {
        self.status.is_some_and(|status| status < 400)
    }

    pub fn line(&self) -> String {
        let outcome = self.status.map(|status| status.to_string()).or_else(|| self.failure.clone());
        let took = self.duration_ms.map(|ms| format!(" in {ms} ms")).unwrap_or_default();
        format!("{} {}: {}{took}", self.method, self.url, outcome.as_deref().unwrap_or("no answer yet"))
    }

    fn answer(&mut self, response: Response) {
        self.status = Some(response.status);
        self.response_headers = masked(response.headers);
    }

    fn end(&mut self, at_ms: f64) {
        self.duration_ms = Some((at_ms - self.started_ms).max(0.0));
    }
}

fn masked(headers: Headers) -> BTreeMap<String, String> {
    let lowered = headers.0.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value));
    lowered
        .map(|(name, value)| if MASKED.contains(&name.as_str()) { (name, "***".to_owned()) } else { (name, value) })
        .collect()
}
