//! A hook whose halves are commands: JSON in on stdin, JSON out through a file.

use std::{
    io,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Mutex,
};

use candor_core::{
    config::{Command, HookConfig},
    fault::Fault,
    ports::{Context, Hook, HookCall, HookReturn, Outcome, async_trait},
};
use candor_sys::{Output, Process, TempFolder};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::command;
use crate::lock;

pub(super) struct CommandHook {
    config: HookConfig,
    cwd: PathBuf,
    /// What a hook left running in the background lasts until Candor exits.
    left_running: Mutex<Vec<(Process, Output)>>,
}

impl CommandHook {
    pub fn new(config: HookConfig, cwd: PathBuf) -> Self {
        Self { config, cwd, left_running: Mutex::default() }
    }

    async fn run(
        &self,
        command: Option<&Command>,
        call: HookCall,
        outcome: Option<Outcome>,
    ) -> Result<HookReturn, Fault> {
        let Some(command) = command else { return Ok(HookReturn::Nothing) };
        let folder = TempFolder::new("candor-hook-")?;
        let returned = folder.path().join("output.json");
        let mut built = command::build(command, &self.cwd, &call.scenario.run);
        built
            .env("CANDOR_OUTPUT", &returned)
            .env("CANDOR_ARTIFACTS_DIR", &call.scenario.artifacts_dir)
            .stdin(Stdio::piped());
        let (mut process, output) = command::spawn(command, built)?;
        let logged = LoggedOnDrop { output: &output, context: &*call.context };
        let mut stdin = process.take_stdin().expect("stdin is piped");
        let payload = payload(&call, outcome).to_string();
        let feed = async move {
            // A command need not read its payload.
            let _ = stdin.write_all(payload.as_bytes()).await;
            drop(stdin);
            std::future::pending().await
        };
        let status = tokio::select! { status = process.wait() => status?, never = feed => never };
        drop(logged);
        let mut left_running = lock(&self.left_running);
        left_running.push((process, output));
        left_running.retain_mut(|(process, _)| process.has_members());
        command::expect_success(command, status)?;
        read_return(&returned)
    }
}

#[async_trait]
impl Hook for CommandHook {
    async fn before(&self, call: HookCall) -> Result<HookReturn, Fault> {
        self.run(self.config.before.as_ref(), call, None).await
    }

    async fn after(&self, call: HookCall, outcome: Outcome) -> Result<HookReturn, Fault> {
        self.run(self.config.after.as_ref(), call, Some(outcome)).await
    }
}

/// Keeps the log also of a command that times out.
struct LoggedOnDrop<'a> {
    output: &'a Output,
    context: &'a dyn Context,
}

impl Drop for LoggedOnDrop<'_> {
    fn drop(&mut self) {
        self.context.log(&self.output.take());
    }
}

fn payload(call: &HookCall, outcome: Option<Outcome>) -> Value {
    let (scenario, plan) = (&call.scenario, &call.scenario.plan);
    let mut ctx = (*call.context.data()).clone();
    ctx.insert("seed".to_owned(), json!(scenario.run.seed));
    ctx.insert("bindings".to_owned(), json!(call.context.bindings()));
    let mut payload = json!({
        "ctx": ctx,
        "scenario": {
            "name": plan.name,
            "feature": plan.feature,
            "file": plan.place.file,
            "line": plan.place.line,
            "tags": plan.tags,
            "group": scenario.group,
            "baseUrl": scenario.app_url(),
        },
        "seed": scenario.run.seed,
        "artifactsDir": scenario.artifacts_dir.to_string_lossy(),
    });
    if let Some(outcome) = outcome {
        payload["result"] = json!(outcome);
    }
    payload
}

fn read_return(path: &Path) -> Result<HookReturn, Fault> {
    match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(HookReturn::Nothing),
        Ok(bytes) if bytes.trim_ascii().is_empty() => Ok(HookReturn::Nothing),
        read => serde_json::from_slice(&read?)
            .map(HookReturn::Value)
            .map_err(|error| Fault::wrong(format!("what the hook wrote to $CANDOR_OUTPUT is not JSON: {error}"))),
    }
}
