//! Tests through the `candor` binary: one module per topic.

mod support;
mod usage;
