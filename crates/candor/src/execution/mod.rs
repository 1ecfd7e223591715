//! From plans to a finished run: what is to run, where its results go, and the verdict that every report shares.

#[cfg(test)]
mod faults;
mod projects;
mod reports;
mod selection;
mod signals;
pub mod stored;
#[cfg(test)]
mod tests;

use std::{
    hash::{BuildHasher, RandomState},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use candor_core::{
    capture::CapturePolicy,
    config::MaxParallel,
    diagnostic::Diagnostic,
    event::Event,
    plan::Plan,
    ports::{Reporter, RunSettings},
    result::{Mishap, RESULT_VERSION, RunInfo, RunResult},
    schedule::Schedule,
    secrets::Masker,
};
use candor_engine::{
    EventStream, Events, Halt, Options, Run,
    results_folder::{RESULT, ResultsFolder},
};
pub use reports::{Format, ReportFiles};
pub use selection::ShardRequest;
pub use signals::halt_on_signals;

use crate::{
    builds::{Building, freshen},
    prepare::Prepared,
    project::Project,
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

/// Where a run's findings go.
#[derive(Default)]
pub struct Outputs {
    pub reporters: Vec<Box<dyn Reporter>>,
    pub files: ReportFiles,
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
    let secrets = projects.iter().flat_map(|it| it.project.secrets.values().map(String::as_str));
    let (masker, unmaskable) = match Masker::new(secrets) {
        Ok(masker) => (Arc::new(masker), None),
        Err(cause) => (Arc::default(), Some(Diagnostic::error("invalid-secret", cause))),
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

fn describe(projects: &[Prepared], request: &RunRequest) -> RunInfo {
    let configs = || projects.iter().map(|it| &it.project.config.run);
    let seed = request.seed.or(configs().next().and_then(|run| run.seed)).unwrap_or_else(new_seed);
    let command = request.rerun.map_or_else(|| run_command("candor", seed), |rerun| rerun(seed));
    RunInfo {
        seed,
        started_at_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
        max_parallel: projects.iter().map(|it| max_parallel(&it.project, request)).max().unwrap_or(1),
        allow_pending: !projects.is_empty() && configs().all(|run| run.allow_pending),
        dry_run: request.dry_run,
        rerun: [&*command, &*request.rerun_with].concat(),
        partial: request.partial.clone(),
        ..RunInfo::default()
    }
}

pub fn new_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000_000
}

pub fn run_command(program: &str, seed: u64) -> Vec<String> {
    [program, "run", "--seed", &seed.to_string()].map(str::to_owned).into()
}

pub fn max_parallel(project: &Project, request: &RunRequest) -> usize {
    match request.max_parallel.unwrap_or(project.config.run.max_parallel) {
        MaxParallel::Count(count) => count.get(),
        // More scenarios than cores, since each spends a part of its time waiting for frames and replies.
        MaxParallel::Auto => {
            (std::thread::available_parallelism().map_or(1, NonZeroUsize::get) * 3).div_ceil(2).min(16)
        }
    }
}

fn open_folder(
    results: &std::path::Path,
    project: &Project,
    info: &mut RunInfo,
    problems: &mut Vec<Diagnostic>,
) -> Option<ResultsFolder> {
    let started_at =
        humantime::format_rfc3339_millis(SystemTime::UNIX_EPOCH + Duration::from_millis(info.started_at_ms));
    // Two runs can start within a millisecond, even in one process.
    let name = format!("{}-{:04x}", started_at.to_string().replace(':', "-"), RandomState::new().hash_one(0) as u16);
    match std::env::current_dir().and_then(|working_dir| ResultsFolder::create(results, &name, &working_dir)) {
        Ok(folder) => {
            folder.prune(project.config.run.keep_results);
            problems.extend(folder.take_dirty_teardowns());
            info.results_dir = Some(folder.path().display().to_string());
            Some(folder)
        }
        Err(error) => {
            let message = format!("cannot create a results folder in {}: {error}", results.display());
            let remedy = "set `results` under [run] to a folder that can be written".to_owned();
            problems.push(Diagnostic::error("unwritable", message).suggesting(remedy));
            None
        }
    }
}

fn settings(project: &Project, request: &RunRequest, info: &RunInfo) -> RunSettings {
    let captured = project.config.capture.iter().filter(|(_, policy)| **policy != CapturePolicy::Never);
    RunSettings {
        seed: info.seed,
        root: project.root.clone(),
        results_dir: info.results_dir.as_ref().map(PathBuf::from).unwrap_or_default(),
        max_parallel: max_parallel(project, request),
        headed: request.headed,
        timing: project.config.timing,
        capture: captured.map(|(kind, _)| kind.clone()).collect(),
        secrets: project.secrets.clone(),
    }
}

fn options(project: &Project, request: &RunRequest) -> Options {
    let config = &project.config;
    Options {
        dry_run: request.dry_run,
        brief_preview: request.brief_preview,
        allow_pending: config.run.allow_pending,
        provisioning: config.run.provisioning,
        capture: config.capture.clone(),
        step_timeout: Duration::from_millis(config.run.step_timeout_ms),
        fail_fast: request.fail_fast || project.fail_fast,
        base_url: request.base_url.clone(),
        config: Arc::new(serde_json::to_value(config).expect("a config is plain data")),
    }
}
