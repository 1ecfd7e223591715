//! A build tool that runs each build's command, and goes by its exit code.

use std::{collections::HashMap, sync::Mutex, time::Instant};

use candor_core::{
    config::{BuildConfig, Command},
    fault::Fault,
    ports::{BuildEvents, BuildState, BuildStatus, BuildTool, ToolchainSettings, async_trait},
};
use candor_sys::{Process, command_in, lock};

use crate::subscribers::Subscribers;

pub struct Commands {
    settings: ToolchainSettings,
    /// Of the builds that have ended since it was opened.
    last: Mutex<HashMap<String, BuildStatus>>,
    pub subscribers: Subscribers,
}

impl Commands {
    pub fn new(settings: ToolchainSettings) -> Self {
        Self { settings, last: Mutex::default(), subscribers: Subscribers::default() }
    }

    fn config(&self, build: &str) -> Result<&BuildConfig, Fault> {
        self.settings.builds.get(build).ok_or_else(|| Fault::not_attempted(format!("there is no build `{build}`")))
    }

    /// Returns what it said, if it failed.
    async fn run(&self, command: &Command, config: &BuildConfig) -> Result<Option<String>, Fault> {
        let (cwd, program) = (self.settings.root.join(config.cwd.as_deref().unwrap_or_default()), command.program());
        let mut built = command_in(&cwd, program, command.arguments());
        built.envs(&config.env);
        let cannot_run = |error| {
            Fault::no_answer(format!("could not run `{program}` in {}: {error}", cwd.display()))
                .remedy("A command is a list: the program, then each argument. The program must be on PATH.")
        };
        let (mut process, output) = Process::spawn_keeping_output(built).map_err(cannot_run)?;
        let ending = process.wait().await.map_err(cannot_run)?;
        Ok((!ending.success()).then(|| format!("`{command}` ended with {ending}\n{}", output.text().trim_end())))
    }
}

#[async_trait]
impl BuildTool for Commands {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        Ok(self.settings.builds.keys().cloned().collect())
    }

    async fn status(&self, build: &str) -> Result<BuildStatus, Fault> {
        let is_external = self.config(build)?.command.is_none();
        let unknown = || BuildStatus { is_external, ..BuildStatus::new(build, BuildState::Unknown) };
        Ok(lock(&self.last).get(build).cloned().unwrap_or_else(unknown))
    }

    async fn compile(&self, build: &str) -> Result<BuildStatus, Fault> {
        let config = self.config(build)?;
        let command = config.command.as_ref().ok_or_else(|| {
            Fault::not_attempted("it has no `command`").remedy(format!("Add `command` under [build.{build}]."))
        })?;
        self.subscribers.tell(&BuildStatus::new(build, BuildState::Compiling));
        let started = Instant::now();
        let ran = self.run(command, config).await;
        let message = ran.clone().unwrap_or_else(|fault| Some(fault.message.clone()));
        let state = if message.is_some() { BuildState::Failed } else { BuildState::Succeeded };
        let duration_ms = Some(started.elapsed().as_secs_f64() * 1000.0);
        let status = BuildStatus { message, duration_ms, ..BuildStatus::new(build, state) };
        lock(&self.last).insert(build.to_owned(), status.clone());
        self.subscribers.tell(&status);
        ran.map(|_| status)
    }

    async fn subscribe(&self) -> Result<Box<dyn BuildEvents>, Fault> {
        Ok(self.subscribers.add())
    }

    async fn close(&self) {
        self.subscribers.end();
    }
}
