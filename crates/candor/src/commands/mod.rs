//! One module per command. Each has a `run` that returns the exit code.

pub mod costume;
pub mod fmt;
pub mod outputs;
pub mod parse;
pub mod report;
pub mod run;
pub mod schema;
pub mod steps;
