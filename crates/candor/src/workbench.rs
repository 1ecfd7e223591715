//! A project whose browsers and group stay up from one run to the next. Its files are read anew for every plan.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use candor_core::{
    config::Config,
    diagnostic::{Diagnostic, Severity},
    registry::Registry,
    result::RunResult,
};
use candor_engine::{Halt, Warm};
use candor_sys::{FileStamp, lock};

use crate::{
    execution::{Outputs, RunRequest, execute, new_seed},
    prepare::{Code, Prepared, with_built_ins},
    project::{Features, PlanRequest, Project, ProjectRequest},
};

/// Whoever makes one must [`close`](Self::close) it.
pub struct Workbench {
    config: Option<PathBuf>,
    /// A Rust program's code and the built-ins. The adapters among them are what holds the browsers.
    base: Registry,
    warm: Arc<Warm>,
    /// A warm group was started with one seed, so the runs share it.
    seed: u64,
    loaded: Option<Loaded>,
    /// What went wrong in stopping things between runs. The next run tells of it.
    untold: Mutex<Vec<Diagnostic>>,
}

struct Loaded {
    root: PathBuf,
    config: Config,
    code: Code,
    /// Set where the step files define groups. Those live in the code that started them, so it is kept until it changes.
    origin: Option<Origin>,
}

#[derive(PartialEq)]
struct Origin {
    profiles: Vec<String>,
    files: Vec<Stamp>,
}

pub type Stamp = (PathBuf, Option<FileStamp>);

impl Workbench {
    pub fn new(config: Option<PathBuf>, own: &Registry) -> Self {
        let base = with_built_ins(own);
        Self { config, base, warm: Arc::default(), seed: new_seed(), loaded: None, untold: Mutex::default() }
    }

    /// Plans the project as it is on disk now, and stops whatever was started from files that have changed since.
    /// Fails if the config does not load; every other problem is in the plan.
    pub async fn plan(&mut self, paths: &[String], request: &PlanRequest) -> Result<Prepared, Vec<Diagnostic>> {
        let mut project = Project::load(&ProjectRequest { config: self.config.clone(), paths: paths.to_vec() })?;
        self.remember(self.warm.end_hosts().await);
        let began = SystemTime::now();
        let (code, features) = match self.still_good(&project, request).await {
            Some(code) => (code, Features::default()),
            None => Code::load(&project, request, self.base.clone()).await,
        };
        let other_groups = self.base.declarations().groups.len() + project.config.group.len();
        let defines_groups = code.registry.declarations().groups.len() > other_groups;
        self.loaded = Some(Loaded {
            root: project.root.clone(),
            config: project.config.clone(),
            origin: defines_groups.then(|| Origin::of(&project, &code, request, began)),
            code: code.clone(),
        });
        project.config.run.seed.get_or_insert(self.seed);
        Ok(Prepared { warm: Some(self.warm.clone()), ..code.plan(project, features, request) })
    }

    /// Step hosts end with the run.
    pub async fn run(&self, prepared: Prepared, request: &RunRequest, outputs: Outputs, halt: &Halt) -> Arc<RunResult> {
        execute(vec![prepared], self.take_untold(), request, outputs, halt).await
    }

    /// For one who can tell of them before the next run.
    pub fn take_untold(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut *lock(&self.untold))
    }

    /// The step files of the latest plan and what they imported, without packages. Empty if they did not load.
    pub fn code_files(&self) -> &[PathBuf] {
        self.loaded.as_ref().map_or(&[], |loaded| &loaded.code.steps.files)
    }

    /// Whether the latest plan has steps or hooks that are written for cucumber-js.
    pub fn has_cucumber_code(&self) -> bool {
        self.loaded.as_ref().is_some_and(|loaded| loaded.code.steps.has_cucumber_code)
    }

    /// Has the next run start its group anew.
    pub async fn stop_group(&self) {
        self.remember(self.warm.stop_group().await);
    }

    /// Stops everything, and returns what went wrong in that. An error among them is a hook that failed.
    pub async fn close(self) -> Vec<Diagnostic> {
        let last = self.warm.close().await;
        [self.take_untold(), last].concat()
    }

    /// The code that is loaded, if it must be kept and can be.
    async fn still_good(&mut self, project: &Project, request: &PlanRequest) -> Option<Code> {
        let loaded = self.loaded.take()?;
        if loaded.root != project.root || !starts_the_same(&loaded.config, &project.config) {
            self.remember(self.warm.close().await);
            return None;
        }
        if loaded.origin? == Origin::of(project, &loaded.code, request, SystemTime::now()) {
            return Some(loaded.code);
        }
        self.stop_group().await;
        None
    }

    /// They are no reason to refuse the run that tells of them.
    fn remember(&self, problems: Vec<Diagnostic>) {
        let as_warning = |problem| Diagnostic { severity: Severity::Warning, ..problem };
        lock(&self.untold).extend(problems.into_iter().map(as_warning));
    }
}

impl Origin {
    fn of(project: &Project, code: &Code, request: &PlanRequest, began: SystemTime) -> Self {
        let listed = project.step_files().unwrap_or_default();
        let files = listed.iter().chain(&code.steps.files).map(|file| stamp(file, began)).collect();
        Self { profiles: request.profiles.clone(), files }
    }
}

/// A file that was saved since loading `began` gets no stamp, and so counts as changed the next time.
pub fn stamp(file: &Path, began: SystemTime) -> Stamp {
    let stamp = fs::metadata(file).ok().map(|it| FileStamp::of(&it));
    (file.to_owned(), stamp.filter(|it| !(began..SystemTime::now()).contains(&it.changed)))
}

/// The glossary changes only what steps mean.
pub fn starts_the_same(old: &Config, new: &Config) -> bool {
    let Config { subjects, verbs, intents, macros, .. } = old.clone();
    *old == Config { subjects, verbs, intents, macros, ..new.clone() }
}
