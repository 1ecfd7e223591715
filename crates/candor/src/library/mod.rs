//! The Rust library: registrations on a [`Suite`], and three ways to run it, all through the pipeline of `candor run`.

mod ad_hoc;
mod adapter;
mod arguments;
mod ctx;
mod group;
mod harness;
mod hook;
mod isolate;
mod state;
mod step;
mod suite;
mod turn;
mod web;

pub use ad_hoc::{Failure, Steps};
pub use adapter::Adapter;
pub use arguments::{FromArgument, Parsed, StepFunction, Table};
pub use ctx::Ctx;
pub use group::{Group, System};
pub use hook::Hook;
pub use step::Step;
pub use suite::Suite;
pub use web::{Web, quote};

/// What steps, hooks, groups and adapters return. `?` turns any error into a fault that fails the step.
pub type Result<T = (), E = candor_core::fault::Fault> = std::result::Result<T, E>;

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}
