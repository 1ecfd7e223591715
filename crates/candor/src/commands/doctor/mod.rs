//! `candor doctor`: where each setting came from, and what is up or down and why.

mod interfaces;
mod settings;
mod tools;

use std::fmt::Write;

use candor_core::{
    diagnostic::Diagnostic,
    fault::Fault,
    planner::FeatureFile,
    ports::{AttachedRuntime, Setting},
    registry::Registry,
    verdict::Verdict,
};
use serde::Serialize;

use super::answer::{Answer, Which, word};
use crate::{
    cli::Invocation,
    prepare::{Code, Prepared, with_built_ins},
    project::{Features, Inline, PlanRequest, Project, show},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor doctor          What does this project need, and is it there?
  candor doctor --json   The same, for a program

Exit codes:
  0 nothing is down, 2 the config does not load, 4 something is down")]
pub struct Arguments {
    #[command(flatten)]
    which: Which,
}

#[derive(Serialize)]
struct Checkup {
    config: Option<String>,
    settings: Vec<Setting>,
    ports: Vec<Port>,
    runtimes: Vec<AttachedRuntime>,
}

#[derive(Serialize)]
struct Port {
    name: String,
    state: State,
    reason: String,
    remedy: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    Up,
    Down,
    /// It was not tried, or the project does without it.
    Idle,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    arguments.which.answer(invocation, async |project| doctor(&project, &invocation.own).await)
}

/// Starts each browser once. Starts no group, and builds nothing.
pub async fn doctor(project: &Project, own: &Registry) -> Answer {
    let registry = with_built_ins(own);
    let request = PlanRequest::default();
    let (code, features) = Code::load(project, &request, registry).await;
    let prepared = code.clone().plan(project.clone(), features, &request);
    prepared.end_hosts().await;
    let mut ports = vec![plan(&prepared), tools::node(project).await];
    // A project with no scenario yet is about to need a browser.
    let in_use = if prepared.plan.groups.is_empty() { first_scenario(code, project) } else { prepared };
    ports.extend(interfaces::check(&in_use).await);
    let runtimes = tools::toolchain(project, &in_use.registry, &mut ports).await;

    let verdict = if ports.iter().any(|port| port.state == State::Down) { Verdict::Degraded } else { Verdict::Passed };
    let config = project.config_file.as_deref().map(|file| show(file).to_string());
    let checkup = Checkup { config, settings: settings::list(project, &in_use.registry), ports, runtimes };
    Answer::new(project, verdict, ambiguities(&checkup.runtimes), checkup.describe(), &checkup)
}

fn plan(Prepared { plan, .. }: &Prepared) -> Port {
    let errors = plan.all_diagnostics().into_iter().filter(|it| it.is_error() && it.code != "empty-selection");
    let scenarios: usize = plan.groups.iter().map(|group| group.scenarios.len()).sum();
    match &errors.collect::<Vec<_>>()[..] {
        [] if scenarios == 0 => Port::idle("plan", "there is no scenario yet"),
        [] => Port::of("plan", Ok(format!("scenarios: {scenarios}"))),
        [first, ..] => {
            Port::of("plan", Err(Fault::wrong(&first.message).remedy("`candor run --dry-run` shows every problem.")))
        }
    }
}

fn first_scenario(code: Code, project: &Project) -> Prepared {
    let text = "Feature: F\nScenario: S\n* I open the browser to 'about:blank'\n";
    let group = code.registry.declarations().groups.first().map(|group| group.label.clone());
    let inline = Some(Inline { feature: FeatureFile::parse("<doctor>".into(), text.into()), group });
    let mut project = project.clone();
    project.config.subjects.clear();
    code.plan(project, Features::default(), &PlanRequest { inline, ..PlanRequest::default() })
}

fn ambiguities(runtimes: &[AttachedRuntime]) -> Vec<Diagnostic> {
    let mut builds: Vec<&str> = runtimes.iter().map(|it| it.build.as_deref().unwrap_or("the app")).collect();
    builds.sort_unstable();
    let warn = |same: &[&str]| {
        let advice = "A run pins each subject to its own page. `candor eval` needs `--at`, or all tabs but one closed.";
        Diagnostic::warning("ambiguous-runtimes", format!("{} runtimes of {} are attached", same.len(), same[0]))
            .suggesting(advice.to_owned())
    };
    builds.chunk_by(PartialEq::eq).filter(|same| same.len() > 1).map(warn).collect()
}

impl Port {
    fn of(name: impl Into<String>, found: Result<String, Fault>) -> Self {
        let (state, reason, remedy) = match found {
            Ok(reason) => (State::Up, reason, None),
            Err(fault) => (State::Down, fault.message.clone(), fault.remedy.clone()),
        };
        Self { name: name.into(), state, reason, remedy }
    }

    fn idle(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { name: name.into(), state: State::Idle, reason: reason.into(), remedy: None }
    }
}

impl Checkup {
    fn describe(&self) -> String {
        let mut text = format!("Settings, from {}\n", self.config.as_deref().unwrap_or("no config file"));
        for Setting { key, value, source } in &self.settings {
            let _ = writeln!(text, "  {:<58}  {source}", format!("{key} = {value}"));
        }
        text.push_str("\nPorts\n");
        let width = self.ports.iter().map(|port| port.name.chars().count()).max().unwrap_or_default();
        let margin = format!("\n{}", " ".repeat(width + 10));
        for Port { name, state, reason, remedy } in &self.ports {
            let lines: Vec<&str> = reason.lines().chain(remedy.iter().flat_map(|it| it.lines())).collect();
            let _ = writeln!(text, "  {:<4}  {name:width$}  {}", word(state), lines.join(&margin));
        }
        text.extend((!self.runtimes.is_empty()).then_some("\nAttached runtimes\n"));
        for AttachedRuntime { id, build, description } in &self.runtimes {
            let _ = writeln!(text, "  {id}  {}  {description}", build.as_deref().unwrap_or_default());
        }
        text
    }
}
