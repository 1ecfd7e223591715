use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, Ran, repository};

pub const FEATURE: &str = "Feature: A\n  Scenario: A\n    When alice opens the browser to 'http://localhost/'\n";

const DRY_RUN: [&str; 3] = ["run", "--dry-run", "--json"];

fn project(config: &str) -> Project {
    Project::new(&[("candor.toml", config), ("features/a.feature", FEATURE)])
}

/// The config as a group's `start` is given it, for the project in `folder`.
fn seen_config(project: &Project, folder: &str) -> Value {
    let code =
        "import { group, step } from 'candor'\nimport { writeFileSync } from 'node:fs'\nstep('nothing', () => {})
        group({ label: 'probe', features: ['probe.feature'],
                start: ({ config }) => writeFileSync(new URL('seen.json', import.meta.url), JSON.stringify(config)) })";
    project.write(&format!("{folder}/features/probe.mjs"), code);
    project.write(&format!("{folder}/probe.feature"), "Feature: P\n  Scenario: P\n    Given nothing\n");
    project.run(&["run", &format!("{folder}/probe.feature")]).exits(0);
    serde_json::from_str(&project.read(&format!("{folder}/features/seen.json"))).unwrap()
}

#[test]
fn variables_give_text_numbers_and_booleans() {
    let config = "[run]\nseed = '${SEED}'\nallow-pending = '${EMPTY:-true}'\nmax-parallel = '${CANDOR_UNSET:-3}'
        [intents.A]\nlocation = '${SEED}'\n[intents.B]\nlocation = '/$${SEED}/$SEED/${NESTED}'";
    let project = project(config).with_env("SEED", "42").with_env("EMPTY", "").with_env("NESTED", "${SEED}");
    let config = seen_config(&project, ".");
    let run = &config["run"];
    assert_eq!(json!([run["seed"], run["allow-pending"], run["max-parallel"]]), json!([42, true, 3]));
    assert_eq!(config["intents"]["A"]["location"], "42");
    assert_eq!(config["intents"]["B"]["location"], "/${SEED}/$SEED/${SEED}");
}

#[test]
fn a_variable_can_be_an_adapters_number_or_its_text() {
    let project = project("[interfaces.web]\nviewport = { width = '${N}', height = 600 }\ntestid-attribute = '${N}'");
    project.with_env("N", "800").run(&DRY_RUN).exits(0);
}

#[test]
fn inheriting_merges_tables_and_keeps_paths_with_their_file() {
    let outer = "secrets = ['A']\n[run]\nseed = 1\nkeep-results = 3\nresults = 'out'\n[intents.Feed]\nlocation = '/'
        [[hook]]\nname = 'kept'\nbefore = ['outer']\n[[hook]]\nname = 'replaced'\nbefore = ['outer']";
    let inner = "inherit = true\nsecrets = ['B']\n[run]\nseed = 2\n[intents.Feed]\nroot = { id = 'feed' }
        [[hook]]\nname = 'replaced'\nbefore = ['inner']";
    let project = project(outer).with("a/b/candor.toml", inner).with("glossary/users.toml", "[subjects.alice]");
    let config = seen_config(&project.with_env("A", "secret-a").with_env("B", "secret-b"), "a/b");
    let run = &config["run"];
    assert_eq!(json!([run["seed"], run["keep-results"], run["results"]]), json!([2, 3, "../../out"]));
    assert_eq!(config["secrets"], json!(["A", "B"]));
    assert_eq!(config["intents"]["Feed"]["location"], Value::Null);
    assert!(config["subjects"]["alice"].is_object());
    let hooks =
        config["hook"].as_array().unwrap().iter().map(|hook| json!([hook["name"], hook["before"], hook["cwd"]]));
    assert_eq!(hooks.collect::<Value>(), json!([["kept", ["outer"], "../../."], ["replaced", ["inner"], null]]));
}

#[test]
fn an_inherited_command_runs_in_its_own_folder() {
    let project = project("[[hook]]\nname = 'mark'\nglobal = true\nbefore = ['touch', 'marked']");
    project.write("app/candor.toml", "inherit = true");
    seen_config(&project, "app");
    assert!(project.path("marked").exists());
}

#[test]
fn nothing_is_inherited_unasked() {
    let project = project("[run]\nallow-pending = true").with("app/candor.toml", "");
    let ran = project.with("app/features/b.feature", FEATURE).run(&["run", "--dry-run", "--json", "app"]).exits(0);
    assert_eq!(ran.json()["allow_pending"], false);
}

#[test]
fn inherited_features_do_not_hide_a_projects_own_in_silence() {
    let project = project("features = ['features']").with("app/candor.toml", "inherit = true");
    let project = project.with("app/features/own.feature", FEATURE);
    let plan = || project.run(&["run", "--dry-run", "--json", "--config", "app"]);
    assert_eq!(plan().exits(2).codes(), ["unlisted-features"]);
    project.write("app/candor.toml", "inherit = true\nfeatures = ['../features']");
    assert_eq!(plan().exits(0).scenario("A")["file"], "features/a.feature");
}

#[test]
fn macros_add_up_across_glossary_files() {
    let define = |name: &str| format!("[[macro]]\nstep = '{name}'\nsteps = ['alice goes back']\n");
    let project =
        project(&define("one")).with("glossary/a.toml", define("two")).with("glossary/b/c.toml", define("three"));
    project.write("features/a.feature", "Feature: A\n  Scenario: A\n    * one\n    * two\n    * three\n");
    let steps = &project.run(&DRY_RUN).exits(0).scenario("A")["steps"];
    let files: Value = steps.as_array().unwrap().iter().map(|step| json!([step["file"], step["line"]])).collect();
    assert_eq!(files, json!([["candor.toml", 3], ["glossary/a.toml", 3], ["glossary/b/c.toml", 3]]));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let config = "# café\n[run]\n\tsed = 7\n";
    let [clean, saved] = [config.to_owned(), format!("\u{feff}{}", config.replace('\n', "\r\n"))]
        .map(|config| project(&config).run(&DRY_RUN).exits(2).diagnostics());
    assert_eq!(clean, saved);
    assert_eq!(json!([clean[0]["line"], clean[0]["column"]]), json!([3, 2]));
}

#[test]
fn deep_nesting_is_refused() {
    let project = project(&format!("[interfaces.web]\na = {}{}", "[".repeat(100_000), "]".repeat(100_000)));
    assert_eq!(project.run(&DRY_RUN).exits(2).codes(), ["bad-toml"]);
    project.write("candor.toml", format!("[interfaces{}]", ".a".repeat(100_000)));
    assert_eq!(project.run(&DRY_RUN).exits(2).codes(), ["bad-toml"]);
}

#[test]
fn a_config_that_does_not_load_still_replaces_its_reports_and_masks_its_secrets() {
    for mistake in ["hunter2 = 1", "a = \"hunter2", "[hunter2"] {
        let config = format!("secrets = ['KEY']\n{mistake}\n[report]\njunit-xml = '${{CANDOR_UNSET:-junit}}.xml'");
        let project = project(&config).with("junit.xml", "green").with_env("KEY", "hunter2");
        project.run(&DRY_RUN).exits(2);
        assert_eq!(project.read("junit.xml"), "green");
        project.run(&["run"]).exits(2).says("candor.toml:2").never_says("hunter2");
        assert!(project.read("junit.xml").contains("<error"), "{mistake}");
    }
}

#[test]
fn a_report_path_on_a_broken_line_is_not_guessed_at() {
    let project = project("[report]\nhtml = \"notes").with("notes", "mine");
    project.run(&["run"]).exits(2);
    assert_eq!(project.read("notes"), "mine");
}

fn documented_configs() -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/configuration.md")).unwrap();
    let blocks: Vec<String> =
        page.split("```toml\n").skip(1).map(|it| it.split("```").next().unwrap().into()).collect();
    assert!(blocks.len() > 3);
    blocks
}

#[test]
fn the_documented_examples_plan() {
    for config in documented_configs() {
        let project = project(&config).with("packages/a/specs/b.feature", FEATURE).with("support/a.txt", "");
        project.with_env("ADMIN_PASSWORD", "hunter2").run(&DRY_RUN).exits(0);
    }
}

#[test]
fn the_committed_schema_is_current() {
    let committed = fs::read_to_string(repository().join("docs/candor.schema.json")).unwrap();
    let current = Project::new(&[]).run(&["schema"]).exits(0).stdout;
    assert!(committed == current, "run: cargo run -- schema > docs/candor.schema.json");
}

/// Asks a validator that is not Candor's own.
#[test]
fn the_schema_accepts_the_examples_and_refuses_mistakes() {
    let examples = fs::read_dir(repository().join("examples")).unwrap();
    let examples = examples.filter_map(|entry| fs::read_to_string(entry.unwrap().path().join("candor.toml")).ok());
    let good: Vec<String> = examples.chain(documented_configs()).collect();
    let bad =
        ["[run]\nsed = 1", "[run]\nseed = 'one'", "[[hook]]\nglobal = true", "[interfaces.web]\nisolation = 'no'"];
    let all = good.iter().map(String::as_str).chain(bad);
    let configs: Value = all.map(|text| toml::from_str::<Value>(text).unwrap()).collect();

    let project = Project::new(&[("configs.json", &configs.to_string())]).with_node_modules();
    project.write("schema.json", project.run(&["schema"]).stdout);
    let script = "const valid = new (require('ajv'))().compile(require('./schema.json'))
        console.log(JSON.stringify(require('./configs.json').map((config) => valid(config))))";
    let verdicts = Ran::of(&mut project.program("node", &["-e", script])).exits(0).json();
    assert_eq!(verdicts, json!([vec![true; good.len()], vec![false; bad.len()]].concat()));
}
