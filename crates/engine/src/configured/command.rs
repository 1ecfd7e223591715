//! Starting a command from the config.

use std::{path::Path, process::ExitStatus};

use candor_core::{config::Command, fault::Fault, ports::RunSettings};
use candor_sys::{Output, Process};

/// Ready to spawn, with no input.
pub(super) fn build(command: &Command, cwd: &Path, run: &RunSettings) -> tokio::process::Command {
    let mut built = candor_sys::command_in(cwd, command.program(), command.arguments());
    built.env("CANDOR_SEED", run.seed.to_string());
    built
}

pub(super) fn spawn(command: &Command, built: tokio::process::Command) -> Result<(Process, Output), Fault> {
    Process::spawn_keeping_output(built).map_err(|error| {
        Fault::wrong(format!("could not run `{}`: {error}", command.program())).remedy(
            "A command is a list: the program, then each argument. For shell syntax, use [\"sh\", \"-c\", \"…\"].",
        )
    })
}

pub(super) fn expect_success(command: &Command, status: ExitStatus) -> Result<(), Fault> {
    if status.success() { Ok(()) } else { Err(Fault::wrong(format!("`{command}` ended with {status}"))) }
}
