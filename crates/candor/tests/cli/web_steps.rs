//! Every web step passes and can fail, and locators find what they say.

use crate::support::{Project, repository, run_cases};

#[test]
fn every_step_passes_and_can_fail() {
    run_cases("steps", "");
}

#[test]
fn locators_find_what_they_say() {
    let config = r##"
        [interfaces.web]
        testid-attribute = "data-qa"
        [intents.Till]
        elements = { pay = { css = "#pay", role = "button", name = "Pay" } }
    "##;
    run_cases("locators", config);
}

#[test]
fn the_example_of_every_step_can_be_planned() {
    let mut registry = candor_core::registry::Registry::default();
    candor_web::register(&mut registry);
    let steps = &registry.declarations().steps;
    let examples: String = steps.iter().map(|step| format!("* {}\n", step.example)).collect();
    let project = Project::new(&[("features/a.feature", &format!("Feature: A\nScenario: All\n{examples}"))]);
    let ran = project.run(&["run", "--dry-run", "--json", "--base-url", "http://localhost"]);
    assert_eq!(ran.exits(0).step_statuses("All").len(), steps.len());
}

#[test]
fn nested_intents_keep_their_own_elements() {
    let project = Project::copy_of(repository().join("examples/thread"));
    let wrong = "Feature: A\nScenario: Wrong author\n* I open the browser to Thread\n* I should see Thread.post[1].author\n\
        * I should see Thread.post[1].author with text 'Grace' within 1 ms";
    let ran = project.with("features/wrong.feature", wrong).run(&["run", "--json"]).exits(1);
    assert_eq!(ran.statuses(), ["passed", "passed", "passed", "failed"]);
    assert_eq!(ran.scenario("Wrong author")["steps"][2]["error"]["actual"], "'Ada'");
}

#[test]
fn a_relative_location_needs_a_base_url() {
    let project = Project::new(&[("features/a.feature", "Feature: A\nScenario: B\n* I open the browser to '/'")]);
    assert_ne!(project.run(&["run"]).says("base URL").code, 0);
}
