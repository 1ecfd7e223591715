//! Which of a tab's requests are open, of those that a step would wait for.

use std::{collections::HashMap, time::Instant};

use url::{Origin, Url};

use super::{
    connection::Session,
    network::{Answered, NetworkEvent},
};
use crate::{
    driver::{Activity, Request},
    options::Regexes,
};

/// They stay open by design, or the page never sees their answer.
const NOT_AWAITED: &[&str] = &["CSPViolationReport", "EventSource", "Media", "Ping", "Prefetch", "Preflight"];

/// Where each of [`Activity::requests`] came from, by id. Every method says whether it changed the activity.
#[derive(Default)]
pub struct Requests(HashMap<String, Source>);

struct Source {
    session: String,
    frame: String,
    loader: String,
    document: String,
}

impl Requests {
    pub fn on_network(
        &mut self,
        activity: &mut Activity,
        from: &Session,
        event: &NetworkEvent,
        ignored: &Regexes,
    ) -> bool {
        match event {
            NetworkEvent::Sent(sent) if ignored.any_matches(&sent.request.url) => self.end(activity, &sent.request_id),
            NetworkEvent::Sent(sent) => {
                if sent.redirect_response.is_some() || sent.is_incidental() || NOT_AWAITED.contains(&sent.kind.as_str())
                {
                    return false;
                }
                let source = Source {
                    session: from.id().to_owned(),
                    frame: sent.frame_id.clone(),
                    loader: sent.loader_id.clone(),
                    document: sent.document_url.clone(),
                };
                if self.0.insert(sent.request_id.clone(), source).is_none() {
                    activity.requests.push(Request {
                        id: sent.request_id.clone(),
                        method: sent.request.method.clone(),
                        url: sent.request.url.clone(),
                        is_script: sent.kind == "Script",
                        started: Instant::now(),
                    });
                }
                true
            }
            NetworkEvent::Answered(answer)
                if answer.response.mime_type == "text/event-stream" || self.is_opaque(answer) =>
            {
                self.end(activity, &answer.request_id)
            }
            NetworkEvent::Ended(ended) => self.end(activity, &ended.request_id),
            _ => false,
        }
    }

    /// The browser says nothing more of the requests of a document that has gone. Without `frame`, that is every
    /// document but the one that `new_loader` loads.
    pub fn forget_past(&mut self, activity: &mut Activity, frame: Option<&str>, new_loader: Option<&str>) -> bool {
        self.forget(activity, |source| {
            frame.is_none_or(|frame| source.frame == frame) && new_loader != Some(&source.loader)
        })
    }

    pub fn forget_session(&mut self, activity: &mut Activity, session: &Session) -> bool {
        self.forget(activity, |source| source.session == session.id())
    }

    /// The page cannot read the body of such an answer, so the browser may never finish loading it.
    fn is_opaque(&self, answer: &Answered) -> bool {
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin()).filter(Origin::is_tuple);
        let origins = || origin(&self.0.get(&answer.request_id)?.document).zip(origin(&answer.response.url));
        answer.kind == "Fetch"
            && !answer.response.headers.has("access-control-allow-origin")
            && origins().is_some_and(|(page, server)| page != server)
    }

    fn end(&mut self, activity: &mut Activity, id: &str) -> bool {
        self.0.remove(id).is_some() && self.publish(activity)
    }

    fn forget(&mut self, activity: &mut Activity, gone: impl Fn(&Source) -> bool) -> bool {
        self.0.retain(|_, source| !gone(source));
        self.publish(activity)
    }

    fn publish(&self, activity: &mut Activity) -> bool {
        let ended = activity.requests.extract_if(.., |request| !self.0.contains_key(&request.id)).count();
        activity.ended += ended as u64;
        ended > 0
    }
}
