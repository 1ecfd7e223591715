//! Step code that misbehaves costs only its own scenario.

use serde_json::{Value, json};

use crate::support::{Project, Ran};

const HEADER: &str = "import { step, hook, noAnswer, notAttempted } from 'candor'
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
step('all is well', () => {})
";

/// Three scenarios, of which the middle one has `it misbehaves` between two good steps.
fn run(code: &str) -> (Project, Ran) {
    let feature = "Feature: F
Scenario: Before\n* all is well
@hook=h
Scenario: Bad\n* all is well\n* it misbehaves\n* all is well
Scenario: After\n* all is well\n";
    let hook = "hook({ name: 'h', after: ({ result }) => appendFileSync('after', result.status) })";
    let project =
        Project::new(&[("features/a.feature", feature), ("features/steps.mjs", &format!("{HEADER}{code}\n{hook}"))]);
    let ran = project.run(&["run", "--json"]);
    (project, ran)
}

#[track_caller]
fn only_the_bad_step_fails(ran: &Ran, status: &str) -> Value {
    assert_eq!(ran.statuses(), ["passed", status, "passed"], "{ran}");
    assert_eq!(ran.step_statuses("Bad"), ["passed", "failed", "skipped"], "{ran}");
    ran.scenario("Bad")["steps"][1].clone()
}

#[test]
fn whatever_is_thrown_or_wrongly_returned_fails_the_step() {
    for (code, says) in [
        ("throw undefined", "threw undefined"),
        ("throw { code: 7 }", "threw { code: 7 }"),
        ("throw new Error('outer', { cause: new RangeError('inner') })", "outer\ncaused by: RangeError: inner"),
        (r"throw new Error('half \ud83d, not \\ud83d')", "half \u{fffd}, not \\ud83d"),
        ("throw Object.assign(new Error('closed'), { place: 'Paris' })", "closed"),
        ("return false", "the step returned false"),
        ("ctx.seed = 1", "ctx.seed belongs to Candor"),
        ("step('late', () => {})", "call it at the top level"),
        ("Promise.reject(new Error('dropped'))", "dropped"),
        ("ctx.pollUntil(() => 0, { deadlineMs: 5 })", "did not hold within 5 ms"),
        ("ctx.run('nobody defined this')", "cannot run `nobody defined this`"),
    ] {
        let (project, ran) = run(&format!("step('it misbehaves', (ctx) => {{ {code} }})"));
        let step = only_the_bad_step_fails(&ran.exits(1), "failed");
        assert!(step["error"]["message"].as_str().unwrap().contains(says), "{code}: {step}");
        assert_eq!(project.read("after"), "failed");
    }
}

#[test]
fn typed_errors_say_that_there_is_no_verdict() {
    let (_, ran) = run("step('it misbehaves', () => { throw noAnswer('the queue is down') })");
    only_the_bad_step_fails(&ran.exits(4), "error");
    let (_, ran) = run("step('it misbehaves', { class: 'assertion' }, () => { throw notAttempted('no probe') })");
    assert_eq!(ran.exits(4).step_statuses("Bad"), ["passed", "incomplete", "passed"]);
}

#[test]
fn a_step_that_ends_its_process_is_an_error_and_loses_its_after() {
    for (code, says) in
        [("process.exit(0)", "exited with code 0"), ("process.kill(process.pid, 'SIGKILL')", "signal 9")]
    {
        let (project, ran) = run(&format!("step('it misbehaves', () => {{ console.log('last words'); {code} }})"));
        let ran = ran.exits(4).says(says);
        assert_eq!(only_the_bad_step_fails(&ran, "error")["log"], "last words\n");
        let after = &ran.scenario("Bad")["hooks"][0];
        assert_eq!(after["status"], "incomplete");
        assert!(after["error"]["message"].as_str().unwrap().starts_with("not run"));
        assert!(!project.path("after").exists());
    }
}

#[test]
fn an_endless_loop_is_killed() {
    let (_, ran) = run("step('it misbehaves', { timeoutMs: 100 }, () => { for (;;); })");
    assert_eq!(ran.step_statuses("Bad"), ["passed", "failed", "skipped"], "{ran}");
    assert_eq!(ran.scenario("After")["status"], "passed");
    assert_eq!(ran.says("stopped answering").scenario("Bad")["hooks"][0]["status"], "incomplete");
}

#[test]
fn a_step_that_timed_out_runs_its_after_and_nothing_more() {
    let (project, ran) = run("let finish
step('it misbehaves', { timeoutMs: 50 }, async (ctx) => {
  await new Promise((resolve) => (finish = resolve))
  ctx.bind('late', 'value')
  throw new Error('too late')
})
hook({ name: 'wake', global: true, after: async () => { finish?.(); await new Promise((resolve) => setImmediate(resolve)) } })");
    let ran = ran.exits(1).says("timed out").never_says("too late").never_says(r#""late""#);
    only_the_bad_step_fails(&ran, "failed");
    assert_eq!(project.read("after"), "failed");
}

#[test]
fn what_a_finished_scenario_left_running_is_not_blamed_on_the_next() {
    for mischief in ["throw new Error('left behind')", "Promise.reject(new Error('left behind'))", "process.exit(0)"] {
        let steps = format!(
            "{HEADER}let awake, done
step('it leaves a timer', () => {{
  const timer = setInterval(() => {{ if (awake) {{ clearInterval(timer); setTimeout(done); {mischief} }} }}, 1)
}})
step('the timer fires', () => new Promise((resolve) => {{ awake = true; done = resolve }}))"
        );
        let feature = "Feature: F\nScenario: Careless\n* it leaves a timer\nScenario: Next\n* the timer fires\n";
        let ran =
            Project::new(&[("features/a.feature", feature), ("features/steps.mjs", &steps)]).run(&["run", "--json"]);
        let ran = ran.exits(4);
        assert_eq!(ran.statuses(), ["passed", "passed"]);
        let late = &ran.json()["hooks"][0];
        assert_eq!(late["name"], "code left running by the scenario 'Careless'");
        assert_eq!(late["error"]["place"], json!({ "file": "features/steps.mjs", "line": 6 }));
    }
}

#[test]
fn printing_stays_with_its_step() {
    let (_, ran) = run(r#"import { execSync } from 'node:child_process'
step('it misbehaves', () => {
  console.log('{ "out": 1')
  execSync('echo child; echo complaint >&2', { stdio: 'inherit' })
  console.error('err')
})"#);
    let ran = ran.exits(0);
    let logs: Vec<_> = (0..3).map(|index| ran.scenario("Bad")["steps"][index]["log"].clone()).collect();
    assert_eq!(logs, [Value::Null, "{ \"out\": 1\nchild\ncomplaint\nerr\n".into(), Value::Null]);
    assert_eq!(ran.stderr, "");
}

#[test]
fn processes_are_reused_and_never_shared() {
    let steps = format!(
        "{HEADER}let busy = false
step('scenario {{int}} meets {{int}}', async (ctx, own, other) => {{
  if (busy) throw new Error('shared')
  busy = true
  writeFileSync(`pid-${{own}}`, String(process.pid))
  await ctx.pollUntil(() => existsSync(`pid-${{other}}`), {{ deadlineMs: 120_000, intervalMs: 5 }})
  busy = false
}})"
    );
    let feature =
        "Feature: F\nScenario Outline: <a>\n* scenario <a> meets <b>\nExamples:\n|a|b|\n|1|2|\n|2|1|\n|3|4|\n|4|3|\n";
    let project = Project::new(&[("features/a.feature", feature), ("features/steps.mjs", &steps)]);
    project.run(&["run", "--max-parallel", "2"]).exits(0);
    let pids: std::collections::HashSet<_> = (1..=4).map(|n| project.read(&format!("pid-{n}"))).collect();
    assert_eq!(pids.len(), 2);
}

#[test]
fn large_messages_and_fake_clocks_do_no_harm() {
    let text = "é".repeat(400_000);
    let steps = format!(
        "{HEADER}step('the text', (ctx, text) => {{
  globalThis.setImmediate = globalThis.setTimeout = process.uptime = () => 0
  ctx.attach('copy', text)
}})"
    );
    let feature = format!("Feature: F\nScenario: S\n* the text\n\"\"\"\n{text}\n\"\"\"\n* all is well\n");
    let project = Project::new(&[("features/a.feature", &feature), ("features/steps.mjs", &steps)]);
    let attachment = project.run(&["run", "--json"]).exits(0).scenario("S")["attachments"][0].clone();
    assert!(project.read(attachment["path"].as_str().unwrap()) == text);
}
