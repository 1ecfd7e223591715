//! A run whose scenarios are not known beforehand: its caller decides on each from the results so far.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use candor_core::{
    diagnostic::Diagnostic,
    plan::{GroupPlan, ScenarioPlan},
    result::ScenarioResult,
    schedule::{Job, Schedule},
};
use tokio::sync::Semaphore;

use crate::{
    Findings, Run,
    group::{LiveGroup, only_built_in_steps},
    parallel,
    run::Running,
};

/// Whoever opens one must [`close`](Self::close) it.
pub struct OpenRun {
    run: Arc<Running>,
    next_id: Arc<AtomicUsize>,
}

/// A started group. Whoever starts one must [`stop`](Self::stop) it.
pub struct OpenGroup {
    group: Arc<LiveGroup>,
    next_id: Arc<AtomicUsize>,
    lanes: Semaphore,
}

impl Run {
    pub fn open(self) -> OpenRun {
        OpenRun { run: self.begin(), next_id: Arc::default() }
    }
}

impl OpenRun {
    pub async fn start(&self, plan: &GroupPlan) -> Result<OpenGroup, Box<Diagnostic>> {
        let alone = candor_core::plan::Plan { groups: vec![plan.clone()], ..Default::default() };
        let built_in = only_built_in_steps(&self.run, &Schedule::new(&alone, 1).groups[0]);
        let group = LiveGroup::open(&self.run, plan.clone(), built_in).await?;
        Ok(OpenGroup { group, next_id: self.next_id.clone(), lanes: Semaphore::new(lane_count(&self.run) as usize) })
    }

    pub async fn close(self) -> Findings {
        self.run.end(Vec::new()).await
    }
}

impl OpenGroup {
    /// Overrides that of every interface.
    pub fn base_url(&self) -> Option<&str> {
        self.group.base_url.as_deref()
    }

    /// Waits for a free lane or, for a serial scenario, until all are free.
    pub async fn run(&self, plan: Arc<ScenarioPlan>) -> Arc<ScenarioResult> {
        let run = &self.group.run;
        let _lanes = self.lanes.acquire_many(if plan.serial.is_some() { lane_count(run) } else { 1 }).await;
        let job = Job { id: self.next_id.fetch_add(1, Ordering::Relaxed), plan, repetition: None };
        match run.halt.reason() {
            Some(reason) => crate::group::not_run(run, &[job], reason.excuse()).remove(0),
            None => {
                let blank = crate::scenario::blank(&self.group.run, &job);
                let running = tokio::spawn(parallel::run_one(self.group.clone(), job, blank, 0));
                running.await.expect("a scenario's task catches its panics and is never aborted")
            }
        }
    }

    /// `failures` are those that the group's output may explain.
    pub async fn stop(self, failures: &[Arc<ScenarioResult>]) {
        self.group.close(failures).await;
    }
}

fn lane_count(run: &Running) -> u32 {
    run.settings.max_parallel.clamp(1, 1024) as u32
}
