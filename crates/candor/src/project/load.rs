//! Finds a project's config files and reads them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use candor_core::{
    config::{ConfigFile, Layer, Settings},
    diagnostic::Diagnostic,
};

use super::{
    CONFIG_NAME, Project, ProjectRequest,
    arguments::PathArgument,
    fill_excerpts, read_text, show,
    text::absolute,
    walk::{Found, walk},
};

const MAX_CONFIG_BYTES: usize = 4 << 20;

/// Why a project did not load.
pub struct Unloaded {
    pub problems: Vec<Diagnostic>,
    /// Fit only for telling of the refusal: it has the reports and secrets that could still be made out.
    pub salvaged: Option<Box<Project>>,
}

impl Project {
    pub fn load(request: &ProjectRequest) -> Result<Self, Vec<Diagnostic>> {
        Self::load_or_salvage(request).map_err(|unloaded| unloaded.problems)
    }

    pub fn load_or_salvage(request: &ProjectRequest) -> Result<Self, Unloaded> {
        let mut problems = Vec::new();
        let arguments: Vec<PathArgument> = request
            .paths
            .iter()
            .filter_map(|typed| PathArgument::parse(typed).map_err(|problem| problems.push(*problem)).ok())
            .collect();
        let here = env::current_dir().map_err(|error| {
            let problem = Diagnostic::error("unreadable-file", format!("the working folder cannot be read: {error}"));
            Unloaded { problems: vec![problem], salvaged: None }
        })?;
        let config_file = match &request.config {
            Some(given) if given.is_dir() => Some(absolute(given).join(CONFIG_NAME)),
            Some(given) => Some(absolute(given)),
            None => arguments.first().and_then(|first| find_config(&first.path)).or_else(|| find_config(&here)),
        };
        let root = config_file.as_deref().and_then(Path::parent).map_or(here, Path::to_owned);

        let layers = read_layers(&root, config_file.as_deref(), &mut problems);
        let (Settings { config, places, open_options }, more) = Settings::read(layers, &|name| env::var(name).ok());
        problems.extend(more);
        let (secrets, fail_fast, prints_values, for_plan) = Default::default();
        let mut project = Self {
            main_results: root.join(&config.run.results),
            root,
            config_file,
            config,
            places,
            secrets,
            fail_fast,
            prints_values,
            for_plan,
            open_options,
            arguments,
        };
        project.read_secrets();
        if !problems.is_empty() {
            fill_excerpts(&mut problems);
            return Err(Unloaded { problems, salvaged: Some(project.into()) });
        }
        if request.config.is_none() {
            project.refuse_other_projects();
        }
        Ok(project)
    }

    fn refuse_other_projects(&mut self) {
        for argument in &self.arguments {
            if let Some(other) = find_config(&argument.path).filter(|own| Some(own) != self.config_file.as_ref()) {
                let message = format!("{} would run without its own config, {}", argument.typed, show(&other));
                let advice =
                    "run each project on its own or all with --all, or name one config with --config".to_owned();
                self.for_plan.push(Diagnostic::error("other-project", message).suggesting(advice));
            }
        }
    }
}

fn find_config(from: &Path) -> Option<PathBuf> {
    // A broken link counts: going on without the config would be worse than saying that it cannot be read.
    from.ancestors().map(|folder| folder.join(CONFIG_NAME)).find(|file| fs::symlink_metadata(file).is_ok())
}

/// Outermost first.
fn read_layers(root: &Path, config_file: Option<&Path>, problems: &mut Vec<Diagnostic>) -> Vec<Layer> {
    let mut layers = Vec::new();
    let mut next = Some((root.to_owned(), config_file.map(Path::to_owned)));
    while let Some((folder, file)) = next.take() {
        let way_up = "../".repeat(root.components().count() - folder.components().count());
        let glossary = glossary_files(&folder, problems);
        let mut read = |file: &Path| {
            let text = read_text(file, MAX_CONFIG_BYTES).map_err(|problem| problems.push(*problem)).ok()?;
            Some(ConfigFile::parse(show(file), &way_up, &text))
        };
        let config = file.as_deref().and_then(&mut read);
        let glossary = glossary.iter().filter_map(|found| read(&found.path)).collect();
        if let Some(orphaned) = config.as_ref().and_then(ConfigFile::inherits) {
            match folder.parent().and_then(find_config) {
                Some(outer) => next = outer.parent().map(|folder| (folder.to_owned(), Some(outer.clone()))),
                None => problems.push(orphaned),
            }
        }
        layers.insert(0, Layer { config, glossary });
    }
    layers
}

fn glossary_files(folder: &Path, problems: &mut Vec<Diagnostic>) -> Vec<Found> {
    let glossary = folder.join("glossary");
    let mut files = if glossary.is_dir() { walk(&glossary, &|_| true, problems) } else { Vec::new() };
    files.retain(|found| found.path.extension().is_some_and(|extension| extension == "toml"));
    files
}
