//! An existing cucumber-js suite. Its config file is read at every run; what its script passes must be written down.

use std::path::Path;

use candor_core::diagnostic::Diagnostic;

use super::{package::Package, survey::finds};
use crate::project::Kind;

/// Options whose value could be taken for a path to features.
const WITH_VALUE: [&str; 8] = ["-f", "--format", "-c", "--config", "-p", "--profile", "--require-module", "--loader"];
/// Options that decide what runs, or with what.
const WEIGHTY: [&str; 9] = ["-t", "--tags", "-n", "--name", "-c", "--config", "-p", "--profile", "--world-parameters"];

#[derive(Default)]
pub struct CucumberSuite {
    pub features: Vec<String>,
    pub steps: Vec<String>,
}

impl CucumberSuite {
    pub fn find(root: &Path, package: Option<&Package>, doubts: &mut Vec<Diagnostic>) -> Option<Self> {
        let arguments = package.and_then(|package| package.scripts().find_map(arguments_in));
        let has_features = |entry: &str| finds(Kind::Feature, root, entry);
        let mut suite = Self::default();
        let mut words = arguments.iter().flatten().map(String::as_str);
        while let Some(word) = words.next() {
            let (option, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            if ["-r", "--require", "-i", "--import"].contains(&option) {
                suite.steps.extend(attached.or_else(|| words.next()).map(str::to_owned));
            } else if WEIGHTY.contains(&option) {
                let value = attached.or_else(|| words.next()).unwrap_or_default();
                let message = format!("your script gives cucumber-js `{option} {value}`, and `candor run` will not");
                let advice = "move it to the default profile of cucumber.js, which both runners read".to_owned();
                doubts.push(Diagnostic::warning("cucumber-option", message).suggesting(advice));
            } else if WITH_VALUE.contains(&word) {
                words.next();
            } else if !word.starts_with('-') && has_features(word) {
                suite.features.push(word.to_owned());
            }
        }
        // `--require` also takes packages, such as a TypeScript loader.
        suite.steps.retain(|entry| finds(Kind::Steps, root, entry));
        let has_config = candor_node::cucumber_config(root).is_some();
        if suite.steps.is_empty() && !has_config {
            // Told of no code, cucumber-js loads what lies beside the features.
            suite.steps = suite.features.iter().map(|entry| folder_of(entry)).collect();
        }
        let is_used = arguments.is_some() || package.is_some_and(|it| it.depends_on("@cucumber/cucumber"));
        (has_config || is_used && (!suite.features.is_empty() || has_features("features"))).then_some(suite)
    }
}

fn arguments_in(script: &str) -> Option<Vec<String>> {
    let mut words = shlex::split(script)?.into_iter();
    words.find(|word| matches!(word.rsplit('/').next(), Some("cucumber-js" | "cucumber.js")))?;
    Some(words.take_while(|word| !["&&", "||", "|", ";", ">"].contains(&word.as_str())).collect())
}

fn folder_of(entry: &str) -> String {
    let parts = entry.split('/').take_while(|part| !part.contains(['*', '{']) && !part.ends_with(".feature"));
    Some(parts.collect::<Vec<_>>().join("/")).filter(|it| !it.is_empty()).unwrap_or_else(|| "features".to_owned())
}
