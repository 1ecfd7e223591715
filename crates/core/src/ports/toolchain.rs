use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use indexmap::IndexMap;
use serde::Serialize;

use super::RuntimePorts;
use crate::{
    JsonObject,
    config::{BuildConfig, Config},
    fault::Fault,
};

/// How one kind of project is built and reached. It starts nothing until something is opened.
#[async_trait]
pub trait Toolchain: Send + Sync {
    async fn open_build_tool(&self, settings: &ToolchainSettings) -> Result<Arc<dyn BuildTool>, Fault>;

    /// Does no I/O: a channel connects on first use. By default the app is reached through its page alone.
    fn runtime(&self, _settings: &ToolchainSettings) -> RuntimePorts {
        RuntimePorts::default()
    }

    /// What it goes by where the config is silent, for `candor doctor`.
    fn defaults(&self, _settings: &ToolchainSettings) -> Vec<Setting> {
        Vec::new()
    }
}

/// What a project says under `[toolchain]` and `[build.*]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolchainSettings {
    /// The project's folder. Absolute.
    pub root: PathBuf,
    /// The toolchain's own keys.
    pub options: JsonObject,
    pub builds: IndexMap<String, BuildConfig>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Setting {
    pub key: String,
    pub value: serde_json::Value,
    /// Where the value came from: a file, or `default`.
    pub source: String,
}

/// A build that fails is an answer. A fault means that the tool could not be asked.
#[async_trait]
pub trait BuildTool: Send + Sync {
    /// The names of the builds that it has, declared in the config or not.
    async fn list(&self) -> Result<Vec<String>, Fault>;

    async fn status(&self, build: &str) -> Result<BuildStatus, Fault>;

    /// Compiles once, and returns when that has ended. The future is dropped on a timeout or an interrupt.
    async fn compile(&self, build: &str) -> Result<BuildStatus, Fault>;

    /// Every change of status from now on.
    async fn subscribe(&self) -> Result<Box<dyn BuildEvents>, Fault>;

    async fn close(&self) {}
}

#[async_trait]
pub trait BuildEvents: Send {
    /// None once the tool has gone. Safe to cancel.
    async fn next(&mut self) -> Option<BuildStatus>;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BuildStatus {
    pub name: String,
    pub state: BuildState,
    /// What the compiler said of a failure.
    pub message: Option<String>,
    pub warnings: Vec<String>,
    pub duration_ms: Option<f64>,
    /// Whether a server watches and serves it. None where the tool cannot know.
    pub served: Option<bool>,
    /// The tool has no way to compile it.
    pub is_external: bool,
    /// A compile was asked for and the tool reported nothing, so this is the result from before.
    pub is_unconfirmed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BuildState {
    /// The tool has not seen it compiled.
    #[default]
    Unknown,
    Compiling,
    Succeeded,
    Failed,
}

impl ToolchainSettings {
    pub fn new(root: PathBuf, config: &Config) -> Self {
        Self { root, options: config.toolchain.options.clone(), builds: config.build.clone() }
    }

    pub fn read_options<T: serde::de::DeserializeOwned>(&self) -> serde_json::Result<T> {
        T::deserialize(&self.options)
    }
}

impl BuildStatus {
    pub fn new(name: &str, state: BuildState) -> Self {
        Self { name: name.to_owned(), state, ..Self::default() }
    }
}
