//! The results folder, `--last-failed`, and report paths.

use std::path::PathBuf;

use super::*;

fn folder_of(ran: Ran) -> PathBuf {
    text(&ran.json()["results_dir"]).into()
}

#[test]
fn the_stored_result_is_the_json_document() {
    let project = lab("", &["S: it fails"]);
    let ran = run(&project, &[]).exits(1);
    assert_eq!(ran.stdout.clone(), std::fs::read_to_string(folder_of(ran).join("result.json")).unwrap());
}

#[test]
fn pruning_keeps_the_newest_runs_and_whatever_candor_did_not_write() {
    let project = lab("[run]\nresults = 'out'\nkeep-results = 2", &["@hook=claims S: it passes"]);
    project.write("out/2000-mine/result.json", "mine");
    let next = || folder_of(run(&project, &[]).exits(0));
    let (first, second) = (next(), next());
    std::fs::write(first.join("notes.txt"), "mine").unwrap();
    let (third, fourth) = (next(), next());
    assert_eq!(first.read_dir().unwrap().map(|it| it.unwrap().file_name()).collect::<Vec<_>>(), ["notes.txt"]);
    assert!(!second.exists() && third.join("result.json").exists() && fourth.join("result.json").exists());
    assert_eq!(project.read("out/2000-mine/result.json"), "mine");
}

#[test]
fn pruning_leaves_a_run_that_is_still_going() {
    let project = lab("[run]\nkeep-results = 1", &["Slow: note 'waiting'; wait for the note 'go'", "Quick: note 'go'"]);
    let mut slow = project.spawn(&["run", "--json", "--name", "Slow"]);
    slow.wait_until("it waits", || !journal(&project).is_empty());
    run(&project, &["--name", "Quick"]).exits(0);
    assert!(folder_of(slow.finish().exits(0)).join("result.json").exists());
}

#[test]
fn last_failed_reruns_what_was_red_or_did_not_run_even_after_its_lines_moved() {
    let project = lab("", &["Green: it passes", "Red: it fails", "Late: it passes"]);
    assert_holds(&run(&project, &["--last-failed"]).exits(2).diagnostics()[0]["message"], "no earlier run");
    run(&project, &["--fail-fast"]).exits(1);
    let mut elsewhere = project.command(&["run", "--json", "--last-failed"]);
    assert_eq!(Ran::of(elsewhere.current_dir(project.path("features"))).exits(1).names(), ["Red", "Late"]);

    project.write("features/a.feature", feature(&["New: it fails", "Green: it passes", "Red: it passes"]));
    let fixed = run(&project, &["--last-failed"]).exits(0);
    assert_eq!(fixed.names(), ["Red"]);
    assert_holds(&fixed.json()["partial"], "1 of 3");
    assert_eq!(run(&project, &["--last-failed"]).exits(2).codes(), ["empty-selection"]);
}

#[test]
fn a_report_path_that_cannot_be_used_is_caught_before_the_run() {
    let project = lab("", &["S: note 'ran'"]);
    let feature = project.read("features/a.feature");
    for paths in
        [["features", "b.xml"], ["candor.toml/a.html", "b.xml"], ["features/a.feature", "b.xml"], ["b.xml", "./b.xml"]]
    {
        assert_eq!(run(&project, &["--html", paths[0], "--junit-xml", paths[1]]).exits(2).codes(), ["unwritable"]);
    }
    assert_eq!((journal(&project), project.read("features/a.feature")), (vec![], feature));
}

#[test]
fn a_planning_failure_replaces_an_older_green_report() {
    let project = lab("[report]\njunit-xml = 'out/junit.xml'", &["Green: it passes"]);
    run(&project, &[]).exits(0);
    assert!(!project.read("out/junit.xml").contains("<error"));
    run(&project, &["--tags", "@none"]).exits(2);
    assert!(project.read("out/junit.xml").contains("<error"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_exit_4_with_the_cause_in_every_other_report() {
    let project = lab("", &["Green: it passes"]);
    for flag in ["--messages", "--events"] {
        let ran = run(&project, &[flag, "/dev/full", "--junit-xml", "junit.xml"]).exits(4);
        assert_holds(&ran.diagnostics()[0]["message"], "No space left");
        assert_eq!(ran.statuses(), ["passed"]);
        assert!(project.read("junit.xml").contains("No space left"));
    }
}

#[test]
fn a_result_says_which_scenario_and_which_step_it_is_of() {
    let code = "step('{subject} sends {word}', { interface: 'radio', svo: { verb: 'send', object: 2 } }, () => {})";
    let feature = "Feature: Post\nRule: Stamps\n@urgent\nScenario: S\nWhen ann sends mail\n| cell |\n";
    let scenario = run(&lab_with(code, "", &[]).with("features/a.feature", feature), &[]).exits(0).scenario("S");
    let pick = |from: &Value, keys: &str| keys.split(' ').map(|key| from[key].clone()).collect::<Value>();
    let expected = serde_json::json!(["Post", "Stamps", "features/a.feature", 4, ["@urgent"]]);
    assert_eq!(pick(&scenario, "feature rule file line tags"), expected);
    let step = &scenario["steps"][0];
    assert_eq!(
        pick(step, "text line subject verb object"),
        serde_json::json!(["ann sends mail", 5, "ann", "send", "mail"])
    );
    assert_eq!(text(&step["keyword"]).trim(), "When");
    assert!(step.to_string().contains(r#"[["cell"]]"#), "{step}");
}

#[test]
fn last_failed_runs_the_scenario_that_could_not_be_planned() {
    let project = lab("", &["Sound: it passes", "Misspelt: it fials"]);
    run(&project, &[]).exits(2);
    project.write("features/a.feature", feature(&["Sound: it passes", "Misspelt: it fails"]));
    assert_eq!(run(&project, &["--last-failed"]).exits(1).names(), ["Sound", "Misspelt"]);
}

#[test]
fn results_go_beside_the_config_or_without_one_into_the_working_folder() {
    let project = lab("", &["S: it passes"]);
    let from_features = || {
        let mut command = project.command(&["run", "--json", "a.feature"]);
        folder_of(Ran::of(command.current_dir(project.path("features"))))
    };
    assert_eq!(from_features().parent().unwrap(), project.path(".candor/runs"));
    std::fs::remove_file(project.path("candor.toml")).unwrap();
    assert_eq!(from_features().parent().unwrap(), project.path("features/.candor/runs"));
}
