//! What a plan selects and settles, as a dry run shows it.

use serde_json::{Value, json};

use crate::support::{Project, Ran};

const SHOP: &str = "@shop
Feature: Shop
  Background:
    Given I go back

  @smoke
  Scenario: Pay (by card)
    When I go forward

  Rule: Stock
    @slow
    Scenario Outline: Add <item>
      When I type '<item>'

      Examples:
        | item |
        | tea  |
        | jam  |

      @smoke
      Examples:
        | item |
        | ham  |

    Scenario: Count
      When I go forward
";

fn dry_run(project: &Project, arguments: &[&str]) -> Ran {
    project.run(&[&["run", "--dry-run", "--json"], arguments].concat())
}

fn column(items: &Value, key: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_line_picks_the_innermost_part_that_holds_it() {
    let project = Project::new(&[("features/shop.feature", SHOP)]);
    let all = ["Pay (by card)", "Add tea", "Add jam", "Add ham", "Count"];
    let cases = [
        (vec![1, 2, 4], &all[..]),
        (vec![6, 7, 8], &all[..1]),
        (vec![10], &all[1..]),
        (vec![11, 12, 13], &all[1..4]),
        (vec![15, 16], &all[1..3]),
        (vec![18], &all[2..3]),
        (vec![20, 23], &all[3..4]),
        (vec![26], &all[4..]),
    ];
    for (lines, names) in cases {
        for line in lines {
            assert_eq!(
                dry_run(&project, &[&format!("features/shop.feature:{line}")]).exits(0).names(),
                names,
                "{line}"
            );
        }
    }
    let one_is_wrong = dry_run(&project, &["features/shop.feature:7", "features/shop.feature:27"]);
    assert_eq!(one_is_wrong.exits(2).codes(), ["no-scenario-at-line"]);
}

#[test]
fn tags_and_names_narrow_the_selection() {
    let project = Project::new(&[("features/shop.feature", SHOP)]);
    let names = |arguments: &[&str]| dry_run(&project, arguments).exits(0).names();
    assert_eq!(names(&["--tags", "@shop and @smoke"]), ["Pay (by card)", "Add ham"]);
    assert_eq!(names(&["--tags", "@smoke", "--skip-tags", "@slow"]), ["Pay (by card)"]);
    assert_eq!(names(&["--name", "Pay (by"]), ["Pay (by card)"]);
    assert_eq!(names(&["--name", "^Add .am$"]), ["Add jam", "Add ham"]);
}

#[test]
fn what_is_not_selected_is_not_checked() {
    let feature =
        "Feature: F\nScenario: Done\n* I go back\n@wip\nScenario: Undefined\n* I fly\n@wip\nScenario: Empty\n";
    let project = Project::new(&[("features/a.feature", feature)]);
    assert_eq!(dry_run(&project, &[]).exits(2).codes(), ["undefined-step", "empty-scenario"]);
    assert_eq!(dry_run(&project, &["--skip-tags", "@wip"]).exits(0).codes(), [""; 0]);
}

#[test]
fn a_line_is_blamed_once_and_the_sound_scenarios_are_still_listed() {
    let feature =
        "Feature: F\nScenario: Sound\n* I go back\nScenario Outline: Broken\n* I fly <n>\nExamples:\n|n|\n|1|\n|2|\n";
    let config = "[[group]]\nlabel = 'a'\nfeatures = ['a.feature']\n[[group]]\nlabel = 'b'\nfeatures = ['b.feature']\n";
    let project = Project::new(&[("candor.toml", config), ("a.feature", feature), ("b.feature", SHOP)]);
    let ran = dry_run(&project, &["--name", "Sound|Broken|Count"]).exits(2);
    assert_eq!(ran.codes(), ["undefined-step"]);
    assert_eq!(ran.names(), ["Sound", "Count"]);
    assert_eq!(
        column(&ran.json()["groups"], "refusal").as_array().unwrap().iter().map(Value::is_null).collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(column(&dry_run(&project, &["b.feature"]).exits(0).json()["groups"], "label"), json!(["b"]));
}

#[test]
fn hooks_fire_from_the_outside_in_and_provide_bindings() {
    let hook = |name: &str, more: &str| format!("[[hook]]\nname = '{name}'\nbefore = ['true']\n{more}\n");
    let config =
        [hook("inner", "provides = ['token']"), hook("outer", "requires-serial = true"), hook("all", "global = true")];
    let feature = "@hook=outer\nFeature: F\n@hook=inner @hook=outer @hook=all\nScenario: S\n* I type {token}\n";
    let project = Project::new(&[("candor.toml", &config.concat()), ("features/a.feature", feature)]);
    let scenario = dry_run(&project, &[]).exits(0).scenario("S");
    assert_eq!(column(&scenario["hooks"], "name"), json!(["all", "outer", "inner"]));
    assert_eq!(scenario["serial"], "the hook `outer` requires it");

    project.write("features/a.feature", feature.replace("@hook=inner ", ""));
    assert_eq!(dry_run(&project, &[]).exits(2).codes(), ["unknown-binding"]);
}

#[test]
fn macros_expand_under_their_call() {
    let config = r#"[[macro]]
step = "{who} signs in as {name}"
steps = ["{who} enters {name}", "{who} presses Enter"]
[[macro]]
step = "{who} enters '{text}'"
steps = ["{who} types {text}"]
"#;
    let feature = "Feature: F\nScenario: S\nGiven I sign in as 'Ann'\nAnd :user/bob enters `b-{unique}` +\n";
    let project = Project::new(&[("candor.toml", config), ("features/a.feature", feature)]);
    let steps = &dry_run(&project, &[]).exits(0).scenario("S")["steps"];
    assert_eq!(column(steps, "text"), json!(["I type 'Ann'", "I press Enter", ":user/bob types `b-{unique}`"]));
    assert_eq!(column(steps, "subject"), json!(["I", "I", "bob"]));
    assert_eq!(column(steps, "written"), json!([0, 0, 1]));
    assert_eq!(column(steps, "line"), json!([6, 3, 6]));
    assert_eq!(column(&steps[0]["via"], "text"), json!(["I sign in as 'Ann'", "I enter 'Ann'"]));
    assert_eq!(column(&steps[0]["via"], "file"), json!(["features/a.feature", "candor.toml"]));
}

#[test]
fn a_lowered_lint_lets_the_scenario_be_planned() {
    let config = "[subjects.payer]\n[lints]\nunknown-subject = 'warn'\n";
    let feature = "Feature: F\nScenario: S\n* :payer goes back\n* guest goes back\n";
    let ran = dry_run(&Project::new(&[("candor.toml", config), ("features/a.feature", feature)]), &[]).exits(0);
    assert_eq!(column(&ran.json()["diagnostics"], "severity"), json!(["warning"]));
    assert_eq!(column(&ran.scenario("S")["actors"], "subject"), json!(["payer", "guest"]));
}

#[test]
fn prose_is_not_mistaken_for_lost_tests() {
    let feature = "Feature: F
  Examples of what we cover:
  * signing in
  When the shop is closed, nobody can pay.
  Rule of thumb: keep it short.

  Scenario: S
    Background on this bug is in the tracker.
    Given I go back
";
    assert_eq!(dry_run(&Project::new(&[("features/a.feature", feature)]), &[]).exits(0).codes(), [""; 0]);
}

#[test]
fn a_file_as_windows_saves_it_is_blamed_at_the_same_column() {
    let feature = "Feature: F\n\tScenario: S\n\t\tGiven   zoë clicks the buton\n";
    for text in [feature.to_owned(), format!("\u{feff}{}", feature.replace('\n', "\r\n"))] {
        let found = dry_run(&Project::new(&[("features/a.feature", &text)]), &[]).exits(2).diagnostics().remove(0);
        assert_eq!(json!([found["line"], found["column"], found["length"]]), json!([3, 26, 5]));
    }
}

#[test]
fn a_large_suite_keeps_each_step_with_its_line() {
    let scenarios =
        (0..500).map(|n| format!("Scenario: {n}\n* I {} '{n}'\n* I go back\n", if n == 400 { "tpye" } else { "type" }));
    let project = Project::new(&[("features/a.feature", &format!("Feature: F\n{}", scenarios.collect::<String>()))]);
    let ran = dry_run(&project, &[]).exits(2);
    assert_eq!(column(&ran.json()["diagnostics"], "line"), json!([1203]));
    let scenarios = ran.scenarios();
    assert_eq!(scenarios.len(), 499);
    for scenario in scenarios {
        let name = scenario["name"].as_str().unwrap();
        assert_eq!(column(&scenario["steps"], "text"), json!([format!("I type '{name}'"), "I go back"]));
    }
}

#[test]
fn a_step_with_a_table_and_a_doc_string_loses_neither_in_silence() {
    let feature = "Feature: F\nScenario: S\n* I go back\n| a |\n```\nb\n```\n";
    dry_run(&Project::new(&[("features/a.feature", feature)]), &[]).exits(2).says("but not both");
}

#[test]
fn a_heading_that_lost_its_colon_is_found_when_misspelt_too_and_below_another_scenario() {
    for lost in ["Senario Lost", "senario: Lost", "Scenario: Kept\nScenario Lost"] {
        let project = Project::new(&[("features/a.feature", &format!("Feature: F\n{lost}\nGiven I go back\n"))]);
        assert_eq!(dry_run(&project, &[]).exits(2).codes()[0], "missing-colon", "{lost}");
    }
}

#[test]
fn a_step_without_its_keyword_is_lost_in_a_scenario_and_prose_under_a_feature() {
    let project = Project::new(&[("features/a.feature", "Feature: F\nScenario: S\nbob goes back\n* I go back\n")]);
    assert_eq!(dry_run(&project, &[]).exits(2).codes(), ["step-in-description"]);
    project.write("features/a.feature", "Feature: F\nbob goes back\nScenario: S\n* I go back\n");
    assert_eq!(dry_run(&project, &[]).exits(0).codes(), [""; 0]);
}

#[test]
fn a_binding_of_one_scenario_is_no_producer_for_the_next() {
    let feature = "Feature: F\nScenario: A\n* I capture the status matching /(?<id>.+)/\n* I type {id}\nScenario: B\n* I type {id}\n";
    let ran = dry_run(&Project::new(&[("features/a.feature", feature)]), &[]).exits(2);
    assert_eq!((ran.codes(), ran.names()), (vec!["unknown-binding".into()], vec!["A".into()]));
}

#[test]
fn a_binding_that_only_a_doc_string_uses_is_used() {
    let feature = "Feature: F\nScenario: S\n* I capture the status matching /(?<id>.+)/\n\
                   * I send a POST request to '/orders'\n```\n{id}\n```\n";
    let config = "[[group]]\nlabel = 'g'\nserve = '.'";
    let ran = dry_run(&Project::new(&[("candor.toml", config), ("features/a.feature", feature)]), &[]);
    assert_eq!(ran.exits(0).codes(), [""; 0]);
}

#[test]
fn a_step_cannot_consume_the_binding_that_it_is_to_produce() {
    let feature = "Feature: F\nScenario: S\n* I capture the status matching /(?<id>.+) {id}/\n* I type {id}\n";
    assert_eq!(dry_run(&Project::new(&[("features/a.feature", feature)]), &[]).exits(2).codes(), ["unknown-binding"]);
}

#[test]
fn a_background_or_rule_that_lost_its_colon_is_found() {
    for lost in ["Background", "Rule Stock"] {
        let feature = format!("Feature: F\n{lost}\nGiven I go back\nScenario: S\n* I go back\n");
        assert_eq!(
            dry_run(&Project::new(&[("features/a.feature", &feature)]), &[]).exits(2).codes(),
            ["missing-colon"]
        );
    }
}

#[test]
fn each_lint_for_a_lost_test_can_be_lowered() {
    for (lint, lost) in [
        ("missing-colon", "Scenario Lost\nGiven I go back"),
        ("step-in-description", "Given I go back"),
        ("empty-outline", "Scenario Outline: Lost\n* I go back\nExamples:\n| n |"),
        ("empty-scenario", "Scenario: Lost"),
    ] {
        let project = Project::new(&[("features/a.feature", &format!("Feature: F\n{lost}\nScenario: S\n* I go back"))]);
        assert_eq!(dry_run(&project, &[]).exits(2).codes(), [lint]);
        assert_eq!(
            dry_run(&project.with("candor.toml", format!("lints.{lint} = 'warn'")), &[]).exits(0).codes(),
            [lint]
        );
    }
}

#[test]
fn a_hook_tag_is_checked_though_no_hook_is_registered() {
    let project = Project::new(&[("features/a.feature", "Feature: F\n@hook=seed\nScenario: S\n* I go back\n")]);
    assert_eq!(dry_run(&project, &[]).exits(2).codes(), ["unknown-hook"]);
}

#[test]
fn a_sign_in_is_that_of_the_actors_own_type_on_each_of_its_browsers() {
    let config = "[subjects.user]\ninstances = ['sam']\n[subjects.admin]\ninstances = ['sam']
        signs-in-with = '{who} goes forward'\n[interfaces.office]\ntype = 'web'";
    let feature =
        "Feature: F\nScenario: S\n* :user/sam goes back\n* :admin/sam goes back\n* [office] :admin/sam goes back";
    let ran = dry_run(&Project::new(&[("candor.toml", config), ("features/a.feature", feature)]), &[]).exits(0);
    let macros = column(&ran.scenario("S")["signed_in"], "macro");
    assert_eq!(macros, json!([":admin/sam goes forward", "[office] :admin/sam goes forward"]));
}
