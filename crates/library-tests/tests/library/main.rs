//! Tests through the program in `src/main.rs`.

mod ad_hoc;
mod harness;
mod registrations;
mod state;
#[path = "../../../candor/tests/cli/support/mod.rs"]
mod support;
mod watch;

use support::Project;

const BINARY: &str = env!("CARGO_BIN_EXE_candor-library-tests");

/// Each scenario is written `[TAGS ]NAME: STEP; STEP`.
fn project(config: &str, scenarios: &[&str]) -> Project {
    let scenarios = scenarios.iter().map(|scenario| {
        let (heading, steps) = scenario.split_once(": ").unwrap();
        let (tags, name) = heading.rsplit_once(' ').unwrap_or(("", heading));
        format!("  {tags}\n  Scenario: {name}\n    * {}\n", steps.replace("; ", "\n    * "))
    });
    let feature = format!("Feature: A\n{}", scenarios.collect::<String>());
    let config = format!("{config}\n[interfaces.chat]\nadapter = '${{ADAPTER:-memory}}'");
    Project::new(&[("candor.toml", &config), ("features/a.feature", &feature), ("trace", "")])
}

fn trace(project: &Project) -> Vec<String> {
    project.read("trace").lines().map(str::to_owned).collect()
}
