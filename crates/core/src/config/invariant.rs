use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What must be true of the app's state in every scenario. It takes `state` and `schema`, or else `malli`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct InvariantConfig {
    /// A name that the app exposes, or a path from one.
    pub state: Option<String>,
    /// The file of the JSON Schema that the state must fit.
    pub schema: Option<String>,
    /// A ClojureScript form that gives the malli schema which re-frame's app-db must fit.
    pub malli: Option<String>,
    #[serde(default)]
    pub check: Schedule,
    /// Regular expressions for the addresses of pages that it is not about, such as another site's sign-in page.
    #[serde(default)]
    pub skip_pages: Vec<String>,
    /// The interface whose pages it is about. Default: every one of type `web`.
    pub interface: Option<String>,
}

/// After which steps an invariant is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    #[default]
    EveryStep,
    Actions,
    Final,
}
