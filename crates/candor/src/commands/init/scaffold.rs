//! The files that suit what was found.

use serde_json::{Value, json};

use super::{
    cucumber::CucumberSuite,
    dev_server::{Certainty, DevServer},
    survey::{App, Survey, USUAL_FOLDER},
};
use crate::project::CONFIG_NAME;

const HEADER: &str = "# `candor docs configuration` explains every key.\n";
const PARALLEL: &str = "[run]\nmax-parallel = \"auto\"\n";
const SERIAL: &str = "[run]
# Faster, once no scenario can disturb another through the app's data:
# max-parallel = \"auto\"
";
const CAPTURE: &str = "[capture]\nscreenshot = \"on-failure\"\nconsole = \"on-failure\"\n";
const REPORT: &str = "[report]\nhtml = \".candor/report.html\"\n";
const CUCUMBER: &str =
    "# Paths, tags and profiles in a cucumber-js config file still hold: see `candor docs cucumber-js`.
# To run scenarios side by side, add [run] with max-parallel = \"auto\".
# Once you use the built-in browser steps, add [capture] with screenshot = \"on-failure\".
";

/// By their paths in the project. The config is last, so that a second try after a failure does not stop at it.
pub fn files(survey: &Survey) -> Vec<(String, String)> {
    let folder = survey.folder;
    let mut files = Vec::new();
    let mut add = |path: String, text: &str| files.push((path, text.to_owned()));
    let has_suite = survey.has_features || matches!(survey.app, App::Configured | App::Cucumber { .. });
    if matches!(survey.app, App::Sample) {
        add("app/index.html".to_owned(), include_str!("templates/index.html"));
        add(format!("{folder}/list.feature"), include_str!("templates/list.feature"));
    } else if !has_suite {
        add(format!("{folder}/home.feature"), include_str!("templates/home.feature"));
    }
    // The npm package brings its own types.
    if !survey.package.as_ref().is_some_and(|package| package.depends_on("candor")) {
        // A suite's globs would have cucumber-js load a file among its features.
        let is_apart = matches!(survey.app, App::Cucumber { .. }) || has_suite && !survey.has_features;
        let in_root = survey.has_root_types || is_apart;
        add(if in_root { "candor.d.ts".to_owned() } else { format!("{folder}/candor.d.ts") }, candor_node::TYPES);
    }
    // Existing step code is compiled by the nearest tsconfig, which must stay the one that it is.
    if !has_suite && !survey.has_step_code {
        add(format!("{folder}/tsconfig.json"), &tsconfig(survey));
    }
    add(CONFIG_NAME.to_owned(), &config(survey));
    files
}

fn config(survey: &Survey) -> String {
    let own_folder = [survey.folder.to_owned()];
    let paths = if survey.folder == USUAL_FOLDER { String::new() } else { paths(&own_folder, &own_folder) };
    let sections = match &survey.app {
        App::Configured => Vec::new(),
        App::Cucumber { suite: CucumberSuite { features, steps }, base_url } => {
            let interface = base_url.as_deref().map(interface).unwrap_or_default();
            vec![CUCUMBER.to_owned(), self::paths(features, steps), interface, REPORT.to_owned()]
        }
        App::DevServer(server) => vec![paths, SERIAL.to_owned(), started(server), evidence()],
        App::Static(folder) => vec![paths, PARALLEL.to_owned(), served(folder), evidence()],
        App::Sample => vec![PARALLEL.to_owned(), served("app"), evidence()],
        App::Running(url) => vec![paths, SERIAL.to_owned(), interface(url), offered_start(url), evidence()],
    };
    let sections = sections.iter().filter(|section| !section.is_empty());
    sections.fold(HEADER.to_owned(), |text, section| format!("{text}\n{section}"))
}

fn evidence() -> String {
    format!("{CAPTURE}\n{REPORT}")
}

fn paths(features: &[String], steps: &[String]) -> String {
    let lists = [("features", features), ("steps", steps)].into_iter().filter(|(_, list)| !list.is_empty());
    lists.map(|(key, list)| format!("{key} = {}\n", array(list))).collect()
}

fn interface(url: &str) -> String {
    format!("[interfaces.web]\nbase-url = {}\n", string(url))
}

fn served(folder: &str) -> String {
    format!(
        "# Candor serves this folder on a free port.
[[group]]
label = \"site\"
serve = {}
# For a single-page app, whose routes have no file of their own:
# serve-fallback = \"index.html\"
",
        string(folder)
    )
}

fn started(server: &DevServer) -> String {
    let (command, url) = (array(&server.command), string(&server.url()));
    let port =
        if server.certainty == Certainty::Guessed { format!(", PORT = \"{}\"", server.port) } else { String::new() };
    format!(
        "# Candor starts the app, waits until `ready` answers, and stops it after the run.
[[group]]
label = \"app\"
base-url = {url}

[group.start]
command = {command}
ready = {url}
# BROWSER keeps a dev server from opening a window.
env = {{ BROWSER = \"none\"{port} }}
# To test against a server that is already running, instead of refusing it:
# reuse = true
"
    )
}

fn offered_start(url: &str) -> String {
    format!(
        "# To have Candor start and stop the app:
# [[group]]
# label = \"app\"
# start = {{ command = [\"./start-app\"], ready = {} }}
",
        string(url)
    )
}

/// Makes an editor see the types beside it. Candor itself takes only `paths` and the like from it.
fn tsconfig(survey: &Survey) -> String {
    let has_node_types = survey.package.as_ref().is_some_and(|package| package.depends_on("@types/node"));
    let mut config = json!({
        "compilerOptions": {
            "allowJs": true,
            "module": "preserve",
            "moduleResolution": "bundler",
            "noEmit": true,
            "rootDir": "..",
            "skipLibCheck": true,
            "strict": true,
            "target": "es2022",
            "types": if has_node_types { vec!["node"] } else { Vec::new() },
        },
        "include": ["."],
        "exclude": [],
    });
    if survey.has_tsconfig {
        config["extends"] = "../tsconfig.json".into();
    }
    format!("{config:#}\n")
}

fn array(items: &[impl AsRef<str>]) -> String {
    format!("[{}]", items.iter().map(|item| string(item.as_ref())).collect::<Vec<_>>().join(", "))
}

/// A JSON string is a TOML string too.
fn string(text: &str) -> String {
    Value::from(text.replace("${", "$${")).to_string()
}
