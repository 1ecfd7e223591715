//! What a group's scenarios run against: its endpoints and its system, from before `start` until they are reaped.

use std::{sync::Arc, time::Duration};

use candor_core::{
    declaration::GroupDeclaration,
    diagnostic::Diagnostic,
    fault::Fault,
    plan::GroupPlan,
    ports::{Group, GroupCall, Started},
    shape,
};
use futures_util::FutureExt;

use crate::{endpoints, guard::Stage, results_folder::ResultsFolder, run::Running};

pub(crate) const DEFAULT_TIMEOUT_MS: u64 = 60_000;
const OUTPUT_LINES_SHOWN: usize = 20;

/// A group that has started.
#[derive(Default)]
pub(crate) struct Up {
    /// None for the implicit group.
    system: Option<System>,
    pub started: Started,
}

struct System {
    declaration: GroupDeclaration,
    code: Arc<dyn Group>,
}

impl Up {
    /// After a failure nothing is left running.
    pub async fn start(run: &Running, plan: &GroupPlan, only_built_in_steps: bool) -> Result<Self, Box<Diagnostic>> {
        let refusal = |message: String, fault: &Fault, declared_at| {
            let problem = Diagnostic::error("group-did-not-start", message).at(fault.place.as_ref().or(declared_at));
            Box::new(problem.suggesting(fault.remedy.clone()))
        };
        let opened = endpoints::open(run, plan).await;
        let Some((declaration, code)) = plan.declaration.map(|index| run.registry.group(index)) else {
            return opened.map(|_| Self::default()).map_err(|fault| refusal(fault.to_string(), &fault, None));
        };
        let system = System { declaration: declaration.clone(), code: code.clone() };
        match async { system.start(run, opened?, only_built_in_steps).await }.await {
            Ok(started) => Ok(Self { system: Some(system), started }),
            Err(fault) => {
                let message = format!("the group '{}' did not start: {fault}{}", declaration.label, system.tail(run));
                system.reap(run).await;
                Err(refusal(message, &fault, declaration.place.as_ref()))
            }
        }
    }

    /// Comes before `stop`: what a server prints on being terminated would push out what explains the failures.
    pub fn explain_failures(&self, run: &Running) {
        let Some(system) = &self.system else { return };
        let (label, tail) = (&system.declaration.label, system.tail(run));
        if !tail.is_empty() {
            run.diagnose(Diagnostic::note("group-output", format!("the group '{label}' had failures{tail}")));
        }
    }

    pub async fn stop(&self, run: &Running) {
        let Some(system) = &self.system else { return };
        for (declaration, adapter) in &self.started.adapters {
            let what = format!("shutting down the adapter '{}'", declaration.name);
            run.clean_up(&what, adapter.shut_down().map(Ok)).await;
        }
        system.stop(run).await;
        system.reap(run).await;
    }
}

impl System {
    async fn start(
        &self,
        run: &Running,
        config: serde_json::Value,
        only_built_in_steps: bool,
    ) -> Result<Started, Fault> {
        let call = GroupCall { run: run.settings.clone(), config: Arc::new(config), only_built_in_steps };
        let mut started = run.call("`start`", self.timeout(), Stage::Work, self.code.start(call)).await?;
        shape::check_started(&self.declaration.adapters, &started)?;
        for note in started.notes.drain(..) {
            run.diagnose(note);
        }
        Ok(started)
    }

    async fn stop(&self, run: &Running) {
        if let Err(fault) = run.call("`stop`", self.timeout(), Stage::Teardown, self.code.stop()).await {
            let message = format!("the group '{}' did not stop cleanly: {fault}", self.declaration.label);
            self.keep(run, "the dirty-teardown marker", |folder| folder.mark_dirty(&run.masker.mask_text(&message)));
            let place = fault.place.as_ref().or(self.declaration.place.as_ref());
            run.diagnose(Diagnostic::warning("stop-failed", message).at(place));
        }
    }

    async fn reap(&self, run: &Running) {
        let label = &self.declaration.label;
        run.clean_up(&format!("ending the processes of '{label}'"), self.code.reap().map(Ok)).await;
        let output = self.code.output();
        if !output.is_empty() {
            self.keep(run, "its output", |folder| folder.keep_group_output(label, &run.masker.mask_text(&output)));
        }
    }

    fn keep(&self, run: &Running, what: &str, write: impl FnOnce(&ResultsFolder) -> std::io::Result<()>) {
        if let Some(Err(error)) = run.folder.as_deref().map(write) {
            let message = format!("the group '{}': could not write {what}: {error}", self.declaration.label);
            run.diagnose(Diagnostic::warning("unwritable", message));
        }
    }

    fn tail(&self, run: &Running) -> String {
        // Masked before it is cut, so that no part of a secret is left at the edge.
        let output = run.masker.mask_text(&self.code.output()).into_owned();
        let lines: Vec<&str> = output.trim_end().lines().collect();
        let last = &lines[lines.len().saturating_sub(OUTPUT_LINES_SHOWN)..];
        if last.is_empty() { String::new() } else { format!("\nIts last output:\n  {}", last.join("\n  ")) }
    }

    fn timeout(&self) -> Duration {
        Duration::from_millis(self.declaration.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS))
    }
}
