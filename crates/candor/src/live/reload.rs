//! Noticing edited files, and keeping the session through them where that is sound.

use std::{path::PathBuf, sync::Arc, time::SystemTime};

use candor_core::{
    config::{Config, InterfaceConfig},
    planner::FeatureFile,
};
use candor_engine::Run;

use super::{Desk, Problems, restart::starts_a_system};
use crate::{
    prepare::Prepared,
    project::{Inline, PlanRequest, Project, ProjectRequest, masker_of},
    workbench::{Stamp, Workbench, stamp, starts_the_same},
};

/// The project is loaded with no step to plan. Planning a step finds these again where they matter.
const FOR_LATER: [&str; 3] = ["empty-selection", "no-group", "missing-secret"];

pub(super) struct Loaded {
    pub prepared: Prepared,
    /// Made for the first step.
    pub run: Option<Run>,
    /// As the files have it, before a cucumber-js config or the seed is added.
    config: Config,
    imported: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    has_cucumber_code: bool,
}

impl Desk {
    /// The project as it is on disk now, without its features. After an error the session is as it was.
    pub async fn refresh(&mut self) -> Result<&Prepared, Problems> {
        let project = self.read_project()?;
        if !self.catch_up(&project).await {
            self.load(project).await?;
        }
        Ok(&self.loaded.as_ref().expect("it has just been loaded").prepared)
    }

    /// For work on the project's features, which may stop what a session stands on.
    pub async fn workbench(&mut self) -> &mut Workbench {
        if let Ok(project) = self.read_project() {
            self.catch_up(&project).await;
        }
        &mut self.workbench
    }

    /// Ends a session that a run would get in the way of.
    pub(super) async fn make_way(&mut self) {
        let Some(Prepared { project, .. }) = self.loaded.as_ref().map(|loaded| &loaded.prepared) else { return };
        if project.config.subjects.values().any(|subject| subject.wears.is_some()) {
            self.end_session("a costume is one browser session, and the run may need it").await;
        } else if self.has_cucumber_code() {
            self.end_session("cucumber-js code may hold what the run's own hooks need").await;
        }
    }

    /// Stops what is warm, if another workbench could not start the same beside it.
    pub async fn hand_over(&mut self, why: &str) {
        if self.is_one_of_a_kind().await {
            self.end_session(why).await;
            self.release().await;
        }
    }

    /// Whether the project starts more than browsers and folders that are served on a free port.
    pub async fn is_one_of_a_kind(&mut self) -> bool {
        let Ok(prepared) = self.refresh().await else { return true };
        let config = &prepared.project.config;
        let is_web = |(name, it): (&String, &InterfaceConfig)| {
            it.interface_type.as_ref().unwrap_or(name) == candor_web::INTERFACE_TYPE
        };
        starts_a_system(prepared)
            || !config.interfaces.iter().all(is_web)
            || config.subjects.values().any(|subject| subject.wears.is_some())
            || self.has_cucumber_code()
    }

    /// The config as it is on disk now.
    pub fn read_project(&mut self) -> Result<Project, Problems> {
        let request = ProjectRequest { config: self.arguments.config.clone(), paths: Vec::new() };
        let loaded = Project::load_or_salvage(&request);
        let known = loaded.as_ref().map_or_else(|unloaded| unloaded.salvaged.as_deref(), Some);
        let old = self.loaded.as_ref().map(|loaded| &loaded.prepared.project);
        let is_changed =
            |new: &&Project| old.is_none_or(|old| (&old.secrets, &old.config) != (&new.secrets, &new.config));
        if let Some(project) = known.filter(is_changed) {
            let masker = masker_of(old.into_iter().chain([project]), self.arguments.base_url.as_deref());
            self.masker = Arc::new(masker.map_err(|problem| vec![*problem])?);
        }
        loaded.map_err(|unloaded| self.masker.mask(unloaded.problems))
    }

    /// With the config that the session was started from, where an edit has left that behind.
    pub fn project_in_use(&mut self) -> Result<Project, Problems> {
        let mut project = self.read_project()?;
        let in_use = self.loaded.as_ref().filter(|_| self.session.is_some()).map(|loaded| &loaded.config);
        if let Some(old) = in_use.filter(|old| !starts_the_same(old, &project.config)) {
            project.config = old.clone();
        }
        Ok(project)
    }

    /// Takes over an edited glossary. Returns whether the code that is loaded is still good.
    async fn catch_up(&mut self, project: &Project) -> bool {
        let Some(loaded) = &mut self.loaded else { return false };
        if loaded.prepared.project.root != project.root || !starts_the_same(&loaded.config, &project.config) {
            self.end_session("the config has changed").await;
            self.loaded = None;
            return false;
        }
        let (own, Config { subjects, verbs, intents, macros, .. }) =
            (&mut loaded.prepared.project, project.config.clone());
        own.config = Config { subjects, verbs, intents, macros, ..std::mem::take(&mut own.config) };
        own.places = project.places.clone();
        let is_current = loaded.stamps == stamps(project, &loaded.imported);
        let groups = loaded.prepared.registry.declarations().groups.len();
        let has_own_groups = groups > self.own.declarations().groups.len() + project.config.group.len();
        if !is_current && (has_own_groups || self.has_cucumber_code() || self.has_own_adapters()) {
            self.end_session("the step files have changed, and it lived in the old ones").await;
        }
        is_current
    }

    async fn load(&mut self, project: Project) -> Result<(), Problems> {
        let feature = FeatureFile::parse("<session>".into(), "".into());
        let request = PlanRequest { inline: Some(Inline { feature, group: None }), ..PlanRequest::default() };
        // Taken first, so that a file which is saved meanwhile counts as changed.
        let (began, before) = (SystemTime::now(), stamps(&project, &[]));
        let prepared = self.workbench.plan(&[], &request).await.map_err(|problems| self.masker.mask(problems))?;
        let mut problems = prepared.plan.diagnostics.clone();
        problems.retain(|problem| problem.is_error() && !FOR_LATER.contains(&problem.code.as_str()));
        if !problems.is_empty() {
            return Err(self.masker.mask(problems));
        }
        let imported = self.workbench.code_files().to_vec();
        let stamps = before.into_iter().chain(imported.iter().map(|file| stamp(file, began))).collect();
        // A session that goes on keeps its results folder.
        let run = self.loaded.take().and_then(|old| old.run).filter(|_| self.session.is_some());
        let run = run.map(|run| Run { registry: prepared.registry.clone(), ..run });
        let has_cucumber_code = self.workbench.has_cucumber_code();
        self.loaded = Some(Loaded { prepared, run, config: project.config, imported, stamps, has_cucumber_code });
        Ok(())
    }

    fn has_cucumber_code(&self) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| loaded.has_cucumber_code)
    }

    fn has_own_adapters(&self) -> bool {
        let base = crate::prepare::with_built_ins(&self.own);
        self.loaded.iter().any(|loaded| loaded.prepared.registry.adapters().count() > base.adapters().count())
    }
}

fn stamps(project: &Project, imported: &[PathBuf]) -> Vec<Stamp> {
    let mut files = project.step_files().unwrap_or_default();
    files.extend(project.config.invariant.iter().filter_map(|it| Some(project.root.join(it.schema.as_ref()?))));
    files.iter().chain(imported).map(|file| stamp(file, SystemTime::now())).collect()
}
