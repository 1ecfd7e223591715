//! cucumber-js's configuration file, its once-per-run hooks, and its timeouts.

use crate::support::Project;

const FEATURE: &str =
    "Feature: F\n@fast\nScenario: Fast\nGiven it is 'blue'\n@slow\nScenario: Slow\nGiven it is 'red'\n";
const STEPS: &str = "const { Given } = require('@cucumber/cucumber')
Given('it is {string}', function (colour) { require('node:assert').equal(colour, this.parameters.colour) })";

fn configured(name: &str, config: &str) -> Project {
    let outside = "throw new Error('the profile does not name this file')";
    Project::new(&[("specs/a.feature", FEATURE), ("code/steps.js", STEPS), ("features/x.js", outside), (name, config)])
}

#[test]
fn every_form_of_config_gives_paths_code_tags_and_parameters() {
    let object = r#"{ "paths": ["specs/**/*.feature"], "require": ["code/*.@(js|ts)"], "tags": "@fast", "worldParameters": { "colour": "blue" } }"#;
    let line = r#"specs/a.feature:3 -r code --require-module ts-node/register --world-parameters '{"colour": "blue"}'"#;
    for (name, config) in [
        ("cucumber.json", format!(r#"{{ "default": {object} }}"#)),
        ("cucumber.yaml", format!("default: {object}")),
        ("cucumber.yml", format!("\u{feff}other: {{}}\r\ndefault: {object}\r\n")),
        ("cucumber.js", format!("module.exports = {{ default: {object} }}")),
        ("cucumber.cjs", format!("module.exports = {{ default: `{line}` }}")),
        ("cucumber.mjs", format!("export default {object}")),
        ("cucumber.mjs", format!("export default async () => ({{ default: {object} }})")),
    ] {
        let ran = configured(name, &config).run(&["run", "--json"]).exits(0);
        assert_eq!((ran.names(), ran.codes()), (vec!["Fast".to_owned()], Vec::new()), "{config}");
    }
}

#[test]
fn profiles_are_chosen_and_merged() {
    let config = "base: { paths: [specs], import: [code], worldParameters: { colour: blue }, parallel: 3 }
slow: { tags: '@slow', worldParameters: { colour: red } }";
    let project = configured("cucumber.yml", config);
    let ran = project.run(&["run", "--json", "--profile", "base"]).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed"]);
    assert_eq!(ran.json()["max_parallel"], 3);
    assert_eq!(project.run(&["run", "--json", "-p", "base", "-p", "slow"]).exits(0).names(), ["Slow"]);
    project.run(&["run", "--profile", "bass"]).exits(2).says(r#"no profile "bass", only default, base, slow"#);
    project.write("candor.toml", "run.max-parallel = 1");
    assert_eq!(project.run(&["run", "--json", "-p", "base"]).json()["max_parallel"], 1);
}

#[test]
fn what_is_not_honoured_is_named_at_its_line() {
    let config = "default:\n  paths: [specs]\n  require: [code]\n  retry: 2\n  format: [progress]\n  publish: false\n";
    let project = configured("cucumber.yaml", config)
        .with("code/parallel.js", "\nrequire('@cucumber/cucumber').setParallelCanAssign(() => true)");
    let ran = project.run(&["run", "--dry-run", "--json"]).exits(0).says("Candor never retries");
    let places: Vec<_> =
        ran.diagnostics().iter().map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"])).collect();
    assert_eq!(places, ["cucumber.yaml:4", "cucumber.yaml:5", "code/parallel.js:2"]);
}

fn with_support(code: &str) -> Project {
    let header = "const { Given, After, BeforeAll, AfterAll, setDefaultTimeout } = require('@cucumber/cucumber')
const trace = (text) => require('node:fs').appendFileSync('trace', text + ' ')
Given('it is {string}', (colour) => globalThis[colour]?.())\n";
    Project::new(&[("features/a.feature", FEATURE), ("features/support.js", &format!("{header}{code}"))])
}

#[test]
fn once_per_run_hooks_do_not_run_in_a_plan_and_fail_a_run_with_exit_4() {
    let project = with_support("BeforeAll(() => trace('before')); AfterAll(() => { throw new Error('late trouble') })");
    project.run(&["run", "--dry-run"]).exits(0);
    assert!(!project.path("trace").exists());
    let ran = project.run(&["run", "--json"]).exits(4).says("late trouble");
    assert_eq!(ran.statuses(), ["passed", "passed"]);
    assert_eq!(project.read("trace"), "before ");

    let project =
        with_support("BeforeAll(() => { trace('before'); throw 'no database' }); AfterAll(() => trace('after'))");
    assert_eq!(project.run(&["run", "--json"]).exits(4).says("no database").statuses(), ["error", "error"]);
    assert_eq!(project.read("trace"), "before after ");
}

#[test]
fn a_timeout_runs_the_afters_and_sets_up_a_new_process() {
    let project = with_support(
        "Given('never', { timeout: 50 }, () => new Promise(() => {}))
setDefaultTimeout(60_000)
BeforeAll(() => trace('all')); AfterAll(() => trace('end')); After(({ result }) => trace(result.status))",
    )
    .with("features/a.feature", "Feature: F\nScenario: A\nGiven never\nScenario: B\nGiven it is 'fine'\n");
    assert_eq!(project.run(&["run", "--json"]).exits(1).says("timed out").statuses(), ["failed", "passed"]);
    assert_eq!(project.read("trace"), "all FAILED end all PASSED end ");
}

#[test]
fn hooks_of_one_name_are_told_apart() {
    let project = with_support("for (const n of [1, 2]) { After({ name: 'tidy' }, () => {}); After(() => {}) }");
    let hooks = project.run(&["run", "--json"]).exits(0).scenario("Fast")["hooks"].clone();
    let names: Vec<_> = hooks.as_array().unwrap().iter().map(|hook| hook["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["After (features/support.js:4) #2", "tidy #2", "After (features/support.js:4)", "tidy"]);
}

#[test]
fn steps_that_ran_back_to_back_keep_their_own_results() {
    let project = with_support(
        "setDefaultTimeout(60_000)
Given('an exit', () => process.kill(process.pid, 'SIGKILL'))
Given('a loop', { timeout: 100 }, () => { for (;;); })
Given('a dropped rejection', () => { Promise.reject(new Error('dropped')) })",
    );
    let scenario = |step| format!("Scenario: {step}\n* it is 'a'\n* it is 'b'\n* {step}\n* it is 'c'\n");
    let long = "* it is 'd'\n".repeat(5000);
    let scenarios = ["an exit", "a loop", "a dropped rejection"].map(scenario).concat();
    project.write("features/a.feature", format!("Feature: F\n{scenarios}Scenario: Long\n{long}"));
    let ran = project.run(&["run", "--json"]).exits(4);
    assert_eq!(ran.statuses(), ["error", "failed", "failed", "passed"]);
    for name in ["an exit", "a loop"] {
        assert_eq!(ran.step_statuses(name), ["passed", "passed", "failed", "skipped"]);
    }
}
