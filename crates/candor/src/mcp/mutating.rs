//! The tool that breaks the app on purpose.

use std::{num::NonZeroUsize, sync::Mutex};

use candor_core::{JsonObject, mutation::result::MutantStatus};
use candor_sys::lock;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Server, Task,
    answer::{Answer, MOST_LISTED, add_list},
    running::Scope,
    tools::{Answered, Tool},
};
use crate::{
    builds::Building,
    execution::RunRequest,
    mutation::{MutationRequest, Progress, mutate},
};

/// Break the app on purpose, one mutant at a time, and list the changes that no scenario noticed. Each is an assertion
/// or a scenario that is missing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mutate {
    #[serde(flatten)]
    scope: Scope,
    /// Derive mutants from the app's scripts and requests, beside the faults that the config declares.
    #[serde(default)]
    auto: bool,
    /// Only these mutants, to see whether a new assertion kills them.
    #[serde(default)]
    ids: Vec<String>,
    /// Only mutants in files that match these globs.
    #[serde(default)]
    include: Vec<String>,
    /// Only mutants on lines that changed since this Git revision.
    since: Option<String>,
    /// Only this many, picked at random.
    sample: Option<NonZeroUsize>,
}

impl Tool for Mutate {
    const NAME: &'static str = "mutate";

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let Self { scope, auto, ids, include, since, sample } = self;
        let desk = server.idle_desk().await?;
        let run = RunRequest { building: Building::Done, ..desk.run_request() };
        let plan_request = scope.request(desk);
        let (paths, selection) = (scope.paths.clone(), plan_request.selection.clone());
        let request =
            MutationRequest { run, paths, selection, auto, ids, include, since, sample, ..Default::default() };
        let prepared = desk.plan_a_run(&scope.paths, &plan_request, &task.halt).await?;
        let counts = Mutex::new((0, 0));
        let tell = |progress: Progress<'_>| {
            let (done, total) = &mut *lock(&counts);
            match progress {
                Progress::Baseline { .. } => return,
                Progress::Judging { mutants } => *total = mutants,
                Progress::Judged(_) => *done += 1,
            }
            task.progress.tell(*done, *total, format!("{done} of {total} mutants judged"));
        };
        let result = mutate(prepared, &request, &tell, &task.halt).await;

        let mut fields = JsonObject::new();
        fields.insert("exit_code".into(), json!(result.exit_code));
        fields.insert("score".into(), json!(result.score));
        fields.insert("partial".into(), json!(result.partial));
        let mut unnoticed: Vec<_> = result.mutants.iter().filter(|it| it.status > MutantStatus::Timeout).collect();
        unnoticed.sort_by_key(|it| it.status);
        let briefs = unnoticed.into_iter().map(|it| {
            let edit = it.mutant.edit.as_ref();
            let passed = it.passed.iter().take(3).map(|&index| result.scenarios[index].place.to_string());
            json!({
                "id": it.mutant.id,
                "status": it.status,
                "description": it.mutant.description,
                "at": edit.map(|edit| format!("{}:{}", edit.file, edit.line)),
                "reason": it.reason,
                "passed": passed.collect::<Vec<_>>(),
            })
        });
        add_list(&mut fields, "unnoticed", briefs, MOST_LISTED);
        Ok(Answer::of(fields).noting(result.diagnostics).failed_if(result.exit_code != 0))
    }
}
