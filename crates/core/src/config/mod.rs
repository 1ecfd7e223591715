//! `candor.toml`, as types. Their doc comments are the descriptions in its JSON Schema.

mod glossary;
mod invariant;
mod lifecycle;
mod mutation;
mod places;
mod read;
mod schema;
mod toolchain;
mod watch;

pub use glossary::*;
use indexmap::IndexMap;
pub use invariant::*;
pub use lifecycle::*;
pub use mutation::*;
pub use places::Places;
pub use read::{ConfigFile, Environment, Layer, OpenOptions, Settings};
pub use schema::schema;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use toolchain::*;
pub use watch::*;

use crate::{JsonObject, capture::CapturePolicy, timing::TimingSetting};

/// The configuration of a Candor project. Paths are relative to the file that gives them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// Merge this file over the nearest `candor.toml` in a parent folder.
    pub inherit: bool,
    /// Files, folders and globs that hold the features. Default: `["features"]`.
    pub features: Option<Vec<String>>,
    /// Files, folders and globs that hold JavaScript and TypeScript step code. Default: `["features"]`.
    pub steps: Option<Vec<String>>,
    /// Environment variables that steps use as `{NAME}`, masked in all output.
    pub secrets: Vec<String>,
    pub run: RunConfig,
    pub timing: TimingSetting,
    /// When each kind of evidence is taken.
    pub capture: IndexMap<String, CapturePolicy>,
    pub report: ReportConfig,
    pub watch: WatchConfig,
    /// Lowers a lint, by its code, from an error to a warning.
    pub lints: IndexMap<String, LintLevel>,
    /// Settings for every interface of a type.
    pub types: IndexMap<String, TypeConfig>,
    /// The interfaces that steps act through. `web` exists by default.
    pub interfaces: IndexMap<String, InterfaceConfig>,
    pub hook: Vec<HookConfig>,
    pub group: Vec<GroupConfig>,
    pub invariant: Vec<InvariantConfig>,
    pub mutate: MutateConfig,
    #[serde(rename = "fault")]
    pub faults: Vec<FaultConfig>,
    /// Types of subject. Declaring any makes unknown subjects errors.
    pub subjects: IndexMap<String, SubjectConfig>,
    /// Per type of interface, the verbs that project steps may use beside the built-in ones.
    pub verbs: IndexMap<String, Vec<String>>,
    pub intents: IndexMap<String, IntentConfig>,
    #[serde(rename = "macro")]
    pub macros: Vec<MacroConfig>,
    pub toolchain: ToolchainConfig,
    /// The bundles that must be fresh before a run, by name.
    pub build: IndexMap<String, BuildConfig>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RunConfig {
    /// How many scenarios run at once: a number, or "auto".
    pub max_parallel: MaxParallel,
    pub provisioning: Provisioning,
    /// Let pending scenarios leave the run green.
    pub allow_pending: bool,
    /// The run's seed. By default a new one each run.
    // JavaScript steps get it as a number.
    #[schemars(range(max = 9_007_199_254_740_991_u64))]
    pub seed: Option<u64>,
    /// How long one step or hook may take.
    pub step_timeout_ms: u64,
    /// The folder that holds a results folder per run.
    pub results: String,
    /// How many results folders are kept.
    pub keep_results: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", expecting = "expected a number from 1, or \"auto\"")]
pub enum MaxParallel {
    Auto,
    #[serde(untagged)]
    Count(std::num::NonZeroUsize),
}

/// Whether a scenario's capabilities are made before its first step, or each just before the step that needs it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Provisioning {
    #[default]
    Eager,
    Lazy,
}

/// Files to write reports to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReportConfig {
    pub html: Option<String>,
    pub junit_xml: Option<String>,
    pub messages: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(extend("enum" = ["error", "warn", "warning"]))]
pub enum LintLevel {
    Error,
    #[serde(alias = "warning")]
    Warn,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TypeConfig {
    pub timing: TimingSetting,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct InterfaceConfig {
    /// Default: its adapter's type, or else the interface's own name.
    #[serde(rename = "type")]
    pub interface_type: Option<String>,
    /// Default: the first adapter registered for its type.
    pub adapter: Option<String>,
    /// What relative addresses in steps are resolved against.
    pub base_url: Option<String>,
    /// One capability serves all subjects, and scenarios that use it run alone.
    pub shared: bool,
    pub timing: TimingSetting,
    /// The adapter's own keys.
    #[serde(flatten)]
    pub options: JsonObject,
}

impl Default for RunConfig {
    fn default() -> Self {
        Self {
            max_parallel: MaxParallel::Count(std::num::NonZeroUsize::MIN),
            provisioning: Provisioning::Eager,
            allow_pending: false,
            seed: None,
            step_timeout_ms: 30_000,
            results: ".candor/runs".to_owned(),
            keep_results: 10,
        }
    }
}
