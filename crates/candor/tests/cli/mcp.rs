//! `candor mcp`: with the official client, and with one that misbehaves.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::support::{
    Project, Ran,
    processes::{Process, members, processes},
    repository,
};

pub fn shop() -> Project {
    Project::fixture("live").with_env("SHOP_PASSWORD", "open-sesame")
}

fn agent(script: &str) -> Project {
    let project = shop().with_node_modules().with_env("CANDOR", crate::BINARY);
    let project = project.with_env("MANUAL", repository().join("docs/agents.md"));
    Ran::of(&mut project.program("node", &[&format!("agent/{script}.mjs")])).exits(0);
    project
}

#[test]
fn the_official_client_explores_a_page_writes_a_scenario_and_runs_it() {
    agent("explores");
}

#[test]
fn each_name_in_an_outline_finds_its_own_element() {
    let outline = agent("names").read("outline.txt");
    insta::assert_snapshot!(outline.split_once('\n').unwrap().1);
}

#[test]
fn a_session_has_what_a_scenario_has_and_lives_through_edits() {
    agent("lifecycle");
}

#[test]
fn a_warm_group_restarts_after_edits_and_its_failures_are_told() {
    agent("warm");
}

#[test]
fn an_after_that_fails_as_the_client_leaves_is_in_the_exit_code() {
    let code = "const { Given, After } = require('@cucumber/cucumber')
        Given('nothing', () => {})
        After(() => { throw new Error('no database') })";
    let project = Project::new(&[("features/steps.cjs", code)]);
    let mut server = project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let client =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    let step = json!({ "name": "step", "arguments": { "steps": "nothing" } });
    for (method, params) in [("initialize", client), ("tools/call", step)] {
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params })).unwrap();
        output.next().unwrap().unwrap();
    }
    drop(input);
    assert_eq!(server.wait().unwrap().code(), Some(4));
}

#[test]
fn what_a_before_all_starts_is_never_up_twice_beside_a_session() {
    agent("once");
}

#[test]
fn the_other_commands_are_tools() {
    agent("machinery");
}

#[test]
fn malformed_requests_get_errors_and_a_client_that_vanishes_leaves_nothing() {
    let project = shop();
    let mut server = project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |line: &[u8]| {
        input.write_all(&[line, b"\n"].concat()).unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()
    };
    let request = |method: &str, params: Value| {
        json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }).to_string().into_bytes()
    };
    let call = |name: &str, arguments: Value| request("tools/call", json!({ "name": name, "arguments": arguments }));

    assert_eq!(ask(b"hello")["error"]["code"], -32700);
    let client =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    assert_eq!(ask(&request("initialize", client))["result"]["serverInfo"]["name"], "candor");
    assert_eq!(ask(&call("reset", json!({ "tags": ["@hook=journal"] })))["result"]["isError"], false);
    assert_eq!(ask(&call("step", json!({ "steps": "I open the browser to '/'" })))["result"]["isError"], false);
    for unreadable in [&b"{\"id\": 1"[..], b"\xff\xfe", &vec![b'['; 5 << 20], &vec![b'['; 10_000]] {
        assert_eq!(ask(unreadable)["error"]["code"], -32700);
    }
    let shapeless = ask(br#"{"id": 9, "method": 3}"#);
    assert_eq!((&shapeless["id"], &shapeless["error"]["code"]), (&json!(9), &json!(-32600)));
    assert_eq!(ask(&request("no/such", json!({})))["error"]["code"], -32601);
    assert!(ask(&request("tools/call", json!({ "name": 5 })))["error"].is_object());
    assert!(ask(&call("stpe", json!({})))["error"]["message"].as_str().unwrap().contains("`step`"));
    for (name, wrong) in [("step", json!({})), ("step", json!({ "steps": 1 })), ("run", json!({ "tag": "@a" }))] {
        let answer = ask(&call(name, wrong));
        assert_eq!(answer["result"]["structuredContent"]["diagnostics"][0]["code"], "usage", "{answer}");
    }
    assert_eq!(ask(&call("step", json!({ "steps": "I should see 'Milk'" })))["result"]["isError"], false);

    input
        .write_all(&[call("step", json!({ "steps": "it hangs after writing 'mark'" })), b"\n".into()].concat())
        .unwrap();
    until(|| project.path("mark").exists());
    let children: Vec<Process> = processes().into_iter().filter(|it| it.parent == server.id()).collect();
    assert!(children.len() >= 3, "a watchdog, a browser and a step host");
    drop((input, output));
    assert_eq!(server.wait().unwrap().code(), Some(0));
    assert_eq!(project.read("journal.txt"), "before\nafter\n");
    until(|| children.iter().all(|child| members(child.id).is_empty()));
}

#[track_caller]
fn until(holds: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed().as_secs() < 200, "waited in vain");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
