//! Which responses may stay in the HTTP cache for the next scenario.

use super::network::{Headers, Response};

const ASSETS: &[&str] = &["Font", "Image", "Script", "Stylesheet"];

/// Statuses that a browser keeps for ever unless it is told otherwise.
const PERMANENT: &[u16] = &[300, 301, 308, 410];

/// Whether a later request would get what the server would send then, though this response is in the cache.
/// `kind` is the protocol's resource type.
pub fn may_stay(kind: &str, response: &Response) -> bool {
    let Response { headers, status, .. } = response;
    if !response.url.starts_with("http") || headers.says("no-store") {
        return true;
    }
    let is_asset = ASSETS.contains(&kind) || kind == "Other" && response.mime_type.starts_with("image/");
    if is_asset && *status == 200 && headers.says("immutable") && !headers.says("private") {
        return true;
    }
    // A date has whole seconds: too coarse for what a server makes up anew for each scenario.
    let checked_exactly = is_asset || headers.has("etag") || !headers.has("last-modified");
    // A script can ask for a stored reply without the check.
    let is_data = !is_asset && kind != "Document" && (200..300).contains(status);
    is_checked_before_use(headers, *status) && checked_exactly && !is_data
}

fn is_checked_before_use(headers: &Headers, status: u16) -> bool {
    let control = headers.get("cache-control").unwrap_or_default().to_ascii_lowercase();
    let has_lifetime = control.contains("max-age")
        || headers.has("expires")
        || headers.has("last-modified")
        || PERMANENT.contains(&status);
    headers.says("no-cache")
        || !control.contains("stale-while-revalidate") && (headers.says("max-age=0") || !has_lifetime)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_go_stale_stays() {
        for (kind, status, headers, stays) in [
            ("Script", 200, "Cache-Control: max-age=9999, Immutable", true),
            ("Script", 200, "cache-control: private, max-age=9999, immutable", false),
            ("Script", 200, "cache-control: no-cache; last-modified: then", true),
            ("Script", 200, "cache-control: max-age=60; etag: 1", false),
            ("Script", 200, "cache-control: max-age=0, stale-while-revalidate=60", false),
            ("Script", 200, "last-modified: then", false),
            ("Script", 200, "expires: later", false),
            ("Document", 200, "cache-control: public, max-age=0; etag: 1; last-modified: then", true),
            ("Document", 200, "cache-control: no-cache; last-modified: then", false),
            ("Document", 200, "cache-control: max-age=9999, immutable", false),
            ("Document", 302, "location: /", true),
            ("Document", 301, "location: /", false),
            ("Fetch", 200, "cache-control: no-store", true),
            ("Fetch", 200, "cache-control: no-cache; etag: 1", false),
            ("XHR", 404, "content-length: 0", true),
        ] {
            let pairs = headers.split("; ").filter_map(|line| line.split_once(": "));
            let parsed = Headers(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect());
            let response = Response { url: "http://app/".into(), status, headers: parsed, ..Default::default() };
            assert_eq!(may_stay(kind, &response), stays, "{kind} {status} {headers}");
        }
    }
}
