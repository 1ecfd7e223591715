//! Runs JavaScript and TypeScript steps, hooks, groups and adapters in the project's own Node.
//!
//! [`load`] starts one process, which loads the step files and says what they registered. That process then serves
//! scenarios, one at a time, and more are started as parallel scenarios need them. The JavaScript side is in `js/`.

mod answers;
mod call;
mod link;
mod pool;
mod ports;
mod register;
mod run_hooks;
mod runtime;
mod session;
mod typescript;
mod wire;
mod worker;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use candor_core::diagnostic::Diagnostic;
use candor_sys::lock;
pub use wire::CucumberSettings;

use crate::{runtime::Runtime, wire::Manifest, worker::Worker};

/// TypeScript declarations for the module `candor`.
pub const TYPES: &str = include_str!("../candor.d.ts");

/// In the order in which cucumber-js looks for them.
const CUCUMBER_CONFIGS: [&str; 6] =
    ["cucumber.js", "cucumber.cjs", "cucumber.mjs", "cucumber.json", "cucumber.yaml", "cucumber.yml"];

/// Lists the step files that a file, folder or glob names, as absolute paths.
pub type FindCode = Box<dyn Fn(&str) -> Vec<PathBuf> + Send + Sync>;

pub struct Request {
    /// Node's working folder.
    pub root: PathBuf,
    /// Absolute, in the order in which to load them.
    pub step_files: Vec<PathBuf>,
    /// The project named its step files itself, so those of a cucumber-js config add to them instead of replacing them.
    pub steps_are_explicit: bool,
    pub cucumber_config: Option<PathBuf>,
    /// Profiles of the cucumber-js config.
    pub profiles: Vec<String>,
    pub find_code: FindCode,
}

/// Step files that have loaded, and the process that holds them.
pub struct Loaded {
    runtime: Arc<Runtime>,
    worker: Worker,
    manifest: Manifest,
}

/// The cucumber-js configuration file in this folder.
pub fn cucumber_config(root: &Path) -> Option<PathBuf> {
    CUCUMBER_CONFIGS.iter().map(|name| root.join(name)).find(|file| file.is_file())
}

/// Starts Node at once, before the future is polled, so that the caller can do other work meanwhile.
/// Needs a Tokio runtime.
pub fn load(request: Request) -> impl Future<Output = Result<Loaded, Vec<Diagnostic>>> + Send {
    let started = Runtime::new(request).and_then(|runtime| Ok((Worker::spawn(&runtime, 0)?, runtime)));
    async move {
        let refuse = |fault: candor_core::fault::Fault| {
            let problem = Diagnostic::error("step-host", &fault.message).at(&fault.place);
            vec![problem.suggesting(fault.remedy.clone())]
        };
        let (mut worker, runtime) = started.map_err(refuse)?;
        let manifest = worker.loaded().await.map_err(refuse)?;
        if manifest.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(manifest.diagnostics);
        }
        Ok(Loaded { runtime, worker, manifest })
    }
}

impl Loaded {
    /// Warnings and notes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.manifest.diagnostics
    }

    /// The step files and what they imported, without packages.
    pub fn files(&self) -> &[PathBuf] {
        &self.manifest.files
    }

    /// Whether any step or hook is written for cucumber-js.
    pub fn has_cucumber_code(&self) -> bool {
        let Manifest { steps, hooks, run_hooks, .. } = &self.manifest;
        steps.iter().any(|step| step.cucumber) || hooks.iter().chain(run_hooks).any(|hook| hook.cucumber)
    }

    /// What the cucumber-js config asks of the run, if there is one.
    pub fn cucumber(&self) -> Option<&CucumberSettings> {
        self.manifest.cucumber.as_ref()
    }
}
