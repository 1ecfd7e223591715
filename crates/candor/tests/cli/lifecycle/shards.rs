//! `--shard`, and `candor report merge`.

use serde_json::json;

use super::*;

const SUITE: [&str; 7] = [
    "A: it passes",
    "B: it fails",
    "@hook=claims C: it passes",
    "D: it is pending",
    "E: it skips itself",
    "F: it passes",
    "G: it passes",
];

/// Runs a shard, and moves its results folder as a CI artifact would be.
fn shard(project: &Project, index: usize, more: &[&str], to: &str) -> Ran {
    let ran = run(project, &[&["--seed", "1", "--shard", &format!("{index}/3")], more].concat());
    std::fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
    std::fs::rename(text(&ran.json()["results_dir"]), project.path(to)).unwrap();
    ran
}

fn merge(project: &Project, folders: &[&str]) -> Ran {
    project.run(&[&["report", "merge", "--json"], folders].concat())
}

fn without_times_and_paths(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|key, _| {
                !key.ends_with("_ms") && !["path", "lane", "results_dir", "max_parallel", "stack"].contains(&&**key)
            });
            fields.values_mut().for_each(|field| *field = without_times_and_paths(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = without_times_and_paths(item.take())),
        _ => {}
    }
    value
}

#[test]
fn three_shards_merge_to_the_result_of_one_run() {
    let project = lab("[[group]]\nlabel = 'x'\n[[group]]\nlabel = 'y'", &SUITE);
    let whole = run(&project, &["--seed", "1"]).exits(1);
    let sizes = [3, 1, 2].map(|index| shard(&project, index, &[], &format!("artifacts/{index}/run")).names().len());
    assert_eq!(sizes, [4, 5, 5]);
    let merged = merge(&project, &["artifacts", "--html", "merged.html"]).exits(1);
    assert_eq!(without_times_and_paths(merged.json()), without_times_and_paths(whole.json()));
    assert!(std::path::Path::new(text(&merged.scenario("C")["attachments"][0]["path"])).is_file());
    assert!(project.read("merged.html").contains("wrong answer"));
    project.run(&["report", "merge", "artifacts"]).exits(1).says("wrong answer");
    project.run(&["report", "merge", "artifacts"]).exits(1).says("✓ G");
}

#[test]
fn a_shard_that_is_missing_repeated_or_from_another_plan_fails_the_merge() {
    let project = lab("", &["A: it passes", "B: it passes", "C: it passes"]);
    for (index, folder) in [(1, "one"), (2, "two"), (3, "three")] {
        shard(&project, index, &[], folder).exits(0);
    }
    merge(&project, &["one", "two", "three"]).exits(0);
    assert_eq!(merge(&project, &["one", "three"]).exits(4).codes(), ["missing-shard"]);
    assert_eq!(merge(&project, &["one", "two", "three", "two"]).exits(2).codes(), ["repeated-shard"]);
    assert_eq!(merge(&project, &["one", "two", "three", "features"]).exits(2).codes(), ["no-result"]);
    assert_eq!(merge(&project, &["one", "two", "three", "candor.toml"]).exits(2).codes(), ["invalid-result"]);

    project.write("features/a.feature", feature(&["A: note 'changed'", "B: it passes", "C: it passes"]));
    shard(&project, 3, &[], "other").exits(0);
    assert_eq!(merge(&project, &["one", "two", "other"]).exits(2).codes(), ["foreign-shard", "missing-shard"]);
}

#[test]
fn an_earlier_result_balances_shards_by_time() {
    let project = lab("", &SUITE);
    let mut earlier = run(&project, &[]).json();
    let durations = [1, 1, 1, 1, 60, 30, 25];
    for (scenario, duration) in earlier["groups"][0]["scenarios"].as_array_mut().unwrap().iter_mut().zip(durations) {
        scenario["duration_ms"] = duration.into();
    }
    project.write("earlier.json", earlier.to_string());
    let names =
        |shard| run(&project, &["--dry-run", "--shard", shard, "--shard-timings", "earlier.json"]).names().concat();
    assert_eq!(["1/2", "2/2"].map(names), ["E", "ABCDFG"]);

    // A new scenario weighs as much as an average one.
    project.write("features/a.feature", feature(&[&SUITE[..], &["H: it passes"]].concat()));
    assert_eq!(["1/2", "2/2"].map(names), ["ABCDE", "FGH"]);
}

#[test]
fn an_empty_or_impossible_shard_is_refused() {
    let project = lab("", &["A: it passes"]);
    assert_eq!(run(&project, &["--shard", "2/2"]).exits(2).codes(), ["empty-selection"]);
    for shard in ["0/2", "3/2", "2", "1/99999999999"] {
        assert_eq!(run(&project, &["--shard", shard]).exits(2).codes(), ["usage"]);
    }
}

#[test]
fn what_spoilt_one_shard_spoils_the_merge_and_a_dry_run_is_no_shard() {
    let project = lab("", &["A: it passes", "B: sticky says 'a'", "C: it is pending"]);
    shard(&project, 1, &[], "one").exits(0);
    let two = shard(&project, 2, &[], "two").exits(0).json();
    shard(&project, 3, &[], "strict").exits(1);
    project.write("candor.toml", format!("[run]\nallow-pending = true\n{INTERFACES}"));
    shard(&project, 3, &[], "lenient").exits(0);
    shard(&project, 1, &[], "lenient-one").exits(0);
    assert_eq!(merge(&project, &["one", "two", "lenient"]).exits(0).codes(), ["cleanup-failed"]);
    merge(&project, &["lenient-one", "two", "strict"]).exits(1);

    let edits = [
        ("mishaps", json!(["interrupted"]), 130),
        ("mishaps", json!(["lost-report"]), 4),
        ("groups", json!([]), 4),
        ("dry_run", json!(true), 2),
    ];
    for (key, value, code) in edits {
        let mut edited = two.clone();
        edited[key] = value;
        project.write("two/result.json", edited.to_string());
        merge(&project, &["one", "two", "lenient"]).exits(code);
    }
}

#[test]
fn a_shard_that_a_run_with_another_seed_left_behind_is_foreign() {
    let project = lab("", &["A: it passes", "B: it passes"]);
    for (shard, seed) in [("1/2", "8"), ("2/2", "7")] {
        run(&project, &["--shard", shard, "--seed", seed]).exits(0);
    }
    assert_eq!(merge(&project, &[".candor/runs"]).exits(2).codes(), ["foreign-shard", "missing-shard"]);
}
