//! Taking steps. They are planned behind those that have passed, so what a session accepts, a feature accepts too.

use std::sync::Arc;

use candor_core::{
    diagnostic::Diagnostic,
    plan::{GroupPlan, ScenarioPlan},
    planner::FeatureFile,
    result::{ScenarioResult, ScenarioStatus, StepStatus},
    timing::StepClass,
};
use candor_engine::{Halt, Run, Session, Setting};
use candor_sys::TempFolder;

use super::{Desk, Open, Problems, Taken, look::Actor, restart::server_files, script::Typed};
use crate::{
    builds::{Building, freshen},
    execution,
    project::{Features, Inline, PlanRequest},
};

pub const MAX_TEXT_BYTES: usize = 1 << 20;

impl Desk {
    /// `text` is one or more steps, with or without keywords. If one cannot be planned, none runs.
    pub async fn step(&mut self, text: &str, halt: &Halt) -> Result<Taken, Problems> {
        let typed = Typed::read_all(text);
        if typed.is_empty() || text.len() > MAX_TEXT_BYTES {
            let message = if typed.is_empty() { "there is no step to run" } else { "steps may be 1 MiB at most" };
            return Err(vec![Diagnostic::error("usage", message)]);
        }
        self.refresh().await?;
        let taken = self.plan_and_take(typed, halt).await;
        let told = taken.map(|result| Taken(self.masker.mask(result)));
        told.map_err(|problems| self.masker.mask(problems))
    }

    async fn plan_and_take(&mut self, typed: Vec<Typed>, halt: &Halt) -> Result<ScenarioResult, Problems> {
        let (group, plan) = self.plan(&typed)?;
        let had_session = self.session.is_some();
        // A page shows a new bundle only once it is loaded anew.
        if !had_session || plan.steps.iter().any(|step| step.bound.class == StepClass::Navigation) {
            let prepared = &self.loaded.as_ref().expect("the project has been loaded").prepared;
            let found = freshen(&prepared.project, &prepared.registry, Building::AsNeeded, halt).await.diagnostics;
            if found.iter().any(Diagnostic::is_error) {
                return Err(found);
            }
            let files = server_files(prepared);
            self.untold.extend(found);
            self.stop_outdated_group(files, had_session).await;
        }
        let setting = self.setting(group, halt).await?;
        if had_session && !self.session_goes_on(&setting).await {
            return Box::pin(self.plan_and_take(typed, halt)).await;
        }
        if !had_session {
            // What `start` wrote itself is no edit.
            self.started_from = server_files(&self.loaded.as_ref().expect("the project has been loaded").prepared);
            let (session, begun) = Session::begin(&setting, plan.clone()).await;
            self.session = Some(Open { session, actors: Vec::new(), settled: Vec::new() });
            if begun.status != ScenarioStatus::Passed {
                self.reset().await;
                return Ok(begun);
            }
        }
        let open = self.session.as_mut().expect("a session has begun");
        open.settled.clear();
        let result = open.session.give(&setting, plan.clone()).await;
        self.untold.extend(open.session.diagnostics());

        let steps: Vec<_> = plan.steps.iter().zip(&result.steps).collect();
        for (step, _) in steps.iter().filter(|(_, result)| result.status != StepStatus::Skipped) {
            if let Some(actor) = Actor::of(step) {
                open.actors.retain(|known| *known != actor);
                open.actors.push(actor);
            }
        }
        let first = self.script.len();
        for expanded in steps.chunk_by(|(a, _), (b, _)| a.written == b.written) {
            let step = &typed[expanded[0].0.written - first];
            if expanded.iter().all(|(_, result)| result.status == StepStatus::Passed) {
                let only_looks = expanded.iter().all(|(step, _)| step.bound.class.only_looks());
                self.script.keep(step.clone(), only_looks);
            } else {
                self.script.leave_out(step);
            }
        }
        Ok(result)
    }

    /// Ends one whose system has been stopped.
    pub(super) async fn session_goes_on(&mut self, setting: &Setting) -> bool {
        if self.session.as_ref().is_some_and(|open| !open.session.is_in(setting)) {
            self.end_session("its group has been stopped").await;
        }
        self.session.is_some()
    }

    /// Starts the group unless it is up.
    pub(super) async fn setting(&mut self, group: GroupPlan, halt: &Halt) -> Result<Setting, Problems> {
        let request = self.run_request();
        let loaded = self.loaded.as_mut().expect("the project has been loaded");
        if loaded.run.is_none() {
            let (mut prepared, mut problems) = (loaded.prepared.clone(), Vec::new());
            // Apart from the runs of features, so that it evicts none of them.
            let results = &mut prepared.project.config.run.results;
            *results = format!("{}-live", results.trim_end_matches('/'));
            loaded.run = execution::open(&prepared, &request, &self.masker, halt, &mut problems).map(|(run, _)| run);
            if loaded.run.is_none() {
                return Err(problems);
            }
            self.untold.append(&mut problems);
        }
        let mut run = Run { halt: halt.clone(), ..loaded.run.clone().expect("it has just been made") };
        run.options.base_url = request.base_url;
        Setting::open(run, group).await.map_err(|problem| vec![*problem])
    }

    /// The scenario's plan has only the new steps.
    pub(super) fn plan(&mut self, typed: &[Typed]) -> Result<(GroupPlan, ScenarioPlan), Problems> {
        let unwritable = |error| vec![Diagnostic::error("unwritable", format!("no temporary file: {error}"))];
        let scratch = match self.scratch.take() {
            Some(scratch) => scratch,
            None => TempFolder::new("candor-live-").map_err(unwritable)?,
        };
        let path = self.scratch.insert(scratch).path().join("session.feature");
        let (file, text): (Arc<str>, _) = (path.to_string_lossy().into(), self.script.followed_by(typed));
        let inline = Inline {
            feature: FeatureFile::parse(file.clone(), text.as_str().into()),
            group: self.arguments.group.clone(),
        };
        let has_base_url = self.arguments.base_url.is_some();
        let request = PlanRequest { inline: Some(inline), has_base_url, ..PlanRequest::default() };
        let prepared = &self.loaded.as_ref().expect("the project has been loaded").prepared;
        let mut plan = prepared.project.plan(prepared.registry.declarations(), Features::default(), &request);

        let (mut errors, warnings): (Problems, Problems) =
            plan.all_diagnostics().into_iter().partition(Diagnostic::is_error);
        let old_lines = self.script.followed_by(&[]).lines().count() as u32;
        let is_own = |problem: &Diagnostic| problem.file.as_ref() == Some(&file);
        let is_news = |it: &Diagnostic| is_own(it) && it.line > Some(old_lines) && it.code != "unused-binding";
        let unfiled = |problem: Diagnostic| match (is_own(&problem), problem.code.as_str()) {
            (true, _) => Diagnostic { file: None, ..problem },
            (_, "no-group") => problem.suggesting("name one with --group, or when you reset the session".to_owned()),
            _ => problem,
        };
        if errors.len() > 1 {
            errors.retain(|error| error.code != "empty-selection");
        }
        let group = plan.groups.pop().filter(|group| errors.is_empty() && !group.scenarios.is_empty());
        let Some(group) = group else { return Err(errors.into_iter().map(unfiled).collect()) };
        self.untold.extend(warnings.into_iter().filter(is_news).map(unfiled));

        let mut scenario = (*group.scenarios[0]).clone();
        scenario.steps.retain(|step| step.written >= self.script.len());
        if !scenario.hooks.is_empty() {
            std::fs::write(&path, self.masker.mask_text(&text).as_bytes()).map_err(unwritable)?;
        }
        Ok((group, scenario))
    }
}
