//! The evidence that a browser gives, and uncaught errors of its pages.

use std::fs;

use serde_json::{Value, json};

use crate::support::App;

#[test]
fn a_failure_is_captured_with_nothing_of_the_scenario_before() {
    let config = "[capture]
        screenshot = 'on-failure'
        console = 'on-failure'
        page-source = 'on-failure'
        network = 'on-failure'";
    let scenarios = "Scenario: Green
          * I open the browser to '/tricks?earlier'
          * I click the 'Throw' button
        Scenario: Red
          * I open the browser to '/moved'
          * I open the browser to '/tricks'
          * I click the 'Log' button
          * I click the 'Shadow' button
          * I click the 'Request' button
          * I should see 'Out of order'
          * I click the 'Request' button
          * I should see 'Out of order Out of order'
          * I should see 'Nothing' within 0.1 seconds
        Scenario: Behind a dialog
          * I open the browser to '/tricks'
          * I click the 'Ask' button
          * I should see 'Nothing'";
    let app = App::start();
    let ran = app.run(config, scenarios).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed", "failed"]);
    assert_eq!(files(&ran.scenario("Green"), "screenshot").len(), 0);
    assert_eq!(files(&ran.scenario("Behind a dialog"), "network").len(), 1);

    let red = ran.scenario("Red");
    let text = |kind| String::from_utf8(files(&red, kind).remove(0)).unwrap();
    let screenshot = files(&red, "screenshot").remove(0);
    assert_eq!(
        (&screenshot[1..4], &screenshot[16..24]),
        (&b"PNG"[..], &[1280u32, 720].map(u32::to_be_bytes).concat()[..])
    );

    let source = text("page-source");
    assert!(source.starts_with("<!doctype html>\n<html>") && source.ends_with("</body></html>"), "{source}");
    assert!(source.contains(r#"<template shadowrootmode="open"><b>In the shadow</b>"#), "{source}");

    let console = text("console");
    assert!(console.contains("[warning] One of 2 done {id: 7} [1, 2] undefined\n"), "{console}");
    assert!(console.contains("status of 500") && !console.contains("No basket"), "{console}");

    let network = text("network");
    for hidden in ["token-content", "key-content", "jar-content", "earlier"] {
        assert!(!network.contains(hidden), "{network}");
    }
    let log: Value = serde_json::from_str(&network).unwrap();
    let request = |path: &str| {
        let requests = log["requests"].as_array().unwrap();
        requests.iter().find(|request| request["url"] == app.url.clone() + path).unwrap()
    };
    assert_eq!(
        ["/moved", "/hello", "/broken"].map(|path| &request(path)["status"]),
        [302, 200, 500].map(|it| json!(it)).each_ref()
    );
    assert_eq!(request("/broken")["request_headers"]["authorization"], "***");
    assert!(request("/moved")["duration_ms"].is_number());
}

#[test]
fn page_errors_are_shown_or_fail_their_step_and_the_console_drains() {
    let scenario = |name: &str| {
        format!(
            "Scenario: {name}
               * {name} I open the browser to '/tricks'
               * {name} I click the 'Noise' button
               * {name} I click the 'Throw' button
               * {name} I click the 'Log' button
            "
        )
    };
    let config = "[capture]
        console = 'every-step'
        [interfaces.web]
        ignore-page-errors = ['ResizeObserver']
        [interfaces.strict]
        type = 'web'
        page-errors = 'fail'
        ignore-page-errors = ['ResizeObserver']";
    let rejects = "Scenario: Rejects
        * [strict] I open the browser to '/tricks'
        * [strict] I click the 'Reject' button
        * [strict] I should not see 'Hello'";
    let scenarios = ["[web]", "[strict]"].map(scenario).concat();
    let app = App::start();
    let ran = app.run(config, &(scenarios + rejects)).exits(1).says("Uncaught (in promise) Error: No price");
    assert_eq!(ran.statuses(), ["passed", "failed", "failed"]);
    assert_eq!(ran.step_statuses("[strict]"), ["passed", "passed", "failed", "skipped"]);

    let lenient = ran.scenario("[web]");
    let notices: Vec<_> = lenient["steps"].as_array().unwrap().iter().map(|step| step["notices"][0].as_str()).collect();
    let [None, None, Some(thrown), None] = notices[..] else { panic!("{notices:?}") };
    assert!(thrown.starts_with("Uncaught TypeError: No basket") && thrown.contains("/tricks:"), "{thrown}");
    let drained = String::from_utf8(files(&lenient, "console").concat()).unwrap();
    assert_eq!(["No basket", "One of 2"].map(|line| drained.matches(line).count()), [1, 1], "{drained}");
}

/// Two secrets give the very same picture, and two values that are no secret do not.
#[test]
fn secrets_cannot_be_read_in_screenshots() {
    secrets_are_covered("[interfaces.web]", "* I should not see 'Noticed'");
}

/// `config` ends in the interface's table.
pub fn secrets_are_covered(config: &str, last_step: &str) {
    let mut app = App::start();
    app.project.set_env("FIRST", "open-sesame");
    app.project.set_env("SECOND", "WWWWWWWW");
    let scenario = |value: &str| {
        let fill =
            ["Clear", "Editor", "Shadow", "Plain"].map(|name| format!("* I fill the '{name}' field with {value}\n"));
        format!(
            "Scenario: {value}\n* I open the browser to '/secret'\n{}* I should see 'Copied'\n\
             * I should see the 'Clear' field\n{last_step}\n",
            fill.concat()
        )
    };
    let config = format!(
        "secrets = ['FIRST', 'SECOND']\ncapture.screenshot = 'every-step'\n{config}
         viewport = {{ width = 500, height = 400 }}"
    );
    let ran = app.run(&config, &["{FIRST}", "{SECOND}", "'one'", "'other'"].map(scenario).concat()).exits(0);
    let last: Vec<_> = ran.scenarios().iter().map(|scenario| files(scenario, "screenshot").pop().unwrap()).collect();
    assert!(last[0] == last[1], "the secrets show");
    assert!(last[2] != last[3], "plain values are hidden");
}

fn files(scenario: &Value, kind: &str) -> Vec<Vec<u8>> {
    let attachments =
        scenario["attachments"].as_array().unwrap().iter().filter(|attachment| attachment["kind"] == kind);
    attachments.map(|attachment| fs::read(attachment["path"].as_str().expect("it was captured")).unwrap()).collect()
}
