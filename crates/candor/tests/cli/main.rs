//! Tests through the `candor` binary: one module per topic.

mod browser_capture;
mod browser_isolation;
mod browser_lifetime;
mod browser_protocol;
mod config;
mod config_errors;
mod costumes;
mod cucumber_config;
mod cucumber_kit;
mod cucumber_peer;
mod discovery;
mod examples;
mod gherkin;
mod lifecycle;
mod node_context;
mod node_docs;
mod node_faults;
mod node_loading;
mod plan;
mod plan_cucumber;
mod plan_docs;
mod plan_errors;
mod sign_in;
mod support;
mod todomvc;
mod usage;

const BINARY: &str = env!("CARGO_BIN_EXE_candor");
mod channels;
mod reports;
mod reports_in_browser;
mod web_actions;
mod web_names;
mod web_steps;
mod web_verdicts;
