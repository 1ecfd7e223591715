//! Slips that Gherkin and tag expressions accept, but that would let a run pass without the check that was meant.

use crate::support::{Project, Ran};

fn plan(config: &str, feature: &str, arguments: &[&str]) -> Ran {
    let feature = format!("Feature: Shop\n{feature}\n");
    let project = Project::new(&[("candor.toml", config), ("features/shop.feature", &feature)]);
    project.run(&[&["run", "--dry-run", "--json"], arguments].concat())
}

fn outline(name: &str, text: &str, tables: &[&str]) -> Ran {
    let examples: String = tables.iter().map(|table| format!("Examples:\n{table}\n")).collect();
    plan("", &format!("Scenario Outline: {name}\n* I should not see '{text}'\n{examples}"), &[])
}

#[test]
fn a_placeholder_that_is_not_filled_cannot_pass_a_negation() {
    let (items, drinks) = ("| item |\n| tea |", "| drink |\n| tea |");
    for (text, tables) in [("<itme>", &[items][..]), ("<item>", &[drinks]), ("<item>", &[items, drinks])] {
        assert_eq!(outline("Buy", text, tables).exits(2).codes(), ["unknown-placeholder"], "{text} {tables:?}");
    }
}

#[test]
fn markup_in_an_outline_is_no_placeholder() {
    for (name, text) in [("Buy <item>", "<script>"), ("Buy", "<em><item></item>")] {
        outline(name, text, &["| item |\n| tea |"]).exits(0);
    }
}

#[test]
fn rows_without_their_last_pipe_do_not_lose_a_column() {
    assert_eq!(outline("Buy <n>", "a <item>", &["| n | item\n| 1 | tea"]).exits(2).codes(), ["unclosed-row"]);
    outline("Buy", "<item>", &["| item |\n| tea | # the usual"]).exits(0);
}

#[test]
fn a_first_step_is_not_lost_to_no_break_spaces_or_to_a_slip_in_an_outline() {
    let pasted = "Scenario: A\nGiven\u{a0}I\u{a0}go\u{a0}back\nThen I go forward";
    let in_outline = "Scenario Outline: A\ngiven I wait <n> seconds\nThen I go forward\nExamples:\n| n |\n| 1 |";
    for (feature, advice) in [(pasted, "no-break space"), (in_outline, "did you mean `Given`?")] {
        assert_eq!(plan("", feature, &[]).exits(2).says(advice).codes(), ["step-in-description"]);
    }
}

#[test]
fn a_misspelt_tag_neither_drops_scenarios_nor_runs_them() {
    let feature = "@smoke @vip @ticket-12\nScenario: A\n* I go back\n@checkout\nScenario: B\n* I go back";
    for filter in [["--tags", "@smoke or @chekout"], ["--skip-tags", "@Checkout"], ["--skip-tags", "@vip,@smoke"]] {
        assert_eq!(plan("", feature, &filter).exits(2).codes(), ["unknown-tag"]);
        plan("lints.unknown-tag = 'warn'", feature, &filter).exits(0);
    }
    plan("", feature, &["--skip-tags", "@wip or @ticket-13"]).exits(0);
}

#[test]
fn a_tag_of_features_that_are_out_of_sight_is_no_slip() {
    let project = Project::new(&[
        ("a/candor.toml", ""),
        ("a/features/a.feature", "@team-a\nFeature: A\nScenario: A\n* I go back"),
        ("b/candor.toml", ""),
        ("b/features/b.feature", "@team-b\nFeature: B\nScenario: B\n* I go back"),
    ]);
    for part in ["a/features/a.feature", "--all"] {
        project.run(&["run", "--dry-run", part, "--tags", "@team-a or @team-b"]).exits(0);
    }
}

#[test]
fn a_feature_that_no_group_has_is_named() {
    let feature = "Feature: F\nScenario: S\n* I wait 0 seconds\n";
    let group = "[[group]]\nlabel = 'a'\nfeatures = ['features/a']";
    let project = Project::new(&[("candor.toml", group), ("features/a/a.feature", feature)]);
    let plan = || project.run(&["run", "--dry-run"]).exits(0);
    plan().never_says("no group has");
    project.write("features/b/b.feature", feature);
    plan().says("no group has features/b/b.feature");
    project.write("candor.toml", format!("features = ['features', '!features/b']\n{group}"));
    plan().never_says("no group has");
}

#[test]
fn no_project_of_a_run_keeps_an_older_report() {
    let project = Project::new(&[("candor.toml", "report.html = 'all.html'"), ("b/own.xml", "an older green")]);
    project.write("a/candor.toml", "inherit = true");
    project.write("b/candor.toml", "inherit = true\nreport.junit-xml = 'own.xml'");
    for name in ["a", "b"] {
        project.write(&format!("{name}/features/f.feature"), format!("Feature: F\nScenario: In {name}\n* it passes\n"));
        project.write(&format!("{name}/features/s.mjs"), "import { step } from 'candor'\nstep('it passes', () => {})");
    }
    project.run(&["run", "--all"]).exits(0);
    assert!(project.read("b/own.xml").contains("In b") && project.read("all.html").contains("In a"));
}
