//! What a run found. This is the `--json` document and the stored format, and all that reports are made from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    argument::Block,
    diagnostic::{Diagnostic, Place},
    fault::Fault,
};

pub const RESULT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    pub version: u32,
    pub exit_code: u8,
    #[serde(flatten)]
    pub info: RunInfo,
    pub duration_ms: f64,
    /// What ended the run early, or spoiled it, outside any scenario.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mishaps: Vec<Mishap>,
    /// Every diagnostic of the run, its groups' included.
    pub diagnostics: Vec<Diagnostic>,
    /// Once-per-run hooks: cucumber-js's `BeforeAll` and `AfterAll`.
    #[serde(default)]
    pub hooks: Vec<HookResult>,
    pub groups: Vec<GroupResult>,
    #[serde(default)]
    pub sources: Vec<Source>,
    /// Where the HTML report of this result was written, for the console to say.
    #[serde(skip)]
    pub html_report: Option<String>,
}

/// What is known of a run when it starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    pub seed: u64,
    /// Since the Unix epoch. Every `started_ms` counts from here.
    pub started_at_ms: u64,
    /// How many scenarios are to run.
    pub planned: usize,
    pub max_parallel: usize,
    pub allow_pending: bool,
    pub dry_run: bool,
    /// Why the run speaks for only a part of the suite, such as `--last-failed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Absolute. None for a dry run, and for one that could not be planned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub results_dir: Option<String>,
    /// The command that runs a scenario as this run did, once its `PATH:LINE` is appended.
    #[serde(default)]
    pub rerun: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// The same for all shards of one plan, one split and one `--seed`.
    pub plan: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mishap {
    /// The request could not be planned.
    Refused,
    /// A report or the results folder could not be written.
    LostReport,
    Crashed,
    Interrupted,
    Terminated,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub file: Arc<str>,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub label: Option<String>,
    /// Why it did not start; the diagnostics have the details.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    pub duration_ms: f64,
    /// One for each planned scenario, in plan order, whether it ran or not.
    pub scenarios: Vec<Arc<ScenarioResult>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScenarioResult {
    /// Its position in the whole plan, from 0.
    pub id: usize,
    pub name: String,
    pub status: ScenarioStatus,
    pub feature: Arc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
    #[serde(flatten)]
    pub place: Place,
    pub tags: Vec<String>,
    /// Which run of it this is under `--repeat`, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repetition: Option<usize>,
    /// Its project's own setting, for a run of several projects that differ in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_pending: bool,
    /// Why it never started. Its status is then `skipped`, and it cannot be part of a green run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_run: Option<String>,
    /// Why it runs alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub serial: Option<String>,
    pub actors: Vec<Actor>,
    /// Those of them that start signed in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signed_in: Vec<SignedIn>,
    /// What broke outside any step or hook: provisioning, capture, an interrupt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
    pub started_ms: f64,
    pub duration_ms: f64,
    /// Which of the parallel slots it ran in, from 0.
    pub lane: usize,
    pub steps: Vec<StepResult>,
    /// In the order in which they ran, or would run for a dry run.
    pub hooks: Vec<HookResult>,
    pub attachments: Vec<Attachment>,
    /// Every write, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<Binding>,
}

/// Worst last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScenarioStatus {
    Passed,
    #[default]
    Skipped,
    Pending,
    Incomplete,
    Failed,
    Error,
}

/// Of a step or a hook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    Passed,
    Failed,
    Pending,
    Incomplete,
    #[default]
    Skipped,
}

/// A capability that the scenario uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub subject: Option<String>,
    pub interface: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignedIn {
    #[serde(flatten)]
    pub actor: Actor,
    #[serde(flatten)]
    pub by: SignedInBy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignedInBy {
    Costume(String),
    Macro(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    pub keyword: Arc<str>,
    pub text: Arc<str>,
    pub status: StepStatus,
    pub started_ms: f64,
    pub duration_ms: f64,
    /// In the feature file, or in the macro that it comes from.
    #[serde(flatten)]
    pub place: Place,
    /// Which of the scenario's written steps, background included and from 0, it is or was expanded from.
    pub written: usize,
    /// The macro calls that led here, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<MacroCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<Arc<Block>>,
    /// Where the project defines it; none for a built-in step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definition: Option<Place>,
    /// That definition's Cucumber expression, or its regex as `/source/flags`. No expression begins with a slash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verb: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interface: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
    /// The value that a check of the app's state saw when it held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saw: Option<String>,
    /// What its code printed or logged.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// What else went wrong while it ran, such as uncaught page errors or a second failure in a per-step hook.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// The bindings that it consumed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub used: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MacroCall {
    /// Empty for a call from another macro.
    pub keyword: Arc<str>,
    pub text: Arc<str>,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HookResult {
    pub name: String,
    pub phase: Phase,
    pub status: StepStatus,
    pub started_ms: f64,
    pub duration_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definition: Option<Place>,
    /// The keys that it gave to the context.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gave: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Fault>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    BeforeAll,
    Before,
    After,
    AfterAll,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub name: String,
    pub value: String,
    pub origin: Producer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Producer {
    /// Index among the scenario's steps.
    Step(usize),
    Hook(String),
    Secret,
    /// `{unique}`.
    Candor,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub kind: String,
    /// Absolute. None where capture failed.
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub media_type: Option<String>,
    /// Index of the step at which it was taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    /// The hook that attached or claimed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    /// The capability that it was taken from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<Actor>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    pub duration_ms: f64,
    /// Why the file is missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl RunResult {
    /// Records what went wrong outside any scenario, together with its explanation.
    pub fn spoil(&mut self, mishap: Mishap, diagnostic: Diagnostic) {
        if !self.mishaps.contains(&mishap) {
            self.mishaps.push(mishap);
        }
        self.diagnostics.push(diagnostic);
    }

    pub fn scenarios(&self) -> impl Iterator<Item = &Arc<ScenarioResult>> {
        self.groups.iter().flat_map(|group| &group.scenarios)
    }
}

impl ScenarioStatus {
    /// The app gave a wrong answer, or there is no verdict.
    pub fn is_red(self) -> bool {
        self >= Self::Incomplete
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Pending => "pending",
            Self::Incomplete => "incomplete",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }
}
