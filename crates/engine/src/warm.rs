//! What stays up from one run to the next: the started group, adapters and the costumes in use.

use std::sync::{Arc, Mutex};

use candor_core::{diagnostic::Diagnostic, plan::GroupPlan};

use crate::{
    lock,
    run::{Running, WornCostumes},
    system::Up,
};

/// Shared by the runs of one project. Whoever makes it must [`close`](Self::close) it.
#[derive(Default)]
pub struct Warm {
    /// One group is up at a time, as in a cold run: two may well want the same port or database.
    group: tokio::sync::Mutex<Option<Kept>>,
    /// Stands in for the latest run, whose reports are closed by the time things stop.
    caretaker: Mutex<Option<Arc<Running>>>,
    pub(crate) costumes: Arc<WornCostumes>,
}

struct Kept {
    label: Option<String>,
    seed: u64,
    up: Arc<Up>,
    /// Keeps the results folder that `start` was given from being pruned.
    starter: Running,
}

impl Warm {
    /// Stops the group, so that the next run starts it anew. Returns what went wrong, with secrets masked.
    pub async fn stop_group(&self) -> Vec<Diagnostic> {
        let Some(caretaker) = lock(&self.caretaker).clone() else { return Vec::new() };
        if let Some(kept) = self.group.lock().await.take() {
            // A dry or refused run has no folder in which to note a `stop` that fails.
            let run = if caretaker.folder.is_some() { &*caretaker } else { &kept.starter };
            kept.up.stop(run).await;
            return [kept.starter.take_masked_diagnostics(), caretaker.take_masked_diagnostics()].concat();
        }
        caretaker.take_masked_diagnostics()
    }

    /// Ends the hosts of the latest run, where it has not ended them itself.
    pub async fn end_hosts(&self) -> Vec<Diagnostic> {
        let Some(caretaker) = lock(&self.caretaker).clone() else { return Vec::new() };
        for hook in caretaker.shut_down_hosts().await {
            if let Some(fault) = hook.error {
                let problem = Diagnostic::error("hook-failed", format!("{} failed: {fault}", hook.name));
                caretaker.diagnose(problem.at(fault.place.as_ref().or(hook.definition.as_ref())));
            }
        }
        caretaker.take_masked_diagnostics()
    }

    /// Stops everything. It can be used again afterwards.
    pub async fn close(&self) -> Vec<Diagnostic> {
        let mut problems = [self.stop_group().await, self.end_hosts().await].concat();
        let Some(caretaker) = lock(&self.caretaker).take() else { return problems };
        caretaker.shut_down_adapters().await;
        problems.extend(caretaker.take_masked_diagnostics());
        problems
    }

    pub(crate) fn note(&self, run: &Running) {
        *lock(&self.caretaker) = Some(Arc::new(run.detached()));
    }

    pub(crate) async fn group(&self, run: &Running, plan: &GroupPlan) -> Result<Arc<Up>, Box<Diagnostic>> {
        let (mut slot, seed) = (self.group.lock().await, run.settings.seed);
        let is_other = |kept: &mut Kept| {
            kept.label != plan.label || kept.seed != seed || kept.starter.settings.root != run.settings.root
        };
        if let Some(other) = slot.take_if(is_other) {
            other.up.stop(run).await;
        }
        if let Some(kept) = &*slot {
            return Ok(kept.up.clone());
        }
        let up = Arc::new(Up::start(run, plan, false).await?);
        *slot = Some(Kept { label: plan.label.clone(), seed, up: up.clone(), starter: run.detached() });
        Ok(up)
    }

    /// For a group whose system may have died.
    pub(crate) async fn let_go(&self, run: &Running, up: &Arc<Up>) {
        if let Some(kept) = self.group.lock().await.take_if(|kept| Arc::ptr_eq(&kept.up, up)) {
            kept.up.stop(run).await;
        }
    }
}
