//! What the policy can ask for: reading the config, a build, its actions, and a run.

use std::{
    cell::RefCell,
    panic::AssertUnwindSafe,
    time::{Duration, SystemTime},
};

use candor_core::{
    diagnostic::Diagnostic,
    ports::{ActionCall, BuildState},
    registry::Registry,
    watch::{Batch, Input, Job, Why},
};
use candor_engine::{Halt, panic_message};
use futures_util::FutureExt;

use super::{WatchRequest, actions, anchors::Anchored, builds::Follower, desk::Desk, layout::Layout};
use crate::{
    prepare::with_built_ins,
    project::{Project, ProjectRequest, Unloaded, fill_excerpts},
    workbench::Workbench,
};

pub struct Jobs<'a> {
    builds: Follower,
    pub request: WatchRequest,
    pub paths: Vec<Anchored>,
    pub registry: Registry,
    pub workbench: Workbench,
    /// As it was when it last loaded.
    pub project: Option<Project>,
    /// That of a run which waits for a bundle that proved stale.
    pub put_off: Option<Batch>,
    pub desk: &'a RefCell<Desk>,
}

impl<'a> Jobs<'a> {
    pub fn new(request: WatchRequest, own: &Registry, builds: Follower, desk: &'a RefCell<Desk>) -> Self {
        let mut registry = with_built_ins(own);
        actions::register(&mut registry);
        let workbench = Workbench::new(request.config.clone(), own);
        let paths = request.paths.iter().map(|typed| Anchored::new(typed)).collect();
        Self { builds, request, paths, registry, workbench, project: None, put_off: None, desk }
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

    pub async fn load(&mut self) -> Why {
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
}

async fn unless_stopped(work: impl Future<Output = Why>, halt: &Halt) -> Why {
    tokio::select! {
        why = work => why,
        () = halt.interrupted() => Why::NothingChanged,
    }
}
