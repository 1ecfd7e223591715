//! One module per command. Each has a `run` that returns the exit code.

pub mod completions;
pub mod costume;
pub mod docs;
pub mod fmt;
pub mod init;
pub mod outputs;
pub mod parse;
pub mod report;
pub mod run;
pub mod schema;
pub mod steps;
