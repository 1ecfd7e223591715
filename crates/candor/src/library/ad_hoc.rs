//! Runs a list of steps that is in no feature file.

use std::{fmt, sync::Arc};

use candor_core::{
    diagnostic::Diagnostic,
    planner::FeatureFile,
    result::{Mishap, RESULT_VERSION, RunResult},
    verdict::Verdict,
};
use candor_engine::Halt;

use super::{Suite, turn::Turn};
use crate::{
    execution::{Outputs, RunRequest, execute},
    project::{Inline, PlanRequest},
};

/// Stands where a feature's path would.
const FILE: &str = "<steps>";

/// One scenario's steps, without keywords. A step's text may go on with the lines of its table or doc string.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Steps {
    texts: Vec<String>,
    tags: Vec<String>,
    group: Option<String>,
    base_url: Option<String>,
}

/// A run that `candor run` would not have ended with exit code 0. It prints as the console's report.
pub struct Failure(pub Arc<RunResult>);

impl Steps {
    pub fn new(texts: impl IntoIterator<Item: ToString>) -> Self {
        Self { texts: texts.into_iter().map(|text| text.to_string()).collect(), ..Self::default() }
    }

    /// Such as `@hook=seed`.
    pub fn tag(mut self, tag: &str) -> Self {
        self.tags.push(tag.to_owned());
        self
    }

    /// The group whose system to start. Needed only where the project has several.
    pub fn in_group(self, label: &str) -> Self {
        Self { group: Some(label.to_owned()), ..self }
    }

    /// As `--base-url`.
    pub fn base_url(self, url: impl Into<String>) -> Self {
        Self { base_url: Some(url.into()), ..self }
    }

    fn feature(&self) -> FeatureFile {
        let steps: String = self.texts.iter().map(|text| format!("    * {text}\n")).collect();
        let text = format!("Feature: Steps\n  {}\n  Scenario: Steps\n{steps}", self.tags.join(" "));
        FeatureFile::parse(FILE.into(), text.into())
    }
}

impl<I: IntoIterator<Item: ToString>> From<I> for Steps {
    fn from(texts: I) -> Self {
        Self::new(texts)
    }
}

impl Suite {
    /// Plans and runs the steps as one scenario, with the project's config and hooks. It blocks its thread, so a test
    /// whose server runs on that thread calls it through `spawn_blocking`.
    pub fn run_steps(&self, steps: impl Into<Steps>) -> Result<Arc<RunResult>, Failure> {
        let steps = steps.into();
        // The caller may be inside a runtime, where another cannot start.
        let joined = std::thread::scope(|scope| scope.spawn(|| self.run_on_this_thread(steps)).join());
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn run_on_this_thread(&self, steps: Steps) -> Result<Arc<RunResult>, Failure> {
        let inline = Inline { feature: steps.feature(), group: steps.group };
        let request =
            PlanRequest { inline: Some(inline), has_base_url: steps.base_url.is_some(), ..Default::default() };
        let (runtime, mut prepared) = self.prepare(&request).map_err(Failure::refusal)?;
        let _turn = Turn::wait(&prepared).map_err(|problem| Failure::refusal(vec![*problem]))?;
        prepared.project.keep_results_apart();
        let request = RunRequest { base_url: steps.base_url, rerun: Some(|_| Vec::new()), ..RunRequest::default() };
        let result =
            runtime.block_on(execute(vec![prepared], Vec::new(), &request, Outputs::default(), &Halt::default()));
        if result.exit_code == 0 { Ok(result) } else { Err(Failure(result)) }
    }
}

impl Failure {
    fn refusal(diagnostics: Vec<Diagnostic>) -> Self {
        let (exit_code, mishaps) = (Verdict::Refused.exit_code(), vec![Mishap::Refused]);
        Self(Arc::new(RunResult { version: RESULT_VERSION, exit_code, mishaps, diagnostics, ..RunResult::default() }))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&candor_report::render_ending(&self.0))
    }
}

/// The same as `Display`, because this is what `unwrap` and a test's `?` print.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}
