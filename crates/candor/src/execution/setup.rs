//! Settles what a run is given, from the config and the command line: its seed, its folder and the engine's options.

use std::{
    hash::{BuildHasher, RandomState},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, SystemTime},
};

use candor_core::{
    capture::CapturePolicy, config::MaxParallel, diagnostic::Diagnostic, ports::RunSettings, result::RunInfo,
};
use candor_engine::{Options, results_folder::ResultsFolder};

use super::RunRequest;
use crate::{prepare::Prepared, project::Project};

pub(super) fn describe(projects: &[Prepared], request: &RunRequest) -> RunInfo {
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

pub(super) fn open_folder(
    results: &Path,
    project: &Project,
    info: &mut RunInfo,
    problems: &mut Vec<Diagnostic>,
) -> Option<ResultsFolder> {
    let started_at =
        humantime::format_rfc3339_millis(SystemTime::UNIX_EPOCH + Duration::from_millis(info.started_at_ms));
    // Two runs can start within a millisecond, even in one process.
    let name = format!("{}-{:04x}", started_at.to_string().replace(':', "-"), RandomState::new().hash_one(0) as u16);
    match std::env::current_dir()
        .and_then(|working_dir| ResultsFolder::create(results, &project.main_results, &name, &working_dir))
    {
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

pub(super) fn settings(project: &Project, request: &RunRequest, info: &RunInfo) -> RunSettings {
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

pub(super) fn options(project: &Project, request: &RunRequest) -> Options {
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
