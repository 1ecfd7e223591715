//! What the browser's failures mean to a user.

use candor_core::fault::Fault;

use super::connection::{End, Unanswered};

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

impl From<Unanswered> for Fault {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::Refused(reason) => Self::no_answer(format!("the browser refused a command: {reason}")),
            Unanswered::Ended(end) => end.into(),
        }
    }
}

impl From<End> for Fault {
    fn from(end: End) -> Self {
        const MEMORY: &str =
            "If nothing killed it on purpose, it may have run out of memory: try a lower `max-parallel`.";
        match end {
            End::Detached => Self::wrong("the window has closed")
                .remedy("If it is meant to, continue with the step `switches to the next window`."),
            End::Crashed => Self::no_answer("the page crashed").remedy(MEMORY),
            End::BrowserGone => Self::no_answer("the browser died").remedy(MEMORY),
        }
    }
}

/// `error` is the browser's name for it, such as `net::ERR_CONNECTION_REFUSED`.
pub fn not_loaded(url: &str, error: &str) -> Fault {
    let code = error.trim_start_matches("net::");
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
        Fault::no_answer(message)
            .remedy("Check the base URL, and start the app first or let a group's `start` or `serve` do so.")
    } else {
        Fault::wrong(message)
    }
}
