//! `candor doctor` and `candor eval`, with the `browser` toolchain.

use serde_json::Value;

use crate::support::{App, Project, Ran};

const OPENS: &str = "Feature: F\nScenario: S\n* I open the browser to '/'\n";

fn ports(ran: &Ran) -> Vec<String> {
    let describe = |port: &Value| format!("{} {}", port["name"].as_str().unwrap(), port["state"].as_str().unwrap());
    ran.json()["ports"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn doctor_tells_where_settings_came_from_and_what_is_up() {
    let app = App::start();
    let url = app.url.replace("//", "//ann:hunter2@");
    app.project.write("candor.toml", format!("[run]\nkeep-results = 3\n[interfaces.web]\nbase-url = '{url}'"));
    app.project.write(
        "e2e/candor.toml",
        "inherit = true\n[build.app]\nenv.API_TOKEN = 'hunter2'
         command = ['make', '--api-key', 'hunter2', 'CLIENT_SECRET=hunter2', 'https://a.test/?v=1&token=hunter2']",
    );
    let ran = app.project.run(&["doctor", "--json", "--config", "e2e"]).exits(0).never_says("hunter2");
    assert_eq!(ports(&ran), ["plan idle", "node up", "interface web up", "base URL up", "build tool up", "runtime up"]);
    let settings = ran.json()["settings"].as_array().unwrap().clone();
    let source = |key: &str| settings.iter().find(|it| it["key"] == key).unwrap()["source"].clone();
    let sources = ["run.keep-results", "inherit", "toolchain.kind"].map(source);
    assert_eq!(sources, ["candor.toml:2", "e2e/candor.toml:1", "default"]);
}

#[test]
fn doctor_gives_a_reason_and_a_remedy_for_all_that_is_down() {
    let gone = App::start().url.clone();
    let config = format!(
        "[toolchain]\nkind = 'vite'\n[interfaces.web]\nbase-url = '{gone}'\nexecutable = './chrome'
         [interfaces.fox]\ntype = 'web'\nadapter = 'webdriver'\nbrowser = 'firefox'\ndriver = './geckodriver'"
    );
    let project = Project::new(&[("candor.toml", &config), ("features/a.feature", OPENS), ("features/steps.js", "")]);
    let project = project.with_env("PATH", "");
    let ran = project.run(&["doctor", "--json"]).exits(4);
    let names = ["plan", "node", "interface web", "base URL", "interface fox", "build tool", "runtime"];
    assert_eq!(ports(&ran), names.map(|name| format!("{name} down")));
    let found = ran.json()["ports"].as_array().unwrap().clone();
    assert!(found.iter().all(|port| port["remedy"].is_string()), "{ran}");
    assert!(found[5..].iter().all(|port| port["reason"] == "unknown toolchain `vite`"));
    project.run(&["doctor"]).exits(4).says("down  node").says("Install Node 20").says("no browser at ./chrome");
}

#[test]
fn eval_builds_the_app_opens_it_and_prints_the_value() {
    let config = "[timing]\ndeadline-ms = 30000\n[[group]]\nlabel = 'app'\nserve = 'dist'
        [build.app]\ncommand = ['cp', '-R', 'src/.', 'dist']\nsources = ['src']\noutput = ['dist']";
    let project = Project::new(&[("candor.toml", config), ("src/index.html", "<title>Shop</title>")]);
    let ran = project.run(&["eval", "--json", "Promise.resolve(\n[document.title, '{unique}'])"]).exits(0);
    assert_eq!(ran.json()["value"], r#"["Shop","{unique}"]"#);
    let long = project.run(&["eval", "Array(1000).fill('word')"]).exits(0).json();
    assert_eq!(long, Value::from(vec!["word"; 1000]));
    project.run(&["eval", "missing.name"]).exits(1).says("missing is not defined");
    project.run(&["eval", "--group", "shop", "1"]).exits(2).says("app");
}
