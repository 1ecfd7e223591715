//! The built-in dialects.

mod forms;
pub(crate) mod javascript;
mod re_frame;

use std::sync::Arc;

use candor_core::{ports::DialectPorts, registry::Registry};

pub fn register(registry: &mut Registry) {
    registry.add_parameter_type(javascript::json_value());
    let javascript = DialectPorts { dialect: Arc::new(javascript::JavaScript), introspection: None };
    registry.add_dialect(javascript::NAME, javascript);
    let re_frame = Arc::new(re_frame::ReFrame);
    registry.add_dialect("re-frame", DialectPorts { dialect: re_frame.clone(), introspection: Some(re_frame) });
}
