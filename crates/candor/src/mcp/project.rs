//! The tools that ask after the project's machinery and its builds.

use candor_core::verdict::Verdict;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Server, Task,
    answer::Answer,
    tools::{Answered, Tool},
};
use crate::{
    builds::Building,
    commands::{self, build::build, doctor::doctor, eval, status::status},
};

/// Say where each setting came from, and for the plan, Node, each browser, the app and the build tool whether it is up
/// or down, and why. Call it when a run is refused or degraded.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Doctor {}

/// Say whether each of the app's builds is fresh, stale or failed. It compiles nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Staleness {}

/// Compile the app once, and return the compiler's errors. Runs and the live session rebuild a stale app by themselves.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// Default: all that the config declares.
    #[serde(default)]
    names: Vec<String>,
}

/// Evaluate one expression in the app: in the live session's page if there is one, and else as `candor eval` does. It
/// does not become a step of the session.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Eval {
    expression: String,
    /// The expression is ClojureScript.
    #[serde(default)]
    cljs: bool,
    /// Open a new page at this address, and evaluate there.
    at: Option<String>,
}

impl Tool for Doctor {
    const NAME: &'static str = "doctor";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        Ok(doctor(&server.desk.read_project()?, server.desk.own()).await.into())
    }
}

impl Tool for Staleness {
    const NAME: &'static str = "staleness";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        Ok(status(&server.desk.project_in_use()?, server.desk.own()).await.into())
    }
}

impl Tool for Build {
    const NAME: &'static str = "build";

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let project = server.desk.read_project()?;
        Ok(build(&project, server.desk.own(), &self.names, Building::Always, &task.halt).await.into())
    }
}

impl Tool for Eval {
    const NAME: &'static str = "eval";

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let Self { expression, cljs, at } = self;
        let desk = server.idle_desk().await?;
        if at.is_none() && !desk.actors().is_empty() {
            let value = desk.evaluate(&expression, cljs, &task.halt).await?;
            return Ok(Answer::of(json!({ "exit_code": 0, "value": value })));
        }
        desk.hand_over("a new page needed the system").await;
        let (group, base_url) = (desk.arguments.group.clone(), desk.arguments.base_url.clone());
        let request = eval::Request { expression, js: !cljs, cljs, at, group, base_url, is_brief: true };
        Ok(eval::eval(&desk.read_project()?, desk.own(), &request, &task.halt).await.into())
    }
}

impl From<commands::answer::Answer> for Answer {
    fn from(found: commands::answer::Answer) -> Self {
        let mut fields = json!({ "exit_code": found.verdict.exit_code() });
        found.body.as_object().into_iter().flatten().for_each(|(key, value)| fields[key] = value.clone());
        Self::of(fields).noting(found.diagnostics).failed_if(found.verdict != Verdict::Passed)
    }
}
