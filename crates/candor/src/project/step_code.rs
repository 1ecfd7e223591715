//! A project's JavaScript and TypeScript, and the settings that its cucumber-js config adds.

use std::path::PathBuf;

use candor_core::{config::MaxParallel, diagnostic::Diagnostic, registry::Registry};
use candor_node::CucumberSettings;

use super::{Features, Kind, PlanRequest, Project, arguments::PathArgument};

/// What loading the step files gave, beside what they registered.
#[derive(Clone, Default)]
pub struct StepCode {
    /// An error among them means that nothing was registered.
    pub diagnostics: Vec<Diagnostic>,
    /// The step files and what they imported, without packages.
    pub files: Vec<PathBuf>,
    pub has_cucumber_code: bool,
    cucumber: Option<CucumberSettings>,
}

impl Project {
    /// Registers the step code, and reads the features while Node loads it. Starts nothing where there is no code.
    pub async fn load_step_code(&self, registry: &mut Registry, request: &PlanRequest) -> (Features, StepCode) {
        let failed = |diagnostics| StepCode { diagnostics, ..StepCode::default() };
        let node_request = match self.node_request(request) {
            Ok(Some(node_request)) => node_request,
            Ok(None) => return Default::default(),
            Err(problems) => return (Features::default(), failed(problems)),
        };
        let loading = candor_node::load(node_request);
        let features = self.read_features();
        let loaded = match loading.await {
            Ok(loaded) => loaded,
            Err(problems) => return (features, failed(problems)),
        };
        let code = StepCode {
            diagnostics: loaded.diagnostics().to_vec(),
            files: loaded.files().to_vec(),
            has_cucumber_code: loaded.has_cucumber_code(),
            cucumber: loaded.cucumber().cloned(),
        };
        loaded.register(registry);
        (features, code)
    }

    /// Takes over the settings that came with the code, and returns all of its diagnostics.
    pub fn adopt(&mut self, code: &StepCode, request: &mut PlanRequest) -> Vec<Diagnostic> {
        let of_settings = code.cucumber.clone().map(|settings| self.apply_cucumber(settings, request));
        [code.diagnostics.clone(), of_settings.unwrap_or_default()].concat()
    }

    fn node_request(&self, request: &PlanRequest) -> Result<Option<candor_node::Request>, Vec<Diagnostic>> {
        let (step_files, cucumber_config) = (self.step_files()?, candor_node::cucumber_config(&self.root));
        if cucumber_config.is_none() && !request.profiles.is_empty() {
            let message = "--profile picks a profile of a cucumber-js config, and this project has none";
            return Err(vec![Diagnostic::error("usage", message)]);
        }
        let root = self.root.clone();
        let find_code = Box::new(move |pattern: &str| {
            let listing = Kind::Steps.list(&root, &[pattern.to_owned()], &|_| None);
            listing.files.into_iter().map(|found| found.path).collect()
        });
        Ok((!step_files.is_empty() || cucumber_config.is_some()).then(|| candor_node::Request {
            root: self.root.clone(),
            step_files,
            steps_are_explicit: self.config.steps.is_some(),
            cucumber_config,
            profiles: request.profiles.clone(),
            find_code,
        }))
    }

    /// What `candor.toml` or the command line says comes first.
    fn apply_cucumber(&mut self, settings: CucumberSettings, request: &mut PlanRequest) -> Vec<Diagnostic> {
        request.selection.tags.extend(settings.tags);
        request.selection.names.extend(settings.names);
        self.fail_fast |= settings.fail_fast;
        // A key that was left out has the very place of its table.
        let place = |path: &[&str]| self.places.of(path).map(std::ptr::from_ref);
        let is_unset = |key| place(&["run", key]) == place(&["run"]);
        let run = &mut self.config.run;
        if is_unset("allow-pending") {
            run.allow_pending |= settings.allow_pending;
        }
        if is_unset("max-parallel") {
            run.max_parallel = settings.parallel.map_or(run.max_parallel, MaxParallel::Count);
        }
        if settings.paths.is_empty() || self.config.features.is_some() || !self.arguments.is_empty() {
            return Vec::new();
        }
        let has_line = |path: &String| path.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
        if !settings.paths.iter().any(has_line) {
            self.config.features = Some(settings.paths);
            return Vec::new();
        }
        let parsed = settings.paths.iter().map(|path| PathArgument::parse(&self.root.join(path).to_string_lossy()));
        parsed.filter_map(|argument| argument.map(|it| self.arguments.push(it)).err()).map(|it| *it).collect()
    }
}
