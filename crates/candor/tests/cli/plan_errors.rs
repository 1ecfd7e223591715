//! How each problem of a plan is told.

use crate::support::Project;

const BASE: &str = "interfaces.web.base-url = 'http://localhost:1'\n";

fn scenario(steps: &[&str]) -> String {
    format!("Feature: Shop\n  Scenario: Buy\n    * {}\n", steps.join("\n    * "))
}

fn project(config: &str, feature: &str) -> Project {
    Project::new(&[("candor.toml", config), ("features/shop.feature", feature)])
}

#[track_caller]
fn tells(name: &str, exit_code: i32, project: Project, arguments: &[&str]) {
    let ran = project.run(&[&["run", "--dry-run"], arguments].concat()).exits(exit_code);
    insta::assert_snapshot!(name, ran.stderr);
}

#[test]
fn undefined_steps() {
    let steps = [
        "alice clikcs the 'Save' button",
        "I click on the 'Save' button",
        "alice click Save",
        "alice clicks Save",
        "alice should see ‘Saved’.",
        "alice waits for 3 seconds",
        "alice should see the 'Save' button with colour 'red'",
        "Ann's basket (big) holds 3 \"apples\" at 1.5\n      | size |",
        "alice signs in +",
    ];
    tells("undefined_steps", 2, project(BASE, &scenario(&steps)), &[]);
}

#[test]
fn the_phrasing_of_other_tools_is_translated() {
    let pairs = [
        ("I go to '/'", "I open the browser to '/'"),
        ("[web] alice visits \"/\"", "[web] alice opens the browser to \"/\""),
        ("I reload", "I refresh the page"),
        ("I click 'Save'", "I click the 'Save' button"),
        ("I follow 'Help'", "I click the 'Help' link"),
        ("I press the 'Save' button", "I click the 'Save' button"),
        ("I fill in 'Email' with 'x'", "I fill the 'Email' field with 'x'"),
        ("I enter 'x' in 'Email'", "I fill the 'Email' field with 'x'"),
        ("alice types {unique} into the searchbox", "alice fills the searchbox with {unique}"),
        ("I select 'L' from 'Size'", "I select 'L' from the 'Size' field"),
        ("I uncheck 'Terms'", "I uncheck the 'Terms' checkbox"),
        ("I see 'x'", "I should see 'x'"),
        ("alice doesn't see 'x'", "alice should not see 'x'"),
        ("I should see 'x' in the dialog", "I should see the dialog with text 'x'"),
        ("I should not see 'x' in the dialog", "I should not see {text 'x'} in the dialog"),
        ("I should not see the alert with text 'x'", "I should not see the alert containing 'x'"),
        ("I should see 3 rows", "I should see 3 the row elements"),
        ("I should be redirected to '/'", "I should be on '/'"),
        ("the user should see 'x'", "user should see 'x'"),
        ("I should see 'it's here'", r"I should see 'it\'s here'"),
    ];
    let ran = project(BASE, &scenario(&pairs.map(|(written, _)| written))).run(&["run", "--json"]).exits(2);
    let diagnostics = ran.diagnostics();
    let hints: Vec<_> = diagnostics.iter().filter_map(|found| found["suggestion"].as_str()?.lines().next()).collect();
    assert_eq!(hints, pairs.map(|(_, meant)| format!("did you mean `{meant}`?")));
}

#[test]
fn flawed_arguments() {
    let steps = [
        "alice opens the browser to '/'",
        "alice clicks the 'Save' buton",
        "alice clicks the modal",
        "alice clicks {ccs '#save'}",
        "alice clicks the 0th row",
        "alice clicks Login.submit",
        "alice presses Contrl+A",
        "alice should be on a page matching /(unclosed/",
        "alice waits 25 hours",
        "[admin] alice goes back",
        "alice goes back\n      | a table |",
    ];
    tells("flawed_arguments", 2, project("", &scenario(&steps)), &[]);
}

#[test]
fn bindings() {
    let steps = [
        "alice should see {order}",
        r"alice captures the status matching /(?<order>\d+)/",
        "alice should see `No. {ordr}`",
        "alice should see 'No. {order}'",
    ];
    tells("bindings", 2, project(BASE, &scenario(&steps)), &[]);
}

#[test]
fn warnings() {
    let config =
        "[capture]\nscreenshoot = 'on-failure'\n[lints]\nempty-scenario = 'warn'\nunknown-placeholder = 'warn'\n";
    let feature = r"Feature: Shop
  @slow
  Scenario Outline: Buy
    * alice captures the status matching /(?<order>\d+)/
    * alice should not see '<itme>'
    Examples:
      | item |
      | tea  |
      | jam  |
  Scenario: Later
";
    tells("warnings", 0, project(config, feature), &["--skip-tags", "@slwo"]);
}

#[test]
fn typos_that_drop_a_test() {
    let feature = "Feature: Shop
  Background information and a list are only prose:
  * alice is a customer

  Scenario Lost
    Given alice goes back

  Rule: Stock
    Given alice goes back

    Scenario: Loses its first step
      Gvien alice goes back
      Then alice goes forward

    Scenario: Empty

    Scenario Outline: No examples
      Given alice should see '<item>'

    Scenario Outline: No rows
      Given alice should see '<item>'
      Examples:
        | item |
";
    tells("typos_that_drop_a_test", 2, project(BASE, feature).with("features/bad.feature", "Scenario: Alone\n"), &[]);
}

#[test]
fn unknown_names() {
    let config = r##"[subjects]
user.instances = ["alice", "sam"]
admin.instances = ["sam"]
[intents.Login]
elements.submit.css = "#go"
[[hook]]
name = "reset-db"
before = ["true"]
"##;
    let steps = [
        "alcie goes back",
        ":admin/alice goes back",
        "sam goes back",
        "I click Logn.submit",
        "I click Login.sbumit",
        "I click Login",
        "I open the browser to Login",
    ];
    tells("unknown_names", 2, project(config, &format!("@hook=reset-bd\n{}", scenario(&steps))), &[]);
}

#[test]
fn faults_in_the_glossary() {
    let config = r#"[subjects.user]
instances = ["mary ann"]
[intents.Feed]
root = {}
elements.title = { css = "h1", id = "title" }
elements.send = { role = "buton" }
collections.post = { intent = "Posts" }
collections.ad = { intent = "Post" }
[intents.Post]
[[macro]]
step = "{who} greets {who}"
steps = []
"#;
    tells("faults_in_the_glossary", 2, project(config, &scenario(&["I go back"])), &[]);
}

#[test]
fn faults_in_macros() {
    let config = r#"[[macro]]
step = "{who} starts"
steps = [
  "{who} goes on",
  "{who} goes bakc",
]
[[macro]]
step = "{who} goes on"
steps = ["{who} starts"]
"#;
    tells("faults_in_macros", 2, project(config, &scenario(&["alice starts\n      | a table |"])), &[]);
}

#[test]
fn faults_in_the_config() {
    let config = r#"[interfaces.a]
adapter = "chromum"
[interfaces.b]
type = "sms"
adapter = "chromium"
[interfaces.c]
[interfaces.web]
isolaton = "fresh"
page-errors = "explode"
[types.wbe]
[lints]
empty-scenaro = "warn"
[[hook]]
name = "seed"
before = ["true"]
[[hook]]
name = "seed"
before = ["true"]
[[group]]
label = "shop"
[[group]]
label = "shop"
features = ["features/*.none"]
"#;
    tells("faults_in_the_config", 2, project(config, &scenario(&["I go back"])), &[]);
}

#[test]
fn selections_that_pick_nothing() {
    let shop = || project(BASE, &format!("@smoke\n{}", scenario(&["I go back"])));
    tells("misspelt_tag", 2, shop(), &["--tags", "@smoek", "--name", "Buy"]);
    tells("invalid_selection", 2, shop(), &["--tags", "@a @b", "features/shop.feature:9"]);
    tells("no_scenarios", 2, project(BASE, "Feature: Shop\n"), &[]);
}

#[test]
fn faults_in_step_code() {
    let code = "import { step } from 'candor'
import { Given } from '@cucumber/cucumber'
step('it has {itn} items', () => {})
Given('a/ b', () => {})
step('{subject} paints', { interface: 'web', svo: { verb: 'piant' } }, () => {})
";
    let project = project("verbs.web = ['paint']", &scenario(&["I go back"])).with("features/steps.mjs", code);
    tells("faults_in_step_code", 2, project, &[]);
}

#[test]
fn steps_that_do_not_fit_their_code() {
    let code = "import { step } from 'candor'
step('it has {int} items', () => {})
step(/^it has (.*)$/, () => {})
step('it costs {int}', (ctx, price, currency) => {})
step('{subject} flies', { interface: 'web', needs: ['flight'] }, () => {})
step('{subject} texts', { interface: 'pager' }, () => {})
step('{word} picks {word}', { svo: { subject: 1, object: 2 } }, () => {})
";
    let steps = ["it has 3 items", "it costs 3", "I fly", "I text", "[web] I text", "{unique} picks Logn"];
    let project = project("[intents.Login]", &scenario(&steps)).with("features/steps.mjs", code);
    tells("steps_that_do_not_fit_their_code", 2, project, &[]);
}

#[test]
fn a_shadowed_step_and_a_capture_that_cannot_come() {
    let config = "capture.screenshot = 'on-failure'\n[[group]]\nlabel = 'api'\n";
    let code = "import { step } from 'candor'\nstep('{word} goes back', () => {})\n";
    let project = project(config, &scenario(&["alice goes back", "bob goes back"])).with("features/steps.mjs", code);
    tells("shadowed_step", 0, project, &[]);
}
