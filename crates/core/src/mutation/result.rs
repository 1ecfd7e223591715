//! What a mutation run found. This is its `--json` document, and all that its reports are made from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    diagnostic::{Diagnostic, Place},
    result::{Shard, Source},
};

pub const MUTATION_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MutationResult {
    pub version: u32,
    pub exit_code: u8,
    pub seed: u64,
    /// Since the Unix epoch.
    pub started_at_ms: u64,
    pub duration_ms: f64,
    /// The mutants were only listed, not judged.
    pub listed: bool,
    /// Why the run speaks for only a part of the mutants, such as `--since main`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In per cent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_score: Option<f64>,
    pub score: Score,
    pub diagnostics: Vec<Diagnostic>,
    /// Those of the baseline. Mutants name them by their position here.
    pub scenarios: Vec<Witness>,
    pub mutants: Vec<MutantResult>,
    pub left_out: Vec<LeftOut>,
    /// The text of each file that has a mutant.
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MutantResult {
    #[serde(flatten)]
    pub mutant: Mutant,
    pub status: MutantStatus,
    /// The scenarios that reach it.
    pub covered_by: Vec<usize>,
    /// The scenarios that passed although it ran in them.
    pub passed: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub killed_by: Option<Kill>,
    /// Why it timed out or is inconclusive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub duration_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MutantStatus {
    Killed,
    Timeout,
    Survived,
    NotCovered,
    Inconclusive,
    /// Not judged: only listed, or the run ended first.
    Pending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kill {
    pub scenario: usize,
    /// The text of the step that failed.
    pub step: String,
    /// Where that step is.
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

/// One way to break the app.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutant {
    /// The same in every run and shard, while the code is the same.
    pub id: String,
    pub operator: Operator,
    /// A few words, such as `condition is always true` or `GET /api/cart fails`.
    pub description: String,
    /// Only a mutant of source code has one.
    #[serde(flatten)]
    pub edit: Option<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operator {
    Condition,
    Comparison,
    Logical,
    Arithmetic,
    Negation,
    Literal,
    ReturnValue,
    RemovedCall,
    EmptiedFunction,
    Declared,
    ApiFailure,
    ApiEmpty,
    Event,
    Subscription,
}

/// The change to a source file that a mutant stands for. Lines and columns count from 1, columns in UTF-16 units,
/// and ends are exclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The same stretch, in bytes of UTF-8.
    pub start: usize,
    pub end: usize,
    pub replacement: String,
    pub diff: Diff,
}

/// An edit among the rest of its lines, shortened for display.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub before: String,
    pub removed: String,
    pub added: String,
    pub after: String,
}

/// A script that has no mutants, and why.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    pub file: Arc<str>,
    pub kind: LeftOutKind,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeftOutKind {
    /// It may well be the project's own code, so the score says less than it seems to.
    Unreadable,
    Library,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub killed: usize,
    pub timeout: usize,
    pub survived: usize,
    pub not_covered: usize,
    pub inconclusive: usize,
    pub pending: usize,
    /// Killed and timed out, of all that were judged. An inconclusive mutant counts against the suite, so a broken
    /// harness cannot raise the score. None where nothing was judged.
    pub percent: Option<f64>,
}

impl Score {
    pub fn of<'a>(mutants: impl IntoIterator<Item = &'a MutantResult>) -> Self {
        let mut score = Self::default();
        mutants.into_iter().for_each(|mutant| score.add(mutant.status));
        score
    }

    pub fn add(&mut self, status: MutantStatus) {
        *match status {
            MutantStatus::Killed => &mut self.killed,
            MutantStatus::Timeout => &mut self.timeout,
            MutantStatus::Survived => &mut self.survived,
            MutantStatus::NotCovered => &mut self.not_covered,
            MutantStatus::Inconclusive => &mut self.inconclusive,
            MutantStatus::Pending => &mut self.pending,
        } += 1;
        self.percent = (self.judged() > 0).then(|| (self.detected() * 100) as f64 / self.judged() as f64);
    }

    pub fn detected(&self) -> usize {
        self.killed + self.timeout
    }

    pub fn judged(&self) -> usize {
        self.detected() + self.survived + self.not_covered + self.inconclusive
    }

    /// With nothing judged, nothing falls short.
    pub fn is_below(&self, min_percent: f64) -> bool {
        self.percent.is_some_and(|percent| percent < min_percent)
    }
}

impl MutantResult {
    pub fn new(mutant: Mutant, status: MutantStatus) -> Self {
        Self { mutant, status, covered_by: vec![], passed: vec![], killed_by: None, reason: None, duration_ms: 0.0 }
    }
}

impl MutantStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Timeout => "timeout",
            Self::Survived => "survived",
            Self::NotCovered => "not-covered",
            Self::Inconclusive => "inconclusive",
            Self::Pending => "pending",
        }
    }
}

impl Operator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Condition => "condition",
            Self::Comparison => "comparison",
            Self::Logical => "logical",
            Self::Arithmetic => "arithmetic",
            Self::Negation => "negation",
            Self::Literal => "literal",
            Self::ReturnValue => "return-value",
            Self::RemovedCall => "removed-call",
            Self::EmptiedFunction => "emptied-function",
            Self::Declared => "declared",
            Self::ApiFailure => "api-failure",
            Self::ApiEmpty => "api-empty",
            Self::Event => "event",
            Self::Subscription => "subscription",
        }
    }
}
