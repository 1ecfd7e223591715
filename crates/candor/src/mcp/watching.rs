//! The tools that keep scenarios running in the background as files are saved.

use std::time::Duration;

use candor_core::{JsonObject, diagnostic::Diagnostic};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Server, Task,
    answer::{Answer, MOST_LISTED, add_list},
    running::{Scope, summary},
    tools::{Answered, Tool},
};
use crate::{
    live::Problems,
    watch::{Silent, Status, Watch, WatchRequest},
};

/// Start running scenarios in the background whenever a file is saved or a build ends. It replaces an earlier watch.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    #[serde(flatten)]
    scope: Scope,
}

/// Wait until every save so far has its verdict, and say how the watched suite stands. `exit_code` is 0 only if every
/// scenario has passed since the last change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    /// How long to wait at most. Default: 50.
    wait_seconds: Option<u16>,
}

/// Stop the watch, and all that it started.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {}

impl Tool for Start {
    const NAME: &'static str = "watch_start";

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        let stopped = server.stop_watch().await;
        let desk = &mut server.desk;
        desk.hand_over("the watch needed the system").await;
        let request = WatchRequest {
            config: desk.arguments.config.clone(),
            plan: self.scope.request(desk),
            paths: self.scope.paths,
            run: desk.run_request(),
            ..WatchRequest::default()
        };
        server.watch = Some(Watch::start(request, desk.own(), Box::new(Silent)).map_err(|problem| vec![*problem])?);
        Ok(Answer::of(json!({ "watching": true })).noting(stopped))
    }
}

impl Tool for Look {
    const NAME: &'static str = "watch_status";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let watch = server.watch.as_ref().ok_or_else(no_watch)?;
        let is_settled = tokio::select! {
            _ = watch.settled() => true,
            () = tokio::time::sleep(Duration::from_secs(self.wait_seconds.unwrap_or(50).into())) => false,
            () = task.halt.interrupted() => false,
        };
        Ok(describe(watch.status(), is_settled))
    }
}

impl Tool for Stop {
    const NAME: &'static str = "watch_stop";

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        server.watch.as_ref().ok_or_else(no_watch)?;
        Ok(Answer::of(json!({ "watching": false })).noting(server.stop_watch().await))
    }
}

fn no_watch() -> Problems {
    vec![Diagnostic::error("no-watch", "no watch is running").suggesting("call watch_start".to_owned())]
}

/// Until it has settled, a green status may be about files that have changed since.
fn describe(status: Status, is_settled: bool) -> Answer {
    let Status { state, why, runs, exit_code, scenarios, builds, diagnostics, last } = status;
    let counts = json!({ "passed": scenarios.passed, "failed": scenarios.failed, "unknown": scenarios.unknown });
    let own = [
        ("exit_code", json!(is_settled.then_some(exit_code))),
        ("state", json!(state)),
        ("why", json!(why)),
        ("runs", json!(runs)),
        ("scenarios", counts),
        ("builds", json!(Some(builds).filter(|builds| !builds.is_empty()))),
        ("last_run", json!(last.as_deref().map(summary))),
    ];
    let mut fields = JsonObject::from_iter(own.map(|(key, value)| (key.to_owned(), value)));
    add_list(&mut fields, "failing", scenarios.failing.iter().map(|place| json!(place.to_string())), MOST_LISTED);
    Answer::of(fields).noting(diagnostics).failed_if(exit_code != 0 || !is_settled)
}
