use crate::{
    support::{Project, Ran, Running},
    trace,
};

const FAILED: i32 = 101;

fn project(config: &str, scenarios: &[&str]) -> Project {
    crate::project(config, scenarios).with_env("MODE", "test")
}

fn cargo_test(project: &Project, arguments: &[&str]) -> Ran {
    Ran::of(project.command(arguments).env_remove("NEXTEST"))
}

/// What nextest does: lists the tests, and starts a process for each, here all at once.
fn nextest(project: &Project) -> Vec<Ran> {
    let list = |more: &[&str]| project.run(&[&["--list", "--format", "terse"], more].concat()).exits(0).stdout;
    assert_eq!(list(&["--ignored"]), "");
    let names = list(&[]);
    let running: Vec<Running> =
        names.lines().map(|line| alone(project, line.strip_suffix(": test").unwrap())).collect();
    running.into_iter().map(Running::finish).collect()
}

fn alone(project: &Project, name: &str) -> Running {
    Running::start(project.command(&["--exact", name, "--nocapture"]).env("NEXTEST", "1"))
}

fn codes(project: &Project) -> Vec<i32> {
    nextest(project).iter().map(|ran| ran.code).collect()
}

/// The most scenarios that were lingering at once, while `name` was.
fn most_at_once(project: &Project, name: &str) -> usize {
    let (mut lingering, mut most) = (Vec::new(), 0);
    for line in trace(project) {
        match line.split_at(1) {
            ("+", who) => lingering.push(who.to_owned()),
            (_, who) => lingering.retain(|it| it != who),
        }
        most = most.max(if lingering.iter().any(|it| it.starts_with(name)) { lingering.len() } else { 0 });
    }
    most
}

#[test]
fn each_scenario_is_a_test_with_its_own_verdict() {
    let project =
        project("", &["A: it passes", "B: it fails", "C: it is pending", "D: it has no answer", "E: it skips"]);
    let ran = cargo_test(&project, &[]).exits(FAILED).says("1 passed; 3 failed; 1 ignored");
    ran.says("---- features/a.feature:6: B ----").says("invalid digit").says("cargo test -- features/a.feature:6");
    // A skip would show as a pass there, and `candor run` of that one scenario is not green either.
    assert_eq!(codes(&project), [0, FAILED, FAILED, FAILED, FAILED]);
}

#[test]
fn filters_choose_what_runs_and_listing_runs_nothing() {
    let project = project("", &["Cart: note 'cart'", "Pay: note 'pay'"]).with_env("GROUP", "good");
    cargo_test(&project, &["--list"]).exits(0).says("features/a.feature:3: Cart [shop]: test");
    cargo_test(&project, &["some_unit_test"]).exits(0).says("2 filtered out");
    cargo_test(&project, &["--ignored"]).exits(0);
    assert_eq!(project.read("trace"), "");
    cargo_test(&project, &["--skip", "Cart"]).exits(0).says("1 passed");
    cargo_test(&project, &[]).exits(0).says("2 passed");
    assert_eq!(trace(&project), ["start", "pay", "stop", "start", "cart", "pay", "stop"]);
}

#[test]
fn an_empty_selection_or_a_plan_error_is_a_failing_test() {
    let cases = [
        (project("", &[]), "empty-selection"),
        (project("sed = 1", &["A: note 'ran'"]), "unknown-key"),
        (project("", &["A: note 'ran'", "B: it pases"]), "undefined-step"),
    ];
    for (project, code) in cases {
        for filter in [&[][..], &["A"], &["--exact", "A"], &["--skip", "plan"]] {
            cargo_test(&project, filter).exits(FAILED).says(code).says("0 passed; 1 failed");
        }
        let [only] = <[Ran; 1]>::try_from(nextest(&project)).ok().unwrap();
        only.exits(FAILED).says(code);
        assert_eq!(project.read("trace"), "");
    }
}

#[test]
fn one_groups_plan_error_leaves_the_others_tests() {
    let config = "[[group]]\nlabel = 'good'\n[[group]]\nlabel = 'bad'\nfeatures = ['b.feature']";
    let project = project(config, &["A: it passes"]).with("b.feature", "Feature: B\n  Scenario: B\n    * it pases\n");
    cargo_test(&project, &[]).exits(FAILED).says("1 passed; 1 failed");
    assert_eq!(codes(&project), [FAILED, 0]);
}

#[test]
fn what_spoils_the_run_fails_a_test() {
    cargo_test(&project("", &["A: it skips", "B: it skips"]), &[]).exits(FAILED).says("1 failed");
    cargo_test(&project("[report]\nhtml = 'trace/a.html'", &["A: it passes"]), &[]).exits(FAILED).says("unwritable");
    let mocked = project("", &["A: it leaves a mock unsatisfied", "B: it passes"]);
    cargo_test(&mocked, &[]).exits(FAILED).says("features/a.feature:3").says("an expected call never came");
    assert_eq!(codes(&mocked), [FAILED, 0]);
    let code = "require('@cucumber/cucumber').AfterAll(() => { throw new Error('too late') })";
    cargo_test(&project("", &["A: it passes"]).with("features/a.cjs", code), &[]).exits(FAILED).says("too late");
    let unstarted = project("", &["A: it passes", "B: it passes"]).with_env("GROUP", "broken");
    cargo_test(&unstarted, &[]).exits(FAILED).says("2 failed").says("the port is taken");
    alone(&project("", &["A: it passes"]), "features/a.feature:9: Gone").finish().exits(FAILED).says("no longer");
}

#[test]
fn allowed_pending_is_ignored_and_no_pass() {
    let project = project("[run]\nallow-pending = true", &["A: it is pending"]);
    cargo_test(&project, &[]).exits(0).says("0 passed; 0 failed; 1 ignored");
}

#[test]
fn the_seed_comes_from_the_environment() {
    let project = project("", &["@hook=token A: note the context"]).with_env("CANDOR_SEED", "9");
    cargo_test(&project, &[]).exits(0);
    assert_eq!(trace(&project), ["None t-1 9"]);
}

#[test]
fn scenarios_run_side_by_side_but_serial_ones_alone() {
    let scenarios =
        ["A: p1 lingers", "@serial B: s1 lingers", "C: p2 lingers", "@hook=alone D: s2 lingers", "E: p3 lingers"];
    let mixed = project("[run]\nmax-parallel = 2", &scenarios);
    cargo_test(&mixed, &[]).exits(0);
    assert_eq!(codes(&mixed), [0; 5]);
    assert_eq!(most_at_once(&mixed, "s"), 1);
    assert!(most_at_once(&mixed, "p") <= 2);

    let meeting = || project("[run]\nmax-parallel = 2", &["A: a meets b", "B: b meets a"]);
    cargo_test(&meeting(), &[]).exits(0);
    assert_eq!(codes(&meeting()), [0, 0]);
}

#[test]
fn nextests_processes_keep_to_the_default_of_one_at_a_time() {
    let project = project("", &["A: a lingers", "B: b lingers", "C: c lingers"]);
    assert_eq!(codes(&project), [0; 3]);
    assert_eq!(most_at_once(&project, ""), 1);
}

#[test]
fn nextests_processes_never_start_a_group_twice_at_once() {
    let project = project("[run]\nmax-parallel = 4", &["A: a lingers"; 3]).with_env("GROUP", "good");
    assert_eq!(codes(&project), [0; 3]);
    assert_eq!(trace(&project), ["start", "+a", "-a", "stop"].repeat(3));
}

#[test]
fn one_tests_process_neither_writes_the_suites_report_nor_prunes_the_others_results() {
    let project = project("[run]\nkeep-results = 1\n[report]\njunit-xml = 'junit.xml'", &["A: it passes"; 3]);
    assert_eq!(codes(&project), [0; 3]);
    assert!(!project.path("junit.xml").exists());
    let runs = project.path(".candor/runs").read_dir().unwrap().filter(|it| it.as_ref().unwrap().path().is_dir());
    assert_eq!(runs.count(), 3);
    cargo_test(&project, &[]).exits(0);
    assert_eq!(project.read("junit.xml").matches("<testcase").count(), 3);
}

#[test]
fn an_interrupt_stops_the_group_and_fails_what_did_not_finish() {
    let project = project("", &["A: it waits for ever", "B: it passes"]).with_env("GROUP", "good");
    let mut running = project.spawn(&[]);
    running.wait_until("the step runs", || project.read("trace").contains("waiting"));
    running.signal("INT");
    running.finish().exits(FAILED).says("0 passed; 2 failed");
    assert_eq!(trace(&project), ["start", "waiting", "stop"]);
}

#[test]
fn a_plan_error_replaces_the_last_green_report_and_shows_no_secret() {
    let config = "secrets = ['KEY']\n[report]\njunit-xml = 'junit.xml'";
    for (config, step) in [(config, "hunter2 is undefined"), (&format!("{config}\nhunter2 = 1"), "it passes")] {
        let project = project(config, &[&format!("A: {step}")]).with("junit.xml", "green").with_env("KEY", "hunter2");
        cargo_test(&project, &[]).exits(FAILED).never_says("hunter2");
        assert!(project.read("junit.xml").contains("<error"));
    }
}
