//! The interfaces beside the browser: SMS, email and HTTP.

mod email;
mod http;
mod inbox;
mod listening;
mod sms;
mod table;

use candor_core::registry::Registry;

pub fn register(registry: &mut Registry) {
    sms::register(registry);
    email::register(registry);
    http::register(registry);
}

/// The start of a text, on one line, for a failure to show.
fn excerpt(text: &str) -> String {
    const SHOWN: usize = 500;
    let folded = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Cut between words, so that no part of a secret is left where masking would miss it.
    match folded.get(..folded.floor_char_boundary(SHOWN)).filter(|start| start.len() < folded.len()) {
        Some(start) => format!("{}…", start.trim_end_matches(|c: char| !matches!(c, ' ' | ',' | '<'))),
        None => folded,
    }
}

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().expect("no panic while the lock is held")
}
