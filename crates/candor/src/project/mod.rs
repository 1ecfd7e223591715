//! A project on disk: its config, its feature and step files, and the plan that they make.

mod arguments;
mod features;
mod files;
mod load;
mod path_set;
mod plan;
mod secrets;
mod step_code;
mod text;
mod walk;

use std::{collections::BTreeMap, path::PathBuf};

pub use arguments::PathArgument;
use candor_core::{
    config::{Config, OpenOptions, Places},
    diagnostic::Diagnostic,
};
pub use features::Features;
pub use files::{Kind, find_projects};
pub use load::Unloaded;
pub use path_set::PathSet;
pub use plan::{Inline, PlanRequest};
pub use secrets::masker_of;
pub use step_code::StepCode;
pub use text::{absolute, fill_excerpts, read_feature, read_text, show};

pub const CONFIG_NAME: &str = "candor.toml";

#[derive(Clone, Debug, Default)]
pub struct ProjectRequest {
    /// `--config`: a file, or the folder that holds `candor.toml`.
    pub config: Option<PathBuf>,
    /// `PATH[:LINE]…`, as typed.
    pub paths: Vec<String>,
}

#[derive(Clone)]
pub struct Project {
    /// The folder of the config, or the working folder. Absolute.
    pub root: PathBuf,
    /// Absolute.
    pub config_file: Option<PathBuf>,
    /// Its paths are all relative to `root`, or absolute.
    pub config: Config,
    pub places: Places,
    /// Where `candor run` keeps its results, whatever folder this command uses. Absolute.
    pub main_results: PathBuf,
    /// Those that the environment has, by name.
    pub secrets: BTreeMap<String, String>,
    /// Its cucumber-js config asks for `--fail-fast`.
    pub fail_fast: bool,
    /// `candor eval` asks that the values which steps evaluate are not shortened.
    pub prints_values: bool,
    /// What only a run must hear of: paths of other projects, and secrets that are missing. Every plan starts with these.
    for_plan: Vec<Diagnostic>,
    open_options: OpenOptions,
    arguments: Vec<PathArgument>,
}

impl Project {
    /// For steps that are in no feature, whose runs `--last-failed` must not see.
    pub fn keep_results_apart(&mut self) {
        let results = &mut self.config.run.results;
        *results = format!("{}-steps", results.trim_end_matches('/'));
    }
}
