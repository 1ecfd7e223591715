//! Every report of a run, as read by parsers that are not Candor's, agrees with the exit code.

use serde_json::{Value, json};

use crate::support::{Project, Ran, repository};

pub const REPORTS: [&str; 6] = ["--html", "report.html", "--junit-xml", "junit.xml", "--messages", "messages.ndjson"];
const PASSING: &str = "features/statuses.feature:4";

pub fn project() -> Project {
    Project::fixture("reports").with_node_modules()
}

pub fn reporting<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [&["run"], arguments, &REPORTS].concat()
}

/// Also checks the messages against their schema, and renders them to cucumber.html.
pub fn read_reports(project: &Project) -> Value {
    Ran::of(&mut project.program("node", &["read.mjs"])).exits(0).json()
}

fn shell(project: &Project, commands: &str) -> Ran {
    let script = format!("candor() {{ \"$0\" \"$@\"; }}\n{commands}");
    Ran::of(&mut project.program("sh", &["-c", &script, env!("CARGO_BIN_EXE_candor")]))
}

fn column(cases: &Value, key: &str) -> Vec<String> {
    cases.as_array().unwrap().iter().map(|case| case[key].as_str().unwrap().to_owned()).collect()
}

/// Asserts that the console and each file show a run that was spoiled outside its scenarios, and why.
#[track_caller]
fn all_show(project: &Project, ran: Ran, verdict: &str, why: &str) -> Value {
    ran.says(&format!("\n{verdict}")).says(why);
    let (read, html) = (read_reports(project), project.read("report.html"));
    assert!(html.contains(&format!("<h1>{verdict}</h1>")) && html.contains(why));
    let first = &read["junit"]["cases"][0];
    assert!(first["outcome"] == "error" && first["text"].as_str().unwrap().contains(why), "{first}");
    let finished = &read["messages"]["finished"];
    assert!(finished["success"] == false && finished["exception"].to_string().contains(why), "{finished}");
    assert_eq!(read["messages"]["hooks"], json!(["FAILED"]));
    read
}

#[test]
fn all_reports_agree_on_every_status() {
    let project = project();
    let cases = [
        ("passed", &[][..], 0, "Passed", "passed", "PASSED"),
        ("skipped", &[], 0, "Passed", "skipped", "SKIPPED"),
        ("pending", &[], 1, "Failed", "failure", "PENDING"),
        ("pending", &["--config", "lenient.toml"], 0, "Passed", "skipped", "PENDING"),
        ("failed", &[], 1, "Failed", "failure", "FAILED"),
        ("incomplete", &[], 4, "Degraded", "error", "FAILED"),
        ("error", &[], 4, "Degraded", "error", "FAILED"),
    ];
    project.write("lenient.toml", project.read("candor.toml") + "[run]\nallow-pending = true\n");
    for (status, options, exit, verdict, element, cucumber) in cases {
        // Each runs beside a passing scenario, and is named after the status that it ends with.
        let feature = project.read("features/statuses.feature");
        let line = feature.lines().position(|line| line.ends_with(&format!("Scenario: {status}"))).unwrap() + 1;
        let selection = format!("{PASSING}:{line}");
        let arguments = reporting(&[&[&selection, "--events", "events.ndjson"], options].concat());
        let ran = project.run(&arguments).exits(exit).says(&format!("\n{verdict}: "));
        assert!(ran.stdout.lines().last().unwrap().contains(&format!("1 {status}")), "{ran}");

        let json: Value = serde_json::from_str(project.read("events.ndjson").lines().last().unwrap()).unwrap();
        assert_eq!(json["exit_code"], exit);
        assert_eq!(column(&json["groups"][0]["scenarios"], "status").last().unwrap(), status);

        let html = project.read("report.html");
        assert!(html.contains(&format!("<h1>{verdict}</h1>")) && html.contains(&format!("exit code <b>{exit}</b>")));
        assert!(html.contains(&format!(r#"data-status="{status}""#)));
        assert_eq!(html.contains(r#"id="failures""#), exit != 0);

        let read = read_reports(&project);
        assert_eq!(column(&read["junit"]["cases"], "outcome").last().unwrap(), element, "{status}");
        let totals = &read["junit"]["totals"];
        assert_eq!((totals["failures"] == "1", totals["errors"] == "1"), (exit == 1, exit == 4));
        assert_eq!(column(&read["messages"]["cases"], "status").last().unwrap(), cucumber, "{status}");
        assert_eq!(read["messages"]["finished"]["success"], exit == 0);
    }
}

#[test]
fn messages_name_the_definition_of_each_step() {
    let code = "const { Given } = require('@cucumber/cucumber')
        for (const pattern of ['{int} tea(s)', /^a (cup|mug)$/i]) Given(pattern, () => {})";
    let feature = "Feature: F\nScenario: S\n* 1 tea\n* A cup\n* 2 teas\n";
    let project = project().with("features/tea.cjs", code).with("features/tea.feature", feature);
    project.run(&reporting(&["features/tea.feature"])).exits(0);
    let used = &read_reports(&project)["messages"]["definitions"];
    assert_eq!(used[0]["pattern"], json!({ "type": "CUCUMBER_EXPRESSION", "source": "{int} tea(s)" }));
    assert_eq!(used[1]["pattern"], json!({ "type": "REGULAR_EXPRESSION", "source": "^a (cup|mug)$" }));
    assert_eq!(used[1]["sourceReference"], json!({ "uri": "features/tea.cjs", "location": { "line": 2 } }));
    assert_eq!(used[2], used[0]);
}

#[test]
fn one_run_of_every_status_carries_errors_logs_and_attachments() {
    let project = project();
    let ran = project.run(&reporting(&["--json"])).exits(4);
    assert_eq!((ran.statuses(), ran.stderr.as_str()), (ran.names(), ""));
    let read = read_reports(&project);
    assert_eq!(column(&read["junit"]["cases"], "name"), ran.names());
    assert_eq!(column(&read["messages"]["cases"], "name"), ran.names());
    assert_eq!(read["messages"]["attachments"], json!(["<b>2 teas</b>", "drawer out\n"]));

    let texts = column(&read["junit"]["cases"], "text");
    let receipt = &ran.scenario("passed")["attachments"][0]["path"];
    assert!(texts[0].contains(&format!("\n[[ATTACHMENT|{}]]\n", receipt.as_str().unwrap())), "{}", texts[0]);
    assert!(texts[3].contains("the total is wrong red ␛ ␀ ]]> </script> \u{fffd} & \"so\""), "{}", texts[3]);
}

#[test]
fn a_once_per_run_after_that_throws_spoils_every_report() {
    let code = "import { AfterAll } from '@cucumber/cucumber'\nAfterAll(() => { throw new Error('no tidying up') })";
    let project = project().with("features/tidy.mjs", code);
    let ran = project.run(&reporting(&[PASSING])).exits(4);
    let read = all_show(&project, ran, "Degraded", "no tidying up");
    assert_eq!(column(&read["junit"]["cases"], "outcome"), ["error", "passed"]);
}

#[test]
fn a_run_that_cannot_be_planned_replaces_green_reports() {
    let project = project();
    project.run(&reporting(&[PASSING])).exits(0);
    project.write("features/new.feature", "Feature: New\n  Scenario: Typo\n    Given a step passe\n");
    all_show(&project, project.run(&reporting(&[])).exits(2), "Refused", "a step passe");

    project.write("candor.toml", "feautres = []");
    all_show(&project, project.run(&reporting(&[])).exits(2), "Refused", "feautres");
}

#[test]
fn a_refused_group_spoils_every_report_though_another_passes() {
    let groups = r#"
        [[group]]
        label = "down"
        features = ["other"]
        start = { command = ["sh", "-c", "echo no licence; exit 1"] }
        [[group]]
        label = "up"
        features = ["other"]
    "#;
    let feature = "Feature: Other\n  Scenario: Fine\n    Given a step passes\n";
    let project = project().with("candor.toml", groups).with("other/a.feature", feature);
    let read = all_show(&project, project.run(&reporting(&[])).exits(2), "Refused", "no licence");
    assert_eq!(column(&read["junit"]["cases"], "outcome"), ["error", "skipped", "passed"]);
    assert_eq!(column(&read["messages"]["cases"], "status"), ["SKIPPED", "PASSED"]);
}

#[test]
fn an_interrupt_leaves_reports_that_mark_what_did_not_run() {
    let scenario = |name, step| format!("  Scenario: {name}\n    Given a step {step}\n");
    let feature = ["Feature: Long\n".into(), scenario("A", "passes"), scenario("B", "hangs"), scenario("C", "passes")];
    let project = project().with("features/long.feature", feature.concat());
    let mut running = project.spawn(&reporting(&["features/long.feature"]));
    running.wait_until("the second scenario hangs", || project.path("hanging").exists());
    running.signal("INT");
    let read = all_show(&project, running.finish().exits(130).says("1 not run"), "Interrupted", "was interrupted");
    assert_eq!(column(&read["junit"]["cases"], "outcome"), ["error", "passed", "error", "skipped"]);
    assert!(project.read("report.html").contains(r#"data-status="not run""#));
}

#[test]
fn the_config_asks_for_reports_and_github_gets_annotations() {
    let project = project().with_env("GITHUB_ACTIONS", "true");
    let keys = "[report]\nhtml = 'out/r.html'\njunit-xml = 'junit.xml'\nmessages = 'messages.ndjson'\n";
    project.write("candor.toml", project.read("candor.toml") + keys);
    let annotation = "\n::error title=failed (failed),file=features/statuses.feature,line=18::";
    project.run(&["run"]).exits(4).says(annotation).says("\nReport: out/r.html\n");
    assert_eq!(read_reports(&project)["junit"]["totals"]["tests"], "6");
    assert!(project.read("out/r.html").contains("<h1>Degraded</h1>"));
}

#[test]
fn the_printed_command_reruns_the_failure_from_a_path_with_spaces_and_quotes() {
    let feature = "Feature: Odd\n  Scenario: Fine\n    Given a step passes\n  Scenario: Bad\n    Given a step fails\n";
    let project = project().with("features/it's $odd.feature", feature);
    let ran = project.run(&["run", "features/it's $odd.feature", "--seed", "7"]).exits(1);
    let command = ran.stdout.lines().find_map(|line| line.split_once("rerun │ ")).unwrap().1;
    let again = shell(&project, &format!("{command} --json")).exits(1);
    assert_eq!((again.names(), &again.json()["seed"]), (vec!["Bad".to_owned()], &json!(7)));
}

#[test]
fn the_sharded_pipeline_of_the_ci_guide_gives_the_reports_of_one_run() {
    let guide = std::fs::read_to_string(repository().join("docs/ci.md")).unwrap();
    let pipeline = guide.split("```").find(|block| block.starts_with("sh\nfor shard")).unwrap();
    let project = project();
    project.run(&reporting(&["--seed", "42"])).exits(4);
    let outcomes = || {
        let cases = &read_reports(&project)["junit"]["cases"];
        (column(cases, "name"), column(cases, "outcome"))
    };
    let whole = outcomes();
    for stale in ["junit.xml", "report.html"] {
        std::fs::remove_file(project.path(stale)).unwrap();
    }
    std::fs::remove_dir_all(project.path(".candor")).unwrap();

    shell(&project, pipeline.trim_start_matches("sh\n")).exits(4).says("shard 2 of 3");
    assert_eq!(outcomes(), whole);
    let receipt = "PGI+MiB0ZWFzPC9iPg==";
    assert!(project.read("report.html").contains(receipt), "the attachment moved with its shard");
}

#[test]
fn features_of_one_name_are_suites_of_different_names() {
    let feature = "Feature: Cart\nScenario: S\n* it passes\n";
    let steps = "import { step } from 'candor'\nstep('it passes', () => {})";
    let project =
        Project::new(&[("features/a.feature", feature), ("features/b.feature", feature), ("features/s.mjs", steps)]);
    project.run(&["run", "--junit-xml", "junit.xml"]).exits(0);
    let junit = project.read("junit.xml");
    assert!(["a", "b"].iter().all(|it| junit.contains(&format!("classname=\"Cart (features/{it}.feature)\""))));
}
