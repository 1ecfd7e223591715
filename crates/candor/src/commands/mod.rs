//! One module per command. Each has a `run` that returns the exit code.

pub mod fmt;
pub mod parse;
pub mod schema;
