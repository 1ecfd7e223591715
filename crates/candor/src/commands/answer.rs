//! What a command that runs no feature finds, apart from how it is shown.

use std::path::PathBuf;

use candor_core::{diagnostic::Diagnostic, registry::Registry, verdict::Verdict};
use candor_report::harmless_lines;
use serde::Serialize;
use serde_json::Value;

use crate::{
    cli::Invocation,
    prepare::{no_runtime, runtime, with_built_ins},
    project::{Project, ProjectRequest, fill_excerpts},
};

/// Its secrets are masked.
pub struct Answer {
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
    /// For a person.
    pub text: String,
    /// The fields of the `--json` document: an object, or null.
    pub body: Value,
}

#[derive(clap::Args)]
pub struct Which {
    /// The config file, or the folder that holds candor.toml
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
}

impl Answer {
    pub fn new(
        project: &Project,
        verdict: Verdict,
        found: Vec<Diagnostic>,
        text: String,
        body: impl Serialize,
    ) -> Self {
        let body = serde_json::to_value(body).expect("an answer is plain data");
        let (verdict, (diagnostics, text, body)) = match project.masker() {
            Ok(masker) => (verdict, masker.mask((found, text, body))),
            Err(problem) => (Verdict::Refused, (vec![*problem], String::new(), Value::Null)),
        };
        // A compiler's or a page's words must not drive the terminal.
        Self { verdict, diagnostics, text: harmless_lines(&text), body }
    }

    /// Returns the exit code.
    pub fn print(self, invocation: &Invocation) -> u8 {
        invocation.output.finish(self.verdict, &self.diagnostics, &self.text, self.body)
    }

    pub fn refusal(project: &Project, problems: Vec<Diagnostic>) -> Self {
        Self::new(project, Verdict::Refused, problems, String::new(), ())
    }
}

impl Which {
    pub fn load(&self) -> Result<Project, Vec<Diagnostic>> {
        Project::load(&ProjectRequest { config: self.config.clone(), paths: Vec::new() })
    }

    /// Loads the project, prints what `find` answers, and returns the exit code.
    pub fn answer(&self, invocation: &Invocation, find: impl AsyncFnOnce(Project) -> Answer) -> u8 {
        match self.load().and_then(|project| Ok((project, runtime(&invocation.own).map_err(no_runtime)?))) {
            Ok((project, runtime)) => runtime.block_on(find(project)).print(invocation),
            Err(problems) => invocation.output.refuse(&problems),
        }
    }
}

/// Every toolchain, without loading step code. Refuses a project whose `[toolchain]` fits none of them.
pub fn toolchains(project: &Project, own: &Registry) -> Result<Registry, Box<Answer>> {
    let registry = with_built_ins(own);
    let mut problems = project.config.toolchain.check(&registry.declarations().toolchains, &project.places);
    fill_excerpts(&mut problems);
    if problems.is_empty() { Ok(registry) } else { Err(Answer::refusal(project, problems).into()) }
}

/// The word that JSON has for an enum's value.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}
