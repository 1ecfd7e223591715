//! The tools that plan and run the project's features.

use std::{collections::BTreeMap, num::NonZeroUsize, sync::Arc};

use candor_core::{
    JsonObject,
    planner::Selection,
    result::{RunResult, ScenarioResult, StepStatus},
    verdict::Verdict,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Server, Task,
    answer::{Answer, MOST_LISTED, add_list},
    tools::{Answered, Tool},
};
use crate::{
    builds::Building,
    execution::{Outputs, RunRequest},
    live::{Desk, Problems, brief_step, troubles},
    project::PlanRequest,
};

const MOST_SCENARIOS: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct Scope {
    /// Feature files or folders; FILE:LINE picks the scenario at that line. Default: all.
    #[serde(default)]
    pub paths: Vec<String>,
    /// A tag expression, such as `@smoke and not @slow`.
    tags: Option<String>,
    /// Text that a scenario's name must contain.
    name: Option<String>,
}

/// Check the config, the step code and the features without starting anything, and report every problem at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    #[serde(flatten)]
    scope: Scope,
}

/// List the scenarios, each with its place and tags.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct List {
    #[serde(flatten)]
    scope: Scope,
}

/// Run scenarios, as `candor run` does. The result has the verdict, and for each failure its step and cause.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    #[serde(flatten)]
    scope: Scope,
    /// Only those that were red last time.
    #[serde(default)]
    last_failed: bool,
    /// Stop after the first failure.
    #[serde(default)]
    fail_fast: bool,
    /// Run each this many times, to hunt flakes.
    repeat: Option<NonZeroUsize>,
}

impl Scope {
    pub fn request(&self, desk: &Desk) -> PlanRequest {
        let (tags, names) = (self.tags.iter().cloned().collect(), self.name.iter().cloned().collect());
        PlanRequest {
            selection: Selection { tags, names, ..Selection::default() },
            has_base_url: desk.arguments.base_url.is_some(),
            ..PlanRequest::default()
        }
    }

    async fn run(&self, desk: &mut Desk, request: RunRequest, task: Task) -> Result<Arc<RunResult>, Problems> {
        let plan_request = self.request(desk);
        let mut outputs = Outputs::default();
        let prepared = if request.dry_run {
            desk.workbench().await.plan(&self.paths, &plan_request).await?
        } else {
            outputs.reporters.push(Box::new(task.progress.of_run()));
            desk.plan_a_run(&self.paths, &plan_request, &task.halt).await?
        };
        Ok(desk.run(prepared, &request, outputs, &task.halt).await)
    }

    async fn preview(&self, desk: &mut Desk, task: Task) -> Result<Arc<RunResult>, Problems> {
        self.run(desk, RunRequest { dry_run: true, brief_preview: true, ..desk.run_request() }, task).await
    }
}

impl Tool for Plan {
    const NAME: &'static str = "plan";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let result = self.scope.preview(&mut server.desk, task).await?;
        Ok(answer(&result, JsonObject::from_iter([("scenarios".to_owned(), json!(result.info.planned))])))
    }
}

impl Tool for List {
    const NAME: &'static str = "list";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let result = self.scope.preview(&mut server.desk, task).await?;
        let scenarios = result.groups.iter().flat_map(|group| {
            group.scenarios.iter().map(|it| {
                let tags = Some(&it.tags).filter(|tags| !tags.is_empty());
                json!({ "name": it.name, "at": it.place.to_string(), "tags": tags, "group": group.label })
            })
        });
        let mut fields = JsonObject::new();
        add_list(&mut fields, "scenarios", scenarios, MOST_SCENARIOS);
        Ok(answer(&result, fields))
    }
}

impl Tool for Run {
    const NAME: &'static str = "run";

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let Self { scope, last_failed, fail_fast, repeat } = self;
        let desk = server.idle_desk().await?;
        let request = RunRequest { last_failed, fail_fast, repeat, building: Building::Done, ..desk.run_request() };
        let result = scope.run(desk, request, task).await?;
        Ok(answer(&result, summary(&result)))
    }
}

fn answer(result: &RunResult, fields: JsonObject) -> Answer {
    let mut all = JsonObject::from_iter([("exit_code".to_owned(), json!(result.exit_code))]);
    all.extend(fields);
    Answer::of(all).noting(result.diagnostics.clone()).failed_if(result.exit_code != 0)
}

/// The counts, and what is to be said of each scenario that spoils the run.
pub fn summary(result: &RunResult) -> JsonObject {
    let mut counts = BTreeMap::<&str, usize>::new();
    for scenario in result.scenarios() {
        *counts.entry(if scenario.not_run.is_some() { "not_run" } else { scenario.status.name() }).or_default() += 1;
    }
    let mut fields = JsonObject::new();
    fields.insert("verdict".into(), json!(format!("{:?}", Verdict::of(result)).to_lowercase()));
    fields.insert("scenarios".into(), json!(counts));
    let spoils = |it: &&Arc<ScenarioResult>| {
        it.not_run.is_none() && Verdict::of_scenario(it, result.info.allow_pending) != Verdict::Passed
    };
    add_list(&mut fields, "failures", result.scenarios().filter(spoils).map(|it| failure(it)), MOST_LISTED);
    let hooks = result.hooks.iter().filter(|hook| hook.error.is_some());
    add_list(&mut fields, "hooks", hooks.map(|it| json!({ "name": it.name, "error": it.error })), MOST_LISTED);
    fields.insert("partial".into(), json!(result.info.partial));
    fields.insert("seed".into(), json!(result.info.seed));
    fields.insert("results_dir".into(), json!(result.info.results_dir));
    fields
}

fn failure(scenario: &ScenarioResult) -> Value {
    let step = scenario.steps.iter().filter(|step| !matches!(step.status, StepStatus::Passed | StepStatus::Skipped));
    let step = step.min_by_key(|step| step.status != StepStatus::Failed).map(|step| {
        let mut brief = brief_step(step);
        brief["at"] = json!(step.via.first().map_or(&step.place, |call| &call.place).to_string());
        brief
    });
    let own = [
        ("name", json!(scenario.name)),
        ("at", json!(scenario.place.to_string())),
        ("status", json!(scenario.status)),
        ("step", json!(step)),
    ];
    Value::Object(own.map(|(key, value)| (key.to_owned(), value)).into_iter().chain(troubles(scenario)).collect())
}
