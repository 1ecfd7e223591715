//! One run of a watch: what it takes in, and what it leaves known.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::SystemTime,
};

use candor_core::{
    result::{RunResult, StepStatus},
    verdict::Verdict,
    watch::{Batch, Input, Why},
};
use candor_engine::{Halt, results_folder::create_base};

use super::{Notice, anchors::Anchored, builds, jobs::Jobs};
use crate::{builds::Building, execution::RunRequest, prepare::Prepared, project::absolute};

/// Below the results folder. Runs there are pruned among themselves, and `--last-failed` does not see them.
const OWN_RESULTS: &str = "watch";

impl Jobs<'_> {
    /// Not every edit of a source is seen as a save. A run is put off once, so that no build can starve it.
    pub async fn unless_stale(&mut self, mut batch: Batch) -> Option<Batch> {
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

    pub async fn run(&mut self, batch: &Batch, halt: &Halt) -> Why {
        let read_at = SystemTime::now();
        let has_new_bundle = self.desk.borrow_mut().begin_run();
        if batch.restart || has_new_bundle {
            self.workbench.stop_group().await;
        }
        let paths: Vec<String> = self.paths.iter().map(Anchored::now).collect();
        let Ok(mut prepared) = self.workbench.plan(&paths, &self.request.plan).await else {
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

fn beyond_scenarios(result: &RunResult) -> Verdict {
    let is_spoiled = !result.mishaps.is_empty()
        || result.groups.iter().any(|group| group.refusal.is_some())
        || result.hooks.iter().any(|hook| hook.status == StepStatus::Failed);
    if is_spoiled { Verdict::of(result) } else { Verdict::Passed }
}
