//! Toolchains: how an app is built, and how its live state is read.

mod browser;
mod commands;
pub mod dialects;
mod shadow;
pub mod state;
mod subscribers;

use candor_core::registry::Registry;

/// Adds the built-in toolchains. Dialects depend on a project's settings, so [`state::register`] adds those.
pub fn register(registry: &mut Registry) {
    registry.add_parameter_type(dialects::javascript::json_value());
    browser::register(registry);
    shadow::register(registry);
}
