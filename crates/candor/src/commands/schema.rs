//! `candor schema`: the JSON Schema of `candor.toml`, for editors.

use crate::{cli::Invocation, output::print};

pub fn run(invocation: &Invocation) -> u8 {
    print(&format!("{:#}\n", candor_core::config::schema(&invocation.own.declarations().adapters))).exit_code()
}
