//! The flags that `run`, `watch` and `mutate` share, and the parsers of values that several commands take.

use std::path::PathBuf;

use candor_core::{config::MaxParallel, planner::Selection};

use crate::{
    execution::RunRequest,
    project::{PlanRequest, ProjectRequest},
};

/// JavaScript steps get the seed as a number.
const MAX_SEED: u64 = (1 << 53) - 1;
/// A merge lists every shard that is missing.
const MAX_SHARDS: usize = 10_000;

/// Which scenarios to run, and against what.
#[derive(clap::Args, Debug, Default)]
pub struct SuiteArguments {
    /// Feature files or folders; FILE:LINE picks the scenario at that line
    #[arg(value_name = "PATH[:LINE]")]
    pub paths: Vec<String>,
    /// The config to use, instead of the nearest candor.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// A profile of the project's cucumber-js config
    #[arg(long, short, value_name = "NAME")]
    profile: Vec<String>,
    /// The seed given to groups, hooks and steps
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=MAX_SEED))]
    seed: Option<u64>,
    /// How many scenarios run at once
    #[arg(long, value_name = "N|auto", value_parser = max_parallel)]
    max_parallel: Option<MaxParallel>,
    /// Show the browser
    #[arg(long)]
    headed: bool,
    /// Replace the base URL of every group and web interface
    #[arg(long, value_name = "URL", value_parser = base_url)]
    base_url: Option<String>,

    /// Only scenarios whose tags match, such as '@smoke and not @slow'
    #[arg(long, short, value_name = "EXPR", help_heading = "Selection")]
    tags: Vec<String>,
    /// No scenarios whose tags match
    #[arg(long, value_name = "EXPR", help_heading = "Selection")]
    skip_tags: Vec<String>,
    /// Only scenarios whose name contains this text, or matches it as a regex
    #[arg(long, short, value_name = "TEXT", help_heading = "Selection")]
    name: Vec<String>,
}

impl SuiteArguments {
    pub fn project_request(&self) -> ProjectRequest {
        ProjectRequest { config: self.config.clone(), paths: self.paths.clone() }
    }

    pub fn plan_request(&self) -> PlanRequest {
        let selection = Selection {
            tags: self.tags.clone(),
            skip_tags: self.skip_tags.clone(),
            names: self.name.clone(),
            ..Selection::default()
        };
        PlanRequest { selection, has_base_url: self.base_url.is_some(), profiles: self.profile.clone(), inline: None }
    }

    pub fn run_request(&self) -> RunRequest {
        RunRequest {
            seed: self.seed,
            max_parallel: self.max_parallel,
            headed: self.headed,
            base_url: self.base_url.clone(),
            ..RunRequest::default()
        }
    }

    /// The flags that a command needs to run one of these scenarios again.
    pub fn rerun_flags(&self) -> Vec<String> {
        let config = self.config.iter().flat_map(|path| ["--config".to_owned(), path.display().to_string()]);
        let profiles = self.profile.iter().flat_map(|name| ["--profile".to_owned(), name.clone()]);
        let base_url = self.base_url.iter().flat_map(|url| ["--base-url".to_owned(), url.clone()]);
        config.chain(profiles).chain(base_url).collect()
    }
}

fn max_parallel(text: &str) -> Result<MaxParallel, &'static str> {
    if text == "auto" {
        return Ok(MaxParallel::Auto);
    }
    text.parse().map(MaxParallel::Count).map_err(|_| "expected a number from 1, or auto")
}

pub fn base_url(text: &str) -> Result<String, &'static str> {
    let is_absolute = url::Url::parse(text).is_ok_and(|url| !url.cannot_be_a_base());
    is_absolute.then(|| text.to_owned()).ok_or("expected an address such as http://localhost:3000")
}

pub fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index) && *count <= MAX_SHARDS)
        .ok_or("expected I/N with I from 1 to N and N up to 10000, such as 2/3")
}
