//! `candor schema`: the JSON Schema of `candor.toml`, for editors.

use candor_core::config::Config;

use crate::{cli::Invocation, output::print};

pub fn run(_invocation: &Invocation) -> u8 {
    print(&format!("{:#}\n", schemars::schema_for!(Config).as_value())).exit_code()
}
