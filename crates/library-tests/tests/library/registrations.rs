use serde_json::{Value, json};

use crate::{project, trace};

const RUN: [&str; 2] = ["run", "--json"];

#[test]
fn arguments_arrive_typed() {
    let take = "take 7 1.5 true 10.0.0.1 2 seconds\n| a |\n| b |";
    let project = project("", &[&format!("A: {take}; maybe\n```\ny\n```; maybe 3\n```\nx\n```")]);
    project.run(&RUN).exits(0);
    assert_eq!(trace(&project), [r#"7 1.5 true 10.0.0.1 2s [{"a": "b"}]"#, "None y", "Some(3) x"]);
}

#[test]
fn state_data_and_bindings_last_for_one_scenario() {
    let project = project(
        "",
        &[
            "@hook=token A: count; run 'count'; store 'x'; note the context; read 'order #12'; note `{id} {token}`",
            "@hook=token B: count; note the context; the third look succeeds",
        ],
    );
    let ran = project.run(&["run", "--json", "--seed", "5"]).exits(0);
    assert_eq!(trace(&project), [r#"Some("x") t-1 5"#, "12 t-1", "dropped 2", "None t-1 5", "dropped 1"]);
    let scenario = ran.scenario("A");
    assert_eq!(scenario["steps"][4]["log"], "reading\n");
    assert_eq!(std::fs::read_to_string(scenario["attachments"][0]["path"].as_str().unwrap()).unwrap(), "order #12");
}

#[test]
fn a_fault_in_user_code_costs_only_its_scenario() {
    let cases = [
        ("Panics: it panics with 'boom'", "failed", "panicked: boom"),
        ("Fails: it fails", "failed", "invalid digit"),
        ("Overflows: take 300 1 true 1.1.1.1 1 second\n| a |", "failed", "300\\\" cannot be read as u8"),
        ("Mistyped: maybe\n| a |", "failed", "gives a table, but its function takes String"),
        ("Blocks: it blocks", "failed", "timed out"),
        ("Polls: it never holds", "failed", "no, still after 1 ms (set by [timing])"),
        ("Borrows: it borrows twice", "failed", "still borrowed"),
        ("Misses: read 'nothing'", "failed", "does not match"),
        ("Unset: note the context", "failed", "has no `token`"),
        ("Dies: it has no answer", "error", "it died"),
        ("@hook=broken Hook: it passes", "error", "panicked: no database"),
        ("Adapter: mallory says 'hi'", "error", "mallory"),
        ("Pending: it is pending; it fails", "pending", ""),
        ("Skips: it skips; it fails", "skipped", ""),
        ("Last: it passes", "passed", ""),
    ];
    let ran = project("[timing]\ndeadline-ms = 1", &cases.map(|case| case.0)).run(&RUN).exits(4);
    assert_eq!(ran.statuses(), cases.map(|case| case.1));
    for (scenario, (_, _, cause)) in ran.scenarios().iter().zip(cases) {
        assert!(scenario.to_string().contains(cause), "no {cause:?} in {scenario}");
    }
    let step = &ran.scenario("Panics")["steps"][0];
    assert_eq!(step["error"]["place"], step["definition"]);
    assert!(step["definition"]["file"].as_str().unwrap().ends_with("src/main.rs"));
}

#[test]
fn a_panic_does_not_print_a_secret() {
    let project = project("secrets = ['KEY']", &["A: it panics with {KEY}"]).with_env("KEY", "hunter2");
    project.run(&["run"]).exits(1).says("panicked").never_says("hunter2");
}

#[test]
fn the_rerun_command_names_this_program() {
    project("", &["A: it fails"])
        .run(&["run", "--seed", "1"])
        .exits(1)
        .says("candor-library-tests run --seed 1 features/");
}

#[test]
fn the_plan_knows_arities_and_abilities() {
    let ran = project("", &["A: it takes too much; alice sings 'la'"]).run(&RUN).exits(2).says("music");
    assert_eq!(ran.codes().len(), 2, "{ran}");
}

#[test]
fn an_adapter_adds_a_capture_kind_and_is_released_after_the_hooks() {
    let scenario = "@traced A: alice says 'one'; bob says 'two'; alice says 'three'; it fails";
    let project = project("[capture]\nmessage-log = 'on-failure'", &[scenario]);
    let logs = |arguments: &[&str]| -> Value {
        let attachments = project.run(&[&RUN, arguments].concat()).exits(1).scenario("A")["attachments"].take();
        attachments.as_array().unwrap().iter().map(|it| json!([it["actor"]["subject"], it["excerpt"]])).collect()
    };
    assert_eq!(logs(&[]), json!([["alice", "one\nthree"], ["bob", "two"]]));
    let mut traced = trace(&project);
    traced[1..].sort();
    assert_eq!(traced, ["after failed with 2", "released alice", "released bob"]);
    let each = json!([["alice", "one"], ["bob", "two"], ["alice", "three"]]);
    assert_eq!(logs(&["--capture", "message-log=every-step"]), each);
}

#[test]
fn a_group_starts_gives_its_adapter_and_stops() {
    let project = project("", &["A: alice says 'hi'; it fails"]).with_env("GROUP", "good").with_env("ADAPTER", "own");
    project.run(&RUN).exits(1);
    assert_eq!(trace(&project), ["start", "joined http://shop.test", "stop"]);
    project.with_env("GROUP", "broken").run(&RUN).exits(2).says("the port is taken");
}

#[test]
fn web_helpers_drive_the_subjects_browser_and_keep_text_literal() {
    let page = "<input aria-label=Name><select aria-label=Size><option>Small<option>Large</select><input type=checkbox>
        <button onclick=\"const [name, box] = document.querySelectorAll('input'); out.hidden = false
            out.textContent = name.value; out.title = document.querySelector('select').value + box.checked\">Send</button>
        <p id=out role=status hidden>";
    let project = project(
        "[[group]]\nlabel = 'page'\nserve = '.'\n[timing]\ndeadline-ms = 60000\n[lints]\nquoted-binding = 'warn'",
        &[
            r#"A: alice submits 'a "b" \\n {unique} `c`\\' through the 'Name' field"#,
            "B: I submit 'mine' through {css \"input[aria-label]\"}",
        ],
    );
    let project = project.with("index.html", page);
    project.run(&RUN).exits(0);
    assert_eq!(trace(&project), [r#"a "b" \n {unique} `c`\"#, "Largetrue", "mine", "Largetrue"]);
}

#[test]
fn rust_and_javascript_share_a_scenarios_data() {
    let code = "import { step } from 'candor'\nstep('it is shouted', (ctx) => { ctx.stored = ctx.stored.toUpperCase() + ctx.token })";
    let project =
        project("", &["@hook=token A: store 'x'; it is shouted; note the context"]).with("features/a.mjs", code);
    project.run(&["run", "--seed", "5"]).exits(0);
    assert_eq!(trace(&project), [r#"Some("Xt-1") t-1 5"#]);
}

#[test]
fn a_driver_from_another_crate_gets_the_web_steps() {
    let config = "[interfaces.web]\nadapter = 'outside'";
    crate::support::run_cases("steps dialogs cookies", config);
}
