//! What it means to a user that a browser could not load a page.

use candor_core::fault::Fault;

const START_THE_APP: &str = "Check the base URL, and start the app first or let a group's `start` or `serve` do so.";

/// The beginnings of the network errors that mean that no server answered.
const UNREACHABLE: &[&str] = &[
    "ERR_ADDRESS_",
    "ERR_CERT_",
    "ERR_CONNECTION_",
    "ERR_EMPTY_RESPONSE",
    "ERR_INTERNET_",
    "ERR_NAME_",
    "ERR_NETWORK_",
    "ERR_PROXY_",
    "ERR_SOCKET_",
    "ERR_SSL_",
    "ERR_TIMED_OUT",
    "ERR_TUNNEL_",
    "ERR_UNSAFE_PORT",
];

/// Parts of Firefox's errors, and Chromium's names for the same.
const OTHER_BROWSERS: &[(&str, &str)] = &[
    ("NS_ERROR_CONNECTION_REFUSED", "ERR_CONNECTION_REFUSED"),
    ("e=connectionFailure", "ERR_CONNECTION_REFUSED"),
    ("NS_ERROR_UNKNOWN_HOST", "ERR_NAME_NOT_RESOLVED"),
    ("e=dnsNotFound", "ERR_NAME_NOT_RESOLVED"),
    ("NS_ERROR_PORT_ACCESS", "ERR_UNSAFE_PORT"),
    ("e=deniedPortAccess", "ERR_UNSAFE_PORT"),
    ("NS_ERROR_REDIRECT_LOOP", "ERR_TOO_MANY_REDIRECTS"),
    ("NS_BINDING_ABORTED", "ERR_ABORTED"),
    ("NS_ERROR_NET_EMPTY_RESPONSE", "ERR_HTTP_RESPONSE_CODE_FAILURE"),
    ("NS_ERROR_NET_ERROR_RESPONSE", "ERR_HTTP_RESPONSE_CODE_FAILURE"),
    ("NS_ERROR_NET_", "ERR_CONNECTION_FAILED"),
    ("NS_ERROR_PROXY_", "ERR_PROXY_CONNECTION_FAILED"),
    ("NS_ERROR_GENERATE_FAILURE(NS_ERROR_MODULE_SECURITY", "ERR_SSL_PROTOCOL_ERROR"),
    ("about:certerror", "ERR_SSL_PROTOCOL_ERROR"),
];

/// `error` is the browser's name for it, such as `net::ERR_CONNECTION_REFUSED`.
pub fn not_loaded(url: &str, error: &str) -> Fault {
    let code = error.split("net::").last().and_then(|rest| rest.lines().next()).unwrap_or_default();
    let code = OTHER_BROWSERS.iter().find(|(theirs, _)| error.contains(theirs)).map_or(code, |(_, ours)| ours);
    let cause = match code {
        "ERR_CONNECTION_REFUSED" => "the connection was refused",
        "ERR_NAME_NOT_RESOLVED" => "its host is unknown",
        "ERR_UNSAFE_PORT" => "browsers refuse to use that port",
        "ERR_HTTP_RESPONSE_CODE_FAILURE" => "the server answered with an error status and no page",
        "ERR_ABORTED" => "the answer was not a page, or another navigation took over",
        "ERR_TOO_MANY_REDIRECTS" => "it redirects without end",
        _ => "the browser could not load it",
    };
    let message = format!("could not open {url}: {cause} ({code})");
    if code.starts_with("ERR_CERT_") {
        Fault::no_answer(message).remedy(
            "Trust the server's certificate, or add `args = [\"--ignore-certificate-errors\"]` to the interface.",
        )
    } else if UNREACHABLE.iter().any(|start| code.starts_with(start)) {
        Fault::no_answer(message).remedy(START_THE_APP)
    } else {
        Fault::wrong(message)
    }
}

/// For a browser that shows its error page, but gives the error no name.
pub fn not_reached(url: &str, shown: &str) -> Fault {
    let cause = shown.lines().next().unwrap_or("the browser could not load it");
    Fault::no_answer(format!("could not open {url}: {cause}")).remedy(START_THE_APP)
}
