use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Command, Places};
use crate::{
    JsonObject,
    declaration::ToolchainDeclaration,
    diagnostic::{Diagnostic, advice},
};

/// How the app is built, and how its state is reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct ToolchainConfig {
    /// `browser`, `shadow-cljs`, or one that a Rust program registers.
    pub kind: String,
    /// The dialect of the app's state steps, beside JavaScript. Default: the toolchain's own.
    pub dialect: Option<String>,
    /// The toolchain's own keys.
    #[serde(flatten)]
    pub options: JsonObject,
}

/// One bundle that must be fresh before a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct BuildConfig {
    /// Builds it once, and exits 0 if that went well.
    pub command: Option<Command>,
    /// Files, folders and globs that it is made from. A leading `!` leaves some out.
    pub sources: Vec<String>,
    /// Files, folders and globs that it writes.
    pub output: Vec<String>,
    /// The folder that the command runs in. Default: that of the file that gives the build.
    pub cwd: Option<String>,
    /// Environment variables to add for the command.
    pub env: IndexMap<String, String>,
    /// How long one compile may take. Default: 600000.
    pub timeout_ms: Option<u64>,
}

impl Default for ToolchainConfig {
    fn default() -> Self {
        Self { kind: "browser".to_owned(), dialect: None, options: JsonObject::new() }
    }
}

impl ToolchainConfig {
    /// What is wrong with it, given the toolchains that there are.
    pub fn check(&self, known: &[ToolchainDeclaration], places: &Places) -> Vec<Diagnostic> {
        let Some(declared) = known.iter().find(|it| it.name == self.kind) else {
            let names = known.iter().map(|it| it.name.as_str());
            let problem = Diagnostic::error("unknown-toolchain", format!("unknown toolchain `{}`", self.kind));
            return vec![problem.at(places.of(&["toolchain", "kind"])).suggesting(advice(&self.kind, names))];
        };
        let Some(rules) = declared.options else { return Vec::new() };
        let schema = (rules.schema)();
        let own = schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        let keys: Vec<&str> = own.chain(["kind", "dialect"]).collect();
        let problem_with = |key: &str, value| {
            if !keys.contains(&key) {
                let message = format!("the toolchain `{}` has no key `{key}`", self.kind);
                return Some(Diagnostic::error("unknown-key", message).suggesting(advice(key, keys.iter().copied())));
            }
            let cause = (rules.check)(key, value).err()?;
            Some(Diagnostic::error("bad-option", format!("`toolchain.{key}`: {cause}")))
        };
        let placed = |(key, value): (&String, _)| Some(problem_with(key, value)?.at(places.of(&["toolchain", key])));
        self.options.iter().filter_map(placed).collect()
    }
}
