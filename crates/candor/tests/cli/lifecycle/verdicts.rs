//! What each way for a step to end makes of its scenario and of the exit code.

use super::*;

#[test]
fn each_ending_of_a_step_has_its_status_and_exit_code() {
    let table = [
        ("it passes", ["passed", "passed"], "passed", 0),
        ("it fails", ["failed", "skipped"], "failed", 1),
        ("it throws a number", ["failed", "skipped"], "failed", 1),
        ("it returns a number", ["failed", "skipped"], "failed", 1),
        ("it times out", ["failed", "skipped"], "failed", 1),
        ("it is pending", ["pending", "skipped"], "pending", 1),
        ("it skips itself", ["skipped", "skipped"], "skipped", 0),
        ("nobody answers", ["failed", "skipped"], "error", 4),
        ("it exits", ["failed", "skipped"], "error", 4),
        ("a check cannot be made", ["incomplete", "passed"], "incomplete", 4),
        ("an action cannot be made", ["incomplete", "skipped"], "incomplete", 4),
        ("it runs 'nobody answers'", ["failed", "skipped"], "error", 4),
        ("it shrugs off 'nobody answers'", ["failed", "skipped"], "error", 4),
        ("it shrugs off 'it fails'", ["passed", "passed"], "passed", 0),
        ("it runs 'no such step'", ["failed", "skipped"], "failed", 1),
        ("it recurses", ["failed", "skipped"], "failed", 1),
    ];
    for (step, steps, status, code) in table {
        let project = lab("", &[&format!("First: {step}; note 'second step'"), "Next: it passes"]);
        let ran = run(&project, &[]);
        assert_eq!((ran.code, ran.json()["exit_code"].clone()), (code, code.into()), "{step}: {ran}");
        assert_eq!(ran.statuses(), [status, "passed"], "{step}");
        assert_eq!(ran.step_statuses("First"), steps, "{step}");
        assert_eq!(journal(&project).len(), usize::from(steps[1] == "passed"), "{step}");
    }
}

#[test]
fn a_failure_after_an_incomplete_check_makes_the_scenario_failed() {
    let ran = run(&lab("", &["Both: a check cannot be made; it fails"]), &[]).exits(1);
    assert_eq!(ran.step_statuses("Both"), ["incomplete", "failed"]);
}

#[test]
fn no_verdict_outweighs_a_wrong_answer() {
    run(&lab("", &["Red: it fails", "Broken: nobody answers", "Green: it passes"]), &[]).exits(4);
}

#[test]
fn pending_is_green_only_where_it_is_allowed() {
    let project = lab("[run]\nallow-pending = true", &["Later: it is pending"]);
    assert_eq!(run(&project, &[]).exits(0).statuses(), ["pending"]);
}

#[test]
fn a_run_in_which_everything_skips_itself_is_degraded() {
    run(&lab("", &["One: it skips itself", "Two: it skips itself"]), &[]).exits(4);
}

#[test]
fn exactly_256_failures_are_red() {
    let rows: String = (0..256).map(|row| format!("| {row} |\n")).collect();
    let outline = format!("Feature: Many\nScenario Outline: Row\n* it fails with '<n>'\nExamples:\n| n |\n{rows}");
    let ran = run(&lab("", &[]).with("features/a.feature", outline), &[]).exits(1);
    assert_eq!(ran.statuses(), ["failed"; 256]);
}

#[test]
fn fail_fast_lists_the_rest_as_not_run() {
    let project = lab("", &["Green: it passes", "Red: it fails", "Late: note 'late'"]);
    let ran = run(&project, &["--fail-fast"]).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed", "skipped"]);
    assert_holds(&ran.scenario("Late")["not_run"], "--fail-fast");
    assert_eq!(journal(&project), [""; 0]);
}

#[test]
fn one_failure_among_repeats_is_red() {
    let ran = run(&lab("", &["Flaky: it fails the second time"]), &["--repeat", "3"]).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed", "passed"]);
    assert_eq!(ran.scenarios()[2]["repetition"], 3);
}

#[test]
fn a_misspelt_tag_runs_nothing_and_says_so() {
    let project = lab("", &["@smoke Green: note 'ran'"]);
    assert_eq!(run(&project, &["--tags", "@smoek"]).exits(2).codes(), ["unknown-tag", "empty-selection"]);
    assert_eq!(journal(&project), [""; 0]);
}

#[test]
fn a_dry_run_previews_hooks_and_actors_and_touches_nothing() {
    let project = lab("", &["@hook=a @hook=alone @hook=b Talk: alice says 'hi'"]);
    let scenario = run(&project, &["--dry-run"]).exits(0).scenario("Talk");
    let hooks = ["before a", "before alone", "before b", "after b", "after a"].map(|hook| format!("{hook} skipped"));
    assert_eq!(hooks_of(&scenario), hooks);
    assert_eq!(scenario["actors"], serde_json::json!([{ "subject": "alice", "interface": "radio" }]));
    assert_holds(&scenario["serial"], "alone");
    assert!(!project.path("journal.txt").exists() && !project.path(".candor").exists());
}

#[test]
fn a_name_regex_that_would_backtrack_for_ever_just_does_not_match() {
    let project = lab("", &[&format!("{}!: it passes", "a".repeat(80)), "Short: it passes"]);
    assert_eq!(run(&project, &["--dry-run", "--name", r"^(\w+)+$"]).exits(0).names(), ["Short"]);
}

#[test]
fn a_refused_group_outweighs_a_scenario_without_a_verdict() {
    let groups = "[[group]]\nlabel = 'up'\n[[group]]\nlabel = 'down'\nstart = { command = ['false'] }";
    assert_eq!(run(&lab(groups, &["S: nobody answers"]), &[]).exits(2).statuses(), ["error", "skipped"]);
}
