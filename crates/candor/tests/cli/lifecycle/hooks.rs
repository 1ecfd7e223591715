//! The order of hooks, and what their failures mean.

use super::*;

#[test]
fn hooks_fire_from_global_to_examples_and_unwind_in_reverse() {
    let feature = "@hook=d\nFeature: Order\n@hook=c\nRule: R\n@hook=b @hook=d\nScenario Outline: S\n* alice says '<n>'\n\
                   @hook=a\nExamples:\n| n |\n| hi |\n";
    let global = "[[hook]]\nname = 'all'\nglobal = true\nbefore = ['sh', '-c', 'echo before all >> journal.txt']";
    let project = lab(global, &[]).with("features/a.feature", feature);
    run(&project, &[]).exits(0);
    let expected = "before all, before d, before c, before b, before a, provision radio alice, alice says hi, \
                    after a passed, after b passed, after c passed, after d passed, release alice";
    assert_eq!(journal(&project).join(", "), expected);
}

#[test]
fn a_before_that_fails_skips_the_steps_and_unwinds_only_what_is_owed() {
    for hook in ["throws-before", "bad-before", "slow-before"] {
        let project = lab("", &[&format!("@hook=a @hook={hook} @hook=b @hook=after-only S: alice says 'hi'")]);
        let ran = run(&project, &[]).exits(4);
        assert_eq!((ran.statuses(), ran.step_statuses("S")), (vec!["error".into()], vec!["skipped".into()]));
        assert_eq!(journal(&project), ["before a", "after after-only", "after a error"], "{hook}");
        let expected =
            ["before a passed", &format!("before {hook} failed"), "after after-only passed", "after a passed"];
        assert_eq!(hooks_of(&ran.scenario("S")), expected);
    }
}

#[test]
fn an_after_that_fails_is_an_error_and_does_not_stop_the_others() {
    for hook in ["throws-after", "bad-after"] {
        let project = lab("", &[&format!("@hook=a @hook={hook} S: it passes")]);
        let ran = run(&project, &[]).exits(4);
        assert_eq!((ran.statuses(), ran.step_statuses("S")), (vec!["error".into()], vec!["passed".into()]));
        assert_eq!(journal(&project), ["before a", "after a error"]);
    }
}

#[test]
fn afters_run_after_a_failure_and_a_timeout() {
    let project = lab("", &["@hook=a Red: it fails", "@hook=b Slow: it times out"]);
    run(&project, &[]).exits(1);
    assert_eq!(journal(&project), ["before a", "after a failed", "before b", "after b failed"]);
}

#[test]
fn an_after_lost_with_its_process_is_reported_as_not_run() {
    let project = lab("", &["@hook=a S: it exits"]);
    assert_eq!(hooks_of(&run(&project, &[]).exits(4).scenario("S")), ["before a passed", "after a incomplete"]);
    assert_eq!(journal(&project), ["before a"]);
}

#[test]
fn afters_have_live_capabilities() {
    let project = lab("", &["@hook=radio-check S: alice says 'hi'"]);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project), ["provision radio alice", "alice says hi", "alice says over", "release alice"]);
}

#[test]
fn claims_are_checked_against_the_disk_and_change_no_verdict() {
    let project = lab("", &["@hook=claims-air @hook=claims S: it passes"]);
    let ran = run(&project, &[]).exits(0);
    let attachments = &ran.scenario("S")["attachments"];
    assert!(std::fs::read_to_string(text(&attachments[0]["path"])).unwrap().starts_with("dump"));
    assert_eq!((text(&attachments[0]["media_type"]), &attachments[0]["error"]), ("text/plain", &Value::Null));
    assert_holds(&attachments[1]["error"], "No such file");
    assert_eq!(ran.codes(), ["missing-attachment"]);
}

#[test]
fn an_after_returns_nothing_or_a_claim_and_a_before_nothing_or_an_object() {
    let code = "for (const [name, value] of Object.entries({ nil: null, text: 'x', list: [], other: { files: [] }, none: { attachments: [] } })) {
          hook({ name: `before-${name}`, before: () => value })
          hook({ name: `after-${name}`, after: () => value })
        }";
    let good = ["before-nil", "before-other", "after-nil", "after-none"];
    let bad = ["before-list", "after-text", "after-list", "after-other"];
    let scenarios =
        [good, bad].concat().iter().map(|hook| format!("@hook={hook} {hook}: it passes")).collect::<Vec<_>>();
    let project = lab_with(code, "", &scenarios.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(run(&project, &[]).exits(4).statuses(), [["passed"; 4], ["error"; 4]].concat());
}

#[test]
fn a_before_that_could_not_be_attempted_is_an_error_as_any_throw_is() {
    let code = "hook({ name: 'unable', before() { throw notAttempted('no way') } })";
    assert_eq!(run(&lab_with(code, "", &["@hook=unable S: it passes"]), &[]).exits(4).statuses(), ["error"]);
}

#[test]
fn a_hook_without_a_timeout_of_its_own_has_that_of_steps() {
    let code = "hook({ name: 'hangs', before: () => pause(2 ** 30) })";
    let ran = run(&lab_with(code, "[run]\nstep-timeout-ms = 100", &["@hook=hangs S: it passes"]), &[]).exits(4);
    assert_holds(&ran.scenario("S")["hooks"][0]["error"]["message"], "timed out after 100 ms");
}

#[test]
fn only_a_scenario_that_could_use_an_artifacts_folder_gets_one() {
    let code = "import { readdirSync } from 'node:fs'
        hook({ name: 'lists', before: ({ artifactsDir }) => note(readdirSync(`${artifactsDir}/..`)) })";
    let project = lab_with(code, "", &["Plain: it passes", "@hook=lists Hooked: it passes"]);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project), ["hooked-2"]);
}

#[test]
fn a_claimed_file_is_the_scenarios_own_before_the_projects_and_is_never_a_folder() {
    let code = "hook({ name: 'more', after: () => ({ attachments: ['log.txt', 'features'].map(path => ({ kind: 'log', path })) }) })";
    let project =
        lab_with(code, "", &["@hook=more @hook=claims S: it passes"]).with("dump.txt", "old").with("log.txt", "log");
    let attachments = &run(&project, &[]).exits(0).scenario("S")["attachments"];
    assert!(project.read(text(&attachments[0]["path"])).starts_with("dump"));
    assert_eq!(project.read(text(&attachments[1]["path"])), "log");
    assert_eq!([&attachments[1]["kind"], &attachments[1]["hook"]], ["log", "more"]);
    assert_holds(&attachments[2]["error"], "not a file");
}

#[test]
fn a_claimed_file_of_the_project_is_kept_as_each_scenario_left_it() {
    let code = "import { writeFileSync } from 'node:fs'
    hook({ name: 'logs', after({ scenario }) {
      writeFileSync('last.log', scenario.name)
      return { attachments: [{ kind: 'log', path: 'last.log' }] }
    } })";
    let project = lab_with(code, "", &["@hook=logs One: it fails", "@hook=logs Two: it passes"]);
    let ran = run(&project, &[]).exits(1);
    for name in ["One", "Two"] {
        assert_eq!(project.read(text(&ran.scenario(name)["attachments"][0]["path"])), name);
    }
    project.run(&["run"]).exits(1).says("log │ .candor/runs/");
}

#[test]
fn a_once_per_run_before_counts_though_the_scenario_has_only_built_in_steps() {
    let code = "import { BeforeAll } from '@cucumber/cucumber'\nBeforeAll(() => { throw new Error('no database') })";
    let project = lab_with(code, "[[group]]\nlabel = 'g'\nserve = '.'", &["S: I send a GET request to '/candor.toml'"]);
    let ran = run(&project, &[]).exits(4).says("no database");
    assert_eq!(ran.step_statuses("S"), ["skipped"]);
}

#[test]
fn global_hooks_fire_in_the_order_of_their_registration_and_are_told_of_the_scenario() {
    let code = "for (const name of ['z', 'y']) hook({ name, global: true, before: ({ scenario }) => note(`${name} ${scenario.name}`) })";
    let project = lab_with(code, "", &["@hook=a @hook=y S: it passes"]);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project)[..3], ["z S", "y S", "before a"]);
}
