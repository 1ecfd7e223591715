//! Which folders are watched, and what each file in them is to the project.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use candor_core::{diagnostic::Diagnostic, watch::Role};
use ignore::gitignore::Gitignore;

use super::names::{self, ENV_FILES, is_hidden};
use crate::project::{CONFIG_NAME, Kind, PathArgument, PathSet, Project, absolute};

#[derive(Default)]
pub struct Layout {
    root: PathBuf,
    /// Where the app's sources may be: the root, and the folders outside it in which groups start their systems.
    homes: Vec<PathBuf>,
    /// The top of the Git repository, or else the root.
    repository: PathBuf,
    /// Files that count wherever they lie, beside those of `sets`.
    configs: BTreeSet<PathBuf>,
    pub code: BTreeSet<PathBuf>,
    sets: Vec<(PathSet, Role)>,
    /// The folders of features and step files.
    suite: Vec<PathSet>,
    outputs: Vec<(PathSet, String)>,
    /// Builds that name no sources, so that any source file may be one.
    sourceless: Vec<String>,
    ignored: PathSet,
    /// Results and reports.
    own: Vec<PathBuf>,
    gitignores: RefCell<HashMap<PathBuf, Gitignore>>,
}

#[derive(PartialEq)]
pub enum Meaning {
    Input(Vec<Role>),
    /// Of these builds. It may be a source of others, and a server may have read it as it started.
    Output {
        builds: Vec<String>,
        roles: Vec<Role>,
        restarts: bool,
    },
    NoInput(&'static str),
    /// Not worth a word.
    Noise,
}

impl Layout {
    /// `paths` are those on the command line. A project that did not load has a layout too, in which to mend it.
    pub fn new(project: &Project, paths: &[String], reports: &[PathBuf], problems: &mut Vec<Diagnostic>) -> Self {
        let Project { root, config, places, .. } = project;
        let mut set = |entries: &[String], key: &[&str]| {
            let refuse = |error: globset::Error| Diagnostic::error("bad-glob", error.to_string()).at(places.of(key));
            PathSet::new(root, entries).map_err(|error| problems.push(refuse(error))).unwrap_or_default()
        };
        let mut sets = vec![
            (set(&config.watch.paths, &["watch", "paths"]), Role::App),
            (set(&config.watch.restart, &["watch", "restart"]), Role::Server),
        ];
        let served: Vec<String> = config.group.iter().filter_map(|group| group.serve.clone()).collect();
        sets.push((set(&served, &["group"]), Role::App));
        sets.push((set(&ENV_FILES.map(str::to_owned), &[]), Role::Server));
        let schemas: Vec<String> = config.invariant.iter().filter_map(|it| it.schema.clone()).collect();
        sets.push((set(&schemas, &["invariant"]), Role::App));
        let mut outputs = Vec::new();
        for (name, build) in &config.build {
            sets.push((set(&build.sources, &["build", name, "sources"]), Role::BuildSource(name.clone())));
            outputs.push((set(&build.output, &["build", name, "output"]), name.clone()));
        }
        let typed = paths.iter().filter_map(|path| PathArgument::parse(path).ok());
        let mut usual: Vec<String> = typed.map(|it| it.path.display().to_string()).collect();
        usual.push("features".to_owned());
        let listed = [&config.features, &config.steps].into_iter().chain(config.group.iter().map(|it| &it.features));
        let suite = listed.flatten().chain([&usual]).map(|entries| set(entries, &["features"])).collect();
        let report = &config.report;
        let written = [&report.html, &report.junit_xml, &report.messages].into_iter().flatten();
        let own = written.chain([&config.run.results]).map(|path| root.join(path)).chain(reports.iter().cloned());
        let redirected = Path::new("/dev/stdout").canonicalize();
        let started_in = config.group.iter().filter(|it| it.start.is_some()).filter_map(|it| it.cwd.as_ref());
        let elsewhere = started_in.map(|cwd| absolute(&root.join(cwd))).filter(|cwd| !cwd.starts_with(root));
        Self {
            root: root.clone(),
            homes: elsewhere.chain([root.clone()]).collect(),
            repository: root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root).to_owned(),
            configs: config_files(project),
            sets,
            suite,
            outputs,
            sourceless: config.build.iter().filter(|it| it.1.sources.is_empty()).map(|it| it.0.clone()).collect(),
            ignored: set(&config.watch.ignore, &["watch", "ignore"]),
            own: own.chain(redirected).map(|path| absolute(&path)).filter(|path| !root.starts_with(path)).collect(),
            ..Self::default()
        }
    }

    /// The folders to look below.
    pub fn starts(&self) -> BTreeSet<&Path> {
        let outside = self.tops().filter(|top| !self.is_inside(top));
        let around = outside.filter_map(|top| top.ancestors().skip(1).find(|folder| folder.is_dir()));
        around.chain(self.homes.iter().map(PathBuf::as_path)).collect()
    }

    pub fn enters(&self, folder: &Path) -> bool {
        if self.is_own(folder) {
            return false;
        }
        if self.homes.iter().any(|home| home.starts_with(folder)) || self.tops().any(|top| top.starts_with(folder)) {
            return true;
        }
        if is_hidden(folder) || folder.ends_with("node_modules") || self.ignored.covers(folder) {
            return false;
        }
        let is_named = self.tops().any(|top| folder.starts_with(top) && !self.root.starts_with(top));
        let is_cache = || folder.join("CACHEDIR.TAG").exists() || self.git_ignores(folder, true);
        is_named || (self.is_inside(folder) || self.tops().any(|top| folder.starts_with(top))) && !is_cache()
    }

    pub fn meaning(&self, file: &Path) -> Meaning {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if self.configs.contains(file) {
            return Meaning::Input(vec![Role::Config]);
        }
        let is_built_from = |(set, role): &(PathSet, Role)| matches!(role, Role::BuildSource(_)) && set.covers(file);
        let is_unseen = is_hidden(file) && !(Kind::Any.takes(file) && self.sets.iter().any(is_built_from));
        let is_scratch = is_unseen || names::is_scratch(&name);
        if self.is_own(file) || is_scratch && !self.tops().any(|top| top == file) {
            return Meaning::Noise;
        }
        if self.ignored.covers(file) {
            return Meaning::NoInput("`ignore` under [watch] lists it");
        }
        let writers: Vec<String> = self.outputs.iter().filter(|it| it.0.covers(file)).map(|it| it.1.clone()).collect();
        let mut roles: Vec<Role> = self.sets.iter().filter(|it| it.0.covers(file)).map(|it| it.1.clone()).collect();
        if !writers.is_empty() {
            let restarts = roles.contains(&Role::Server);
            roles.retain(|role| matches!(role, Role::BuildSource(build) if !writers.contains(build)));
            let is_read_afresh = self.sets.iter().any(|(set, role)| *role == Role::App && set.covers(file));
            return Meaning::Output { builds: writers, roles, restarts: restarts || !is_read_afresh };
        }
        let is_inside = self.is_inside(file);
        let is_of_suite = self.suite.iter().any(|set| set.covers(file));
        if Kind::Feature.takes(file) && (is_inside || is_of_suite) {
            roles = vec![Role::Feature];
        } else if name.ends_with(".toml") && file.ancestors().any(|folder| self.configs.contains(folder)) {
            roles = vec![Role::Config];
        }
        let is_beside_features =
            self.suite.iter().flat_map(PathSet::bases).any(|it| file.starts_with(it) && !self.root.starts_with(it));
        let is_code = self.code.contains(file) || is_beside_features && is_of_suite && Kind::Steps.takes(file);
        // What step code imports from elsewhere may well be a part of the app too.
        let is_source = names::is_code(&name) || names::is_data(&name);
        let is_of_app = roles.is_empty() && is_inside && !is_beside_features && is_source;
        if is_of_app && (is_code || !self.git_ignores(file, false)) {
            roles.extend(self.sourceless.iter().cloned().map(Role::BuildSource).chain([Role::Server]));
        }
        roles.extend(is_code.then_some(Role::StepCode));
        if !roles.is_empty() {
            Meaning::Input(roles)
        } else if !is_inside && !is_beside_features || self.git_ignores(file, false) {
            Meaning::Noise
        } else if is_beside_features {
            // Such as a file to upload.
            Meaning::Input(vec![Role::App])
        } else {
            Meaning::NoInput("it is not a known input; `paths` under [watch] can make it one")
        }
    }

    /// Settings or content that the config does not name, and that the app may therefore write itself.
    pub fn may_be_the_apps_own(&self, file: &Path) -> bool {
        let is_named =
            self.sets.iter().map(|it| &it.0).chain(self.outputs.iter().map(|it| &it.0)).any(|it| it.covers(file));
        !is_named && names::is_data(&file.file_name().unwrap_or_default().to_string_lossy())
    }

    fn is_inside(&self, path: &Path) -> bool {
        self.homes.iter().any(|home| path.starts_with(home))
    }

    /// What the config or the step code names.
    fn tops(&self) -> impl Iterator<Item = &Path> {
        let sets = self.sets.iter().map(|it| &it.0).chain(self.outputs.iter().map(|it| &it.0)).chain(&self.suite);
        sets.flat_map(PathSet::bases).chain(self.configs.iter().chain(&self.code).map(PathBuf::as_path))
    }

    fn is_own(&self, path: &Path) -> bool {
        self.own.iter().any(|own| path.starts_with(own))
    }

    /// By the nearest `.gitignore` that speaks of it, up to the top of the repository.
    fn git_ignores(&self, path: &Path, is_folder: bool) -> bool {
        let mut read = self.gitignores.borrow_mut();
        let mut verdicts = path
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&self.repository) || self.is_inside(folder))
            .map(|folder| {
                let rules =
                    read.entry(folder.to_owned()).or_insert_with(|| Gitignore::new(folder.join(".gitignore")).0);
                rules.matched(path, is_folder).map(drop)
            });
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// With the glossary folders, and with those above that it may inherit from.
fn config_files(Project { root, config_file, .. }: &Project) -> BTreeSet<PathBuf> {
    let folders = root.ancestors().filter(|folder| folder == root || folder.join(CONFIG_NAME).exists());
    folders.flat_map(|folder| [folder.join(CONFIG_NAME), folder.join("glossary")]).chain(config_file.clone()).collect()
}
