use std::fs;

use candor_core::result::*;
use candor_report::{ConsoleOptions, write_html, write_json, write_junit, write_messages};
use serde_json::Value;

use crate::sample::*;

fn messages(run: &RunResult, kind: &str) -> Vec<Value> {
    let all = written(write_messages, run);
    all.lines().filter_map(|line| serde_json::from_str::<Value>(line).unwrap().get(kind).cloned()).collect()
}

#[test]
fn json_reads_back() {
    assert_eq!(serde_json::from_str::<RunResult>(&written(write_json, &run())).unwrap(), run());
}

#[test]
fn junit() {
    insta::assert_snapshot!(written(write_junit, &run()));
}

#[test]
fn junit_tells_rows_of_one_name_apart_and_takes_no_attachment_from_a_log() {
    let mut other = ScenarioResult { name: "Pays".into(), ..scenario_with(ScenarioStatus::Passed) };
    other.steps[0].log = "[[ATTACHMENT|notes.txt]]".into();
    let xml = written(write_junit, &run_of(vec![other, scenario_with(ScenarioStatus::Failed)]));
    assert!(xml.contains(r#"name="Pays (line 3)""#) && xml.contains(r#"name="Pays (line 8)""#));
    assert_eq!(xml.matches("[[ATTACHMENT|").count(), 1);
}

#[test]
fn messages_give_a_macro_one_result_and_a_scenarios_own_error_a_hook() {
    let run = run_of(vec![scenario_with(ScenarioStatus::Failed), scenario_with(ScenarioStatus::Error)]);
    let finished = messages(&run, "testStepFinished");
    let results: Vec<_> = finished.iter().map(|step| &step["testStepResult"]).collect();
    let statuses: Vec<_> = results.iter().map(|result| &result["status"]).collect();
    assert_eq!(statuses, ["PASSED", "PASSED", "FAILED", "SKIPPED", "PASSED", "SKIPPED", "FAILED"]);
    assert!(results[2]["message"].as_str().unwrap().contains("candor.toml:22"));
    assert_eq!(results[2]["duration"]["nanos"], 24_000_000);
    assert_eq!(results[6]["message"], "no browser was found\nhelp: install Chromium");
}

#[test]
fn a_repeated_scenario_has_a_pickle_for_each_result() {
    let cases = messages(&run_of(vec![scenario_with(ScenarioStatus::Passed); 2]), "testCase");
    assert_ne!(cases[0]["pickleId"], cases[1]["pickleId"]);
}

#[test]
fn no_report_looks_healthier_than_the_exit_code() {
    let green = || run_of(vec![scenario_with(ScenarioStatus::Passed)]);
    let mishap = |mishap| RunResult { mishaps: vec![mishap], ..green() };
    let refused = GroupResult { label: Some("api".into()), refusal: Some("no port".into()), ..GroupResult::default() };
    let spoiled = [
        (mishap(Mishap::Refused), "could not be planned"),
        (mishap(Mishap::LostReport), "was lost"),
        (mishap(Mishap::Crashed), "Candor crashed"),
        (mishap(Mishap::Interrupted), "was interrupted"),
        (mishap(Mishap::Terminated), "was terminated"),
        (RunResult { groups: [green().groups, vec![refused]].concat(), ..green() }, "was refused: no port"),
        (RunResult { hooks: vec![hook("", Phase::AfterAll, StepStatus::Failed)], ..green() }, "the database is gone"),
        (RunResult { info: RunInfo { planned: 2, ..green().info }, ..green() }, "Only 1 of 2"),
        (run_of(vec![scenario_with(ScenarioStatus::Skipped)]), "Nothing passed"),
        (run_of(Vec::new()), "No scenario was selected"),
    ];
    let looks = |run: &RunResult| {
        let texts = [
            console(run, ConsoleOptions::default()),
            written(write_junit, run),
            written(write_html, run),
            written(write_messages, run),
        ];
        let signs =
            ["\nPassed", r#"failures="0" errors="0" skipped="0" time="1.234""#, "<h1>Passed", r#""success":true"#];
        texts.into_iter().zip(signs).map(|(text, sign)| (text.contains(sign), text))
    };
    assert!(looks(&green()).all(|(green, _)| green));
    for (run, why) in spoiled {
        let run = judged(run);
        assert!(written(write_junit, &run).contains("<error "));
        for (green, text) in looks(&run) {
            assert!(!green && text.contains(why), "expected {why:?} in {text}");
        }
    }
}

#[test]
fn html_stores_identical_files_once_and_names_those_it_cannot_carry() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, content) in [("a.png", "same"), ("b.png", "same"), ("c.png", "other")] {
        fs::write(path(name), content).unwrap();
    }
    fs::File::create(path("huge.webm")).unwrap().set_len(26 << 20).unwrap();
    let attachments = ["a.png", "b.png", "c.png", "gone.png", "huge.webm"]
        .map(|name| Attachment { path: Some(path(name).display().to_string()), ..Attachment::default() });
    let run =
        run_of(vec![ScenarioResult { attachments: attachments.to_vec(), ..scenario_with(ScenarioStatus::Passed) }]);
    let html = written(write_html, &run);
    let count = |text| html.matches(text).count();
    assert_eq!([count("<img "), count(">c2FtZQ==<"), count(">b3RoZXI=<")], [3, 1, 1]);
    assert_eq!([count("cannot read "), count("up to 25 MiB")], [1, 1]);
}
