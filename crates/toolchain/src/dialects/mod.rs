//! The built-in dialects.

mod forms;
pub(crate) mod javascript;
mod re_frame;

use std::sync::Arc;

use candor_core::{
    ports::{DialectPorts, ToolchainSettings},
    registry::Registry,
};

use crate::browser::Options;

pub fn register(registry: &mut Registry, settings: &ToolchainSettings) {
    // Another toolchain's options, and those that have refused the plan, leave the defaults.
    let Options { evaluators } = settings.read_options().unwrap_or_default();
    let javascript = DialectPorts { dialect: Arc::new(javascript::JavaScript), introspection: None };
    registry.add_dialect(javascript::NAME, javascript);
    let re_frame = Arc::new(re_frame::ReFrame { evaluators });
    registry.add_dialect("re-frame", DialectPorts { dialect: re_frame.clone(), introspection: Some(re_frame) });
}
