use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::JsonObject;

/// What `candor watch` reacts to, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct WatchConfig {
    /// How long files must have been still before anything starts.
    pub debounce_ms: u64,
    /// Files, folders and globs that the running app picks up by itself. A change runs the scenarios.
    pub paths: Vec<String>,
    /// Files, folders and globs that the app reads as it starts. A change restarts the groups, and runs the scenarios.
    pub restart: Vec<String>,
    /// Files, folders and globs whose changes start nothing.
    pub ignore: Vec<String>,
    /// Actions to take after a build has succeeded. Default: `[{ run = {} }]`.
    pub on_build_success: Option<Vec<JsonObject>>,
    /// Actions to take after a build has failed.
    pub on_build_failure: Option<Vec<JsonObject>>,
    /// Replaces the actions for one build, by its name.
    pub build: IndexMap<String, BuildActions>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct BuildActions {
    /// Actions to take after this build has succeeded.
    pub on_build_success: Option<Vec<JsonObject>>,
    /// Actions to take after this build has failed.
    pub on_build_failure: Option<Vec<JsonObject>>,
}

impl WatchConfig {
    /// Each is a table from the name of an action to its options.
    pub fn actions(&self, build: &str, succeeded: bool) -> Vec<JsonObject> {
        let own = self.build.get(build).cloned().unwrap_or_default();
        if !succeeded {
            return own.on_build_failure.or_else(|| self.on_build_failure.clone()).unwrap_or_default();
        }
        let run_all = || vec![JsonObject::from_iter([("run".to_owned(), JsonObject::new().into())])];
        own.on_build_success.or_else(|| self.on_build_success.clone()).unwrap_or_else(run_all)
    }
}

impl Default for WatchConfig {
    fn default() -> Self {
        let (paths, restart, ignore, build) = Default::default();
        Self { debounce_ms: 20, paths, restart, ignore, on_build_success: None, on_build_failure: None, build }
    }
}
