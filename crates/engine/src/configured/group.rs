//! A group from the config: an optional `start` command, a folder to serve, and a `stop` command.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    config::{Command, GroupConfig, StartConfig},
    diagnostic::Diagnostic,
    fault::Fault,
    ports::{Group, GroupCall, RunSettings, Started, async_trait},
};
use candor_sys::{Output, Process};

use super::{command, ready::Address, serve::StaticServer};
use crate::lock;

/// Nothing announces that a port has opened.
const READY_POLL: Duration = Duration::from_millis(20);
const TERMINATE_GRACE: Duration = Duration::from_secs(5);

pub(super) struct ConfiguredGroup {
    config: GroupConfig,
    root: PathBuf,
    cwd: PathBuf,
    timeout: Duration,
    processes: tokio::sync::Mutex<Vec<Process>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    outputs: Vec<Output>,
    server: Option<StaticServer>,
    /// Set where `stop` is owed: a system that was reused is not ours to stop.
    stop_with: Option<Arc<RunSettings>>,
}

/// The keys that are wrong, each with its cause.
pub(super) fn mistakes(config: &GroupConfig) -> Vec<(&'static str, String)> {
    let ready = config.start.iter().flat_map(|start| &start.ready).flat_map(|ready| ready.as_slice());
    let mut mistakes: Vec<_> =
        ready.filter_map(|text| Address::parse(text).err()).map(|cause| ("start", cause)).collect();
    if config.start.as_ref().is_some_and(|start| start.reuse && start.ready.is_none()) {
        mistakes.push(("start", "`reuse` needs a `ready` address, to tell whether the system is up".to_owned()));
    }
    if config.serve.is_some() && config.base_url.is_some() {
        mistakes.push(("base-url", "`serve` gives the base URL, so this group cannot also have `base-url`".to_owned()));
    }
    mistakes
}

#[async_trait]
impl Group for ConfiguredGroup {
    async fn start(&self, call: GroupCall) -> Result<Started, Fault> {
        *lock(&self.state) = State::default();
        let mut started = Started::default();
        let reused = match &self.config.start {
            Some(start) => self.start_system(start, &call).await?,
            None => None,
        };
        match reused {
            Some(address) => {
                let message =
                    format!("the group '{}' reuses the system that already answers at {address}", self.config.label);
                started.notes.push(Diagnostic::warning("reused-server", message));
            }
            None => lock(&self.state).stop_with = Some(call.run),
        }
        if let Some(folder) = &self.config.serve {
            // A command that keeps running may be what writes the files.
            let holds_still =
                call.only_built_in_steps && self.config.start.as_ref().is_none_or(|it| it.ready.is_none());
            let fallback = self.config.serve_fallback.as_deref();
            let server = StaticServer::start(&self.root.join(folder), fallback, holds_still).await?;
            started.base_url = Some(server.base_url());
            lock(&self.state).server = Some(server);
        }
        Ok(started)
    }

    async fn stop(&self) -> Result<(), Fault> {
        let owed = lock(&self.state).stop_with.take();
        match (&self.config.stop, owed) {
            (Some(stop), Some(run)) => self.run_to_end(stop, command::build(stop, &self.cwd, &run), "").await,
            _ => Ok(()),
        }
    }

    fn output(&self) -> String {
        lock(&self.state).outputs.iter().map(Output::text).collect()
    }

    async fn reap(&self) {
        lock(&self.state).server = None;
        for mut process in self.processes.lock().await.drain(..) {
            process.terminate(TERMINATE_GRACE).await;
        }
    }
}

impl ConfiguredGroup {
    pub fn new(config: GroupConfig, root: &Path, timeout_ms: u64) -> Self {
        let timeout = Duration::from_millis(timeout_ms);
        let cwd = root.join(config.cwd.as_deref().unwrap_or_default());
        Self { config, root: root.to_owned(), cwd, timeout, processes: Default::default(), state: Mutex::default() }
    }

    /// Returns the address of a system that was reused instead.
    async fn start_system(&self, start: &StartConfig, call: &GroupCall) -> Result<Option<Address>, Fault> {
        let mut built = command::build(&start.command, &self.cwd, &call.run);
        built.envs(start.env.iter().map(|(name, value)| (name, crate::endpoints::fill(value, &call.config))));
        let ready = start.ready.iter().flat_map(|ready| ready.as_slice());
        let addresses = ready.map(|text| Address::parse(text).map_err(Fault::wrong)).collect::<Result<Vec<_>, _>>()?;
        if addresses.is_empty() {
            let remedy = "If it is meant to keep running, give `start` a `ready` address.";
            return self.run_to_end(&start.command, built, remedy).await.map(|()| None);
        }
        for address in &addresses {
            if address.is_taken().await {
                if !start.reuse {
                    return Err(Fault::wrong(format!("something already answers at {address}, perhaps an old server"))
                        .remedy("Stop it, or set `reuse = true` in `start` to test against it."));
                }
                return self.wait_until_ready(&addresses).await.map(|()| Some(address.clone()));
            }
        }
        let mut processes = self.processes.lock().await;
        let process = self.spawn(&start.command, built, &mut processes)?;
        let fails = async {
            // A command that puts the system in the background and exits 0 is fine.
            command::expect_success(&start.command, process.wait().await?)?;
            std::future::pending().await
        };
        tokio::select! {
            biased;
            failure = fails => failure,
            ready = self.wait_until_ready(&addresses) => ready.map(|()| None),
        }
    }

    async fn wait_until_ready(&self, addresses: &[Address]) -> Result<(), Fault> {
        let mut last_seen = String::new();
        let all_ready = async {
            for address in addresses {
                last_seen = format!("{address}: no answer");
                while let Err(why) = address.check().await {
                    last_seen = format!("{address}: {why}");
                    tokio::time::sleep(READY_POLL).await;
                }
            }
        };
        tokio::time::timeout(self.timeout, all_ready).await.map_err(|_| {
            Fault::wrong(format!("it was not ready within {} ms ({last_seen})", self.timeout.as_millis()))
                .remedy("Check the `ready` address, or raise the group's `timeout-ms`.")
        })
    }

    async fn run_to_end(&self, command: &Command, built: tokio::process::Command, if_slow: &str) -> Result<(), Fault> {
        let mut processes = self.processes.lock().await;
        let process = self.spawn(command, built, &mut processes)?;
        let status = tokio::time::timeout(self.timeout, process.wait()).await.map_err(|_| {
            Fault::wrong(format!("`{command}` did not exit within {} ms", self.timeout.as_millis()))
                .remedy(format!("Raise the group's `timeout-ms`. {if_slow}").trim_end())
        })?;
        command::expect_success(command, status?)
    }

    fn spawn<'a>(
        &self,
        command: &Command,
        built: tokio::process::Command,
        processes: &'a mut Vec<Process>,
    ) -> Result<&'a mut Process, Fault> {
        let (process, output) = command::spawn(command, built)?;
        lock(&self.state).outputs.push(output);
        Ok(processes.push_mut(process))
    }
}
