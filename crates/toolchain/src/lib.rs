//! Toolchains: how an app is built, and how its live state is read.

pub mod dialects;
pub mod state;
mod browser;
mod commands;
mod shadow;
mod subscribers;

use candor_core::registry::Registry;

/// Adds the built-in toolchains.
pub fn register(registry: &mut Registry) {
    browser::register(registry);
    shadow::register(registry);
}
