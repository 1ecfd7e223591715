//! The actions that come with Candor, and the check of those that a config asks for.

use std::sync::Arc;

use candor_core::{
    config::Command,
    diagnostic::{Diagnostic, advice},
    fault::Fault,
    ports::{ActionCall, WatchAction, async_trait},
    registry::Registry,
    watch::Scope,
};
use candor_sys::{Process, command_in};
use serde::Deserialize;
use serde_json::Value;

use crate::project::Project;

/// A system limits the length of one variable.
const MAX_MESSAGE_BYTES: usize = 32 * 1024;

pub fn register(registry: &mut Registry) {
    registry.add_watch_action("run", Arc::new(RunScenarios));
    registry.add_watch_action("command", Arc::new(RunCommand));
}

/// `builds` are the names that `[watch.build]` may use.
pub fn check(Project { config, places, .. }: &Project, registry: &Registry, builds: &[&str]) -> Vec<Diagnostic> {
    let (watch, mut problems) = (&config.watch, Vec::new());
    let mut tables = vec![(vec!["watch"], &watch.on_build_success, &watch.on_build_failure)];
    for (name, own) in &watch.build {
        let table = vec!["watch", "build", name.as_str()];
        if !builds.contains(&name.as_str()) {
            let problem = Diagnostic::error("unknown-build", format!("there is no build `{name}`"));
            problems.push(problem.at(places.of(&table)).suggesting(advice(name, builds.iter().copied())));
        }
        tables.push((table, &own.on_build_success, &own.on_build_failure));
    }
    let known: Vec<&str> = registry.watch_actions().collect();
    for (table, on_success, on_failure) in tables {
        for (key, list) in [("on-build-success", on_success), ("on-build-failure", on_failure)] {
            for (index, actions) in list.iter().flatten().enumerate() {
                let index = index.to_string();
                let problem_with = |(name, options): (&String, &Value)| match registry.watch_action(name) {
                    Some(action) => {
                        Some(Diagnostic::error("bad-option", format!("`{name}`: {}", action.check(options).err()?)))
                    }
                    None => Some(
                        Diagnostic::error("unknown-action", format!("unknown action `{name}`"))
                            .suggesting(advice(name, known.iter().copied())),
                    ),
                };
                let place = places.of(&[&table[..], &[key, index.as_str()]].concat());
                problems.extend(actions.iter().filter_map(problem_with).map(|problem| problem.at(place)));
            }
        }
    }
    problems
}

struct RunScenarios;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as {} or { tags = \"@smoke\" }")]
struct RunOptions {
    tags: Option<String>,
}

impl RunScenarios {
    fn scope(options: &Value) -> Result<Scope, String> {
        let RunOptions { tags } = RunOptions::deserialize(options).map_err(|error| error.to_string())?;
        tags.map_or(Ok(Scope::All), |tags| tags.parse().map(Scope::Tagged))
    }
}

#[async_trait]
impl WatchAction for RunScenarios {
    fn check(&self, options: &Value) -> Result<(), String> {
        Self::scope(options).map(drop)
    }

    async fn act(&self, call: ActionCall) -> Result<Option<Scope>, Fault> {
        Self::scope(&call.options).map(Some).map_err(Fault::wrong)
    }
}

struct RunCommand;

#[async_trait]
impl WatchAction for RunCommand {
    fn check(&self, options: &Value) -> Result<(), String> {
        Command::deserialize(options)
            .map(drop)
            .map_err(|error| format!("{error}; write the program and its arguments as a list"))
    }

    async fn act(&self, call: ActionCall) -> Result<Option<Scope>, Fault> {
        let command = Command::deserialize(&call.options)?;
        let program = command.program();
        let mut built = command_in(&call.root, program, command.arguments());
        let message = call.failure.as_deref().unwrap_or_default().replace('\0', "");
        built
            .env("CANDOR_BUILD", &call.build)
            .env("CANDOR_BUILD_ERROR", &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]);
        let (mut process, output) = Process::spawn_keeping_output(built)
            .map_err(|error| Fault::wrong(format!("could not run `{program}`: {error}")))?;
        match process.wait().await? {
            status if status.success() => Ok(None),
            status => Err(Fault::wrong(format!("`{command}` ended with {status}\n{}", output.text()).trim_end())),
        }
    }
}
