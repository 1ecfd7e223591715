//! Applies `--repeat`, `--last-failed` and `--shard`, reading the earlier results that they need.

use std::path::{Path, PathBuf};

use candor_core::{diagnostic::Diagnostic, plan::Plan, result::RunInfo, schedule::Schedule};
use candor_engine::results_folder::{RESULT, stored_runs};

use super::{RunRequest, stored};
use crate::project::show;

/// Every run of every scenario has a result that is held in memory.
const MAX_JOBS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct ShardRequest {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// An earlier run's result, to balance the shards by.
    pub timings: Option<PathBuf>,
}

/// What is wrong goes into the plan's diagnostics.
pub(super) fn schedule(plan: &mut Plan, results: &Path, request: &RunRequest, info: &mut RunInfo) -> Schedule {
    if plan.is_refused() {
        return Schedule::default();
    }
    narrow(plan, results, request, info).unwrap_or_else(|problem| {
        plan.diagnostics.push(*problem);
        Schedule::default()
    })
}

fn narrow(plan: &Plan, results: &Path, request: &RunRequest, info: &mut RunInfo) -> Result<Schedule, Box<Diagnostic>> {
    let repeat = request.repeat.map_or(1, usize::from);
    if plan.groups.iter().map(|group| group.scenarios.len()).sum::<usize>().saturating_mul(repeat) > MAX_JOBS {
        return Err(Diagnostic::error(
            "too-many-scenarios",
            format!("a run holds at most {MAX_JOBS} scenarios, repeats included"),
        )
        .into());
    }
    let mut schedule = Schedule::new(plan, repeat);
    let all = schedule.jobs().count();
    // With a group's features in error, those errors are the news.
    let is_empty =
        |schedule: &Schedule| schedule.jobs().next().is_none() && !plan.groups.iter().any(|it| it.is_refused());
    let nothing = |why: String| Box::new(Diagnostic::error("empty-selection", format!("nothing to run: {why}")));
    if request.last_failed {
        // A run that was killed has no result.
        let last = stored_runs(results).into_iter().find(|run| run.path.join(RESULT).exists());
        let last = last.ok_or_else(|| nothing(format!("--last-failed found no earlier run in {}", show(results))))?;
        schedule.keep_failures(plan, &stored::read(&last.path.join(RESULT))?, |file| {
            show(&last.working_dir.join(file)).to_string()
        });
        if is_empty(&schedule) {
            return Err(nothing(format!(
                "none of the {all} selected scenarios failed in the last run, {}",
                show(&last.path)
            )));
        }
        info.partial = Some(format!("--last-failed: {} of {all} scenarios", schedule.jobs().count()));
    }
    if let Some(ShardRequest { index, count, timings }) = &request.shard {
        let selected = schedule.jobs().count();
        let earlier = timings.as_deref().map(stored::read).transpose()?;
        let mut shard = schedule.keep_shard(*index, *count, earlier.as_ref());
        // A pipeline that gives each run its own seed cannot then merge a shard that an older run left behind.
        shard.plan.extend(request.seed.map(|seed| format!("-{seed}")));
        info.shard = Some(shard);
        if is_empty(&schedule) {
            return Err(nothing(format!("shard {index}/{count} gets none of the {selected} scenarios")));
        }
    }
    Ok(schedule)
}
