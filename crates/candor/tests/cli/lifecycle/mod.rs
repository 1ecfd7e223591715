//! The run contract, through the binary: order, statuses and exit codes. No browser is needed.

mod bindings;
mod capture;
mod command_hooks;
mod groups;
mod hooks;
mod nested_steps;
mod parallel;
mod provisioning;
mod results;
mod secrets;
mod sessions;
mod shards;
mod signals;
mod step_hooks;
mod timeline;
mod verdicts;
mod watch;
mod watch_builds;

use serde_json::Value;

use crate::support::{Project, Ran};

const INTERFACES: &str = "[interfaces.radio]\ntype = 'radio'\n[interfaces.pager]\ntype = 'pager'\n";

/// The `lab` fixture with a config and one feature.
fn lab(config: &str, scenarios: &[&str]) -> Project {
    Project::fixture("lab")
        .with("candor.toml", format!("{config}\n{INTERFACES}"))
        .with("features/a.feature", feature(scenarios))
}

/// The lab, with step code of a test's own beside its usual.
fn lab_with(code: &str, config: &str, scenarios: &[&str]) -> Project {
    let imports = "import { setTimeout as pause } from 'node:timers/promises'
        import { adapter, hook, notAttempted, step } from 'candor'
        import { note, radio } from './lab.mjs'";
    lab(config, scenarios).with("features/own.mjs", format!("{imports}\n{code}"))
}

/// Each scenario is written `@tags Name: step; step`.
fn feature(scenarios: &[&str]) -> String {
    let mut text = "Feature: Lab\n".to_owned();
    for scenario in scenarios {
        let (head, steps) = scenario.split_once(": ").unwrap();
        let (tags, name): (Vec<&str>, Vec<&str>) = head.split(' ').partition(|word| word.starts_with('@'));
        text += &format!("  {}\n  Scenario: {}\n", tags.join(" "), name.join(" "));
        text.extend(steps.split("; ").map(|step| format!("    * {step}\n")));
    }
    text
}

fn run(project: &Project, arguments: &[&str]) -> Ran {
    project.run(&[&["run", "--json"], arguments].concat())
}

fn journal(project: &Project) -> Vec<String> {
    std::fs::read_to_string(project.path("journal.txt")).unwrap_or_default().lines().map(str::to_owned).collect()
}

/// Each hook that ran, as `phase name status`.
fn hooks_of(scenario: &Value) -> Vec<String> {
    let describe = |hook: &Value| ["phase", "name", "status"].map(|key| text(&hook[key])).join(" ");
    scenario["hooks"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
fn assert_holds(value: &Value, part: &str) {
    assert!(text(value).contains(part), "expected {part:?} in {value}");
}

/// A process that has died but has not been reaped by its new parent counts as gone.
fn is_alive(pid: &str) -> bool {
    let ps = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
    ps.stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

/// A kill takes effect, and the watchdog acts, a moment after Candor has ended.
#[track_caller]
fn assert_ends(pid: &str) {
    let start = std::time::Instant::now();
    while is_alive(pid) {
        assert!(start.elapsed().as_secs() < 60, "process {pid} was left behind");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
