//! One feature against four apps that others wrote, each also with a fault put in.

use crate::support::{Project, Ran, repository};

pub const FEATURE: &str = r##"Feature: TodoMVC
  Background:
    Given I open the browser to '/'
    And I fill {placeholder "What needs to be done?"} with 'Buy milk'
    And I press Enter
    And I should see 1 {css "#todo-list li"} elements
    And I fill {placeholder "What needs to be done?"} with 'Pay rent'
    And I press Enter
    And I should see 2 {css "#todo-list li"} elements

  Scenario: Complete and filter
    When I check the checkbox in the listitem containing 'Buy milk'
    Then I should see '1 item left'
    When I click the 'Active' link
    Then I should not see 'Buy milk'
    And I should see 'Pay rent'
    And I should be on '/#/active'

  Scenario: Edit and clear
    When I double-click {text "Pay rent"}
    And I fill the textbox in {css "#todo-list"} with 'Pay the rent'
    And I press Enter
    Then I should see {css "#todo-list label"} with exact text 'Pay the rent'
    When I check the checkbox in the listitem containing 'Buy milk'
    And I click the /^Clear completed/ button
    Then I should not see the listitem containing 'Buy milk'
    And I should see 'Pay the rent'

  Scenario: Delete and reload
    When I hover over the listitem containing 'Pay rent'
    And I click the button in the listitem containing 'Pay rent'
    Then I should not see 'Pay rent'
    When I refresh the page
    Then I should see 'Buy milk'
    And I should see 1 {css "#todo-list li"} elements
"##;

const CONFIG: &str = r#"
[timing]
deadline-ms = 15000

[[group]]
label = "todomvc"
features = ["features"]
serve = "."
"#;

#[test]
fn backbone_passes_until_its_counter_is_wrong() {
    let fault = Fault { file: "js/views/app-view.js", from: "remaining: remaining", to: "remaining: remaining + 1" };
    passes_until("backbone", fault, "I should see '1 item left'");
}

#[test]
fn angularjs_passes_until_it_keeps_cleared_items() {
    let fault = Fault { file: "js/controllers/todoCtrl.js", from: "store.clearCompleted();", to: "" };
    passes_until("angularjs", fault, "I should not see the listitem containing 'Buy milk'");
}

#[test]
fn react_passes_until_its_filter_lets_everything_through() {
    let fault = Fault { file: "js/app.jsx", from: "return !todo.completed;", to: "return true;" };
    passes_until("react", fault, "I should not see 'Buy milk'");
}

#[test]
fn vue_passes_until_it_ignores_a_delete() {
    let fault = Fault { file: "js/app.js", from: "this.todos.$remove(todo.$data);", to: "" };
    passes_until("vue", fault, "I should not see 'Pay rent'");
}

struct Fault {
    file: &'static str,
    from: &'static str,
    to: &'static str,
}

#[track_caller]
fn passes_until(app: &str, fault: Fault, failing_step: &str) {
    let project = Project::copy_of(repository().join("node_modules/todomvc/examples").join(app))
        .with("candor.toml", CONFIG)
        .with("features/todomvc.feature", FEATURE);
    assert_eq!(project.run(&["run", "--json"]).exits(0).statuses(), ["passed"; 3]);

    project.write(fault.file, project.read(fault.file).replace(fault.from, fault.to));
    let broken = project.run(&["run", "--json"]).exits(1);
    assert_eq!(failed_steps(&broken), [failing_step], "{broken}");
}

fn failed_steps(ran: &Ran) -> Vec<String> {
    let scenarios = ran.scenarios();
    let steps = scenarios.iter().flat_map(|scenario| scenario["steps"].as_array().unwrap());
    steps.filter(|step| step["status"] == "failed").map(|step| step["text"].as_str().unwrap().to_owned()).collect()
}
