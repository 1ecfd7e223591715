//! The web steps, the in-page script, and the browser drivers.

pub mod chromium;
mod clipboard;
pub mod driver;
mod evidence;
mod load_errors;
pub mod options;
mod page_errors;
mod programs;
mod recent;
pub mod saved_state;
pub mod script;
mod scripting;
mod session;
mod steps;
mod surrogates;
pub mod webdriver;

use std::sync::{Mutex, MutexGuard};

use candor_core::registry::Registry;
pub use session::{SessionSettings, WebSession};
pub use steps::{Outline, outline};

/// The type of interface that the web steps act through.
pub const INTERFACE_TYPE: &str = "web";

/// Adds the web steps and the built-in browser adapters.
pub fn register(registry: &mut Registry) {
    steps::register(registry);
    chromium::register(registry);
    webdriver::register(registry);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic while the lock is held")
}
