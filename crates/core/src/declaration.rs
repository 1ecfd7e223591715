//! What steps, hooks, groups and adapters say of themselves. Planning reads this, and never their code.

use crate::{capture::CaptureKind, diagnostic::Place, timing::StepClass};

/// Everything registered, in registry order. A plan refers to entries by index.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    pub steps: Vec<StepDeclaration>,
    pub parameter_types: Vec<ParameterType>,
    pub hooks: Vec<HookDeclaration>,
    pub groups: Vec<GroupDeclaration>,
    pub adapters: Vec<AdapterDeclaration>,
    pub toolchains: Vec<ToolchainDeclaration>,
}

/// One row of a vocabulary's table.
#[derive(Clone, Debug, Default)]
pub struct StepDeclaration {
    /// A Cucumber expression, or a JavaScript regex where `regex_flags` is set. Outside cucumber-js steps an
    /// expression may also use `{subject}`, `{value}`, `{location}`, `{element}`, `{regex}`, `{duration}`, `{key}` and `{method}`.
    pub pattern: String,
    pub regex_flags: Option<String>,
    pub origin: Origin,
    pub place: Option<Place>,
    /// The type of interface that it acts through.
    pub interface: Option<String>,
    /// Which argument, from 0, is the subject. By default the `{subject}` slot.
    pub subject: Option<usize>,
    pub verb: Option<String>,
    /// Which argument, from 0, is the object. By default the first `{element}` or `{location}` slot.
    pub object: Option<usize>,
    pub class: StepClass,
    /// Abilities that the interface's adapter must declare.
    pub needs: Vec<String>,
    /// Bindings that it produces, beside the named groups of its `{regex}` slots.
    pub provides: Vec<String>,
    /// How many arguments its function takes, a table or doc string included, where that is known.
    pub arity: Option<usize>,
    /// Its code replaces each `{name}` in its table or doc string that names a binding.
    pub block_interpolates: bool,
    /// Replaces `step-timeout-ms`.
    pub timeout_ms: Option<u64>,
    /// The heading that it is listed under, such as `Act`.
    pub section: String,
    pub help: String,
    pub example: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Shadowed by a project's own step.
    BuiltIn,
    #[default]
    Project,
    /// Matched by Cucumber's rules alone: no slots of Candor's, no bindings, no `[interface]`, no `within`.
    CucumberJs,
}

#[derive(Clone, Debug, Default)]
pub struct ParameterType {
    pub name: String,
    /// In JavaScript's syntax.
    pub regexes: Vec<String>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default)]
pub struct HookDeclaration {
    pub name: String,
    pub place: Option<Place>,
    /// Runs without a `@hook=` tag, for every scenario that `tags` selects.
    pub global: bool,
    pub tags: Option<String>,
    /// Runs around each step instead of around the scenario.
    pub per_step: bool,
    pub requires_serial: bool,
    pub provides: Vec<String>,
    pub has_before: bool,
    pub has_after: bool,
    pub timeout_ms: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct GroupDeclaration {
    pub label: String,
    pub place: Option<Place>,
    /// Files, folders and globs, relative to the project.
    pub features: Vec<String>,
    pub base_url: Option<String>,
    /// The adapters that `start` will return.
    pub adapters: Vec<AdapterDeclaration>,
    /// How long `start`, and `stop`, may take.
    pub timeout_ms: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct AdapterDeclaration {
    pub name: String,
    pub place: Option<Place>,
    pub interface_type: String,
    pub abilities: Vec<String>,
    pub capture: Vec<CaptureKind>,
    /// For each call to provision, capture or release.
    pub timeout_ms: Option<u64>,
    /// Absent where the adapter takes any options.
    pub options: Option<OptionRules>,
}

#[derive(Clone, Debug, Default)]
pub struct ToolchainDeclaration {
    /// What `kind` says under `[toolchain]`.
    pub name: String,
    /// The dialects that its apps speak beside JavaScript, unless the config names one.
    pub dialects: Vec<String>,
    /// Absent where the toolchain takes any options.
    pub options: Option<OptionRules>,
}

/// How an adapter's own keys under `[interfaces.NAME]`, or a toolchain's, are checked before the run.
#[derive(Clone, Copy, Debug)]
pub struct OptionRules {
    /// Their JSON Schema.
    pub schema: fn() -> serde_json::Value,
    /// Says what is wrong with one key and its value.
    pub check: fn(&str, &serde_json::Value) -> Result<(), String>,
    /// The keys that an interface must give.
    pub required: &'static [&'static str],
    /// What one interface's options, taken together, rule out.
    pub limits: fn(&crate::JsonObject) -> Limits,
}

/// Each entry comes with its reason.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Abilities and capture kinds that the adapter declares, but does not have with these options.
    pub lacking: Vec<(&'static str, &'static str)>,
    /// Keys that it cannot honour.
    pub refused: Vec<(String, &'static str)>,
}

impl AdapterDeclaration {
    pub fn limits(&self, options: &crate::JsonObject) -> Limits {
        self.options.map(|rules| (rules.limits)(options)).unwrap_or_default()
    }
}

impl Limits {
    pub fn why_lacking(&self, name: &str) -> Option<&'static str> {
        self.lacking.iter().find(|(lacking, _)| *lacking == name).map(|(_, why)| *why)
    }
}

impl OptionRules {
    /// For a struct that refuses unknown keys and has a default for each of its own.
    pub const fn of<T: schemars::JsonSchema + serde::de::DeserializeOwned>() -> Self {
        Self {
            schema: || schemars::schema_for!(T).to_value(),
            check: |key, value| {
                T::deserialize(serde_json::json!({ key: value })).map(drop).map_err(|it| it.to_string())
            },
            required: &[],
            limits: |_| Limits::default(),
        }
    }
}

impl StepDeclaration {
    /// One of Candor's own. Pattern and example both leave out the subject that they begin with.
    pub fn built_in(interface: &str, pattern: &str, example: &str, takes_block: bool) -> Self {
        Self {
            pattern: format!("{{subject}} {pattern}"),
            origin: Origin::BuiltIn,
            interface: Some(interface.into()),
            arity: (!takes_block).then(|| 1 + pattern.matches('{').count()),
            block_interpolates: takes_block,
            example: format!("alice {example}"),
            ..Self::default()
        }
    }

    /// As a person would recognise it: a regex has its slashes.
    pub fn shown_pattern(&self) -> String {
        self.regex_flags.as_ref().map_or_else(|| self.pattern.clone(), |flags| format!("/{}/{flags}", self.pattern))
    }
}
