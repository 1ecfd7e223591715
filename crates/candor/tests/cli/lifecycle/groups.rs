//! Starting and stopping the system under test.

use std::net::TcpListener;

use super::*;

/// Answers 503 first, as a server that is still warming up does. A shell stands between it and Candor.
const SERVER: &str = "
import { createServer } from 'node:http'
import { appendFileSync, writeFileSync } from 'node:fs'
writeFileSync('pid', `${process.pid}`)
console.log('warming up')
let asked = 0
createServer((request, response) => {
  if (++asked === 2) appendFileSync('journal.txt', 'ready\\n')
  response.writeHead(asked < 2 ? 503 : 200).end()
}).listen(process.argv[2], '127.0.0.1')";

fn noting(line: &str) -> String {
    format!("['sh', '-c', 'echo {line} >> journal.txt']")
}

/// Two groups, each with a feature of its own: the first as given, the second healthy.
fn two_groups(first: &str, scenario: &str) -> Project {
    let (start, stop) = (noting("start second"), noting("stop second"));
    let config = format!(
        "[[group]]\nlabel = 'first'\nfeatures = ['features/a.feature']\n{first}\n\
         [[group]]\nlabel = 'second'\nfeatures = ['features/b.feature']\nstart = {{ command = {start} }}\nstop = {stop}"
    );
    lab(&config, &[scenario]).with("features/b.feature", feature(&["B: note 'b'"]))
}

fn code_group(definition: &str) -> Project {
    let code = format!(
        "import {{ group }} from 'candor'\nimport {{ note, radio }} from './lab.mjs'\n\
         const stop = () => note('stop')\ngroup({{ label: 'code', {definition} }})"
    );
    lab("[run]\nseed = 9", &["S: note 'scenario'; it exits"]).with("features/group.mjs", code)
}

/// Below the ports that the system hands out, so that no other test can take it meanwhile.
fn free_port(from: u32) -> u32 {
    (from + std::process::id() % 10_000..).find(|port| TcpListener::bind(format!("127.0.0.1:{port}")).is_ok()).unwrap()
}

const SECOND: [&str; 3] = ["start second", "b", "stop second"];

#[test]
fn groups_run_in_order_and_a_red_one_does_not_stop_the_next() {
    let first = format!("start = {{ command = {} }}\nstop = {}", noting("start first"), noting("stop first"));
    let project =
        two_groups(&first, "A: note 'a'; it fails").with("features/stray.feature", feature(&["Stray: it fails"]));
    assert_eq!(run(&project, &[]).exits(1).names(), ["A", "B"]);
    assert_eq!(journal(&project), [["start first", "a", "stop first"], SECOND].concat());
}

#[test]
fn fail_fast_keeps_the_next_group_from_starting() {
    let project = two_groups("", "A: it fails");
    assert_eq!(run(&project, &["--fail-fast"]).exits(1).statuses(), ["failed", "skipped"]);
    assert_eq!(journal(&project), [""; 0]);
}

#[test]
fn paths_narrow_groups_and_a_group_left_empty_does_not_start() {
    let project = two_groups(&format!("start = {{ command = {} }}", noting("start first")), "A: it fails");
    run(&project, &["features/b.feature"]).exits(0);
    assert_eq!(journal(&project), SECOND);
}

#[test]
fn a_feature_named_by_two_groups_runs_in_both() {
    let ran = run(&lab("[[group]]\nlabel = 'x'\n[[group]]\nlabel = 'y'", &["S: it passes"]), &[]).exits(0);
    assert_eq!(ran.names(), ["S", "S"]);
}

#[test]
fn a_fault_in_one_groups_features_keeps_only_that_group_from_starting() {
    let project = two_groups(&format!("start = {{ command = {} }}", noting("start first")), "A: no such step");
    assert_eq!(run(&project, &[]).exits(2).scenario("B")["status"], "passed");
    assert_eq!(journal(&project), SECOND);
}

#[test]
fn a_start_that_fails_or_times_out_has_no_stop_and_shows_its_output() {
    let starts = [
        ("start = { command = ['sh', '-c', 'echo no database; exit 7'] }", "no database"),
        ("start = { command = ['sh', '-c', 'exit 7'], ready = 'tcp://127.0.0.1:1' }", "exit status: 7"),
        ("start = { command = ['no-such-program'] }", "could not run `no-such-program`"),
        ("timeout-ms = 100\nstart = { command = ['sleep', '600'] }", "did not exit within 100 ms"),
        (
            "timeout-ms = 100\nstart = { command = ['sleep', '600'], ready = 'tcp://127.0.0.1:1' }",
            "not ready within 100 ms",
        ),
    ];
    for (start, cause) in starts {
        let project = two_groups(&format!("{start}\nstop = {}", noting("stop first")), "A: note 'a'");
        let ran = run(&project, &[]).exits(2);
        assert_holds(&ran.diagnostics()[0]["message"], cause);
        assert_eq!(ran.statuses(), ["skipped", "passed"]);
        assert_eq!(journal(&project), SECOND);
    }
}

#[test]
fn a_server_is_awaited_kept_running_and_reaped_and_its_output_is_shown_on_failure() {
    let port = free_port(20_000);
    let start = format!(
        "start = {{ command = ['sh', '-c', 'node server.mjs {port}; true'], ready = 'http://127.0.0.1:{port}' }}"
    );
    let project = two_groups(&start, "A: note 'a'; it fails").with("server.mjs", SERVER);
    let ran = run(&project, &[]).exits(1);
    assert_eq!(journal(&project)[..2], ["ready", "a"]);
    assert_holds(&ran.diagnostics()[0]["message"], "warming up");
    let log = std::fs::read_to_string(format!("{}/groups/first.log", text(&ran.json()["results_dir"])));
    assert!(log.unwrap().starts_with("warming up"));
    assert_ends(&project.read("pid"));
}

#[test]
fn an_old_server_is_refused_unless_reuse_is_asked_for() {
    let old = TcpListener::bind("127.0.0.1:0").unwrap();
    let start = format!(
        "stop = {}\nstart = {{ command = {}, ready = 'tcp://{}'",
        noting("stop"),
        noting("start"),
        old.local_addr().unwrap()
    );
    let refused = two_groups(&format!("{start} }}"), "A: note 'a'");
    assert_holds(&run(&refused, &[]).exits(2).diagnostics()[0]["message"], "already answers");
    assert_eq!(journal(&refused), SECOND);

    let reused = two_groups(&format!("{start}, reuse = true }}"), "A: note 'a'");
    assert_eq!(run(&reused, &[]).exits(0).codes(), ["reused-server"]);
    assert_eq!(journal(&reused)[..2], ["a", "start second"]);
}

#[test]
fn a_failed_stop_leaves_the_exit_code_alone_and_is_announced_by_the_next_run_only() {
    let project = two_groups("stop = ['false']", "A: it passes");
    assert_eq!(run(&project, &[]).exits(0).codes(), ["stop-failed"]);
    assert_eq!(run(&project, &["features/b.feature"]).exits(0).codes(), ["dirty-teardown"]);
    assert_eq!(run(&project, &["features/b.feature"]).exits(0).codes(), [""; 0]);
}

#[test]
fn a_start_in_code_gets_config_and_seed_and_no_scenario_can_kill_its_stop() {
    let project = code_group(
        "start({ config, seed }) { note(`${config.run.seed} ${seed}`); return { stop, baseUrl: 'http://localhost:1' } }",
    );
    assert_eq!(run(&project, &[]).exits(4).json()["groups"][0]["base_url"], "http://localhost:1");
    assert_eq!(journal(&project), ["9 9", "scenario", "stop"]);
}

#[test]
fn a_start_in_code_that_throws_hangs_or_returns_a_bad_shape_has_no_stop() {
    let own = "adapters: [{ ...radio, name: 'own', type: 'own', abilities: ['shout'] }]";
    let definitions = [
        "start() { throw new Error('no') }".to_owned(),
        "timeoutMs: 100, start: () => new Promise(() => setInterval(() => {}, 1000))".to_owned(),
        "start: () => 'text'".to_owned(),
        "start: () => ({ stop, adapters: [7] })".to_owned(),
        format!("{own}, start: () => ({{ stop, adapters: [] }})"),
        format!("{own}, start: () => ({{ stop, adapters: [{{ name: 'own', abilities: [] }}] }})"),
        format!("{own}, start: () => ({{ stop, adapters: [{{ name: 'own', type: 'other' }}] }})"),
        format!("{own}, start: () => ({{ stop, adapters: [{{ name: 'own', capture: ['photo'] }}] }})"),
        format!("{own}, start: () => ({{ stop, adapters: [{{ name: 'other' }}] }})"),
    ];
    for definition in definitions {
        let project = code_group(&definition);
        assert_eq!(run(&project, &[]).exits(2).codes(), ["group-did-not-start"], "{definition}");
        assert_eq!(journal(&project), [""; 0], "{definition}");
    }
}

#[test]
fn serve_gives_the_base_url_and_keeps_private_files_to_itself() {
    let fetching = "
        import { hook } from 'candor'
        import { get } from 'node:http'
        import { note } from './lab.mjs'
        const status = (url, path, headers) => new Promise(done => get(url, { path, headers }, it => done(it.resume().statusCode)))
        hook({ name: 'fetch', async before({ baseUrl }) {
          for (const path of ['/', '/caf%C3%A9%20x.js', '/route', '/.env', '/%2Eenv', '/.%65nv', '/.aws/keys', '/../candor.toml', '/.well-known/a']) note(await status(baseUrl, path))
          note(await status(baseUrl, '/route', { 'sec-fetch-mode': 'navigate' }))
        } })";
    let project =
        lab("[[group]]\nlabel = 'site'\nserve = 'dist'\nserve-fallback = 'index.html'", &["@hook=fetch S: it passes"]);
    project.write("features/fetch.mjs", fetching);
    assert_holds(&run(&project, &[]).exits(2).diagnostics()[0]["message"], "no folder");
    for file in ["dist/index.html", "dist/café x.js", "dist/.env", "dist/.aws/keys", "dist/.well-known/a"] {
        project.write(file, "text");
    }
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project), ["200", "200", "404", "404", "404", "404", "404", "404", "200", "200"]);
}

#[test]
fn a_system_with_several_addresses_is_ready_only_when_all_of_them_answer() {
    let server = "import { appendFileSync } from 'node:fs'
        import { createServer } from 'node:http'
        let asked = 0
        createServer(({ url }, response) => {
          const isReady = url === '/app' || ++asked > 2
          if (asked === 3 && url === '/api') appendFileSync('journal.txt', 'api is ready\\n')
          response.writeHead(isReady ? 200 : 503).end()
        }).listen(process.argv[2], '127.0.0.1')";
    let port = free_port(10_000);
    let ready = format!("['http://127.0.0.1:{port}/app', 'http://127.0.0.1:{port}/api']");
    let start = format!("start = {{ command = ['node', 'server.mjs', '{port}'], ready = {ready} }}");
    let project = two_groups(&start, "A: note 'a'").with("server.mjs", server);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project)[..2], ["api is ready", "a"]);
}

#[test]
fn under_fail_fast_a_group_that_does_not_start_stops_the_next() {
    let project = two_groups("start = { command = ['false'] }", "A: it passes");
    assert_holds(&run(&project, &["--fail-fast"]).exits(2).scenario("B")["not_run"], "--fail-fast");
    assert_eq!(journal(&project), [""; 0]);
}

#[test]
fn what_a_failed_start_left_running_is_ended_before_the_next_group() {
    let first = "start = { command = ['sh', '-c', 'sleep 600 & echo $! > pid; exit 1'] }";
    let project = two_groups(first, "A: it passes");
    project.write("features/b.feature", feature(&["B: note 'waiting'; wait for the note 'go'"]));
    let mut running = project.spawn(&["run", "--json"]);
    running.wait_until("the second group runs", || journal(&project).len() == 2);
    assert_ends(&project.read("pid"));
    project.write("journal.txt", "go\n");
    assert_eq!(running.finish().exits(2).statuses(), ["skipped", "passed"]);
}

#[test]
fn a_fault_in_the_config_the_code_or_the_selection_starts_no_group() {
    let sound = || two_groups("", "A: note 'a'");
    for (project, arguments) in [
        (two_groups("timeout-ms = 'long'", "A: note 'a'"), &[][..]),
        (sound().with("features/broken.mjs", "throw new Error('no')"), &[]),
        (sound(), &["--tags", "@a and"]),
    ] {
        run(&project, arguments).exits(2);
        assert_eq!(journal(&project), [""; 0]);
    }
}

#[test]
fn a_dry_run_starts_no_group_and_writes_only_the_report_asked_for() {
    let project = two_groups("", "A: alice says 'a'");
    let count = || project.root().read_dir().unwrap().count();
    let before = count();
    run(&project, &["--dry-run", "--capture", "photo=every-step", "--html", "plan.html"]).exits(0);
    assert!(project.path("plan.html").exists() && count() == before + 1);
}
