//! The command line: parses it, and hands over to one module of `commands`.

use std::{ffi::OsString, panic::AssertUnwindSafe};

use candor_core::{diagnostic::Diagnostic, registry::Registry, verdict::Verdict};
use clap::{Parser, Subcommand};

use crate::{commands, output::Output};

/// Runs Gherkin features against real browsers and other interfaces
#[derive(Parser)]
#[command(name = "candor", version, arg_required_else_help = true)]
#[command(after_help = "Examples:
  candor init                   Set up a project here
  candor run                    Run its features
  candor docs getting-started   Read how to go on")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document on stdout, errors included
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Set up a project for the app in a folder
    Init(commands::init::Arguments),
    /// Plan the features, and run them
    Run(Box<commands::run::Arguments>),
    /// Run scenarios again on each save or finished build
    Watch(Box<commands::watch::Arguments>),
    /// Break the app on purpose, and list what no scenario noticed
    Mutate(Box<commands::mutate::Arguments>),
    /// Work with the results of earlier runs
    #[command(subcommand, after_help = commands::report::EXAMPLES)]
    Report(commands::report::Arguments),
    /// List the vocabulary: steps, macros, subjects and intents
    Steps(commands::steps::Arguments),
    /// Show where each setting came from, and what is up or down and why
    Doctor(commands::doctor::Arguments),
    /// Show whether each build is fresh
    Status(commands::status::Arguments),
    /// Compile the app once
    Build(commands::build::Arguments),
    /// Evaluate one expression in the app
    Eval(commands::eval::Arguments),
    /// Type steps against a live browser
    #[command(after_help = commands::live::REPL_EXAMPLES)]
    Repl(commands::live::ReplArguments),
    /// Serve coding agents over the Model Context Protocol, on stdio
    #[command(after_help = commands::live::MCP_EXAMPLES)]
    Mcp(crate::live::Arguments),
    /// Keep browser profiles that stay signed in
    Costume(commands::costume::Arguments),
    /// Format feature files in place
    Fmt(commands::fmt::Arguments),
    /// Print feature files as Cucumber messages, one JSON object a line
    Parse(commands::parse::Arguments),
    /// Print the JSON Schema of candor.toml
    #[command(after_help = "Examples:\n  candor schema > candor.schema.json")]
    Schema,
    /// Print a page of the manual
    Docs(commands::docs::Arguments),
    /// Print a shell's completion script
    Completions(commands::completions::Arguments),
}

/// What every command gets beside its own arguments.
pub struct Invocation {
    pub output: Output,
    /// What a Rust program registered through the library. Empty in the `candor` binary.
    pub own: Registry,
}

/// Returns the exit code.
pub fn main(arguments: Vec<OsString>, own: Registry) -> u8 {
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => return explain_usage(&error, &arguments),
    };
    let invocation = Invocation { output: Output { json: cli.json }, own };
    std::panic::catch_unwind(AssertUnwindSafe(|| dispatch(cli.command, &invocation))).unwrap_or_else(|_| {
        let crash = Diagnostic::error("crash", "Candor crashed. This is a bug; its cause is on standard error.");
        invocation.output.finish(Verdict::Crashed, &[crash], "", ())
    })
}

fn dispatch(command: Command, invocation: &Invocation) -> u8 {
    match command {
        Command::Init(arguments) => commands::init::run(&arguments, invocation),
        Command::Run(arguments) => commands::run::run(&arguments, invocation),
        Command::Watch(arguments) => commands::watch::run(*arguments, invocation),
        Command::Mutate(arguments) => commands::mutate::run(&arguments, invocation),
        Command::Report(arguments) => commands::report::run(&arguments, invocation),
        Command::Steps(arguments) => commands::steps::run(&arguments, invocation),
        Command::Doctor(arguments) => commands::doctor::run(&arguments, invocation),
        Command::Status(arguments) => commands::status::run(&arguments, invocation),
        Command::Build(arguments) => commands::build::run(&arguments, invocation),
        Command::Eval(arguments) => commands::eval::run(&arguments, invocation),
        Command::Repl(arguments) => commands::live::repl(arguments, invocation),
        Command::Mcp(arguments) => commands::live::mcp(arguments, invocation),
        Command::Costume(arguments) => commands::costume::run(&arguments, invocation),
        Command::Fmt(arguments) => commands::fmt::run(&arguments, invocation),
        Command::Parse(arguments) => commands::parse::run(&arguments, invocation),
        Command::Schema => commands::schema::run(invocation),
        Command::Docs(arguments) => commands::docs::run(&arguments, invocation),
        Command::Completions(arguments) => commands::completions::run(&arguments),
    }
}

/// `--help` and `--version` arrive here too.
fn explain_usage(error: &clap::Error, arguments: &[OsString]) -> u8 {
    let json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    if json && error.use_stderr() {
        let text = error.to_string();
        let (problem, advice) = text.split_once("\n\n").unwrap_or((&text, ""));
        let diagnostic = Diagnostic::error("usage", problem.trim_start_matches("error: ").trim());
        return Output { json }.refuse(&[diagnostic.suggesting(advice.trim().to_owned())]);
    }
    // With the stream closed there is nobody left to tell.
    let _ = error.print();
    if error.use_stderr() { Verdict::Refused } else { Verdict::Passed }.exit_code()
}
