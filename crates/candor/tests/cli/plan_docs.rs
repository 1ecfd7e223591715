//! `candor steps`, and the pages that describe the vocabulary.

use std::fs;

use serde_json::Value;

use crate::support::{Project, repository};

const PREAMBLE: &str = "# Built-in steps

`candor steps` prints this list, followed by the project's own steps. [Vocabulary](vocabulary.md) says what may stand
for `{subject}`, `{element}` and the other slots. Text in `(brackets)` is optional. Any step may start with
`[interface]` and end with `within 20 seconds`.
";

fn list(project: &Project, arguments: &[&str], key: &str) -> Vec<Value> {
    project.run(&[&["steps", "--json"], arguments].concat()).exits(0).json()[key].as_array().unwrap().clone()
}

fn text<'a>(step: &'a Value, key: &str) -> &'a str {
    step[key].as_str().unwrap()
}

/// With `UPDATE_DOCS` set, it writes the page.
#[test]
fn the_step_reference_is_current() {
    let mut page = PREAMBLE.to_owned();
    for section in list(&Project::new(&[]), &[], "steps").chunk_by(|a, b| a["section"] == b["section"]) {
        page += &format!("\n## {}\n\n| Step | What it does | Example |\n|---|---|---|\n", text(&section[0], "section"));
        for step in section {
            let [pattern, help, example] =
                ["pattern", "help", "example"].map(|key| text(step, key).replace('|', r"\|"));
            page += &format!("| `{pattern}` | {help} | `{example}` |\n");
        }
    }
    let path = repository().join("docs/steps.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "docs/steps.md is stale: run this test with UPDATE_DOCS=1");
}

#[test]
fn each_example_binds_to_its_own_row_alone() {
    let project = Project::new(&[]);
    let steps = list(&project, &[], "steps");
    assert!(steps.len() > 50);
    for step in &steps {
        project.write("candor.toml", format!("[interfaces.{}]", text(step, "interface")));
        project.write("features/a.feature", format!("Feature: F\nScenario: S\n* {}\n", text(step, "example")));
        let used: Vec<_> = list(&project, &[], "steps").into_iter().filter(|step| step["used"] == true).collect();
        assert_eq!(used.iter().map(|step| &step["pattern"]).collect::<Vec<_>>(), [&step["pattern"]]);
    }
}

#[test]
fn unused_lists_what_no_scenario_reaches() {
    let config = "macro = [{ step = 'outer', steps = ['inner'] }, { step = 'inner', steps = ['used'] }, { step = 'idle', steps = ['spare'] }]";
    let code = "import { step } from 'candor'\nstep('used', () => {})\nstep(/^spare$/i, () => {})\n";
    let feature = "Feature: F\nScenario: S\n* outer\n";
    let project = Project::new(&[("candor.toml", config), ("features/a.feature", feature), ("features/a.mjs", code)]);
    let unused = project.run(&["steps", "--unused"]).exits(0).stdout;
    assert_eq!(unused, "Project\n  /^spare$/i  (features/a.mjs:3)\n\nMacros\n  idle  (candor.toml:1)\n      spare\n");

    project.write("features/b.feature", "Scenario: broken\n");
    project.run(&["steps"]).exits(0).says("{subject} clicks {element}");
    assert_eq!(project.run(&["steps", "--unused", "--json"]).exits(2).codes(), ["gherkin"]);
}

pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// A page's TOML blocks make one config, and each of its Gherkin blocks a feature.
fn project_of(page: &str) -> Project {
    let project = Project::new(&[("candor.toml", &blocks(page, "toml").concat())]);
    for (index, feature) in blocks(page, "gherkin").iter().enumerate() {
        project.write(&format!("features/{index}.feature"), feature);
    }
    project
}

/// On these pages each TOML block is a whole config.
#[test]
fn the_examples_of_the_readme_and_the_pages_on_running_plan_cleanly() {
    for page in ["../README.md", "groups.md", "hooks.md", "evidence.md", "channels.md"] {
        let mut configs = blocks(page, "toml");
        assert!(configs.len() + blocks(page, "gherkin").len() > 0, "{page} has no example");
        configs.resize(configs.len().max(1), String::new());
        let project = project_of(page)
            .with("features/shop/a.feature", "Feature: F\nScenario: S\n* I open the browser to '/'\n")
            .with_env("ADMIN_PASSWORD", "hunter2");
        for config in configs {
            project.write("candor.toml", &config);
            let ran = project.run(&["run", "--dry-run", "--json", "--base-url", "http://localhost:3000"]);
            assert!(ran.code == 0 && ran.codes().is_empty(), "{page}:\n{config}\n{ran}");
        }
    }
}

#[test]
fn the_page_on_running_names_only_flags_that_exist() {
    let help = Project::new(&[]).run(&["run", "--help"]).exits(0).stdout;
    let page = fs::read_to_string(repository().join("docs/running.md")).unwrap();
    let flags: Vec<_> = page.split("`--").skip(1).map(|rest| rest.split([' ', '`']).next().unwrap()).collect();
    assert!(flags.len() > 10);
    for flag in flags {
        assert!(help.split_whitespace().any(|word| word == format!("--{flag}")), "--{flag}");
    }
}

#[test]
fn the_vocabulary_pages_examples_plan_cleanly() {
    let project = project_of("vocabulary.md");
    assert_eq!(project.run(&["run", "--dry-run", "--json"]).exits(0).codes(), [""; 0]);
    project.run(&["steps"]).exits(0).says("user: alice, bob").says("Feed.post[n], each a Post");
}

#[test]
fn the_planning_pages_example_is_what_candor_prints() {
    let printed = project_of("planning.md").run(&["run", "--dry-run"]).exits(2).stderr;
    let page = fs::read_to_string(repository().join("docs/planning.md")).unwrap();
    assert!(page.contains(printed.replace("0.feature", "shop.feature").trim()), "{printed}");
}
