//! The same unchanged project under Candor and under cucumber-js itself.

use serde_json::Value;

use crate::support::{Project, Ran, repository};

/// Runs both, and asserts that they agree on every step. Returns Candor's run.
fn under_both(project: &Project) -> Ran {
    let cucumber = repository().join("node_modules/@cucumber/cucumber/bin/cucumber.js");
    let peer = Ran::of(&mut project.program("node", &[cucumber.to_str().unwrap(), "--format", "json:peer.json"]));
    let report: Value = serde_json::from_str(&project.read("peer.json")).unwrap_or_else(|_| panic!("{peer}"));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let peer_trace = std::fs::read_to_string(project.path("trace")).ok();
    let _ = std::fs::remove_file(project.path("trace"));

    let ran = project.run(&["run", "--json"]);
    let scenarios: Vec<Value> = list(&report).iter().flat_map(|feature| list(&feature["elements"])).collect();
    assert_eq!(ran.names(), scenarios.iter().map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>(), "{ran}");
    for scenario in scenarios {
        let steps = list(&scenario["steps"]);
        let written = steps.iter().filter(|step| step["hidden"] != true);
        let statuses: Vec<_> = written.map(|step| step["result"]["status"].as_str().unwrap()).collect();
        assert_eq!(ran.step_statuses(scenario["name"].as_str().unwrap()), statuses, "{ran}\n{peer}");
    }
    assert_eq!(std::fs::read_to_string(project.path("trace")).ok(), peer_trace, "{ran}");
    assert_eq!(ran.code, peer.code, "{ran}\n{peer}");
    ran
}

#[test]
fn a_world_that_drives_playwright() {
    let ran = under_both(&Project::fixture("cucumber-playwright").with_node_modules());
    assert_eq!(ran.statuses(), ["passed", "passed", "failed", "pending"]);
    let screenshot = &ran.scenario("A wrong count fails")["attachments"][0];
    assert_eq!(screenshot["media_type"], "image/png");
}

/// The fixture writes all that its code is given to a trace, which must be the same to the byte.
#[test]
fn support_code_is_given_the_same_things_in_the_same_order() {
    let project = Project::fixture("cucumber-api").with_node_modules();
    let ran = under_both(&project);
    assert_eq!(
        ran.statuses(),
        ["passed", "passed", "passed", "failed", "failed", "failed", "pending", "skipped", "skipped"]
    );
    assert!(project.read("trace").lines().count() > 80);
}
