//! `candor watch`: a watch, with a terminal or a pipe at its other end.

use candor_core::{diagnostic::Diagnostic, ports::BuildState, result::RESULT_VERSION, verdict::Verdict};
use candor_engine::HaltReason;
use candor_sys::Keys;
use serde::Serialize;

use crate::{
    cli::Invocation,
    execution::{Outputs, halt_on_signals},
    output::{Output, print, print_diagnostics},
    prepare::no_runtime,
    watch::{Listener, Notice, Scope, Status, Watch, WatchRequest},
};

const KEYS: &str = "Keys: a runs all, f runs the failed, p pauses, w says why nothing ran, q quits.\n";
const FILES_SHOWN: usize = 3;

const EXAMPLES: &str = "Examples:
  candor watch                        Run everything, then again on each save
  candor watch features/cart.feature  Only this feature
  candor watch --tags @wip --headed   Only these scenarios, in a browser that you can see
  candor watch --json                 One JSON object a line, for a program to follow";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES, mut_args = hide_one_off)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    run: super::run::Arguments,
}

fn hide_one_off(flag: clap::Arg) -> clap::Arg {
    let is_one_off = super::run::Arguments::default().one_off_flags().iter().any(|it| Some(it.0) == flag.get_long());
    flag.hide(is_one_off)
}

pub fn run(arguments: Arguments, invocation: &Invocation) -> u8 {
    let (arguments, output) = (arguments.run, invocation.output);
    if let Some((flag, _)) = arguments.one_off_flags().iter().find(|(_, is_given)| *is_given) {
        return output.refuse(&[Diagnostic::error("usage", format!("--{flag} is for `candor run`, not for a watch"))]);
    }
    let request = WatchRequest {
        config: arguments.suite.config.clone(),
        paths: arguments.suite.paths.clone(),
        plan: arguments.suite.plan_request(),
        run: arguments.request(invocation),
        reports: arguments.files_written(),
    };
    let runtime = match tokio::runtime::Builder::new_current_thread().build() {
        Ok(runtime) => runtime,
        Err(error) => return output.refuse(&no_runtime(error)),
    };
    let halt = halt_on_signals();
    let mut keys = if output.json { None } else { Keys::listen() };
    if keys.is_some() {
        print(KEYS);
    }
    let watch = match Watch::start(request, &invocation.own, Box::new(Printer { arguments, output })) {
        Ok(watch) => watch,
        Err(problem) => return output.refuse(&[*problem]),
    };
    runtime.block_on(async {
        tokio::select! {
            () = halt.interrupted() => {}
            () = watch.ended() => {}
            Some(()) = async { obey(keys.as_mut()?, &watch).await } => {}
        }
        // A second Ctrl-C ends the process where it stands, so the terminal is given back first.
        drop(keys);
        let code = watch.stop().await.exit_code;
        match halt.reason() {
            Some(HaltReason::Terminated) => Verdict::Terminated.exit_code(),
            Some(_) => Verdict::Interrupted.exit_code(),
            None => code,
        }
    })
}

/// Returns when a key says to quit, or with None when there are no more.
async fn obey(keys: &mut Keys, watch: &Watch) -> Option<()> {
    const END_OF_INPUT: u8 = 4;
    loop {
        match keys.next().await? {
            b'a' | b'\n' => watch.ask(Scope::All),
            b'f' => watch.ask(Scope::Failed),
            b'p' => watch.pause(watch.status().state != "paused"),
            b'w' => drop(print(&describe(&watch.status()))),
            b'h' | b'?' => drop(print(KEYS)),
            b'q' | END_OF_INPUT => return Some(()),
            _ => {}
        }
    }
}

struct Printer {
    arguments: super::run::Arguments,
    output: Output,
}

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    #[serde(flatten)]
    notice: &'a Notice<'a>,
}

impl Listener for Printer {
    fn notice(&mut self, notice: &Notice<'_>) {
        let text = match notice {
            _ if self.output.json => {
                serde_json::to_string(&Line { version: RESULT_VERSION, notice }).expect("a notice is plain data") + "\n"
            }
            Notice::Diagnostic(diagnostic) => return print_diagnostics(std::slice::from_ref(diagnostic)),
            Notice::Status(status) if ["idle", "blocked", "paused", "slowed"].contains(&status.state) => {
                describe(status)
            }
            Notice::BuildFinished(build) => {
                let warn = |warning| Diagnostic::warning("build-warning", warning);
                print_diagnostics(&build.warnings.iter().map(warn).collect::<Vec<_>>());
                let message = build.message.as_deref().unwrap_or_default().trim_end();
                match build.state {
                    BuildState::Failed if build.is_external => format!("{message}\n"),
                    BuildState::Failed => {
                        let message = format!("the build '{}' failed\n{message}", build.name);
                        return print_diagnostics(&[Diagnostic::error("build-failed", message)]);
                    }
                    _ => format!("The build '{}' is fresh.\n", build.name),
                }
            }
            Notice::RunStarted { run, files, builds } => {
                let mut causes: Vec<String> =
                    files.iter().take(FILES_SHOWN).map(|it| it.escape_debug().to_string()).collect();
                causes.extend((files.len() > FILES_SHOWN).then(|| format!("{} more files", files.len() - FILES_SHOWN)));
                causes.extend(builds.iter().map(|build| format!("the build '{build}'")));
                format!("\n── Run {run}{}{}\n", if causes.is_empty() { "" } else { ", after " }, causes.join(", "))
            }
            Notice::Status(_) | Notice::RunFinished { .. } => return,
        };
        print(&text);
    }

    fn outputs(&mut self, problems: &mut Vec<Diagnostic>) -> Outputs {
        self.arguments.open_outputs(self.output, problems)
    }
}

fn describe(Status { scenarios, why, .. }: &Status) -> String {
    let counts =
        [(scenarios.passed, "green"), (scenarios.failed, "red"), (scenarios.unknown, "not run since the last change")];
    let counts: Vec<String> =
        counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
    if counts.is_empty() {
        format!("Watching: {why}.\n")
    } else {
        format!("Watching ({}): {why}.\n", counts.join(", "))
    }
}
