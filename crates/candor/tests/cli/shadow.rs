//! The `shadow-cljs` toolchain, against a stand-in for its server, and against nbb's real nREPL.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
};

use candor_core::{
    ports::{BuildState, ToolchainSettings},
    registry::Registry,
};
use serde_json::{Value, json};

use crate::{
    builds::documented,
    support::{Project, Ran},
};

struct Shadow {
    project: Project,
    url: String,
    server: Child,
}

impl Shadow {
    /// With the config of the manual.
    fn start(script: Value) -> Self {
        let project = Project::fixture("shadow").with_node_modules().with("src/app.cljs", "(ns app)");
        let project = project.with("told.jsonl", "").with("stand-in.json", script.to_string());
        let mut command = project.program("node", &["server.mjs"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("the server starts").unwrap();
        let shadow = Self { project, url, server };
        shadow.configure("");
        shadow.scenarios("Scenario: Up\n* I send a GET request to '/'\n* I should get status 200");
        shadow
    }

    /// `options` go under `[toolchain]`.
    fn configure(&self, options: &str) {
        let options = format!("[toolchain]\nhost = '127.0.0.1'\nconnect-timeout-ms = 60000\n{options}\n");
        let options = if options.contains("quiet-ms") { options } else { options + "quiet-ms = 60000\n" };
        let config = documented("shadow-cljs.md").remove(0).replace("[toolchain]\n", &options);
        let config = config.replace("http://localhost:8080", &self.url).replace("public/js", "public");
        self.project.write("candor.toml", config + "[timing]\ndeadline-ms = 30000\n");
    }

    fn scenarios(&self, text: &str) {
        self.project.write("features/a.feature", format!("Feature: F\n{text}\n"));
    }

    fn behave(&self, script: Value) -> &Self {
        self.project.write("stand-in.json", script.to_string());
        self
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        self.project.run(arguments)
    }

    /// The values of one key, among all that the server was asked.
    fn told(&self, key: &str) -> Vec<Value> {
        let told = self.project.read("told.jsonl");
        told.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()?.get(key).cloned()).collect()
    }

    fn stop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

impl Drop for Shadow {
    fn drop(&mut self) {
        self.stop();
    }
}

fn port(ran: &Ran, name: &str) -> Value {
    ran.json()["ports"].as_array().unwrap().iter().find(|port| port["name"] == name).unwrap().clone()
}

/// The stand-in is client 3, and sends its snapshot late and only after a pong.
#[test]
fn status_waits_for_the_snapshot_and_reads_the_fields_that_are_sent() {
    let warning = json!({ ":resource-name": "app.cljs", ":line": 3, ":msg": "undeclared Var" });
    let shadow =
        Shadow::start(json!({ "status": { ":status": ":completed", ":duration": 0.4, ":warnings": [warning] } }));
    let builds = &shadow.run(&["status", "--json"]).exits(1).json()["builds"];
    assert_eq!((&builds[0]["state"], &builds[0]["duration_ms"]), (&json!("succeeded"), &json!(400.0)));
    assert_eq!(builds[0]["warnings"], json!(["app.cljs:3: undeclared Var"]));
    assert_eq!((&builds[0]["serving"]["verdict"], &builds[0]["bundle"]["verdict"]), (&json!("ok"), &json!("stale")));
    assert_eq!((&builds[1]["name"], &builds[1]["state"]), (&json!("tests"), &json!("unknown")));

    shadow.behave(json!({ "watch": false, "status": { ":status": ":failed", ":report": "Unmatched delimiter" } }));
    shadow.run(&["status"]).exits(1).says("app: failed").says("Unmatched delimiter").says("not watching it");
}

#[test]
fn a_run_compiles_a_stale_build_in_the_way_that_its_worker_needs() {
    let shadow = Shadow::start(json!({}));
    shadow.run(&["run"]).exits(0).says("built `app`");
    shadow.run(&["run"]).exits(0);
    shadow.run(&["status"]).exits(0);
    // `:compiling` is never seen.
    shadow.behave(json!({ "watch": false, "compile": "quick" })).project.write("src/app.cljs", "(ns app) 2");
    shadow.run(&["run"]).exits(0).says("src/app.cljs has changed");
    assert_eq!(shadow.project.read("public/main.js"), "(ns app) 2");
    assert_eq!(shadow.told("compiled"), [":shadow.cljs/build-watch-compile!", ":shadow.cljs/build-compile!"]);

    // The watcher has failed on a file that is not among the sources.
    shadow.behave(json!({ "status": { ":status": ":failed", ":report": "old" }, "report": "Unmatched delimiter" }));
    assert!(shadow.run(&["run", "--json"]).exits(2).says("Unmatched delimiter").scenarios().is_empty());
    shadow.behave(json!({ "compile": "crash" })).run(&["build"]).exits(2).says("went away during the compile");
}

#[tokio::test]
async fn a_subscriber_hears_of_each_change_until_the_server_goes() {
    let mut shadow = Shadow::start(json!({ "report": "Unmatched delimiter" }));
    let mut registry = Registry::default();
    candor_toolchain::register(&mut registry);
    let options = json!({ "host": "127.0.0.1", "connect-timeout-ms": 60_000, "quiet-ms": 60_000 });
    let (root, options) = (shadow.project.root().to_owned(), serde_json::from_value(options).unwrap());
    let settings = ToolchainSettings { root, options, ..ToolchainSettings::default() };
    let tool = registry.toolchain("shadow-cljs").unwrap().open_build_tool(&settings).await.unwrap();
    let mut events = tool.subscribe().await.unwrap();
    let failed = tool.compile("app").await.unwrap();
    assert_eq!(failed.message.as_deref(), Some("Unmatched delimiter"));
    assert_eq!(events.next().await.unwrap().state, BuildState::Compiling);
    assert_eq!(events.next().await, Some(failed));
    shadow.stop();
    assert_eq!(events.next().await, None);
    assert!(tool.status("app").await.is_err());
}

#[test]
fn a_watch_follows_the_builds_that_the_server_starts_itself() {
    let mut shadow = Shadow::start(json!({}));
    let mut watcher = shadow.server.stdin.take().unwrap();
    shadow.project.write(".gitignore", "stand-in.json");
    let mut watch = shadow.project.watch(&[]);
    assert_eq!(watch.run(), ["Up passed"]);
    shadow.behave(json!({ "report": "Unmatched delimiter" }));
    writeln!(watcher).unwrap();
    watch.next("build-finished", "Unmatched delimiter");
    assert_eq!(watch.next("status", "until the build 'app' succeeds")["runs"], 1);
    shadow.behave(json!({}));
    writeln!(watcher).unwrap();
    assert_eq!(watch.next("run-started", "")["builds"], json!(["app"]));
    assert_eq!(watch.run(), ["Up passed"]);
    drop(watcher);
    watch.next("diagnostic", "the build tool has gone");
    assert_eq!(watch.next("status", "blocked")["exit_code"], 2);
}

#[test]
fn a_compile_that_reports_nothing_ends_and_proves_nothing() {
    let shadow = Shadow::start(json!({ "compile": "silent" }));
    shadow.configure("quiet-ms = 50");
    shadow.run(&["run"]).exits(2).says("gave no sign of compiling it");
    shadow.project.write("public/main.js", "from the watcher");
    shadow.run(&["build"]).exits(4).says("no change was reported");
    shadow.run(&["run"]).exits(0).says("`app` may be stale");
}

#[test]
fn a_compile_that_reports_nothing_leaves_a_stale_bundle_stale() {
    let shadow = Shadow::start(json!({}));
    shadow.project.write("src/old.cljs", "(ns old)");
    shadow.run(&["build"]).exits(0);
    fs::remove_file(shadow.project.path("src/old.cljs")).unwrap();
    shadow.behave(json!({ "compile": "silent" })).configure("quiet-ms = 50");
    shadow.run(&["run"]).exits(2).says("src/old.cljs is gone").says("gave no sign of compiling it");
}

#[test]
fn a_watchers_failure_refuses_the_run_though_no_build_is_declared() {
    let mut shadow = Shadow::start(json!({ "status": { ":status": ":failed" }, "report": "Unmatched delimiter" }));
    let config = shadow.project.read("candor.toml");
    let (start, end) = (config.find("[build.app]").unwrap(), config.find("[interfaces.web]").unwrap());
    shadow.project.write("candor.toml", [&config[..start], &config[end..]].concat());
    shadow.run(&["run"]).exits(2).says("Unmatched delimiter");
    assert!(shadow.behave(json!({})).run(&["run", "--json"]).exits(0).codes().is_empty());
    // As where a group starts the server.
    shadow.stop();
    assert!(shadow.run(&["run", "--json"]).codes().is_empty());
}

#[test]
fn the_wrong_server_is_never_taken_for_the_right_one() {
    let mut shadow = Shadow::start(json!({ "home": "/another/project" }));
    shadow.run(&["build"]).exits(2).says("it serves another project, /another/project");
    shadow.configure("project-home = '/another/project'");
    shadow.run(&["build", "ap"]).exits(2).says("did you mean `app`?");
    shadow.project.write(".shadow-cljs/server.token", "of-an-earlier-start");
    shadow.run(&["build"]).exits(2).says("denied access");
    fs::remove_file(shadow.project.path(".shadow-cljs/server.token")).unwrap();
    shadow.run(&["build"]).exits(0).says("app: built in 0.4 s");

    shadow.stop();
    shadow.project.write("src/app.cljs", "(ns app) 2");
    shadow.run(&["run"]).exits(2).says("`app` is stale").says("npx shadow-cljs watch app");
    fs::remove_dir_all(shadow.project.path(".shadow-cljs")).unwrap();
    shadow.run(&["status"]).exits(4).says("http.port gives no port");
}

#[test]
fn a_project_can_respell_the_protocol_and_move_the_port_files() {
    let shadow = Shadow::start(json!({ "namespace": "next" }));
    fs::rename(shadow.project.path(".shadow-cljs"), shadow.project.path("cache")).unwrap();
    shadow.project.write("shadow-cljs.edn", ";; The app\n{:builds {:app {}}\n :cache-root \"cache\"}");
    let names = [
        ("sync-request", "db-sync-init!"),
        ("sync", "db-sync"),
        ("builds", "builds"),
        ("build-id", "build-id"),
        ("build-status", "build-status"),
    ];
    shadow.configure(&names.map(|(key, name)| format!("spellings.{key} = ':next/{name}'\n")).concat());
    shadow.run(&["status"]).says("app: succeeded");
    shadow.configure("spellings.snyc = ':a'");
    shadow.run(&["status"]).exits(2).says("unknown field `snyc`");
}

#[test]
fn a_failure_inside_a_successful_reply_is_no_value() {
    let shadow = Shadow::start(json!({}));
    let eval =
        |answer: &str| shadow.behave(json!({ "runtimes": [7], "answer": answer })).run(&["eval", "(f \"é\\n\")"]);
    assert_eq!(eval(r#"{:results ["{:a 1}"] :err ""}"#).exits(0).stdout, "{:a 1}\n");
    assert_eq!((shadow.told("evaluated"), shadow.told("in")), (vec![json!("(f \"é\\n\")")], vec![json!(7)]));
    eval("nil").exits(4).says("not watching the build :app");
    eval(r#"{:results [] :err "" :read-ex #error {:cause "Unexpected EOF" :trace [[a.b$c invoke "b.clj" 1]]}}"#)
        .exits(1)
        .says("Unexpected EOF");
    eval(r#"{:results [":repl/exception!"] :err "Error: boom"}"#).exits(1).says("Error: boom");
    eval(r#"{:results ["nil"] :err "WARNING: undeclared Var"}"#).exits(1).says("undeclared Var");
    shadow.run(&["eval", "(a) (b)"]).exits(1).says("more than one form");
    assert_eq!(shadow.told("evaluated").len(), 5);
}

#[test]
fn doctor_lists_runtimes_and_eval_refuses_to_guess_among_them() {
    let mut shadow = Shadow::start(json!({ "runtimes": [7, 8], "answer": "{:results [\"nil\"]}" }));
    shadow.run(&["eval", "1"]).exits(4).says("2 runtimes are attached");
    let ran = shadow.run(&["doctor", "--json"]).exits(0).says(".shadow-cljs/nrepl.port");
    assert_eq!(ran.codes(), ["ambiguous-runtimes"]);
    assert_eq!(ran.json()["runtimes"][1], json!({ "id": "8", "build": "app", "description": "A browser" }));

    shadow.stop();
    let ran = shadow.run(&["doctor", "--json"]).exits(4);
    for (name, reason) in
        [("build tool", "relay at 127.0.0.1"), ("runtime", "nREPL at 127.0.0.1"), ("inventory", "relay")]
    {
        let port = port(&ran, name);
        assert!(port["state"] == "down" && port["reason"].as_str().unwrap().contains(reason), "{port}");
        assert!(port["remedy"].as_str().unwrap().contains("shadow-cljs watch"));
    }
}

#[test]
fn the_nrepl_client_talks_to_a_real_server() {
    let shadow = Shadow::start(json!({ "nbb": true, "runtimes": [7] }));
    assert_eq!(shadow.run(&["eval", r#"(str "é\"" (+ 1 2))"#]).exits(0).stdout, "é\"3\n");
    assert_eq!(shadow.run(&["eval", r#"(apply str (repeat 300000 "é"))"#]).exits(0).stdout.len(), 600_001);
    shadow.run(&["eval", r#"(throw (js/Error. "boom"))"#]).exits(1).says("boom");
    shadow.configure("spellings.evaluate = 'no.such/api'");
    shadow.run(&["eval", "1"]).exits(4).says("could not run shadow-cljs's API");
}

#[test]
fn a_run_is_pinned_to_its_own_pages_while_a_decoy_tab_is_open() {
    let shadow = Shadow::start(json!({}));
    let holding = "Feature: F\nScenario: S\n* I open the browser to '/?99'\n* I wait 170 seconds";
    let other = Project::new(&[("features/a.feature", holding)]);
    let mut decoy = other.spawn(&["run", "--base-url", &shadow.url]);
    decoy.wait_until("the decoy is attached", || !shadow.told("attached").is_empty());
    let count = "(:count @re-frame.db/app-db)";
    assert_eq!(shadow.run(&["eval", count]).exits(0).stdout, "99\n");

    shadow.scenarios(
        "Scenario: Two subjects, and a navigation
           * alice opens the browser to '/?1'
           * bob opens the browser to '/?10'
           * alice dispatches '[:add 2]'
           * alice expects subscription '[:count]' to satisfy '(= v 3)'
           * bob expects app-db '[:count]' to satisfy '(= v 10)'
           * alice opens the browser to '/?5'
           * alice expects subscription '[:count]' to satisfy '(= v 5)'
         Scenario: The decoy's state is not hers
           * alice opens the browser to '/?1'
           * alice dispatches '[:add 0]'
           * alice expects app-db '[:count]' to satisfy '(= v 99)' within 1 second
         Scenario: A predicate that does not parse
           * alice opens the browser to '/?1'
           * alice expects app-db '[:count]' to satisfy '(= v 1'",
    );
    assert_eq!(shadow.run(&["run", "--json"]).exits(1).statuses(), ["passed", "failed", "failed"]);
    assert_eq!(shadow.run(&["eval", count]).exits(0).stdout, "99\n");
    assert_eq!(shadow.run(&["eval", "--at", "/?4", count]).exits(0).stdout, "4\n");
    // re-frame 1.4.7 has neither.
    assert!(!["with-frame", "app-db-value"].iter().any(|name| shadow.project.read("told.jsonl").contains(name)));
    let asked = |op: &str| shadow.told("nrepl").iter().filter(|it| *it == op).count();
    decoy.wait_until("every session is closed", || asked("close") == asked("clone"));
}

#[test]
fn a_dead_nrepl_never_passes() {
    let shadow = Shadow::start(json!({}));
    shadow.scenarios("Scenario: S\n* I open the browser to '/?1'\n* I expect app-db '[:count]' to satisfy 'any?'");
    // The port has gone to something else.
    shadow.project.write(".shadow-cljs/nrepl.port", shadow.project.read(".shadow-cljs/http.port"));
    assert_eq!(shadow.run(&["run", "--json"]).exits(4).says("nREPL at 127.0.0.1").statuses(), ["error"]);
    fs::remove_file(shadow.project.path(".shadow-cljs/nrepl.port")).unwrap();
    assert_eq!(shadow.run(&["run", "--json"]).exits(4).says("nrepl.port gives no port").statuses(), ["error"]);
}
