//! `candor status`: each build's verdict, and staleness on its three axes.

use std::fmt::Write;

use candor_core::{
    diagnostic::Diagnostic,
    ports::BuildState,
    registry::Registry,
    staleness::{self, Finding, Freshness},
    verdict::Verdict,
};
use serde_json::json;

use super::answer::{Answer, Which, toolchains, word};
use crate::{
    builds::{Builds, Report},
    cli::Invocation,
    project::{Project, ProjectRequest},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor status          Is what a run would test what is on disk?
  candor status --json   The same, for a program

Exit codes:
  0 fresh, 1 stale or failed, 2 bad config, 4 it cannot be told")]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    arguments.which.answer(invocation, async |project| status(&project, &invocation.own).await)
}

/// `project` is as it was loaded, however long ago. Builds nothing.
pub async fn status(project: &Project, own: &Registry) -> Answer {
    let builds = match toolchains(project, own) {
        Ok(registry) => Builds::open(project, &registry).await,
        Err(refusal) => return *refusal,
    };
    let mut reports = Vec::new();
    for name in builds.names() {
        reports.push(builds.report(name).await);
    }
    let down = builds.tool().err();
    builds.close().await;

    let config = of_config(project);
    let of_config = if config.verdict == Freshness::Stale { Verdict::Failed } else { Verdict::Passed };
    let verdict =
        reports.iter().map(verdict).chain(down.iter().map(|_| Verdict::Degraded)).fold(of_config, Verdict::max);
    let problems = down.map(|it| Diagnostic::warning("build-tool-down", &it.message).suggesting(it.remedy.clone()));
    let body = json!({ "toolchain": project.config.toolchain.kind, "config": config, "builds": reports });
    Answer::new(project, verdict, problems.into_iter().collect(), describe(&config, &reports), body)
}

fn of_config(project: &Project) -> Finding {
    let load = |file| Project::load(&ProjectRequest { config: Some(file), paths: Vec::new() });
    let on_disk = project.config_file.clone().map(load);
    let on_disk = on_disk.as_ref().map(|loaded| match loaded {
        Ok(project) => Ok(&project.config),
        Err(problems) => Err(problems.first().map_or("", |problem| &problem.message)),
    });
    staleness::of_config(&project.config, on_disk)
}

fn verdict(Report { status, declared, serving, bundle }: &Report) -> Verdict {
    match bundle.verdict {
        _ if status.state == BuildState::Failed => Verdict::Failed,
        _ if !declared => Verdict::Passed,
        _ if serving.verdict == Freshness::Stale => Verdict::Failed,
        Freshness::Stale => Verdict::Failed,
        Freshness::Ok if status.state != BuildState::Compiling => Verdict::Passed,
        _ => Verdict::Degraded,
    }
}

fn describe(config: &Finding, reports: &[Report]) -> String {
    let axis = |name: &str, finding: &Finding| format!("{name:<9} {:<8} {}\n", word(finding.verdict), finding.reason);
    let mut text = axis("config", config);
    if reports.is_empty() {
        text.push_str("\nNo build is declared. `candor docs builds` says how to add one.\n");
    }
    for Report { status, declared, serving, bundle } in reports {
        let aside = if *declared { "" } else { " (not in the config)" };
        let _ = writeln!(text, "\n{}: {}{aside}", status.name, word(status.state));
        text.extend([axis("  serving", serving), axis("  bundle", bundle)]);
        let said = status.message.iter().chain(&status.warnings).flat_map(|it| it.lines());
        text.extend(said.map(|line| format!("  │ {line}\n")));
    }
    text
}
