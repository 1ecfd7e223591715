//! From plans to a finished run: what is to run, where its results go, and the verdict that every report shares.

#[cfg(test)]
mod faults;
mod outputs;
mod projects;
mod reports;
mod selection;
mod setup;
mod signals;
pub mod stored;
#[cfg(test)]
mod tests;

use std::{num::NonZeroUsize, sync::Arc, time::Instant};

use candor_core::{
    config::MaxParallel,
    diagnostic::Diagnostic,
    event::Event,
    plan::Plan,
    result::{Mishap, RESULT_VERSION, RunInfo, RunResult},
    schedule::Schedule,
    secrets::Masker,
};
use candor_engine::{EventStream, Events, Halt, Run, results_folder::RESULT};
pub use outputs::Outputs;
pub use reports::{Format, ReportFiles};
pub use selection::ShardRequest;
pub use setup::{max_parallel, new_seed, run_command};
pub use signals::halt_on_signals;

use self::setup::{describe, open_folder, options, settings};
use crate::{
    builds::{Building, freshen},
    prepare::Prepared,
    project::masker_of,
};

/// What the command line says about a run, over what the config says.
#[derive(Clone, Debug, Default)]
pub struct RunRequest {
    pub dry_run: bool,
    /// No output shows the steps of a dry run.
    pub brief_preview: bool,
    pub seed: Option<u64>,
    pub max_parallel: Option<MaxParallel>,
    pub headed: bool,
    pub base_url: Option<String>,
    pub repeat: Option<NonZeroUsize>,
    pub last_failed: bool,
    pub fail_fast: bool,
    pub shard: Option<ShardRequest>,
    /// Arguments, beside the seed, that a rerun of one scenario needs.
    pub rerun_with: Vec<String>,
    /// From the seed, the command that reruns a scenario, where that is not `candor run`.
    pub rerun: Option<fn(u64) -> Vec<String>>,
    /// Why the plan is only a part of the suite.
    pub partial: Option<String>,
    pub building: Building,
}

/// Runs the projects in turn, as one run; the first gives the seed and the results folder. An error among `problems`
/// refuses the run. The result has its exit code, and has reached every output.
pub async fn execute(
    mut projects: Vec<Prepared>,
    mut problems: Vec<Diagnostic>,
    request: &RunRequest,
    outputs: Outputs,
    halt: &Halt,
) -> Arc<RunResult> {
    let started = Instant::now();
    let mut info = describe(&projects, request);
    let (masker, unmaskable) = match masker_of(projects.iter().map(|it| &it.project), request.base_url.as_deref()) {
        Ok(masker) => (Arc::new(masker), None),
        Err(problem) => (Arc::default(), Some(*problem)),
    };
    let mut plan = projects::whole_plan(&mut projects);
    if let Some(problem) = unmaskable {
        // Nothing of the project is safe to show.
        (plan, problems) = (Plan::default(), vec![problem]);
    }
    plan.diagnostics.splice(..0, problems);
    let results = projects.first().map(|it| it.project.root.join(&it.project.config.run.results)).unwrap_or_default();
    let mut schedule = selection::schedule(&mut plan, &results, request, &mut info);
    let will_run = !request.dry_run && schedule.jobs().next().is_some();
    for Prepared { project, registry, plan: own, .. } in &projects {
        if will_run && !plan.is_refused() && own.groups.iter().any(|group| !group.is_refused()) {
            plan.diagnostics.extend(freshen(project, registry, request.building, halt).await.diagnostics);
        }
    }
    let mut files = outputs.files;
    let mut folder = None;
    if !plan.is_refused() && !request.dry_run {
        folder = open_folder(&results, &projects[0].project, &mut info, &mut plan.diagnostics).map(Arc::new);
    }
    if let Some(folder) = &folder {
        files.add_unchecked(folder.path().join(RESULT), Format::Json);
    }
    let refused = plan.is_refused();
    if refused {
        schedule = Schedule::default();
    }
    info.planned = schedule.jobs().count();

    let stream = EventStream::open(outputs.reporters, masker.clone());
    let events = stream.events();
    events.emit(Event::RunStarted {
        version: RESULT_VERSION,
        info: info.clone(),
        sources: plan.sources.as_slice().into(),
    });
    let diagnostics = plan.all_diagnostics();
    diagnostics.iter().for_each(|diagnostic| events.emit(Event::Diagnostic(diagnostic.clone())));
    let mut result = RunResult { version: RESULT_VERSION, diagnostics, sources: plan.sources, ..RunResult::default() };
    result.mishaps.extend(refused.then_some(Mishap::Refused));

    let mut groups = plan.groups.into_iter().zip(schedule.groups);
    for Prepared { project, registry, plan: own, warm } in projects {
        let run = Run {
            registry,
            settings: Arc::new(settings(&project, request, &info)),
            options: options(&project, request),
            started,
            folder: folder.clone(),
            masker: masker.clone(),
            events: events.clone(),
            halt: halt.clone(),
            warm,
        };
        let found = run.execute(groups.by_ref().take(own.groups.len()).collect()).await;
        // Freeing a large plan takes half as long as writing its result.
        std::thread::spawn(move || drop(own));
        result.groups.extend(found.groups);
        result.hooks.extend(found.hooks);
        result.diagnostics.extend(found.diagnostics);
    }
    result.mishaps.extend(halt.mishap());
    result.info = info;
    result.duration_ms = started.elapsed().as_micros() as f64 / 1000.0;
    files.conclude(masker.mask(result), &stream)
}

/// For a run that picks its scenarios as it goes, and reports for itself. `None` if `problems` has gained an error.
pub fn open(
    prepared: &Prepared,
    request: &RunRequest,
    masker: &Arc<Masker>,
    halt: &Halt,
    problems: &mut Vec<Diagnostic>,
) -> Option<(Run, RunInfo)> {
    let Prepared { project, registry, warm, .. } = prepared;
    let mut info = describe(std::slice::from_ref(prepared), request);
    let folder = open_folder(&project.root.join(&project.config.run.results), project, &mut info, problems)?;
    let run = Run {
        registry: registry.clone(),
        settings: Arc::new(settings(project, request, &info)),
        options: options(project, request),
        started: Instant::now(),
        folder: Some(Arc::new(folder)),
        masker: masker.clone(),
        events: Events::unheard(),
        halt: halt.clone(),
        warm: warm.clone(),
    };
    Some((run, info))
}
