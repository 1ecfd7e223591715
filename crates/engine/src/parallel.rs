//! Runs a group's scenarios, up to `max-parallel` at once.

use std::{collections::BTreeSet, pin::pin, sync::Arc};

use candor_core::{
    fault::FaultKind,
    result::{ScenarioResult, ScenarioStatus},
    schedule::Job,
    verdict::Verdict,
};
use tokio::task::JoinSet;

use crate::{
    HaltReason,
    group::{LiveGroup, finished, not_run},
    guard::catch_crash,
    scenario,
};

/// Scenarios start in plan order. A serial one waits for those before it, and those after it wait for it.
pub(crate) async fn run_all(group: Arc<LiveGroup>, jobs: Vec<Job>) -> Vec<Arc<ScenarioResult>> {
    let run = &group.run;
    let lane_count = run.settings.max_parallel.clamp(1, jobs.len().max(1));
    let mut lanes = Lanes { running: JoinSet::new(), free: (0..lane_count).collect(), results: Vec::new() };
    let mut after_serial = false;
    for (position, job) in jobs.iter().enumerate() {
        // Made while the scenario before it waits for an answer.
        tokio::task::yield_now().await;
        let blank = scenario::blank(run, job);
        let is_serial = job.plan.serial.is_some();
        lanes.wait_until_free(if is_serial || after_serial { lane_count } else { 1 }).await;
        after_serial = is_serial;
        if let Some(reason) = run.halt.reason() {
            lanes.results.extend(not_run(run, &jobs[position..], reason.excuse()));
            break;
        }
        let lane = lanes.free.pop_first().expect("waited for a free lane");
        lanes.running.spawn(run_one(group.clone(), job.clone(), blank, lane));
    }
    lanes.wait_until_free(lane_count).await;
    lanes.results.sort_by_key(|result| result.id);
    lanes.results
}

struct Lanes {
    running: JoinSet<Arc<ScenarioResult>>,
    free: BTreeSet<usize>,
    results: Vec<Arc<ScenarioResult>>,
}

impl Lanes {
    async fn wait_until_free(&mut self, count: usize) {
        while self.free.len() < count {
            let joined = self.running.join_next().await.expect("a lane that is not free has a task");
            let result = joined.expect("a scenario's task catches its panics and is never aborted");
            self.free.insert(result.lane);
            self.results.push(result);
        }
    }
}

pub(crate) async fn run_one(
    group: Arc<LiveGroup>,
    job: Job,
    blank: ScenarioResult,
    lane: usize,
) -> Arc<ScenarioResult> {
    let run = &group.run;
    let outcome = catch_crash(pin!(scenario::run(&group, &job, blank)), &run.halt).await;
    let result = outcome.unwrap_or_else(|cut| {
        let error = cut.into_fault("the scenario", FaultKind::NoAnswer);
        ScenarioResult { status: ScenarioStatus::Error, error: Some(error), ..scenario::blank(run, &job) }
    });
    if run.options.fail_fast && Verdict::of_scenario(&result, run.options.allow_pending) != Verdict::Passed {
        run.halt.raise(HaltReason::FailFast);
    }
    finished(run, ScenarioResult { lane, ..result })
}
