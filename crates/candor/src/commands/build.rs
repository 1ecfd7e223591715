//! `candor build`: one compile.

use candor_core::{
    diagnostic::Diagnostic,
    ports::{BuildState, BuildStatus},
    registry::Registry,
    verdict::Verdict,
};
use candor_engine::{Halt, HaltReason};
use serde_json::json;

use super::answer::{Answer, Which, toolchains};
use crate::{
    builds::{Building, Builds},
    cli::Invocation,
    execution::halt_on_signals,
    project::Project,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor build              Compile every declared build
  candor build app          Compile one
  candor build --if-stale   Only those not known to be fresh

Exit codes:
  0 built, 2 a build failed or could not be made, 4 the build tool did not confirm it")]
pub struct Arguments {
    /// The builds to compile; by default, those in the config
    #[arg(value_name = "BUILD")]
    names: Vec<String>,
    /// Leave a fresh bundle as it is
    #[arg(long)]
    if_stale: bool,
    #[command(flatten)]
    which: Which,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let building = if arguments.if_stale { Building::AsNeeded } else { Building::Always };
    arguments.which.answer(invocation, async |project| {
        build(&project, &invocation.own, &arguments.names, building, &halt_on_signals()).await
    })
}

/// Without `names` it takes the declared builds or, where there are none, all that the tool has.
pub async fn build(project: &Project, own: &Registry, names: &[String], building: Building, halt: &Halt) -> Answer {
    let builds = match toolchains(project, own) {
        Ok(registry) => Builds::open(project, &registry).await,
        Err(refusal) => return *refusal,
    };
    let names: Vec<&str> = match (names, &project.config.build) {
        ([], declared) if declared.is_empty() => builds.names(),
        ([], declared) => declared.keys().map(String::as_str).collect(),
        (names, _) => names.iter().map(String::as_str).collect(),
    };
    let mut done = builds.freshen(&names, building, halt).await;
    if names.is_empty() {
        done.diagnostics.push(match builds.tool() {
            Err(fault) => Diagnostic::error("cannot-build", &fault.message).suggesting(fault.remedy.clone()),
            Ok(_) => Diagnostic::error("no-build", "no build is declared")
                .suggesting("add [build.app] with a `command`; see `candor docs builds`".to_owned()),
        });
    }
    builds.close().await;
    let verdict = match halt.reason() {
        Some(HaltReason::Interrupted) => Verdict::Interrupted,
        Some(HaltReason::Terminated) => Verdict::Terminated,
        _ if done.diagnostics.iter().any(Diagnostic::is_error) => Verdict::Refused,
        _ if done.diagnostics.iter().any(|it| it.code == "unknown-freshness") => Verdict::Degraded,
        _ => Verdict::Passed,
    };
    let mut text: String = done.built.iter().map(describe).collect();
    if text.is_empty() && verdict == Verdict::Passed {
        text.push_str("Every bundle is fresh.\n");
    }
    Answer::new(project, verdict, done.diagnostics, text, json!({ "builds": done.built }))
}

fn describe(status: &BuildStatus) -> String {
    let outcome = match (status.state, status.duration_ms) {
        (BuildState::Succeeded, _) if status.is_unconfirmed => "no change was reported".to_owned(),
        (BuildState::Succeeded, Some(duration)) => format!("built in {:.1} s", duration / 1000.0),
        (BuildState::Succeeded, None) => "built".to_owned(),
        _ => "failed".to_owned(),
    };
    format!("{}: {outcome}\n", status.name)
}
