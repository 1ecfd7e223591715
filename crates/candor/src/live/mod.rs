//! What the REPL and the MCP server share: a warm project, and a live session in it.

mod lines;
mod look;
mod reload;
mod restart;
mod save;
mod script;
mod signals;
mod stepping;
mod taken;

use std::{path::PathBuf, sync::Arc};

use candor_core::{diagnostic::Diagnostic, registry::Registry, result::RunResult, secrets::Masker};
use candor_engine::{Halt, Session};
use candor_sys::TempFolder;

pub use self::{
    lines::{Line, is_block_line, is_in_doc_string, next_fence, read_line},
    save::create,
    script::Script,
    signals::{heeding, verdict_of},
    stepping::MAX_TEXT_BYTES,
    taken::{Taken, brief_step, troubles, verdict_of_teardown},
};
use crate::{
    execution::{Outputs, RunRequest},
    prepare::Prepared,
    workbench::Workbench,
};

/// What `candor repl` and `candor mcp` both take.
#[derive(clap::Args, Clone, Debug)]
pub struct Arguments {
    /// The config to use, instead of the nearest candor.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The group whose system to start, where the project has several
    #[arg(long, value_name = "LABEL")]
    pub group: Option<String>,
    /// Replace the base URL of every group and web interface
    #[arg(long, value_name = "URL", value_parser = crate::commands::flags::base_url)]
    pub base_url: Option<String>,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
}

pub type Problems = Vec<Diagnostic>;

/// Whoever makes one must [`release`](Self::release) it. What it returns has its secrets masked.
pub struct Desk {
    pub arguments: Arguments,
    own: Registry,
    workbench: Workbench,
    loaded: Option<reload::Loaded>,
    started_from: restart::ServerFiles,
    masker: Arc<Masker>,
    session: Option<Open>,
    /// The steps that have passed.
    pub script: Script,
    /// What has happened beside the requests, and is yet to be told.
    untold: Problems,
    /// Holds the script as a file, which is where cucumber-js hooks read their scenario from.
    scratch: Option<TempFolder>,
}

struct Open {
    session: Session,
    /// Those with a page, the one that took the latest step last.
    actors: Vec<look::Actor>,
    /// The pages that have been outlined since the latest step.
    settled: Vec<Option<String>>,
}

impl Desk {
    pub fn new(arguments: Arguments, own: &Registry) -> Self {
        Self {
            workbench: Workbench::new(arguments.config.clone(), own),
            arguments,
            own: own.clone(),
            loaded: None,
            started_from: restart::ServerFiles::new(),
            masker: Arc::default(),
            session: None,
            script: Script::default(),
            untold: Vec::new(),
            scratch: None,
        }
    }

    pub fn own(&self) -> &Registry {
        &self.own
    }

    pub fn masker(&self) -> &Arc<Masker> {
        &self.masker
    }

    pub fn run_request(&self) -> RunRequest {
        RunRequest { headed: self.arguments.headed, base_url: self.arguments.base_url.clone(), ..RunRequest::default() }
    }

    pub async fn run(&self, prepared: Prepared, request: &RunRequest, outputs: Outputs, halt: &Halt) -> Arc<RunResult> {
        self.workbench.run(prepared, request, outputs, halt).await
    }

    /// An error among them is a hook that failed.
    pub fn take_untold(&mut self) -> Problems {
        self.masker.mask([std::mem::take(&mut self.untold), self.workbench.take_untold()].concat())
    }

    /// Ends the session, with its Afters. The next step begins a new one.
    pub async fn reset(&mut self) {
        self.script.clear();
        let Some(Open { session, .. }) = self.session.take() else { return };
        let (result, diagnostics) = session.close().await;
        let failed = result.hooks.iter().filter_map(|hook| {
            let fault = hook.error.as_ref()?;
            let problem = Diagnostic::error("hook-failed", format!("the hook '{}' failed: {fault}", hook.name));
            Some(problem.at(fault.place.as_ref().or(hook.definition.as_ref())))
        });
        self.untold.extend(failed.chain(diagnostics));
    }

    /// Ends a session that cannot go on, and hands back its steps so that they are not lost.
    pub async fn end_session(&mut self, why: &str) {
        if self.session.is_some() {
            let steps = Some(self.script.steps()).filter(|steps| !steps.is_empty());
            let ended = Diagnostic::warning("session-ended", format!("the live session has ended: {why}"));
            self.untold.push(ended.suggesting(steps.map(|steps| format!("these steps had passed in it:\n{steps}"))));
            self.reset().await;
        }
    }

    /// Stops all that it started. It can be used again afterwards.
    pub async fn release(&mut self) {
        self.reset().await;
        self.loaded = None;
        let fresh = Workbench::new(self.arguments.config.clone(), &self.own);
        self.untold.extend(std::mem::replace(&mut self.workbench, fresh).close().await);
    }
}
