//! Candor runs Gherkin features against real browsers and other interfaces.

mod cli;
mod commands;
mod execution;
mod output;
mod prepare;
mod project;

/// The `candor` command, with the arguments of this process.
pub fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os().collect(), Default::default()).into()
}
