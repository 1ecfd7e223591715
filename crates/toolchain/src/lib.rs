//! Toolchains: how an app is built, and how its live state is read.

mod browser;
mod commands;
pub mod dialects;
mod shadow;
pub mod state;
mod subscribers;

use candor_core::registry::Registry;

/// Adds the built-in toolchains.
pub fn register(registry: &mut Registry) {
    browser::register(registry);
    shadow::register(registry);
}
