use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Settings for `candor mutate`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct MutateConfig {
    /// Hosts beyond this machine that a mutated app may talk to.
    pub allow_hosts: Vec<String>,
    /// Globs. If there are any, only source files that match one are mutated.
    pub include: Vec<String>,
    /// Globs for source files that are not mutated.
    pub exclude: Vec<String>,
}

/// A way to break the app, for `candor mutate`: a `script`, or a `target` with its `replacement`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FaultConfig {
    pub id: String,
    /// Runs in every document, once the app's scripts have.
    pub script: Option<String>,
    /// A path from the page's globals, such as `app.cart.total`, or a ClojureScript var, such as `app.cart/total`.
    pub target: Option<String>,
    /// An expression for what stands in the target's place.
    pub replacement: Option<String>,
    /// That of `script` or `replacement`.
    #[serde(default)]
    pub language: FaultLanguage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FaultLanguage {
    #[default]
    JavaScript,
    ClojureScript,
}
