//! Candor runs Gherkin features against real browsers and other interfaces.
//!
//! As a library it adds steps, hooks, groups and adapters written in Rust, and makes each scenario a test of
//! `cargo test` and nextest. Start at [`Suite`].

mod builds;
mod cli;
mod commands;
mod execution;
mod library;
mod live;
mod manual;
mod mcp;
mod mutation;
mod output;
mod prepare;
mod project;
mod repl;
mod watch;
mod workbench;

pub use candor_core::{
    self as core,
    capture::Evidence,
    fault::Fault,
    locator::Locator,
    pattern::Pattern,
    ports::{GroupCall, Outcome, Provision},
    result::{RunResult, ScenarioStatus},
    timing::StepClass,
};
pub use candor_web as web;
pub use library::*;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

/// The `candor` command, with the arguments of this process.
pub fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os().collect(), Default::default()).into()
}
