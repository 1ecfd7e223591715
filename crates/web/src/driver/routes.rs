//! Stubs and blocks: which requests they take, and what those get. A driver only carries the decision out.

use std::sync::Arc;

use candor_core::fault::Fault;
use url::{Position, Url};

/// The last that matches a request wins.
#[derive(Clone, Debug, Default)]
pub struct Routes(pub Vec<Route>);

#[derive(Clone, Debug)]
pub enum Route {
    Stub { method: String, address: AddressPattern, status: u16, media_type: String, body: Arc<str> },
    Block(AddressPattern),
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Continue,
    /// It fails as a network error does.
    Block,
    Answer {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: Arc<str>,
    },
}

/// A path, which any origin may have, or a whole address. `*` stands for any text.
#[derive(Clone, Debug)]
pub struct AddressPattern(String);

impl Routes {
    /// `header` reads a header of the request by its name in lower case.
    pub fn decide<'a>(&self, method: &str, url: &str, header: impl Fn(&str) -> Option<&'a str>) -> Decision {
        // The server behind a stub may not exist, so the stub also gives leave to be called from another origin.
        let asks_leave = header("access-control-request-method").filter(|_| method == "OPTIONS");
        let takes = |route: &&Route| match route {
            Route::Stub { method: own, address, .. } => own == asks_leave.unwrap_or(method) && address.matches(url),
            Route::Block(address) => address.matches(url),
        };
        let (status, media_type, body) = match self.0.iter().rfind(takes) {
            None => return Decision::Continue,
            Some(Route::Block(_)) => return Decision::Block,
            Some(Route::Stub { .. }) if asks_leave.is_some() => (204, None, "".into()),
            Some(Route::Stub { status, media_type, body, .. }) => (*status, Some(media_type.as_str()), body.clone()),
        };
        let headers = [
            ("content-type", media_type),
            ("cache-control", Some("no-store")),
            ("access-control-allow-origin", header("origin")),
            ("access-control-allow-credentials", header("origin").and(Some("true"))),
            ("access-control-allow-methods", asks_leave),
            ("access-control-allow-headers", header("access-control-request-headers")),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?.to_owned()))).collect();
        Decision::Answer { status, headers, body }
    }
}

impl AddressPattern {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        // Spelt as a browser would send it.
        let spelt = |whole: &str, from| Url::parse(whole).ok().map(|url| url[from..Position::AfterQuery].to_owned());
        let pattern = match text.chars().next() {
            Some('/') => spelt(&format!("http://host{text}"), Position::BeforePath),
            Some('*') => Some(text.to_owned()),
            _ if text.starts_with("http://") || text.starts_with("https://") => {
                spelt(text, Position::BeforeScheme).or_else(|| Some(text.to_owned()))
            }
            _ => None,
        };
        pattern.map(Self).ok_or_else(|| {
            Fault::wrong(format!("no request could match '{text}'"))
                .remedy("Begin it with / for a path, with http:// or https:// for a whole address, or with *.")
        })
    }

    /// The query counts only if the pattern has one.
    pub fn matches(&self, url: &str) -> bool {
        let from = if self.0.starts_with('/') { Position::BeforePath } else { Position::BeforeScheme };
        let to = if self.0.contains('?') { Position::AfterQuery } else { Position::AfterPath };
        Url::parse(url).is_ok_and(|url| fits(&self.0, &url[from..to]))
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_whole_paths_and_addresses() {
        for (pattern, url, matches) in [
            ("/api/items", "http://app/api/items?page=2", true),
            ("/api/items", "http://app/api/items/1", false),
            ("/api/items", "http://app/v2/api/items", false),
            ("/api/items?page=2", "http://app/api/items?page=3", false),
            ("/api/*/tags/*", "http://app/api/1/2/tags/x", true),
            ("/a*a", "http://app/a", false),
            ("/thé vert", "http://app/th%C3%A9%20vert", true),
            ("https://*.example.com/*", "https://ads.example.com/x.js", true),
            ("https://example.com:443/x", "https://example.com/x", true),
            ("https://example.com/x", "http://example.com/x", false),
            ("*.png", "http://app/logo.png?v=1", true),
        ] {
            assert_eq!(AddressPattern::parse(pattern).unwrap().matches(url), matches, "{pattern} {url}");
        }
    }
}
