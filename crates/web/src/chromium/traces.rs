//! What a scenario has left in its context, beyond what every wipe removes.

use std::collections::HashSet;

use super::{
    cache,
    network::{Headers, NetworkEvent},
};
use crate::saved_state::Shelves;

/// Headers that the browser remembers, and that clearing the cache does not make it forget.
const REMEMBERED: &[&str] = &["accept-ch", "nel", "set-login"];

#[derive(Default)]
pub struct Traces {
    /// The cache holds something that the next scenario must not be served.
    pub stale_cache: bool,
    pub resized: bool,
    pub pointer_moved: bool,
    pub button_held: bool,
    pub shelves: Shelves,
    spoilt: bool,
    origin: Option<String>,
    /// Requests that can outlive their page, and set a cookie when the answer comes.
    unanswered: HashSet<String>,
}

impl Traces {
    pub fn can_be_wiped(&self) -> bool {
        !self.spoilt && !self.button_held && self.unanswered.is_empty()
    }

    /// For anything that no wipe is known to undo.
    pub fn spoil(&mut self) {
        self.spoilt = true;
    }

    /// The page of another origin may have been left in another process, where it can still be writing.
    pub fn visit(&mut self, origin: &str) {
        self.spoilt |= self.origin.get_or_insert_with(|| origin.to_owned()) != origin;
    }

    pub fn on_network(&mut self, event: &NetworkEvent) {
        match event {
            NetworkEvent::Sent(sent) => {
                self.spoilt |= has_credentials(&sent.request.url);
                // The answer to a preflight is kept beside the cache, and cleared with it.
                self.stale_cache |= sent.initiator.kind == "preflight";
                self.stale_cache |= sent.redirect_response.as_ref().is_some_and(|to| !cache::may_stay(&sent.kind, to));
                if matches!(sent.kind.as_str(), "Fetch" | "Ping" | "CSPViolationReport") {
                    self.unanswered.insert(sent.request_id.clone());
                }
            }
            NetworkEvent::Answered(answer) => {
                self.stale_cache |= !cache::may_stay(&answer.kind, &answer.response);
                self.unanswered.remove(&answer.request_id);
            }
            NetworkEvent::RawAnswer(raw) => self.on_raw_headers(&raw.headers),
            // One that the page has given up may go on without it.
            NetworkEvent::Ended(ended) if !ended.canceled => drop(self.unanswered.remove(&ended.request_id)),
            NetworkEvent::Ended(_) => {}
        }
    }

    fn on_raw_headers(&mut self, headers: &Headers) {
        self.spoilt |= REMEMBERED.iter().any(|name| headers.has(name));
        // Clearing the cache also forgets which hosts insist on HTTPS. A response from the cache sets no cookie.
        self.stale_cache |=
            headers.has("strict-transport-security") || headers.has("set-cookie") && headers.says("immutable");
    }
}

/// The browser keeps a name and password from an address, and offers them again unasked.
fn has_credentials(url: &str) -> bool {
    url.split_once("://").is_some_and(|(_, rest)| rest.split('/').next().is_some_and(|host| host.contains('@')))
}
