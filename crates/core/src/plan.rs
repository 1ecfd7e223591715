//! The plan: everything about a run that can be settled before it, as plain data. The loop only reads it.

use std::{collections::BTreeSet, collections::HashSet, sync::Arc, time::Duration};

use crate::{
    JsonObject,
    argument::{Argument, Block, Template},
    diagnostic::{Diagnostic, Place},
    ports::Tamper,
    result::{MacroCall, Source},
    timing::{StepClass, Timing},
};

#[derive(Clone, Default)]
pub struct Plan {
    pub groups: Vec<GroupPlan>,
    /// Those of the whole run. An error among them stops it.
    pub diagnostics: Vec<Diagnostic>,
    /// The feature files that the scenarios come from.
    pub sources: Vec<Source>,
    pub usage: Usage,
}

/// What the selected scenarios use, directly or through macros.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Indexes among the declared steps.
    pub steps: BTreeSet<usize>,
    /// Indexes among the config's macros.
    pub macros: BTreeSet<usize>,
    /// The bindings that steps mention.
    pub bindings: BTreeSet<String>,
    /// Those that a sign-in would mention, if a costume did not take its place.
    pub spared_bindings: BTreeSet<String>,
}

#[derive(Clone)]
pub struct GroupPlan {
    /// None for the implicit group.
    pub label: Option<String>,
    /// Index among the declared groups.
    pub declaration: Option<usize>,
    /// Those of its features. An error among them keeps the group from starting.
    pub diagnostics: Vec<Diagnostic>,
    pub interfaces: Vec<Arc<Interface>>,
    pub scenarios: Vec<Arc<ScenarioPlan>>,
    /// How many more were selected, and have an error.
    pub unplanned: usize,
    /// Binds the text that step code runs through its context.
    pub binder: Arc<dyn Binder>,
}

pub trait Binder: Send + Sync {
    /// One step, or those that a macro expands to. Problems are reported at `caller`.
    fn bind(&self, text: &str, caller: &Place) -> Result<Vec<PlannedStep>, Vec<Diagnostic>>;
}

/// One `[interfaces.NAME]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    pub name: String,
    pub interface_type: String,
    /// The name of one of the group's own adapters or, failing that, a registered one.
    pub adapter: String,
    /// One capability serves all subjects, and its scenarios run alone.
    pub shared: bool,
    pub base_url: Option<String>,
    pub options: JsonObject,
    /// It exists by default, with no table in the config.
    pub is_implicit: bool,
}

impl Interface {
    pub fn read_options<T: serde::de::DeserializeOwned>(&self) -> serde_json::Result<T> {
        T::deserialize(&self.options)
    }
}

#[derive(Clone, Debug)]
pub struct ScenarioPlan {
    pub name: String,
    pub feature: Arc<str>,
    pub rule: Option<Arc<str>>,
    /// Of the examples row, for an outline.
    pub place: Place,
    /// With their `@`.
    pub tags: Vec<String>,
    /// Indexes among the declared hooks, in firing order, per-step ones included.
    pub hooks: Vec<usize>,
    /// In order of first use.
    pub needs: Vec<Need>,
    /// How those of them that start signed in come to be so.
    pub entrances: Vec<(Need, Entrance)>,
    /// Why it runs alone, if it does.
    pub serial: Option<String>,
    pub steps: Vec<PlannedStep>,
    /// Set for the runs of `candor mutate`.
    pub trial: Option<Trial>,
}

/// A run of a scenario against an app that is changed in flight.
#[derive(Clone, Debug)]
pub struct Trial {
    pub tamper: Arc<dyn Tamper>,
    /// One for each step, or none where they all wait as in any run.
    pub waits: Vec<Wait>,
}

/// Lets a step fail before its deadline, on a page that nothing can change any more.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    /// How long the page must have been quiet.
    pub patience: Duration,
    /// The step's own in any other run. Nothing may be due within it.
    pub deadline: Duration,
}

/// One capability to provision.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    pub interface: Arc<Interface>,
    /// None for a shared interface, and for steps without a subject.
    pub subject: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Entrance {
    /// By its name.
    Costume(String),
    /// Steps that run once for the group. The plan's name is the text that calls them.
    SignIn(Arc<ScenarioPlan>),
}

impl Entrance {
    pub fn costume(&self) -> Option<&str> {
        if let Self::Costume(name) = self { Some(name) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct PlannedStep {
    /// As written, with its trailing space where it has one. Empty inside a macro.
    pub keyword: Arc<str>,
    /// In the feature file, or in the macro that it comes from.
    pub place: Place,
    /// Which of the scenario's written steps, background included and from 0, it is or was expanded from.
    pub written: usize,
    /// The macro calls that led here, outermost first.
    pub via: Vec<MacroCall>,
    pub block: Option<Arc<Block>>,
    pub bound: Arc<BoundStep>,
}

/// What a step's text means. Steps with the same text share one.
#[derive(Clone, Debug)]
pub struct BoundStep {
    pub text: Arc<str>,
    /// Index among the declared steps.
    pub definition: usize,
    pub arguments: Vec<Argument<Template>>,
    pub subject: Option<String>,
    pub verb: Option<String>,
    pub object: Option<String>,
    pub need: Option<Need>,
    pub class: StepClass,
    pub timing: Timing,
    /// When the engine gives up on the step: never before the step's own waiting could end.
    pub timeout: Duration,
}

impl Plan {
    /// Those of the run and of its groups. A feature that two groups share has its problems said once.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let all = self.diagnostics.iter().chain(self.groups.iter().flat_map(|group| &group.diagnostics));
        let mut seen = HashSet::new();
        all.filter(|it| seen.insert((&it.file, it.line, it.column, &it.message))).cloned().collect()
    }

    /// Whether a problem with the whole run keeps every group from starting.
    pub fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl GroupPlan {
    pub fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
