//! The web steps, the in-page script, and the browser drivers.

pub mod chromium;
pub mod driver;
pub mod options;
pub mod saved_state;
pub mod script;
mod session;
mod steps;

use candor_core::registry::Registry;
pub use session::{SessionSettings, WebSession};

/// The type of interface that the web steps act through.
pub const INTERFACE_TYPE: &str = "web";

/// Adds the web steps and the built-in browser adapters.
pub fn register(registry: &mut Registry) {
    steps::register(registry);
    chromium::register(registry);
}
