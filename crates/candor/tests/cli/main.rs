//! Tests through the `candor` binary: one module per topic.

mod gherkin;
mod support;
mod usage;
