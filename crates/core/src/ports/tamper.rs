//! Changing an app on its way to the page. A [trial](crate::plan::Trial) decides, and an adapter carries it out.

use std::{fmt::Debug, pin::Pin, sync::Arc};

use async_trait::async_trait;

/// The ability of an adapter that obeys a scenario's [`Tamper`]. It also sees to it that no cache, service worker,
/// content security policy or integrity hash keeps a rewritten script from running.
pub const TAMPERING: &str = "tampering";

/// A global function of one string, in every page and worker. What it is given comes back as [`Sign::Told`].
pub const TELL: &str = "__candorTell";

/// Stands between the pages of one run of one scenario and their servers.
#[async_trait]
pub trait Tamper: Debug + Send + Sync {
    /// Tampers with the same rig rewrite every script in the same way, so their pages may share a cache.
    fn rig(&self) -> u64;

    /// The body of a function that runs in every document, before the app's scripts.
    fn page_script(&self) -> String;

    /// The same for every worker.
    fn worker_script(&self) -> String;

    /// Asked about every document, call and beacon that no stub takes, before it leaves the browser.
    fn admit(&self, request: &Outgoing) -> Admission;

    /// Asked about the answer to every document, script and call. `None` leaves it as it is.
    async fn rewrite(&self, request: &Outgoing, head: &Head, body: Body) -> Option<Arc<str>>;

    fn hear(&self, sign: Sign<'_>);

    /// Whether a page should finish what the last step set off before it is released.
    fn lingers(&self) -> bool;
}

#[derive(Clone, Debug)]
pub struct Outgoing {
    pub method: String,
    pub url: String,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Document,
    Script,
    /// `fetch` or `XMLHttpRequest`.
    Call,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Admission {
    Pass,
    /// It fails as a network error does.
    Block,
    /// It gets this status, and never reaches the server.
    Refuse(u16),
}

#[derive(Clone, Debug)]
pub struct Head {
    pub status: u16,
    pub headers: Vec<(String, String)>,
}

/// Read only if it is awaited. `None` where it cannot be had.
pub type Body = Pin<Box<dyn Future<Output = Option<Vec<u8>>> + Send>>;

#[derive(Clone, Copy, Debug)]
pub enum Sign<'a> {
    Told(&'a str),
    /// A step ran out of time while the page hung, or waited for its server.
    Stalled,
    /// A request got no answer at all.
    Unanswered,
}

impl Head {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}
