//! Reads each report as its readers would, and holds it against the result by the table in `docs/reports.md`.

use candor_core::result::{RunResult, ScenarioResult, ScenarioStatus as Status};
use serde_json::Value;

use super::oracle::code_of;

pub fn check(result: &RunResult, allow_pending: bool, read: impl Fn(&str) -> String) {
    let verdict = match result.exit_code {
        0 => "Passed",
        1 => "Failed",
        2 => "Refused",
        3 => "Crashed",
        4 => "Degraded",
        _ => "Interrupted",
    };
    json(result, &read("json"));
    console(result, verdict, &read("console"));
    html(result, verdict, &read("html"));
    junit(result, allow_pending, &read("junit"));
    messages(result, &read("messages"));
}

fn json(result: &RunResult, text: &str) {
    let read: RunResult = serde_json::from_str(text).unwrap();
    let gist = |run: &RunResult| (run.exit_code, each(run, |it| (it.name.clone(), it.status, it.not_run.clone())));
    assert_eq!(gist(&read), gist(result));
}

fn console(result: &RunResult, verdict: &str, text: &str) {
    let line = |it: &ScenarioResult| {
        let mark = match it.status {
            Status::Passed => '✓',
            Status::Skipped => '-',
            Status::Pending => '…',
            Status::Failed => '✗',
            Status::Incomplete => '?',
            Status::Error => '!',
        };
        it.not_run.is_none().then(|| format!("  {mark} {}  ", it.name))
    };
    let mut rest = text;
    for line in each(result, line).into_iter().flatten() {
        rest = rest.split_once(&line).unwrap_or_else(|| panic!("{line:?} is missing, or out of order, in:\n{text}")).1;
    }
    assert!(
        rest.lines().any(|line| line.trim_start().starts_with(verdict)),
        "the verdict is not {verdict} in:\n{text}"
    );
}

fn html(result: &RunResult, verdict: &str, text: &str) {
    assert!(
        text.contains(&format!("<h1>{verdict}</h1>"))
            && text.contains(&format!("exit code <b>{}</b>", result.exit_code))
    );
    for it in result.scenarios() {
        let status = if it.not_run.is_some() { "not run" } else { it.status.name() };
        assert_eq!(text.matches(&format!(r#"id="s{}" data-status="{status}""#, it.id)).count(), 1, "{it:?}");
    }
}

fn junit(result: &RunResult, allow_pending: bool, text: &str) {
    let document = roxmltree::Document::parse(text).unwrap();
    let outcome = |case: roxmltree::Node<'_, '_>| {
        let names = case.children().map(|child| child.tag_name().name().to_owned());
        (
            case.attribute("name").unwrap().to_owned(),
            names.filter(|it| !["", "system-out"].contains(&&**it)).collect::<String>(),
        )
    };
    let cases =
        document.descendants().filter(|it| it.has_tag_name("testcase") && it.attribute("classname") != Some("Candor"));
    let expected = |it: &ScenarioResult| {
        let element = match (code_of(it.status, allow_pending), it.status) {
            (0, Status::Passed) => "",
            (0, _) => "skipped",
            (1, _) => "failure",
            _ => "error",
        };
        (it.name.clone(), element.to_owned())
    };
    assert_eq!(cases.map(outcome).collect::<Vec<_>>(), each(result, expected));
    let count = |name: &str| document.descendants().filter(|it| it.has_tag_name(name)).count();
    let total = |name: &str| document.root_element().attribute(name).unwrap().parse::<usize>().unwrap();
    assert_eq!([total("failures"), total("errors")], [count("failure"), count("error")]);
    assert_eq!(count("failure") + count("error") == 0, result.exit_code == 0, "{text}");
}

fn messages(result: &RunResult, text: &str) {
    const WORST_LAST: [&str; 4] = ["PASSED", "SKIPPED", "PENDING", "FAILED"];
    let (mut cases, mut success) = (Vec::new(), None);
    for message in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        cases.extend(message.get("testCaseStarted").map(|_| 0));
        if let Some(status) = message["testStepFinished"]["testStepResult"]["status"].as_str() {
            let worst = cases.last_mut().unwrap();
            *worst = WORST_LAST.iter().position(|it| *it == status).unwrap().max(*worst);
        }
        success = message["testRunFinished"]["success"].as_bool();
    }
    let expected =
        each(result, |it| if it.status.is_red() { "FAILED".to_owned() } else { it.status.name().to_uppercase() });
    assert_eq!(cases.iter().map(|worst| WORST_LAST[*worst]).collect::<Vec<_>>(), expected);
    assert_eq!(success, Some(result.exit_code == 0));
}

fn each<T>(result: &RunResult, take: impl Fn(&ScenarioResult) -> T) -> Vec<T> {
    result.scenarios().map(|scenario| take(scenario)).collect()
}
