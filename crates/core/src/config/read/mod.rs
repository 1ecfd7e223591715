//! From the text of config files to a [`Config`], with every problem found in one pass.

mod advice;
mod check;
mod merge;
mod rules;
#[cfg(test)]
mod tests;
mod tree;
mod variables;

use std::sync::Arc;

use serde_json::Value;
use tree::{Node, Origin};
pub use variables::Environment;

use super::{Config, Places, ReportConfig, schema::expanded_schema};
use crate::{declaration::Declarations, diagnostic::Diagnostic};

/// One TOML file, parsed but not yet checked.
pub struct ConfigFile {
    tree: Node,
    syntax_error: Option<Diagnostic>,
}

/// What one folder gives: its `candor.toml` and the files of its `glossary`.
#[derive(Default)]
pub struct Layer {
    pub config: Option<ConfigFile>,
    pub glossary: Vec<ConfigFile>,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Its paths are all relative to the project's folder, or absolute.
    pub config: Config,
    pub places: Places,
    pub open_options: OpenOptions,
}

/// Adapter options such as `port = "${PORT}"`. Only the adapter knows whether that is a number, and adapters are known
/// only after the config. Each is an interface, a key, and the value with its numbers and booleans read as such.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions(Vec<(String, String, Value)>);

impl ConfigFile {
    /// `file` is the path to show. `folder` leads from the project's folder to this file's: empty, `..`, `../..`.
    pub fn parse(file: Arc<str>, folder: &str, text: &str) -> Self {
        let (tree, syntax_error) = tree::parse(Origin { file, folder: folder.to_owned() }, text);
        Self { tree, syntax_error }
    }

    /// The error to give if this file inherits and there is nothing to inherit from.
    pub fn inherits(&self) -> Option<Diagnostic> {
        let inherit = self.tree.get("inherit").filter(|node| node.to_json(false) == true)?;
        let problem = inherit.key.error("nothing-to-inherit", "no folder above this one has a candor.toml");
        Some(problem.suggesting("remove `inherit`".to_owned()))
    }
}

impl Settings {
    /// `layers` come outermost first. With any problem, the settings hold only what a refusal needs: the reports to
    /// replace, and the secrets to mask.
    pub fn read(layers: Vec<Layer>, environment: Environment<'_>) -> (Self, Vec<Diagnostic>) {
        let files = layers.iter().flat_map(|layer| layer.config.iter().chain(&layer.glossary));
        let syntax_errors: Vec<Diagnostic> = files.filter_map(|file| file.syntax_error.clone()).collect();
        let mut problems = Vec::new();
        let Some(mut tree) = merge::layers(layers, &mut problems) else { return (Self::default(), problems) };
        problems.extend(check::check(&mut tree, &expanded_schema(), environment));
        problems.extend(rules::check(&tree));
        merge::rebase_paths(&mut tree);
        if !syntax_errors.is_empty() {
            // The rest would be guesses.
            problems = syntax_errors;
        }
        if problems.is_empty() {
            match serde_json::from_value(tree.to_json(false)) {
                Ok(config) => {
                    let mut places = Places::default();
                    tree.record_places(&mut Vec::new(), &mut places);
                    return (Self { config, places, open_options: OpenOptions(retyped_options(&tree)) }, problems);
                }
                Err(error) => problems.push(tree.key.error("bad-config", error.to_string())),
            }
        }
        problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        (Self { config: salvage(&tree), ..Self::default() }, problems)
    }
}

fn salvage(tree: &Node) -> Config {
    let report = |key: &str| Some(tree.get("report")?.get(key)?.text()?.to_owned());
    let secrets = tree.get("secrets").into_iter().flat_map(Node::items).filter_map(Node::text);
    Config {
        report: ReportConfig { html: report("html"), junit_xml: report("junit-xml"), messages: report("messages") },
        secrets: secrets.map(str::to_owned).collect(),
        ..Config::default()
    }
}

impl OpenOptions {
    /// The config, with each of them in the form that an adapter takes.
    pub fn settle(&self, config: &Config, declarations: &Declarations) -> Config {
        let mut config = config.clone();
        let all_rules = || declarations.adapters.iter().filter_map(|adapter| adapter.options);
        let fits = |key: &str, value: &Value| all_rules().any(|rules| (rules.check)(key, value).is_ok());
        for (interface, key, retyped) in &self.0 {
            if let Some(option) = config.interfaces.get_mut(interface).and_then(|it| it.options.get_mut(key))
                && !fits(key, option)
                && fits(key, retyped)
            {
                option.clone_from(retyped);
            }
        }
        config
    }
}

fn retyped_options(tree: &Node) -> Vec<(String, String, Value)> {
    let interfaces = tree.get("interfaces").into_iter().flat_map(Node::entries);
    let options = interfaces.flat_map(|(name, interface)| interface.entries().map(move |option| (name, option)));
    options
        .filter(|(_, (_, option))| option.to_json(true) != option.to_json(false))
        .map(|(name, (key, option))| (name.clone(), key.clone(), option.to_json(true)))
        .collect()
}
