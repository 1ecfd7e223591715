//! `candor init`, in each kind of folder. `packages.rs` runs the project that an empty one gets.

use std::net::TcpListener;

use serde_json::json;

use crate::support::{Project, Ran};

const PAGE: &str = "<!doctype html><h1>Hello</h1>";

fn init(project: &Project, kind: &str) -> Ran {
    let ran = project.run(&["init", "--json"]).exits(0);
    assert_eq!(ran.json()["kind"], kind, "{ran}");
    ran
}

fn config(project: &Project) -> toml::Table {
    project.read("candor.toml").parse().unwrap()
}

fn run(project: &Project) -> Ran {
    project.write("candor.toml", project.read("candor.toml") + "[timing]\ndeadline-ms = 30000\n");
    let ran = project.run(&["run", "--json"]);
    assert_eq!(ran.codes(), [""; 0], "{ran}");
    ran
}

fn with_scripts(scripts: serde_json::Value) -> Project {
    Project::new(&[("package.json", &json!({ "scripts": scripts }).to_string()), (".git/HEAD", "")])
}

#[test]
fn a_new_folder_gets_a_tidy_project_and_a_second_time_changes_nothing() {
    let project = Project::new(&[]);
    project.run(&["init", "my app"]).exits(0).says("cd 'my app'\n  candor run");
    project.run(&["fmt", "--check"]).exits(0);
    project.run(&["run", "--dry-run", "my app"]).exits(0);
    assert_eq!(project.read("my app/.gitignore"), ".candor/\n");

    project.write("my app/candor.toml", "# mine");
    project.write("my app/features/candor.d.ts", "// mine");
    project.run(&["init", "my app"]).exits(0).never_says("created").never_says("extended");
    assert_eq!(project.read("my app/candor.toml") + &project.read("my app/features/candor.d.ts"), "# mine// mine");
}

#[test]
fn a_static_site_passes_until_its_page_is_gone() {
    let project = Project::new(&[("public/index.html", PAGE), (".gitignore", "dist\r\n*.log")]);
    init(&project, "static");
    assert_eq!(project.read(".gitignore"), "dist\r\n*.log\r\n.candor/\r\n");
    assert_eq!(config(&project)["run"]["max-parallel"].as_str(), Some("auto"));
    assert_eq!(run(&project).exits(0).statuses(), ["passed"; 2]);
    assert!(project.path(".candor/report.html").is_file());

    std::fs::remove_file(project.path("public/index.html")).unwrap();
    project.run(&["run", "--name", "answers"]).exits(1);
}

#[test]
fn a_server_of_the_projects_own_is_started_and_its_source_is_not_loaded_as_steps() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let server = format!(
        "const database = {{ port: 5432 }}
require('node:http').createServer((_, to) => to.end('Hello')).listen(process.env.UNSET?.PORT || {port}, 'localhost')"
    );
    let project = with_scripts(json!({ "dev": "tsc --watch", "start": "node server" }))
        .with("server.js", server)
        .with("public/index.html", PAGE)
        .with("features/cart/index.js", "throw new Error('part of the app')");
    init(&project, "dev-server");
    assert!(config(&project)["run"].get("max-parallel").is_none());
    assert!(project.path("acceptance/home.feature").is_file());
    assert_eq!(run(&project).exits(0).statuses(), ["passed"; 2]);
}

#[test]
fn the_port_is_the_scripts_the_configs_or_the_tools() {
    let vite = "export default {\n  preview: { port: 4000 },\n  // port: 4001\n  server: { hmr: { port: 4002 }, port: 4003 } }";
    for (scripts, file, name, port) in [
        (json!({ "dev": "vite" }), ("index.html", PAGE), "dev", 5173),
        (json!({ "dev": "vite" }), ("vite.config.ts", vite), "dev", 4003),
        (json!({ "dev": "vite --port=4004" }), ("vite.config.ts", vite), "dev", 4004),
        (json!({ "dev": "next dev --turbopack -p 4005", "start": "next start" }), ("a", ""), "dev", 4005),
        (json!({ "start": "react-scripts start" }), (".env", "DB_PORT=5432\r\nPORT=4006\r\n"), "start", 4006),
        (json!({ "start": "ng serve" }), ("angular.json", "{}"), "start", 4200),
        (json!({ "dev": "webpack --watch", "serve": "webpack serve" }), ("a", ""), "serve", 8080),
        (
            json!({ "dev": "concurrently \"node api --port 81\" \"npm:web\"", "web": "astro dev" }),
            ("a", ""),
            "dev",
            4321,
        ),
        (json!({ "dev": "vite build --watch", "start": "http-server build" }), ("a", ""), "start", 8080),
        (json!({ "dev": "npm run web -- --port 4008", "web": "vite" }), ("a", ""), "dev", 4008),
        (json!({ "start": "PORT=4007 ./run" }), ("a", ""), "start", 4007),
    ] {
        let project = with_scripts(scripts.clone()).with(file.0, file.1);
        assert_eq!(init(&project, "dev-server").codes(), [""; 0]);
        let (group, url) = (&config(&project)["group"][0], format!("http://localhost:{port}"));
        assert_eq!(group["start"]["command"][2].as_str(), Some(name), "{scripts}");
        assert_eq!([group["base-url"].as_str(), group["start"]["ready"].as_str()], [Some(&*url); 2], "{scripts}");
        project.run(&["run", "--dry-run"]).exits(0);
    }
}

#[test]
fn the_package_manager_is_the_workspaces() {
    let app = r#"{ "scripts": { "dev": "vite" }, "devDependencies": { "vite": "7" } }"#;
    for (file, text, manager) in [
        ("pnpm-lock.yaml", "", "pnpm"),
        ("yarn.lock", "", "yarn"),
        ("bun.lock", "", "bun"),
        ("README.md", "", "npm"),
        ("package.json", "\u{feff}{ \"packageManager\": \"yarn@4.1.0\" }", "yarn"),
    ] {
        let project =
            with_scripts(json!({})).with("package-lock.json", "").with("web/package.json", app).with(file, text);
        project.run(&["init", "web"]).exits(0).says(&format!("{manager} install"));
        assert!(project.read("web/candor.toml").contains(&format!(r#"["{manager}", "run", "dev"]"#)), "{file}");
    }
}

#[test]
fn a_guess_is_called_one() {
    let django = with_scripts(json!({ "dev": "vite" })).with("manage.py", "");
    assert_eq!(init(&django, "running").says("localhost:8000").codes(), ["check-config"]);
    django.run(&["run", "--dry-run"]).exits(0);
    assert_eq!(init(&with_scripts(json!({ "start": "mkdocs serve" })), "dev-server").codes(), ["check-config"]);

    let told = Project::new(&[("manage.py", "")]);
    assert_eq!(told.run(&["init", "--json", "--base-url", "http://localhost:8000/"]).exits(0).codes(), [""; 0]);
    assert_eq!(config(&told)["interfaces"]["web"]["base-url"].as_str(), Some("http://localhost:8000/"));
}

#[test]
fn a_cucumber_suite_runs_as_its_script_or_its_config_says() {
    let feature = "Feature: F\nScenario: S\n* it works\n";
    let code = "require('@cucumber/cucumber').Given('it works', () => {})";
    let script = "cross-env A=1 cucumber-js -f progress -r ts-node/register --require 'glue/**/*.js' --tags 'not @wip' specs && echo done";
    let by_script = with_scripts(json!({ "test": script })).with("specs/a.feature", feature).with("glue/a.js", code);
    assert_eq!(init(&by_script, "cucumber-js").says("--tags not @wip").codes(), ["cucumber-option"]);
    assert_eq!(run(&by_script).exits(0).statuses(), ["passed"]);

    let settings = r#"{ "default": { "require": ["glue"] } }"#;
    let by_config = Project::new(&[("cucumber.json", settings), ("features/a.feature", feature), ("glue/a.js", code)]);
    init(&by_config, "cucumber-js");
    init(&by_config, "configured");
    assert_eq!(std::fs::read_dir(by_config.path("features")).unwrap().count(), 1);
    assert_eq!(run(&by_config).exits(0).statuses(), ["passed"]);
}

#[test]
fn what_cannot_be_read_or_written_is_named() {
    let project = Project::new(&[("package.json", "{\n  \"name\": \"a\",\n}")]);
    let ran = project.run(&["init", "--json"]).exits(2);
    assert_eq!((&ran.diagnostics()[0]["file"], &ran.diagnostics()[0]["line"]), (&json!("package.json"), &json!(3)));
    assert!(!project.path("candor.toml").exists());

    let project = Project::new(&[("index.html", PAGE), ("features", "a file")]);
    project.run(&["init"]).exits(2).says("features/home.feature cannot be written");
    assert_eq!(project.read("features"), "a file");
}
