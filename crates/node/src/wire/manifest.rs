use candor_core::{
    capture::CaptureKind,
    declaration::{AdapterDeclaration, GroupDeclaration, HookDeclaration, Origin, ParameterType, StepDeclaration},
    diagnostic::{Diagnostic, Place},
    timing::StepClass,
};
use serde::Deserialize;

/// What the step files registered.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Manifest {
    pub steps: Vec<StepEntry>,
    pub parameter_types: Vec<ParameterTypeEntry>,
    pub hooks: Vec<HookEntry>,
    /// `BeforeAll` and `AfterAll`.
    pub run_hooks: Vec<HookEntry>,
    pub groups: Vec<GroupEntry>,
    pub adapters: Vec<AdapterEntry>,
    pub cucumber: Option<CucumberSettings>,
    pub diagnostics: Vec<Diagnostic>,
    /// The step files and what they imported, without packages.
    pub files: Vec<std::path::PathBuf>,
}

/// The settings of a cucumber-js profile that choose and schedule scenarios.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CucumberSettings {
    /// Files, folders and globs, relative to the project; a file may end in `:LINE`.
    pub paths: Vec<String>,
    pub tags: Option<String>,
    pub names: Vec<String>,
    pub parallel: Option<std::num::NonZeroUsize>,
    pub fail_fast: bool,
    pub allow_pending: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StepEntry {
    pattern: String,
    flags: Option<String>,
    place: Option<Place>,
    pub cucumber: bool,
    interface: Option<String>,
    /// From 1, like `object`.
    subject: Option<usize>,
    verb: Option<String>,
    object: Option<usize>,
    class: StepClass,
    needs: Vec<String>,
    provides: Vec<String>,
    arity: usize,
    timeout_ms: Option<u64>,
    help: String,
    example: String,
}

#[derive(Deserialize)]
pub struct ParameterTypeEntry {
    name: String,
    regexes: Vec<String>,
    place: Option<Place>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HookEntry {
    pub name: String,
    pub place: Option<Place>,
    pub cucumber: bool,
    global: bool,
    tags: Option<String>,
    per_step: bool,
    requires_serial: bool,
    provides: Vec<String>,
    pub has_before: bool,
    has_after: bool,
    pub timeout_ms: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GroupEntry {
    pub label: String,
    place: Option<Place>,
    features: Vec<String>,
    base_url: Option<String>,
    pub adapters: Vec<AdapterEntry>,
    timeout_ms: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AdapterEntry {
    pub name: String,
    #[serde(rename = "type")]
    interface_type: String,
    place: Option<Place>,
    abilities: Vec<String>,
    capture: Vec<CaptureKind>,
    #[serde(rename = "timeoutMs")]
    timeout_ms: Option<u64>,
    /// From a group's `start`, for its `provision`.
    pub data: serde_json::Value,
}

impl Manifest {
    /// Whether an index into one means the same in the other.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        let steps = self.steps.iter().map(|step| &step.pattern);
        let hooks = self.hooks.iter().chain(&self.run_hooks).map(|hook| &hook.name);
        let groups = self.groups.iter().map(|group| &group.label);
        steps.chain(hooks).chain(groups).chain(self.adapters.iter().map(|adapter| &adapter.name))
    }
}

impl From<&StepEntry> for StepDeclaration {
    fn from(step: &StepEntry) -> Self {
        Self {
            pattern: step.pattern.clone(),
            regex_flags: step.flags.clone(),
            origin: if step.cucumber { Origin::CucumberJs } else { Origin::Project },
            place: step.place.clone(),
            interface: step.interface.clone(),
            subject: step.subject.map(|position| position.saturating_sub(1)),
            verb: step.verb.clone(),
            object: step.object.map(|position| position.saturating_sub(1)),
            class: step.class,
            needs: step.needs.clone(),
            provides: step.provides.clone(),
            arity: Some(step.arity),
            timeout_ms: step.timeout_ms,
            help: step.help.clone(),
            example: step.example.clone(),
            ..Self::default()
        }
    }
}

impl From<&ParameterTypeEntry> for ParameterType {
    fn from(entry: &ParameterTypeEntry) -> Self {
        Self { name: entry.name.clone(), regexes: entry.regexes.clone(), place: entry.place.clone() }
    }
}

impl From<&HookEntry> for HookDeclaration {
    fn from(hook: &HookEntry) -> Self {
        Self {
            name: hook.name.clone(),
            place: hook.place.clone(),
            global: hook.global || hook.tags.is_some(),
            tags: hook.tags.clone(),
            per_step: hook.per_step,
            requires_serial: hook.requires_serial,
            provides: hook.provides.clone(),
            has_before: hook.has_before,
            has_after: hook.has_after,
            timeout_ms: hook.timeout_ms,
        }
    }
}

impl From<&GroupEntry> for GroupDeclaration {
    fn from(group: &GroupEntry) -> Self {
        Self {
            label: group.label.clone(),
            place: group.place.clone(),
            features: group.features.clone(),
            base_url: group.base_url.clone(),
            adapters: group.adapters.iter().map(Into::into).collect(),
            timeout_ms: group.timeout_ms,
        }
    }
}

impl From<&AdapterEntry> for AdapterDeclaration {
    fn from(adapter: &AdapterEntry) -> Self {
        Self {
            name: adapter.name.clone(),
            place: adapter.place.clone(),
            interface_type: adapter.interface_type.clone(),
            abilities: adapter.abilities.clone(),
            capture: adapter.capture.clone(),
            timeout_ms: adapter.timeout_ms,
            options: None,
        }
    }
}
