//! Subjects that sign in with a macro.

use std::fs;

use serde_json::json;

use crate::support::{App, Project, repository};

const SUBJECTS: &str = r#"
[subjects.user]
instances = ["alice", "bob", "I"]
signs-in-with = "{who} logs in as '{who}' with 'open-sesame'"
[subjects.guest]
"#;

const OPENS: &str = "Feature: F\nScenario: S\n* alice opens the browser to 'about:blank'\n";

#[test]
fn each_actor_signs_in_once_a_group_and_each_scenario_gets_its_own_copy() {
    let app = App::of("signing-in");
    let scenarios = "
        Scenario Outline: Finds its own, and spoils it
          * <who> has the tokens '<who>' and '<who>'
          * <who> has the cookies 'lasting=1 user=<who>'
          * <who> opens the browser to '/tokens?scribble'
          Examples:
            | who   |
            | alice |
            | alice |
            | bob   |
            | alice |
        Scenario: A guest finds nothing
          * guest has the tokens 'undefined' and 'undefined'
          * guest has the cookies 'none'
        Scenario: Changes its cookie
          * I open the browser to '/become?user=other'
          * I have the cookies 'lasting=1 user=other'
        Scenario: Side by side
          * I have the cookies 'lasting=1 user=I'
          * bob has the cookies 'lasting=1 user=bob'";
    let groups = "[[group]]\nlabel = 'one'\nfeatures = ['features']\n[[group]]\nlabel = 'two'\nfeatures = ['again']";
    app.project.write("again/a.feature", "Feature: F\nScenario: Again\n* alice has the tokens 'alice' and 'alice'\n");
    let ran = app.run(&format!("run.max-parallel = 3\n{groups}{SUBJECTS}"), scenarios).exits(0);
    assert_eq!(ran.statuses(), ["passed"; 8]);
    let mut told = app.told();
    told.sort_by_key(ToString::to_string);
    assert_eq!(told, ["become other", "in I", "in alice", "in alice", "in bob"]);
    let signed_in =
        json!([{ "subject": "alice", "interface": "web", "macro": "alice logs in as 'alice' with 'open-sesame'" }]);
    assert_eq!(ran.scenario("Again")["signed_in"], signed_in);
    assert_eq!(fs::read_dir(app.project.path(".candor")).unwrap().count(), 1, "only results are written");
}

#[test]
fn storage_is_copied_whole_or_the_sign_in_fails() {
    let app = App::of("signing-in");
    let config = r#"
        capture.screenshot = "on-failure"
        subjects.hoarder.signs-in-with = "{who} hoards 'write'"
        subjects.locksmith.signs-in-with = "{who} hoards 'locked'"
        subjects.eve.signs-in-with = "{who} is turned away"
        subjects.idler.signs-in-with = "{who} logs in as 'idler' with 'guess'""#;
    let reads =
        "Scenario: Reads\n* hoarder opens the browser to '/hoard?read'\n* hoarder should see 'Intact, and Intact'\n";
    let others =
        ["locksmith", "eve", "eve", "idler"].map(|who| format!("Scenario: {who}\n* {who} has the cookies 'none'\n"));
    let ran = app.run(config, &[reads, reads, &others.concat()].concat()).exits(4);
    assert_eq!(ran.statuses(), ["passed", "passed", "error", "error", "error", "error"], "{ran}");
    for (name, cause) in [
        ("locksmith", "in the IndexedDB database 'hoard', it holds a CryptoKey that is not extractable"),
        ("eve", "at the step `eve should not see 'Wrong password'` (glossary/macros.toml:12)"),
        ("idler", "it left no cookie and nothing in storage"),
    ] {
        assert!(ran.scenario(name)["error"]["message"].as_str().unwrap().contains(cause), "{ran}");
        assert_eq!(ran.step_statuses(name), ["skipped"; 2]);
    }
    assert_eq!(ran.scenario("eve")["attachments"][0]["kind"], "screenshot");
    assert_eq!(ran.scenarios()[3]["error"], ran.scenarios()[4]["error"]);
}

#[test]
fn a_step_in_code_can_sign_in_and_a_reused_context_keeps_nothing_of_it() {
    let app = App::of("signing-in");
    let code = "import { step } from 'candor'
        step('{word} slips in', { interface: 'web', svo: { subject: 1 } }, (ctx, who) =>
          ctx.run(`${who} logs in as 'coder' with 'open-sesame'`))";
    app.project.write("features/steps.js", code);
    let scenarios = "
        Scenario: Signed in
          * coder has the tokens 'coder' and 'coder'
        Scenario: Next in the same context
          * guest has the tokens 'undefined' and 'undefined'
          * guest has the cookies 'none'
        Scenario: Nothing to read
          * guest opens the browser to '/hoard?read'
          * guest should see 'Changed, and Changed'";
    app.run("subjects.guest = {}\nsubjects.coder.signs-in-with = '{who} slips in'", scenarios).exits(0);
}

#[test]
fn each_sign_in_has_a_unique_token_of_its_own() {
    let app = App::of("signing-in");
    let config = "[subjects.user]\ninstances = ['alice', 'bob']\nsigns-in-with = \"{who} logs in as {unique} with 'open-sesame'\"";
    app.run(config, "Scenario: S\n* alice opens the browser to '/tokens'\n* bob opens the browser to '/tokens'")
        .exits(0);
    let told = app.told();
    assert!(told.len() == 2 && told[0] != told[1], "{told:?}");
}

#[test]
fn the_plan_checks_the_macro() {
    let project = Project::fixture("signing-in").with("features/a.feature", OPENS);
    let plan = |config: &str| {
        project.write("candor.toml", format!("[subjects.bob]\n[subjects.alice]\n{config}"));
        project.run(&["run", "--dry-run", "--json", "--base-url", "http://localhost"]).exits(2)
    };
    for (text, code) in [
        ("{who} lugs in", "undefined-step"),
        ("{who} logs in as 'a' with {PASSWORD}", "unknown-binding"),
        ("bob is turned away", "idle-sign-in"),
    ] {
        let ran = plan(&format!("signs-in-with = \"{text}\""));
        assert_eq!(ran.codes(), [code]);
        assert_eq!(ran.diagnostics()[0]["line"], 3);
    }
    let signs_in = "signs-in-with = '{who} is turned away'";
    assert_eq!(plan(&format!("{signs_in}\n[interfaces.web]\nshared = true")).codes(), ["shared-sign-in"]);

    let adapter = "import { adapter } from 'candor'\nadapter({ name: 'plain', type: 'web', abilities: ['settling'], provision: () => ({}) })";
    project.write("features/adapter.js", adapter);
    for (key, ability) in [(signs_in, "`saved-state`"), ("wears = 'finance'", "`costumes`")] {
        let ran = plan(&format!("{key}\n[interfaces.web]\nadapter = 'plain'")).says(ability);
        assert_eq!(ran.codes(), ["missing-ability"]);
    }
}

#[test]
fn the_example_of_the_manual_serves_a_laptop_and_ci() {
    let page = fs::read_to_string(repository().join("docs/signing-in.md")).unwrap();
    let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let mut project =
        Project::new(&[("candor.toml", example), ("features/a.feature", &OPENS.replace("alice", "admin"))]);
    let preview = |project: &Project| project.run(&["run", "--dry-run", "--base-url", "http://localhost"]);
    preview(&project).exits(2).says("ADMIN_PASSWORD has no value");

    project.write(".candor/wardrobe/staff/costume.json", r#"{ "version": 1 }"#);
    preview(&project).exits(0).says("admin on web wears the costume `staff`");
    project.run(&["costume", "destroy", "staff"]).exits(0);

    project.set_env("ADMIN_PASSWORD", "open-sesame");
    preview(&project).exits(0).says("admin on web starts from `admin logs in as 'admin'`").never_says("serial");
    project.run(&["steps", "--unused"]).never_says("logs in");
}
