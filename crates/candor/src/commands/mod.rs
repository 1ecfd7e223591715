//! One module per command. Each has a `run` that returns the exit code.

pub mod answer;
pub mod build;
pub mod completions;
pub mod costume;
pub mod docs;
pub mod doctor;
pub mod eval;
pub mod flags;
pub mod fmt;
pub mod init;
pub mod live;
pub mod mutate;
pub mod outputs;
pub mod parse;
pub mod report;
pub mod run;
pub mod schema;
pub mod status;
pub mod steps;
pub mod watch;
