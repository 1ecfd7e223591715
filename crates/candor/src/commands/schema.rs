//! `candor schema`: the JSON Schema of `candor.toml`, for editors.

use crate::{cli::Invocation, output::print};

pub fn run(invocation: &Invocation) -> u8 {
    let mut registry = invocation.own.clone();
    crate::prepare::add_built_ins(&mut registry);
    print(&format!("{:#}\n", candor_core::config::schema(registry.declarations()))).exit_code()
}
