//! Cucumber's compatibility kit, from its npm package, with only the name of its import changed.

use std::{collections::HashMap, fs, path::Path};

use serde_json::Value;

use crate::support::{Project, Ran, repository};

/// Samples that Candor refuses to plan, with the code of the problem. docs/cucumber-js.md lists them.
const REFUSED: [(&str, &str); 15] = [
    ("all-statuses", "undefined-step"),
    ("ambiguous", "ambiguous-step"),
    ("empty", "empty-scenario"),
    ("examples-tables-undefined", "undefined-step"),
    ("examples-tables-undefined-multiple", "undefined-step"),
    ("failedish-combinations", "undefined-step"),
    ("hooks-undefined", "undefined-step"),
    ("markdown", "markdown"),
    ("pending-exception", "step-file"),
    ("retry-ambiguous", "ambiguous-step"),
    ("retry-undefined", "undefined-step"),
    ("skipped-exception", "step-file"),
    ("undefined", "undefined-step"),
    ("undefined-multiple", "undefined-step"),
    ("unknown-parameter-type", "undefined-step"),
];

/// Samples of what cucumber-js 12 does not do either, or that are about the runner's own flags.
const LEFT_OUT: [&str; 4] =
    ["data-tables-doc-strings", "global-hooks-attachments", "multiple-features-reversed", "test-run-exception"];

#[test]
fn every_sample_gives_the_expected_results_or_is_listed() {
    let kit = repository().join("node_modules/@cucumber/compatibility-kit/features");
    let docs = fs::read_to_string(repository().join("docs/cucumber-js.md")).unwrap();
    let mut agreed = 0;
    for sample in fs::read_dir(kit).expect("run `npm ci`").map(|entry| entry.unwrap().path()) {
        let name = sample.file_name().unwrap().to_str().unwrap();
        let refusal = REFUSED.iter().find(|(refused, _)| *refused == name);
        if refusal.is_some() || LEFT_OUT.contains(&name) {
            assert!(docs.contains(&format!("`{name}`")), "the docs do not list {name}");
        }
        if LEFT_OUT.contains(&name) {
            continue;
        }
        println!("{name}");
        let ran = project(&sample).run(&["run", "--json"]);
        match refusal {
            Some((_, code)) => assert!(ran.code == 2 && ran.codes().contains(&(*code).to_owned()), "{name}: {ran}"),
            None => {
                compare(name, &ran, &fs::read_to_string(sample.join(format!("{name}.ndjson"))).unwrap());
                agreed += 1;
            }
        }
    }
    assert!(agreed >= 28, "only {agreed} samples were compared");
}

fn project(sample: &Path) -> Project {
    let project = Project::new(&[("package.json", r#"{ "type": "module" }"#)]);
    for file in fs::read_dir(sample).unwrap().map(|entry| entry.unwrap().path()) {
        let mut bytes = fs::read(&file).unwrap();
        if file.extension().is_some_and(|extension| extension == "ts") {
            bytes = String::from_utf8(bytes).unwrap().replace("@cucumber/fake-cucumber", "@cucumber/cucumber").into();
        }
        project.write(&format!("features/{}", file.file_name().unwrap().display()), bytes);
    }
    project
}

/// Of each scenario's first attempt: the status of every step, and the media type of every attachment.
fn compare(name: &str, ran: &Ran, expected: &str) {
    let messages: Vec<Value> = expected.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let all = |kind: &'static str| messages.iter().filter_map(move |message| message.get(kind));
    let cases: HashMap<_, _> = all("testCase").map(|case| (case["id"].as_str(), case)).collect();
    let attempts: Vec<_> = all("testCaseStarted").filter(|started| started["attempt"] == 0).collect();
    let succeeded = all("testRunFinished").all(|finished| finished["success"] == true);
    let all_skipped = ran.statuses().iter().all(|status| status == "skipped");
    assert_eq!(ran.code == 0, succeeded && !all_skipped, "{name}: {ran}");
    let scenarios = ran.scenarios();
    if attempts.is_empty() {
        let steps = scenarios.iter().flat_map(|scenario| scenario["steps"].as_array().unwrap());
        assert!(ran.code == 4 && steps.into_iter().all(|step| step["status"] == "skipped"), "{name}: {ran}");
        return;
    }
    assert_eq!(scenarios.len(), attempts.len(), "{name}: {ran}");
    for (scenario, attempt) in scenarios.iter().zip(attempts) {
        let of_attempt = |kind| all(kind).filter(|message| message["testCaseStartedId"] == attempt["id"]);
        let planned = cases[&attempt["testCaseId"].as_str()]["testSteps"].as_array().unwrap();
        let statuses = of_attempt("testStepFinished").zip(planned).filter(|(_, step)| step.get("hookId").is_none());
        let statuses: Vec<_> = statuses
            .map(|(finished, _)| finished["testStepResult"]["status"].as_str().unwrap().to_lowercase())
            .collect();
        let own = |list: &str, key: &str| -> Vec<String> {
            scenario[list].as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
        };
        assert_eq!(own("steps", "status"), statuses, "{name}: {ran}");
        let media_types: Vec<_> = of_attempt("attachment").map(|it| it["mediaType"].as_str().unwrap()).collect();
        assert_eq!(own("attachments", "media_type"), media_types, "{name}: {ran}");
    }
}
