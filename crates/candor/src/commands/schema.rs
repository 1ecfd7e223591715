//! `candor schema`: the JSON Schema of `candor.toml`, for editors.

use crate::{cli::Invocation, output::print};

pub fn run(invocation: &Invocation) -> u8 {
    let registry = crate::prepare::with_built_ins(&invocation.own);
    print(&format!("{:#}\n", candor_core::config::schema(registry.declarations()))).exit_code()
}
