//! What the policy can ask for: reading the config, a build, its actions, and a run.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use candor_core::{
    diagnostic::Diagnostic,
    ports::{ActionCall, BuildState},
    registry::Registry,
    result::{RunResult, StepStatus},
    verdict::Verdict,
    watch::{Batch, Input, Job, Why},
};
use candor_engine::{Halt, panic_message, results_folder::create_base};
use futures_util::FutureExt;

use super::{
    Notice, WatchRequest, actions,
    builds::{self, Follower},
    desk::Desk,
    layout::Layout,
};
use crate::{
    builds::Building,
    execution::RunRequest,
    prepare::{Prepared, add_built_ins},
    project::{Project, ProjectRequest, Unloaded, absolute, fill_excerpts},
    workbench::Workbench,
};

/// Below the results folder. Runs there are pruned among themselves, and `--last-failed` does not see them.
const OWN_RESULTS: &str = "watch";

pub struct Jobs<'a> {
    builds: Follower,
    request: WatchRequest,
    registry: Registry,
    workbench: Workbench,
    /// As it was when it last loaded.
    project: Option<Project>,
    /// That of a run which waits for a bundle that proved stale.
    put_off: Option<Batch>,
    desk: &'a RefCell<Desk>,
}

impl<'a> Jobs<'a> {
    pub fn new(request: WatchRequest, own: &Registry, builds: Follower, desk: &'a RefCell<Desk>) -> Self {
        let mut registry = own.clone();
        add_built_ins(&mut registry);
        actions::register(&mut registry);
        let workbench = Workbench::new(request.config.clone(), own);
        Self { builds, request, registry, workbench, project: None, put_off: None, desk }
    }

    /// Returns the input that says it is done.
    pub async fn perform(&mut self, job: Job, halt: &Halt) -> Input {
        Input::Done(match job {
            Job::Load => unless_stopped(self.load(), halt).await,
            Job::Build(build) => unless_stopped(self.build(build), halt).await,
            Job::Act { build, succeeded } => unless_stopped(self.act(build, succeeded), halt).await,
            Job::Run(batch) => match self.unless_stale(batch).await {
                Some(batch) => self.run(&batch, halt).await,
                None => Why::NothingChanged,
            },
        })
    }

    pub async fn close(mut self) -> Vec<Diagnostic> {
        self.builds.close().await;
        self.workbench.close().await
    }

    async fn load(&mut self) -> Why {
        let (request, read_at) = (&self.request, SystemTime::now());
        let loaded =
            Project::load_or_salvage(&ProjectRequest { config: request.config.clone(), paths: request.paths.clone() });
        let (project, mut problems) = match loaded {
            Ok(project) => (Some(project), Vec::new()),
            Err(Unloaded { problems, salvaged }) => (salvaged.map(|it| *it), problems),
        };
        if let Some(project) = &project {
            let mut desk = self.desk.borrow_mut();
            // A config that is broken may have lost its list of secrets, or of outputs.
            if problems.is_empty() || self.project.is_none() {
                desk.masker = project.masker().unwrap_or_default();
                let mut new = Layout::new(project, &request.paths, &request.reports, &mut problems);
                new.code.clone_from(&desk.layout().code);
                desk.change_layout(|layout| *layout = new, read_at);
            }
        }
        let mut builds = Vec::new();
        if let Some(project) = project.filter(|_| problems.is_empty()) {
            builds = self.builds.open(&project, &self.registry).await;
            problems = project.config.toolchain.check(&self.registry.declarations().toolchains, &project.places);
            let names: Vec<&str> = builds.iter().map(|(name, _)| name.as_str()).collect();
            problems.extend(actions::check(&project, &self.registry, &names));
            self.project = Some(project);
        }
        fill_excerpts(&mut problems);
        let mut desk = self.desk.borrow_mut();
        desk.status.diagnostics.retain(|it| it.code == "unwatched");
        desk.status.builds.retain(|name, _| builds.iter().any(|it| it.0 == *name));
        desk.building.clear();
        desk.tell(match self.project.as_ref().filter(|_| problems.is_empty()) {
            Some(project) => Input::Loaded { debounce_ms: project.config.watch.debounce_ms, builds },
            None => Input::Unloadable,
        });
        problems.into_iter().for_each(|problem| desk.diagnose(problem));
        Why::NothingChanged
    }

    async fn build(&mut self, build: String) -> Why {
        self.desk.borrow_mut().building.insert(build.clone());
        self.desk.borrow_mut().own_build = Some(build.clone());
        let project = self.project.as_ref().expect("builds come after a load");
        let status = self.builds.freshen(project, &self.registry, &build).await;
        let is_awaited = status.is_external && status.state == BuildState::Failed;
        self.desk.borrow_mut().hear_of_build(status);
        // Output that came during this job has been taken for the job's own, and no save will tell of it again.
        if is_awaited {
            let again = self.builds.freshen(project, &self.registry, &build).await;
            if again.state == BuildState::Succeeded {
                self.desk.borrow_mut().hear_of_build(again);
            }
        }
        Why::NothingChanged
    }

    async fn act(&self, build: String, succeeded: bool) -> Why {
        let Project { root, config, .. } = self.project.as_ref().expect("actions come after a load");
        let status = self.desk.borrow().status.builds.get(&build).cloned().unwrap_or_default();
        if !succeeded && status.is_external {
            // Whatever builds it has not caught up yet, which is no failure to announce.
            return Why::NoRunAction(build);
        }
        let failure = (!succeeded).then(|| status.message.unwrap_or_default());
        let limit = Duration::from_millis(config.run.step_timeout_ms);
        for (name, options) in config.watch.actions(&build, succeeded).into_iter().flatten() {
            let action = self.registry.watch_action(&name).expect("actions are checked as they are loaded");
            let call = ActionCall { options, build: build.clone(), failure: failure.clone(), root: root.clone() };
            let cause = match tokio::time::timeout(limit, AssertUnwindSafe(action.act(call)).catch_unwind()).await {
                Ok(Ok(Ok(scope))) => {
                    scope.into_iter().for_each(|scope| self.desk.borrow_mut().tell(Input::Wanted(scope)));
                    continue;
                }
                Ok(Ok(Err(fault))) => fault.to_string(),
                Ok(Err(panic)) => format!("it panicked: {}", panic_message(&*panic)),
                Err(_) => format!("it timed out after {} ms", limit.as_millis()),
            };
            let message = format!("the action `{name}` of the build '{build}' failed: {cause}");
            self.desk.borrow_mut().diagnose(Diagnostic::warning("action-failed", message));
        }
        Why::NoRunAction(build)
    }

    /// Not every edit of a source is seen as a save. A run is put off once, so that no build can starve it.
    async fn unless_stale(&mut self, mut batch: Batch) -> Option<Batch> {
        if let Some(earlier) = self.put_off.take() {
            batch.restart |= earlier.restart;
            batch.files.extend(earlier.files);
            batch.builds.extend(earlier.builds);
            return Some(batch);
        }
        let stale = builds::stale(self.project.as_ref().expect("runs come after a load"), &self.registry).await;
        if stale.is_empty() {
            return Some(batch);
        }
        let mut desk = self.desk.borrow_mut();
        stale.into_iter().for_each(|build| desk.tell(Input::Stale(build.to_owned())));
        batch.scopes.drain(..).for_each(|scope| desk.tell(Input::Wanted(scope)));
        self.put_off = Some(batch);
        None
    }

    async fn run(&mut self, batch: &Batch, halt: &Halt) -> Why {
        let read_at = SystemTime::now();
        let has_new_bundle = self.desk.borrow_mut().begin_run();
        if batch.restart || has_new_bundle {
            self.workbench.stop_group().await;
        }
        let Ok(mut prepared) = self.workbench.plan(&self.request.paths, &self.request.plan).await else {
            // It broke since it was loaded, and loading says how.
            self.desk.borrow_mut().ledger.postpone();
            self.load().await;
            self.desk.borrow_mut().tell(Input::Wanted(super::Scope::Failed));
            return Why::Refused;
        };
        self.follow_code(&prepared, read_at);
        let Some(request) = self.choose(&mut prepared, batch) else { return Why::NothingAffected };
        let (run, outputs) = {
            let mut desk = self.desk.borrow_mut();
            let run = desk.status.runs + 1;
            let files = desk.masker.mask(batch.files.clone());
            desk.listener.notice(&Notice::RunStarted { run, files: &files, builds: &batch.builds });
            (run, desk.listener.outputs(&mut prepared.plan.diagnostics))
        };
        let result = self.workbench.run(prepared, &request, outputs, halt).await;
        let mut desk = self.desk.borrow_mut();
        desk.ledger.record(&result);
        desk.beyond_scenarios = beyond_scenarios(&result);
        desk.listener.notice(&Notice::RunFinished { run, result: &result });
        desk.status.diagnostics.retain(|it| it.code == "unwatched");
        desk.status.diagnostics.extend(result.diagnostics.iter().cloned());
        (desk.status.runs, desk.status.last) = (run, Some(result));
        if desk.beyond_scenarios == Verdict::Refused { Why::Refused } else { Why::NothingChanged }
    }

    /// Narrows the plan to what is to run. Returns None where there is neither that nor an error to show.
    fn choose(&self, Prepared { project, registry, plan, .. }: &mut Prepared, batch: &Batch) -> Option<RunRequest> {
        let (mut desk, mut request) =
            (self.desk.borrow_mut(), RunRequest { building: Building::Done, ..self.request.run.clone() });
        if plan.is_refused() {
            desk.ledger.postpone();
            return Some(request);
        }
        let all: usize = plan.groups.iter().map(|group| group.scenarios.len()).sum();
        let chosen = desk.ledger.choose(plan, registry.declarations(), batch);
        if chosen == 0 && !plan.groups.iter().any(|group| group.is_refused()) {
            if desk.beyond_scenarios == Verdict::Refused {
                desk.beyond_scenarios = Verdict::Passed;
                desk.status.diagnostics.retain(|it| !it.is_error());
            }
            return None;
        }
        request.partial = (chosen < all).then(|| format!("{chosen} of {all} scenarios"));
        // If it cannot be made, the run says so.
        let _ = create_base(&project.root.join(&project.config.run.results));
        project.config.run.results += &format!("/{OWN_RESULTS}");
        Some(request)
    }

    /// Code that did not load names no imports, so the earlier ones stay, with the files that it is blamed on.
    fn follow_code(&self, prepared: &Prepared, read_at: SystemTime) {
        let mut desk = self.desk.borrow_mut();
        let mut code: BTreeSet<PathBuf> = self.workbench.code_files().iter().cloned().collect();
        let blamed = prepared.plan.diagnostics.iter().filter(|it| it.code == "step-file");
        code.extend(blamed.filter_map(|it| Some(absolute(Path::new(it.file.as_deref()?)))));
        if prepared.plan.is_refused() {
            code.extend(desk.layout().code.iter().cloned());
        }
        if code != desk.layout().code {
            desk.change_layout(|layout| layout.code = code, read_at);
        }
    }
}

async fn unless_stopped(work: impl Future<Output = Why>, halt: &Halt) -> Why {
    tokio::select! {
        why = work => why,
        () = halt.interrupted() => Why::NothingChanged,
    }
}

fn beyond_scenarios(result: &RunResult) -> Verdict {
    let is_spoiled = !result.mishaps.is_empty()
        || result.groups.iter().any(|group| group.refusal.is_some())
        || result.hooks.iter().any(|hook| hook.status == StepStatus::Failed);
    if is_spoiled { Verdict::of(result) } else { Verdict::Passed }
}
