//! The fields used of the `Network` domain's events.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;

use super::{
    connection::{Reply, Session},
    message::Event,
};

pub enum NetworkEvent {
    /// Also after each redirect, with the same id.
    Sent(Sent),
    Answered(Answered),
    /// The headers as they were on the wire, which pages and the other events do not see in full.
    RawAnswer(Raw),
    Ended(Ended),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sent {
    pub request_id: String,
    pub loader_id: String,
    pub frame_id: String,
    #[serde(rename = "documentURL")]
    pub document_url: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub request: Request,
    pub initiator: Initiator,
    pub redirect_response: Option<Response>,
    /// In seconds.
    pub timestamp: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Headers,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Initiator {
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Answered {
    pub request_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub response: Response,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Response {
    pub url: String,
    pub status: u16,
    pub mime_type: String,
    pub headers: Headers,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Raw {
    pub headers: Headers,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ended {
    pub request_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub error_text: Option<String>,
    pub canceled: bool,
    pub timestamp: f64,
}

#[derive(Default, Deserialize)]
pub struct Headers(pub BTreeMap<String, String>);

/// Bodies are never read back, so the browser need not keep them.
pub fn enable(session: &Session) -> Reply {
    session.send("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 }))
}

impl NetworkEvent {
    pub fn read(event: &Event<'_>) -> Option<Self> {
        match event.method {
            "Network.requestWillBeSent" => event.read().map(Self::Sent),
            "Network.responseReceived" => event.read().map(Self::Answered),
            "Network.responseReceivedExtraInfo" => event.read().map(Self::RawAnswer),
            "Network.loadingFinished" | "Network.loadingFailed" => event.read().map(Self::Ended),
            _ => None,
        }
    }
}

impl Sent {
    /// The browser asked for it, not the page: an icon, for instance.
    pub fn is_incidental(&self) -> bool {
        self.kind == "Other" && self.initiator.kind == "other"
    }
}

impl Headers {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Whether `Cache-Control` holds exactly this directive.
    pub fn says(&self, directive: &str) -> bool {
        let directives = self.get("cache-control").unwrap_or_default().split([',', '\n']);
        directives.map(str::trim).any(|given| given.eq_ignore_ascii_case(directive))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_is_read_despite_unknown_values_and_missing_fields() {
        let params = r#"{ "requestId": "7", "type": "Hologram", "initiator": { "type": "telepathy" }, "novel": [1] }"#;
        let Some(NetworkEvent::Sent(sent)) = NetworkEvent::read(&Event { method: "Network.requestWillBeSent", params })
        else {
            panic!("it was dropped");
        };
        assert_eq!([sent.request_id, sent.kind, sent.request.url], ["7", "Hologram", ""]);
        for method in ["Network.responseReceived", "Network.responseReceivedExtraInfo", "Network.loadingFailed"] {
            assert!(NetworkEvent::read(&Event { method, params }).is_some(), "{method}");
        }
    }
}
