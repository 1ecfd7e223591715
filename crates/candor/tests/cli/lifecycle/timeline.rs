//! What the recorded times cover. Only their order and lower bounds are checked, which no load can change.

use super::*;

/// Timers may fire a little early, and recorded times are rounded.
const NAP_MS: f64 = 40.0;

const NAPPING: &str = "const nap = () => pause(50)
    adapter({ name: 'bed', type: 'bed', provision: () => nap().then(() => ({})), capture: { snore: { take: () => nap().then(() => ({ data: 'z' })) } } })
    step('{subject} naps', { interface: 'bed' }, nap)
    hook({ name: 'naps', before: nap, after: ({ result }) => nap().then(() => note(result.durationMs)) })";

fn span(part: &Value) -> (f64, f64) {
    let [start, duration] = ["started_ms", "duration_ms"].map(|key| part[key].as_f64().unwrap());
    (start, start + duration)
}

#[test]
fn provisioning_and_capture_lie_between_the_steps_and_count_in_none() {
    let config = "[run]\nprovisioning = 'lazy'\n[capture]\nsnore = 'every-step'\n[interfaces.bed]\ntype = 'bed'";
    let project = lab_with(NAPPING, config, &["@hook=naps S: ann naps"]);
    let ran = run(&project, &[]).exits(0);
    let (result, scenario) = (ran.json(), ran.scenario("S"));
    let [whole, before, step, after] =
        [&scenario, &scenario["hooks"][0], &scenario["steps"][0], &scenario["hooks"][1]].map(span);
    let marks = [before.0, before.1, step.0, step.1, after.0, after.1];
    assert!(marks.windows(2).all(|pair| pair[1] - pair[0] >= NAP_MS), "{marks:?}");
    assert!(scenario["attachments"][0]["duration_ms"].as_f64().unwrap() >= NAP_MS);

    let [group, all] = [&result["groups"][0], &result].map(|it| it["duration_ms"].as_f64().unwrap());
    assert!([0.0, whole.0, before.0, after.1, whole.1 + 1.0, all + 2.0].is_sorted() && whole.0 > 0.0, "{ran}");
    assert!([whole.1 - whole.0, group + 1.0, all + 2.0].is_sorted(), "{ran}");
    let told: f64 = journal(&project)[0].parse().unwrap();
    assert!([step.1 - whole.0, told + 1.0, after.0 - whole.0 + 2.0].is_sorted(), "{told}: {ran}");
}

#[test]
fn merged_shards_share_one_timeline_and_keep_their_lanes_apart() {
    let project = lab("", &["@hook=a A: it passes", "@hook=a B: it passes"]);
    let shards = ["1/2", "2/2"].map(|shard| run(&project, &["--shard", shard]).exits(0));
    let [first, second] = shards.each_ref().map(Ran::json);
    let merged = project.run(&["report", "merge", "--json", text(&first["results_dir"]), text(&second["results_dir"])]);
    let merged = merged.exits(0);
    assert_eq!(merged.codes(), ["different-seeds"]);
    assert_eq!([&merged.scenario("A")["lane"], &merged.scenario("B")["lane"]], [0, 1]);
    assert_eq!(merged.json()["max_parallel"], 2);

    let number = |value: &Value, pointer: &str| value.pointer(pointer).unwrap().as_f64().unwrap();
    let delay = number(&second, "/started_at_ms") - number(&first, "/started_at_ms");
    let is_delayed = |now: &Value, then: &Value, at| (number(now, at) - number(then, at) - delay).abs() < 0.01;
    for start in ["/started_ms", "/steps/0/started_ms", "/hooks/0/started_ms"] {
        assert!(is_delayed(&merged.scenario("B"), &shards[1].scenario("B"), start), "{start}: {merged}");
    }
    assert!(is_delayed(&merged.json(), &second, "/duration_ms"), "{merged}");
}
