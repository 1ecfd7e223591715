//! The interfaces beside the browser: SMS, email and HTTP.

mod claims;
mod email;
mod http;
mod inbox;
mod listening;
mod sms;
mod store;
mod table;

use candor_core::{registry::Registry, secrets::CUT};
use candor_sys::lock;

pub fn register(registry: &mut Registry) {
    sms::register(registry);
    email::register(registry);
    http::register(registry);
}

/// The start of a text, on one line, for a failure to show.
fn excerpt(text: &str) -> String {
    const SHOWN: usize = 500;
    let folded = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Between words where there are any, since masking knows a part of a secret only if it is not encoded.
    match folded.get(..folded.floor_char_boundary(SHOWN)).filter(|start| start.len() < folded.len()) {
        Some(start) => format!("{}{CUT}", start.rfind([' ', ',', '<']).map_or(start, |gap| &start[..=gap])),
        None => folded,
    }
}
