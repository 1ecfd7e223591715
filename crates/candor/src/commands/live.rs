//! `candor repl` and `candor mcp`: steps against a live browser, for a person and for a coding agent.

use std::io;

use candor_sys::Signals;

use crate::{
    cli::Invocation,
    live::{Arguments, Desk},
    prepare::{no_runtime, runtime},
};

pub const REPL_EXAMPLES: &str = "Examples:
  candor repl --headed                            Watch the browser while you type
  candor repl --base-url http://localhost:3000    In a folder with no config
  candor repl --tag @hook=seed                    Begin with that hook
  candor repl < steps.txt                         Exit with the worst verdict of the lines";

pub const MCP_EXAMPLES: &str = r#"Examples:
  candor mcp --config e2e    Serve the project in that folder

An MCP client starts it. Most take this setting:
  { "mcpServers": { "candor": { "command": "candor", "args": ["mcp"] } } }"#;

#[derive(clap::Args)]
pub struct ReplArguments {
    #[command(flatten)]
    live: Arguments,
    /// A tag of the session's scenario, which picks hooks as in a feature
    #[arg(long, value_name = "@TAG")]
    tag: Vec<String>,
}

pub fn repl(arguments: ReplArguments, invocation: &Invocation) -> u8 {
    let mut desk = Desk::new(arguments.live, &invocation.own);
    match desk.script.set_tags(arguments.tag) {
        Ok(()) => serve(invocation, async |signals| crate::repl::serve(desk, invocation.output, signals).await),
        Err(problems) => invocation.output.refuse(&problems),
    }
}

pub fn mcp(arguments: Arguments, invocation: &Invocation) -> u8 {
    serve(invocation, async |signals| crate::mcp::serve(Desk::new(arguments, &invocation.own), signals).await)
}

fn serve(invocation: &Invocation, work: impl AsyncFnOnce(Signals) -> u8) -> u8 {
    let served = || -> io::Result<u8> {
        let runtime = runtime(&invocation.own)?;
        let code = runtime.block_on(async { io::Result::Ok(work(Signals::listen()?).await) });
        runtime.shutdown_background();
        code
    };
    served().unwrap_or_else(|error| invocation.output.refuse(&no_runtime(error)))
}
