//! `ctx`, and the hooks, groups and adapters of the module `candor`.

use serde_json::json;

use crate::support::{Project, repository};

fn project(config: &str, feature: &str, code: &str) -> Project {
    let header = "import { step, hook, group, adapter } from 'candor'
import assert from 'node:assert/strict'
import { appendFileSync } from 'node:fs'
const trace = (text) => appendFileSync('trace', text + ' ')\n";
    let (feature, code) = (format!("Feature: F\n{feature}\n"), format!("{header}{code}"));
    Project::new(&[("candor.toml", config), ("features/a.feature", &feature), ("features/steps.mjs", &code)])
}

#[test]
fn values_stay_in_node_and_their_json_reaches_command_hooks() {
    let config = r#"
[[hook]]
name = "command"
before = ["sh", "-c", "echo '{\"fromCommand\": [1]}' > $CANDOR_OUTPUT"]
after = ["sh", "-c", "cat > payload.json"]"#;
    let feature = "@hook=code @hook=command\nScenario: S\n* it reads {token}\n* it replaces\n* it was replaced\nScenario: Next\n* it is empty";
    let code = "const live = new Map([[1, 2]])
hook({ name: 'code', provides: ['token'], before: ({ ctx, seed }) => {
  assert.equal(ctx.step, undefined)
  return { token: `t${seed}`, live, seed: 'ignored' }
} })
step('it reads {value}', (ctx, token) => {
  assert.deepEqual([token, ctx.bindings.token, ctx.seed, ctx.fromCommand], ['t7', 't7', 7, [1]])
  assert.equal(ctx.live, live)
  ctx.cycle = ctx.loop = { n: 1n }
  ctx.loop.self = ctx.loop
})
step('it replaces', ({ live, loop }) => ({ live, loop, step: 'ignored' }))
step('it was replaced', (ctx) => {
  assert.deepEqual([Object.keys(ctx), ctx.live === live, ctx.step.text], [['live', 'loop'], true, 'it was replaced'])
})
step('it is empty', (ctx) => assert.deepEqual({ ...ctx }, {}))";
    let project = project(config, feature, code);
    let ran = project.run(&["run", "--json", "--seed", "7"]).exits(0);
    assert_eq!(ran.scenario("S")["hooks"][0]["gave"], json!(["token", "live"]));
    let payload: serde_json::Value = serde_json::from_str(&project.read("payload.json")).unwrap();
    assert_eq!(payload["ctx"]["loop"], json!({ "n": "1", "self": null }));
    assert_eq!((payload["ctx"].get("live"), payload["ctx"].get("token")), (Some(&json!(null)), None));
}

#[test]
fn steps_bind_wait_and_run_each_other() {
    let feature = "Scenario: S
* order 'Order 42' is placed
* the id is {id}
* typed 3, 1.5, /a+/i and 2 seconds
  | k | v |
* it runs others
* it times within 3 seconds";
    let code = r"step('order {value} is placed', { provides: ['id'] }, (ctx, text) => { ctx.capture(/(?<id>\d+)/, text) })
step('the id is {value}', (ctx, id) => { assert.equal(id, '42'); ctx.calls = (ctx.calls ?? 0) + 1; ctx.seen = ctx.timing.deadlineMs })
step('typed {int}, {float}, {regex} and {duration}', (ctx, ...all) => {
  assert.deepEqual([...all.slice(0, 4), all[4].rowsHash(), ctx.step.table.raw()], [3, 1.5, /a+/i, 2000, { k: 'v' }, [['k', 'v']]])
})
step('it runs others', async (ctx) => {
  await Promise.all([ctx.run('the id is {id}'), ctx.run('the id is {id}')])
  await assert.rejects(ctx.run(`the id is '43'`), /43/)
  await ctx.withTiming({ deadlineMs: 77 }, () => ctx.run('the id is {id}'))
  await ctx.run(`order 'Order 9' is placed`)
  assert.deepEqual([ctx.calls, ctx.seen, ctx.bindings.id, ctx.step.text], [4, 77, '9', 'it runs others'])
})
step('it times', async (ctx) => {
  assert.deepEqual(ctx.timing, { deadlineMs: 3000, intervalMs: 1 })
  let tries = 0
  assert.equal(await ctx.pollUntil(() => { assert.ok(++tries > 2); return tries }), 3)
})";
    project("timing.interval-ms = 1", feature, code).run(&["run"]).exits(0);
}

#[test]
fn a_poll_that_times_out_shows_the_last_value_and_who_set_the_deadline() {
    let code = "step('it waits', (ctx) => ctx.pollUntil(() => assert.fail('still 3'), { description: 'the total' }))";
    let ran = project("timing.deadline-ms = 20", "Scenario: S\n* it waits", code).run(&["run", "--json"]).exits(1);
    let error = &ran.scenario("S")["steps"][0]["error"];
    assert_eq!(error["message"], "the total did not hold within 20 ms (set by [timing])");
    assert_eq!((&error["actual"], &error["place"]["line"]), (&json!("still 3"), &json!(5)));
}

#[test]
fn a_timeout_names_each_rung_that_can_set_its_deadline() {
    let config = "types.bus.timing.deadline-ms = 2\ninterfaces.bus = {}\n[interfaces.fast]\ntype = 'bus'\ntiming.deadline-ms = 3";
    let code = "adapter({ name: 'bus', type: 'bus', provision: () => ({}) })
        step('{subject} polls', { interface: 'bus' }, (ctx) => ctx.pollUntil(() => false))";
    let feature = "Scenario: A\n* I poll\nScenario: B\n* [fast] I poll\nScenario: C\n* [fast] I poll within 4 ms";
    let ran = project(config, feature, code).run(&["run", "--json"]).exits(1);
    ran.says("2 ms (set by [types.bus.timing])")
        .says("3 ms (set by [interfaces.fast.timing])")
        .says("4 ms (set by the step)");
}

#[test]
fn a_step_that_timed_out_cannot_navigate_the_next_scenarios_page() {
    let code = r#"let wake, ended
        step('it oversleeps', { timeoutMs: 50 }, (ctx) => (ended = new Promise((resolve) => (wake = resolve))
          .then(() => ctx.run("I open the browser to 'data:text/html,Late'")).then(() => 'went', () => 'refused')))
        hook({ name: 'wakes', async after() { wake(); trace(await ended) } })"#;
    let open = "* I open the browser to 'data:text/html,Own'";
    let feature =
        format!("@hook=wakes\nScenario: Slow\n{open}\n* it oversleeps\nScenario: Next\n{open}\n* I should see 'Own'");
    let project = project("", &feature, code);
    assert_eq!(project.run(&["run", "--json"]).exits(1).statuses(), ["failed", "passed"]);
    assert_eq!(project.read("trace"), "refused ");
}

const GROUP: &str = "const queue = {
  name: 'queue', type: 'bus', abilities: ['send'],
  provision: ({ subject, data }) => ({ subject, ...data }),
  release: ({ subject }) => trace(`release-${subject}`),
}
group({ label: 'g', adapters: [queue], start({ seed }) {
  trace('start')
  const started = { baseUrl: 'http://localhost:1', data: { pid: process.pid }, adapters: [{ name: 'queue', data: { seed } }], stop: () => trace('stop') }
  return { ...started, ...JSON.parse(process.env.RETURNS ?? '{}') }
} })
step('{subject} sends', { interface: 'bus', needs: ['send'] }, (ctx, subject) => {
  assert.deepEqual(ctx.bus, { subject, seed: ctx.seed })
  assert.equal(ctx.capability('bus', 'bob').subject, 'bob')
  assert.notEqual(ctx.group.data.pid, process.pid)
})
step('it exits', () => process.exit(1))";

#[test]
fn a_group_outlives_its_scenarios_and_hands_them_data() {
    let feature = "Scenario: Exits\n* it exits\nScenario: Sends\n* alice sends\n* bob sends";
    let project = project("interfaces.bus.adapter = 'queue'", feature, GROUP);
    project.run(&["run", "--dry-run"]).exits(0);
    assert!(!project.path("trace").exists());
    let ran = project.run(&["run", "--json"]).exits(4);
    assert_eq!(ran.statuses(), ["error", "passed"], "{ran}");
    let trace = project.read("trace");
    assert!(
        trace.starts_with("start ") && trace.ends_with(" stop ") && trace.matches("release-").count() == 2,
        "{trace}"
    );
}

#[test]
fn a_start_that_returns_the_wrong_thing_refuses_its_group() {
    for (returns, says) in [
        (r#"{ "baseURL": "x" }"#, r#"has no key "baseURL""#),
        (r#"{ "adapters": [{ "type": "bus" }] }"#, "adapters[0].name must be a string"),
        (r#"{ "adapters": [{ "name": "queue", "abilities": [] }] }"#, "send"),
        (r#"{ "adapters": [] }"#, "queue"),
    ] {
        let project = project("interfaces.bus.adapter = 'queue'", "Scenario: S\n* bob sends", GROUP);
        project.with_env("RETURNS", returns).run(&["run"]).exits(2).says(says);
    }
}

#[test]
fn a_draining_capture_kind_holds_what_arrived_since_the_last_capture() {
    let project = Project::copy_of(repository().join("examples/message-bus"));
    let logs = |arguments: &[&str], code| {
        let scenario = project.run(&[&["run", "--json"], arguments].concat()).exits(code).scenarios().remove(0);
        let attachments = scenario["attachments"].as_array().unwrap().iter();
        attachments.map(|attachment| project.read(attachment["path"].as_str().unwrap())).collect::<Vec<_>>()
    };
    let each = [
        "waiter -> orders: one soup",
        "chef <- orders: one soup",
        "chef -> dishes: soup is ready",
        "waiter <- dishes: soup is ready",
    ];
    assert_eq!(logs(&[], 0), each);
    let on_failure = ["--capture", "message-log=on-failure"];
    assert!(logs(&on_failure, 0).is_empty());
    project.write(
        "features/orders.feature",
        project.read("features/orders.feature") + "And chef receives 'a tip' within 0 seconds\n",
    );
    assert_eq!(logs(&on_failure, 1), [[each[1], each[2]].join("\n"), [each[0], each[3]].join("\n")]);
}

#[test]
fn code_drives_the_browser_and_mixes_with_built_in_and_cucumber_steps() {
    let page = r#"<title>t</title><label>Name <input id="name"></label><select><option>a<option>b</select>
<ul><li>one <button onclick="out.textContent = document.querySelector('#name').value">Copy</button><li>two <button>Copy</button></ul>
<pre id="out" data-x="y">empty</pre>"#;
    let feature = "Scenario: Drives
* alice opens the browser to '/'
* a cucumber step
* alice fills in the form and presses the 'Copy' button
* alice should see 'clicks'
Scenario: Misses
* I look for what is not there";
    let code = r##"import { Given } from '@cucumber/cucumber'
Given('a cucumber step', () => {})
step('{subject} fills in the form and presses {element}', { interface: 'web' }, async ({ web }, _, button) => {
  const text = `it's "{unique}" \\ \`and\` clicks`
  await web.fill({ role: 'field', name: 'Name' }, text)
  await web.select({ role: 'combobox' }, 'b')
  await web.click({ ...button, within: { role: 'listitem', containing: 'one' } })
  await web.see({ id: 'out' }, 'clicks')
  await web.notSee('empty')
  assert.deepEqual([await web.text({ css: '#out' }), await web.attribute('{id "out"}', 'data-x')], [text, 'y'])
  assert.match(await web.url(), /^http:/)
})
step('{subject} look for what is not there', { interface: 'web' }, async (ctx) => {
  await ctx.web.open('/')
  await ctx.withTiming({ deadlineMs: 50 }, () => ctx.web.see('absent'))
})"##;
    let project = project("[[group]]\nlabel = 'g'\nserve = 'app'", feature, code).with("app/index.html", page);
    let ran = project.run(&["run", "--json"]).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed"], "{ran}");
    assert_eq!(ran.scenario("Misses")["steps"][0]["error"]["place"]["line"], 19, "{ran}");
}

#[test]
fn hooks_are_told_the_base_url_of_the_scenarios_interface() {
    let config = "[interfaces.web]\nbase-url = 'http://localhost:1'\n\
                  [[hook]]\nname = 'command'\nglobal = true\nbefore = ['sh', '-c', 'cat > given.json']";
    let code = "import { hook } from 'candor'
        hook({ name: 'code', before({ baseUrl }) { throw new Error(`told ${baseUrl}`) } })";
    let feature = "Feature: A\n@hook=code\nScenario: A\nWhen I send a GET request to '/'";
    let project = Project::new(&[("candor.toml", config), ("features/a.mjs", code), ("features/a.feature", feature)]);
    project.run(&["run"]).exits(4).says("told http://localhost:1");
    assert!(project.read("given.json").contains(r#""baseUrl":"http://localhost:1"#));
}
