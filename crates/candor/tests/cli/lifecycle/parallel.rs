//! Scenarios at once, and those that run alone.

use super::*;

fn events(project: &Project) -> Vec<Value> {
    project.read("events.ndjson").lines().map(|line| line.parse().unwrap()).collect()
}

/// `+id` for a start and `-id` for a finish, as they happened.
fn starts_and_finishes(project: &Project) -> Vec<String> {
    let sign = |event: &Value| match text(&event["event"]) {
        "scenario-started" => Some(format!("+{}", event["id"])),
        "scenario-finished" => Some(format!("-{}", event["id"])),
        _ => None,
    };
    events(project).iter().filter_map(sign).collect()
}

#[test]
fn results_come_in_plan_order_while_events_come_live() {
    let project = lab("", &["Slow: wait for the note 'third'", "Quick: it passes", "Third: note 'third'"]);
    let ran = project.run(&["run", "-v", "--max-parallel", "2", "--events", "events.ndjson"]).exits(0);
    assert_eq!(starts_and_finishes(&project)[2..4], ["-1", "+2"]);
    let positions = ["Slow", "Quick", "Third"].map(|name| ran.stdout.find(name).unwrap());
    assert!(positions.is_sorted(), "{ran}");
}

#[test]
fn one_scenario_runs_at_a_time_by_default() {
    let project = lab("", &["A: it passes", "B: it passes"]);
    run(&project, &["--events", "events.ndjson"]).exits(0);
    assert_eq!(starts_and_finishes(&project), ["+0", "-0", "+1", "-1"]);
}

#[test]
fn serial_scenarios_run_alone_and_say_why() {
    let shared = "[interfaces.line]\ntype = 'pager'\nshared = true";
    for (serial, reason) in
        [("@serial S: it passes", "@serial"), ("@hook=alone S: it passes", "alone"), ("S: [line] ann is paged", "line")]
    {
        let project = lab(shared, &["A: it passes", "B: it passes", serial, "C: it passes"]);
        let ran = run(&project, &["--max-parallel", "4", "--events", "events.ndjson"]).exits(0);
        assert_eq!(starts_and_finishes(&project)[4..], ["+2", "-2", "+3", "-3"]);
        assert_holds(&ran.scenario("S")["serial"], reason);
    }
}

#[test]
fn each_step_publishes_its_subject_and_verb_before_it_runs() {
    let project = lab("", &["S: alice says 'hi'"]);
    run(&project, &["--events", "events.ndjson"]).exits(0);
    let events = events(&project);
    let names: Vec<&str> = events.iter().map(|event| text(&event["event"])).collect();
    let expected = "run-started group-started scenario-started step-started step-finished scenario-finished group-finished run-finished";
    assert_eq!(names.join(" "), expected);
    assert_eq!((text(&events[3]["subject"]), text(&events[3]["interface"])), ("alice", "radio"));
}
