use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A hook whose halves are commands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct HookConfig {
    /// Scenarios ask for it with the tag `@hook=NAME`.
    pub name: String,
    /// Run it for every scenario.
    #[serde(default)]
    pub global: bool,
    /// Its scenarios run alone.
    #[serde(default)]
    pub requires_serial: bool,
    /// The bindings that `before` returns.
    #[serde(default)]
    pub provides: Vec<String>,
    pub before: Option<Command>,
    pub after: Option<Command>,
    /// The folder that its commands run in. Default: that of the file that gives the hook.
    pub cwd: Option<String>,
    /// Replaces `step-timeout-ms`.
    pub timeout_ms: Option<u64>,
}

/// A set of features with the system that they run against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct GroupConfig {
    pub label: String,
    /// Files, folders and globs. Default: the project's `features`.
    pub features: Option<Vec<String>>,
    pub start: Option<StartConfig>,
    pub stop: Option<Command>,
    /// The folder that its commands run in. Default: that of the file that gives the group.
    pub cwd: Option<String>,
    /// Overrides the base URL of every interface.
    pub base_url: Option<String>,
    /// A folder to serve on a free loopback port, which becomes the base URL.
    pub serve: Option<String>,
    /// A file of that folder, such as `index.html`, to serve when the browser opens a path that has none.
    pub serve_fallback: Option<String>,
    /// How long `start`, and `stop`, may take. Default: 60000.
    pub timeout_ms: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct StartConfig {
    pub command: Command,
    /// Addresses (`http://…`, `https://…` or `tcp://host:port`) that answer once the system is up. The command then
    /// keeps running; without any, it must exit 0 before the scenarios begin.
    pub ready: Option<OneOrMany>,
    /// Use a system that already answers at `ready`, instead of refusing it.
    #[serde(default)]
    pub reuse: bool,
    /// Environment variables to add for the command.
    #[serde(default)]
    pub env: indexmap::IndexMap<String, String>,
}

/// A program and its arguments, never shell text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(extend("minItems" = 1))]
pub struct Command(Vec<String>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl Command {
    pub fn program(&self) -> &str {
        &self.0[0]
    }

    pub fn arguments(&self) -> &[String] {
        &self.0[1..]
    }
}

impl TryFrom<Vec<String>> for Command {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        if words.is_empty() { Err("a command needs at least the program to run") } else { Ok(Self(words)) }
    }
}

impl std::fmt::Display for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}

impl OneOrMany {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}
