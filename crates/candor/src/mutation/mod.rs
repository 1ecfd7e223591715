//! Mutation testing: breaks the app on its way to the browser, and finds out which scenarios notice.

mod api;
mod baseline;
mod changes;
mod checks;
mod choice;
mod disk;
mod docket;
mod driver;
mod faults;
mod hosts;
mod rig;
mod tamperer;
mod twins;
mod witness;
mod writes;

use std::{num::NonZeroUsize, sync::Arc, time::Instant};

use candor_core::{
    config::MaxParallel,
    diagnostic::Diagnostic,
    mutation::result::{MUTATION_VERSION, MutantResult, MutationResult, Score},
    planner::Selection,
    secrets::Masker,
    verdict::Verdict,
};
use candor_engine::Halt;
use tokio::sync::Semaphore;

use self::{choice::Choice, driver::Driver, hosts::Hosts, rig::Rig};
use crate::{
    builds::freshen,
    execution::{self, RunRequest},
    prepare::Prepared,
    project::{fill_excerpts, masker_of},
};

/// With `max-parallel = "auto"`. The others sit out a deadline, which takes no processor.
const OPEN_PER_LANE: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct MutationRequest {
    /// Of this, the seed, `max_parallel`, `headed`, `building` and the base URL count.
    pub run: RunRequest,
    /// These two chose the plan's scenarios. Here they only mark the score as partial.
    pub paths: Vec<String>,
    pub selection: Selection,
    /// Derive mutants from the app, beside the declared faults.
    pub auto: bool,
    /// Run only the baseline.
    pub list: bool,
    pub ids: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub since: Option<String>,
    pub sample: Option<NonZeroUsize>,
    /// Which of how many, from 1.
    pub shard: Option<(usize, usize)>,
    /// In per cent.
    pub min_score: Option<f64>,
    pub allow_hosts: Vec<String>,
}

/// Nothing in it is masked.
pub enum Progress<'a> {
    Baseline {
        scenarios: usize,
    },
    /// This many are reached by some scenario, and each will be [`Judged`](Self::Judged).
    Judging {
        mutants: usize,
    },
    Judged(&'a MutantResult),
}

/// The result has its exit code, and its secrets are masked. What `prepared` keeps warm stays up.
pub async fn mutate(
    mut prepared: Prepared,
    request: &MutationRequest,
    progress: &(dyn Fn(Progress<'_>) + Sync),
    halt: &Halt,
) -> MutationResult {
    let started = Instant::now();
    let masker = match masker_of([&prepared.project], request.run.base_url.as_deref()) {
        Ok(masker) => Arc::new(masker),
        Err(problem) => return refusal(vec![*problem]),
    };
    // Thousands of failures are meant, and none needs evidence or ends the run. `--last-failed` is not about them.
    prepared.project.config.capture.clear();
    prepared.project.fail_fast = false;
    prepared.project.config.run.results += "/mutate";
    let mut result = MutationResult {
        listed: request.list,
        min_score: request.min_score,
        ..refusal(prepared.plan.all_diagnostics())
    };
    let verdict = judge(&prepared, request, progress, halt, &masker, &mut result).await.unwrap_or_else(|problems| {
        result.diagnostics.extend(problems);
        Verdict::Refused
    });
    fill_excerpts(&mut result.diagnostics);
    result.score = Score::of(&result.mutants);
    result.duration_ms = started.elapsed().as_secs_f64() * 1000.0;
    let verdict = halt.mishap().map(Verdict::of_mishap).into_iter().fold(verdict, Verdict::max);
    result.exit_code = verdict.max(Verdict::of_mutants(&result)).exit_code();
    mask_addresses(&mut result, &masker);
    masker.mask(result)
}

/// The masker spares the names of files. But a script that is not on disk goes by its address, which may hold a key.
fn mask_addresses(result: &mut MutationResult, masker: &Masker) {
    let edited = result.mutants.iter_mut().filter_map(|it| it.mutant.edit.as_mut()).map(|edit| &mut edit.file);
    let shown = result.sources.iter_mut().map(|it| &mut it.file);
    for file in edited.chain(shown).chain(result.left_out.iter_mut().map(|it| &mut it.file)) {
        if file.starts_with('/') || file.contains("://") {
            let masked = masker.mask_text(file).into_owned();
            *file = masked.into();
        }
    }
}

/// For a request that cannot be planned.
pub fn refusal(diagnostics: Vec<Diagnostic>) -> MutationResult {
    let exit_code = Verdict::Refused.exit_code();
    MutationResult { version: MUTATION_VERSION, exit_code, diagnostics, ..MutationResult::default() }
}

async fn judge(
    prepared: &Prepared,
    request: &MutationRequest,
    progress: &(dyn Fn(Progress<'_>) + Sync),
    halt: &Halt,
    masker: &Arc<Masker>,
    result: &mut MutationResult,
) -> Result<Verdict, Vec<Diagnostic>> {
    let project = &prepared.project;
    if result.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(Verdict::Refused);
    }
    let hosts =
        Hosts::new(project.config.mutate.allow_hosts.iter().chain(&request.allow_hosts)).map_err(|it| vec![*it])?;
    let choice = Choice::new(project, request).map_err(|it| vec![*it])?;
    let problems = checks::problems(prepared, request, &hosts);
    if !problems.is_empty() {
        return Err(problems);
    }
    result.diagnostics.extend(freshen(project, &prepared.registry, request.run.building, halt).await.diagnostics);
    if result.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(Verdict::Refused);
    }
    let lanes = execution::max_parallel(project, &request.run);
    let is_auto = request.run.max_parallel.unwrap_or(project.config.run.max_parallel) == MaxParallel::Auto;
    let at_once = if is_auto { lanes * OPEN_PER_LANE } else { lanes };
    let widened =
        RunRequest { max_parallel: NonZeroUsize::new(at_once).map(MaxParallel::Count), ..request.run.clone() };
    let Some((run, info)) = execution::open(prepared, &widened, masker, halt, &mut result.diagnostics) else {
        return Ok(Verdict::Refused);
    };
    let run = run.open();
    (result.seed, result.started_at_ms) = (info.seed, info.started_at_ms);
    let rig = Arc::new(Rig::new(hosts, choice.files.clone(), request.auto));
    let (lanes, baseline) = (Semaphore::new(lanes.min(Semaphore::MAX_PERMITS)), Default::default());
    let driver =
        Driver { prepared, request, run: &run, rig, choice, lanes, at_once, halt, progress, up: None, baseline };
    let mut verdict = driver.drive(result).await;
    let last = run.close().await;
    result.diagnostics.extend(last.diagnostics);
    for (name, fault) in last.hooks.iter().filter_map(|hook| Some((&hook.name, hook.error.as_ref()?))) {
        result
            .diagnostics
            .push(Diagnostic::error("hook-failed", format!("{name} failed: {fault}")).at(fault.place.as_ref()));
        verdict = verdict.max(Verdict::Degraded);
    }
    Ok(verdict)
}
