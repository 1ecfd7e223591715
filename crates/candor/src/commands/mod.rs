//! One module per command. Each has a `run` that returns the exit code.

pub mod schema;
