//! When evidence is taken, from whom, and what losing it means.

use super::*;

/// Each attachment as `kind subject step: content`.
fn evidence(scenario: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let content = it["path"].as_str().map_or("(missing)".to_owned(), |path| std::fs::read_to_string(path).unwrap());
        format!("{} {} {}: {content}", text(&it["kind"]), text(&it["actor"]["subject"]), it["step"])
    };
    scenario["attachments"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn nothing_is_captured_by_default() {
    assert_eq!(evidence(&run(&lab("", &["S: alice stumbles"]), &[]).exits(1).scenario("S")), [""; 0]);
}

#[test]
fn on_failure_fires_at_the_failing_step_on_every_capability_before_any_after() {
    let project = lab(
        "[capture]\nphoto = 'on-failure'",
        &["@hook=a S: bob says 'a'; cat is paged; alice stumbles; shy says 'b'"],
    );
    let scenario = run(&project, &[]).exits(1).scenario("S");
    assert_eq!(evidence(&scenario), ["photo bob 2: photo of bob", "photo alice 2: photo of alice"]);
    let position = |line: &str| journal(&project).iter().position(|it| it == line).unwrap();
    assert!(position("photo alice") < position("after a failed"));
    assert!(scenario["attachments"][0]["duration_ms"].is_number());
}

#[test]
fn on_failure_does_not_fire_for_green_pending_hook_or_provisioning_failures() {
    let scenarios = [
        "Green: alice says 'a'",
        "Pending: alice says 'a'; it is pending",
        "@hook=throws-before Before: alice says 'a'",
        "@hook=throws-after After: alice says 'a'",
        "Provisioning: alice says 'a'; unreachable says 'b'",
    ];
    let ran = run(&lab("", &scenarios), &["--capture", "photo=on-failure,transcript=on-failure"]).exits(4);
    assert_eq!(ran.scenarios().iter().flat_map(evidence).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_step_follows_the_acting_subject_and_takes_all_for_a_step_without_one() {
    let project = lab("", &["S: alice says 'a'; bob says 'b'; it passes"]);
    let ran = run(&project, &["--capture", "photo=every-step"]).exits(0);
    let taken = [("alice", 0), ("bob", 1), ("alice", 2), ("bob", 2)];
    assert_eq!(evidence(&ran.scenario("S")), taken.map(|(who, step)| format!("photo {who} {step}: photo of {who}")));
}

#[test]
fn a_draining_kind_holds_what_arrived_since_the_last_drain_and_a_sweep_takes_the_tail() {
    let relay = "import { step } from 'candor'\n\
                 step('{subject} makes bob talk', { interface: 'radio' }, ctx => ctx.run(`bob says 'late'`))";
    let project = lab("", &["S: bob says 'a'; bob says 'b'; alice makes bob talk"]).with("features/relay.mjs", relay);
    let ran = run(&project, &["--capture", "transcript=every-step"]).exits(0);
    assert_eq!(
        evidence(&ran.scenario("S")),
        ["transcript bob 0: a", "transcript bob 1: b", "transcript bob null: late"]
    );
}

#[test]
fn on_failure_drains_once_after_the_steps() {
    let project = lab("", &["@hook=radio-check S: alice says 'a'; alice says 'b'; it fails"]);
    let ran = run(&project, &["--capture", "transcript=on-failure"]).exits(1);
    assert_eq!(evidence(&ran.scenario("S")), ["transcript alice null: a b"]);
}

#[test]
fn the_flag_replaces_the_whole_table() {
    let project = lab("[capture]\nphoto = 'every-step'", &["S: alice says 'a'"]);
    let ran = run(&project, &["--capture", "transcript=every-step"]).exits(0);
    assert_eq!(evidence(&ran.scenario("S")), ["transcript alice 0: a"]);
}

#[test]
fn lost_evidence_turns_green_into_error_and_leaves_red_alone() {
    let project = lab("[capture]\nphoto = 'every-step'", &["Green: blurry says 'a'", "Red: blurry stumbles"]);
    let ran = run(&project, &[]).exits(4);
    assert_eq!(
        (ran.statuses(), ran.step_statuses("Green")),
        (vec!["error".into(), "failed".into()], vec!["passed".into()])
    );
    assert_holds(&ran.scenario("Green")["error"]["message"], "capture failed");
    assert_holds(&ran.scenario("Red")["attachments"][0]["error"], "lens cap");
    run(&project, &["--name", "Red"]).exits(1);
}

#[test]
fn files_go_under_the_runs_folder_and_slugs_never_collide() {
    let names = ["Pay / ../now: alice says 'a'", "pay now: alice says 'b'"];
    let project = lab("[run]\nresults = 'out'\n[capture]\nphoto = 'every-step'", &names);
    let ran = run(&project, &[]).exits(0);
    let folder = text(&ran.json()["results_dir"]).to_owned();
    assert!(std::path::Path::new(&folder).starts_with(project.path("out")));
    for (number, scenario) in (1..).zip(ran.scenarios()) {
        assert_eq!(
            scenario["attachments"][0]["path"],
            format!("{folder}/attachments/pay-now-{number}/001-step-1-alice-photo.txt")
        );
    }
}

#[test]
fn a_kind_that_cannot_come_is_warned_of_once_a_run_or_once_for_each_group_that_lacks_it() {
    let group = |label: &str| format!("[[group]]\nlabel = '{label}'\nfeatures = ['features/{label}.feature']\n");
    let project = lab(&["a", "b", "c"].map(group).concat(), &["A: ann is paged; ann says 'a'"])
        .with("features/b.feature", feature(&["B: ann is paged"]))
        .with("features/c.feature", feature(&["C: it passes"]));
    let ran = run(&project, &["--dry-run", "--capture", "photo=on-failure,smell=on-failure,taste=never"]).exits(0);
    assert_eq!(ran.codes(), ["unknown-capture", "unsupported-capture", "unsupported-capture"]);
    for (warning, name) in ran.diagnostics().iter().zip(["`smell`", "`b`", "`c`"]) {
        assert_holds(&warning["message"], name);
    }
}

#[test]
fn lost_evidence_turns_pending_into_error_and_leaves_incomplete_alone() {
    let scenarios = ["Pending: blurry says 'a'; it is pending", "Unsure: blurry says 'a'; a check cannot be made"];
    let ran = run(&lab("[run]\nallow-pending = true\n[capture]\nphoto = 'every-step'", &scenarios), &[]).exits(4);
    assert_eq!(ran.statuses(), ["error", "incomplete"]);
}

#[test]
fn an_adapters_kind_names_its_media_type_extension_and_excerpt() {
    let code = "const take = () => ({ data: 'a,b', mediaType: 'text/csv', extension: 'csv', excerpt: 'two columns' })
        adapter({ name: 'till', type: 'till', provision: () => ({}), capture: { roll: { take } } })
        step('{subject} pays', { interface: 'till' }, () => {})";
    let ran = run(&lab_with(code, "", &["S: ann pays"]), &["--capture", "roll=every-step"]).exits(0);
    let reference = &ran.scenario("S")["attachments"][0];
    assert_eq!([&reference["media_type"], &reference["excerpt"]], ["text/csv", "two columns"]);
    assert_holds(&reference["path"], "-roll.csv");
}
