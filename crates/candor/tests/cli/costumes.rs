//! Costumes: making one in a visible browser, wearing it, and the wardrobe's guards.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::fs::{PermissionsExt, symlink},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use crate::support::{App, Project, Ran};

const WEARS: &str = "[subjects.guest]\n[subjects.payer]\nwears = 'finance'\n";
const INIT: [&str; 4] = ["costume", "init", "finance", "--json"];
const LABEL: &str = ".candor/wardrobe/finance/costume.json";

/// A screen for visible browsers.
struct Display(Child);

impl Display {
    fn start(project: &mut Project) -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        project.set_env("DISPLAY", format!(":{number}"));
        Self(server)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        signal("TERM", &self.0.id().to_string());
        let _ = self.0.wait();
    }
}

fn signal(name: &str, target: &str) {
    Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]).status().unwrap();
}

/// A project whose costume has a label and nothing else, which is all that a plan looks at.
fn labelled() -> Project {
    let feature = "Feature: F\nScenario: S\n* payer opens the browser to 'about:blank'\n";
    Project::new(&[("candor.toml", WEARS), ("features/a.feature", feature), (LABEL, r#"{ "version": 1 }"#)])
}

fn plan(project: &Project) -> Ran {
    project.run(&["run", "--dry-run", "--json"])
}

#[test]
fn a_costume_stays_signed_in_across_runs_and_the_death_of_its_browser() {
    let mut app = App::of("signing-in");
    let _display = Display::start(&mut app.project);
    let mut init = app.project.spawn(&[&INIT[..], &[&format!("{}/person", app.url)]].concat());
    let jar = app.project.path(".candor/wardrobe/finance/cookies.json");
    init.wait_until("the person has signed in", || {
        app.told().len() == 2
            && fs::read_to_string(&jar).is_ok_and(|jar| jar.contains("person") && jar.contains("lasting"))
    });
    app.project.write("may-close", "");
    assert_eq!(init.finish().exits(0).json()["name"], "finance");
    let mode = fs::metadata(app.project.path(".candor/wardrobe")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);
    app.project.program("git", &["init", "--quiet"]).status().unwrap();
    Ran::of(&mut app.project.program("git", &["status", "--porcelain", "--untracked-files"]))
        .exits(0)
        .never_says(".candor");

    let scenarios = "
        Scenario: Is signed in
          * payer has the cookies 'lasting=1 user=person'
          * guest has the cookies 'none'
          * payer opens the browser to '/tokens'
          * payer should see 'Local person'
          * payer opens the browser to '/become?user=renewed'
        Scenario: Loses the browser
          * payer opens the browser to '/tell?that=waiting'
          * payer should see 'Nothing' within 120 seconds
        Scenario: Goes on
          * payer has the cookies 'lasting=1 user=renewed'
          * payer opens the browser to '/become?user=last'";
    let mut running = app.spawn(&format!("run.max-parallel = 2\n{WEARS}"), scenarios);
    running.wait_until("the second scenario waits", || app.told().len() == 4);
    app.project.run(&["run", "--name", "Goes on", "--base-url", &app.url]).exits(4).says("in use by another Candor");
    app.project.run(&["costume", "destroy", "finance"]).exits(4).says("in use by another Candor");
    let listed = Ran::of(Command::new("ps").args(["-Aww", "-o", "ppid=,pid=,command="])).stdout;
    let children = listed.lines().filter_map(|line| line.trim().strip_prefix(&format!("{} ", running.id())));
    let browsers: Vec<_> = children.filter(|line| line.contains("wardrobe/finance")).collect();
    assert!(browsers.len() == 1 && browsers[0].contains("--remote-debugging-pipe"), "{browsers:?}");
    signal("KILL", &format!("-{}", browsers[0].split_whitespace().next().unwrap()));
    let ran = running.finish().exits(4).says("the browser died");
    assert_eq!(ran.statuses(), ["passed", "error", "passed"], "{ran}");
    assert_eq!(ran.scenario("Goes on")["serial"], "payer wears the costume `finance`");

    let worn = "guest has the cookies 'none'\npayer has the cookies 'lasting=1 user=last'";
    crate::repl::piped(&app.project, &format!("--base-url {}", app.url), worn).exits(0);
    app.run(WEARS, "Scenario: Later\n* payer has the cookies 'lasting=1 user=last'").exits(0);
    assert_eq!(app.told(), ["in person", "visible", "become renewed", "waiting", "become last"]);
}

#[test]
fn enter_keeps_a_costume_and_an_interrupt_does_not() {
    let mut app = App::of("signing-in");
    let _display = Display::start(&mut app.project);
    app.project.write("candor.toml", format!("{WEARS}[interfaces.web]\nbase-url = '{}'", app.url));
    let init = [&INIT[..], &["/person"]].concat();
    let costumes = || app.project.run(&["costume", "list", "--json"]).exits(0).json()["costumes"].clone();

    let mut interrupted = app.project.spawn(&init);
    interrupted.wait_until("the person has signed in", || app.told().len() == 2);
    interrupted.signal("INT");
    interrupted.finish().exits(130);
    assert_eq!(costumes(), json!([]));

    let mut command = app.project.command(&init);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while app.told().len() < 4 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let _ = child.stdin.take().unwrap().write_all(b"\n");
    let answer: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answer["exit_code"], 0, "{answer}");
    let url = format!("{}/person", app.url);
    assert_eq!(costumes(), json!([{ "name": "finance", "url": url, "worn_by": ["payer"], "usable": true }]));
    app.run(WEARS, "Scenario: S\n* payer has the cookies 'lasting=1 user=person'").exits(0);

    app.project.run(&["costume", "destroy", "finance", "--json"]).exits(0);
    assert!(!app.project.path(".candor/wardrobe/finance").exists());
    app.project.run(&["costume", "destroy", "finance"]).exits(2).says("there is no costume");
}

#[test]
fn the_plan_refuses_a_costume_that_cannot_be_worn() {
    let project = labelled();
    plan(&project).exits(0);
    project.write("candor.toml", WEARS.replace("finance", "finanse"));
    let ran = plan(&project).exits(2).says("did you mean `finance`").says("candor costume init finanse");
    assert_eq!(ran.diagnostics()[0]["line"], 3);

    project.write("candor.toml", WEARS.replace("guest]", "guest]\nwears = 'finance'"));
    project.write("features/b.feature", "Feature: F\nScenario: S\n* payer goes back\n* guest goes back\n");
    assert_eq!(plan(&project).exits(2).codes(), ["shared-costume"]);

    for (label, cause) in [(r#"{ "version": 2 }"#, "format version 2"), ("{", "unreadable costume.json")] {
        let project = labelled().with(LABEL, label);
        plan(&project).exits(2).says(cause);
        project.run(&INIT).exits(2).says(cause);
        assert_eq!(project.read(LABEL), label);
    }

    let project = labelled();
    for git in [&["init", "--quiet"][..], &["add", "--force", LABEL]] {
        Ran::of(&mut project.program("git", git)).exits(0);
    }
    plan(&project).exits(2).says("git rm -r --cached .candor/wardrobe");
    project.run(&INIT).exits(2).says("git tracks");
}

#[test]
fn nothing_reaches_outside_the_wardrobe() {
    let project = labelled().with("kept/costume.json", r#"{ "version": 1 }"#);
    let absolute = project.path("kept").display().to_string();
    for name in ["../../kept", "..", ".", "", "finance/..", &absolute, &"x".repeat(65)] {
        for action in ["init", "destroy"] {
            project.run(&["costume", action, name]).exits(2).says("cannot be named");
        }
        project.write("candor.toml", WEARS.replace("finance", name));
        plan(&project).exits(2).says("cannot be named");
    }
    symlink(project.path("kept"), project.path(".candor/wardrobe/link")).unwrap();
    project.write("candor.toml", WEARS.replace("finance", "link"));
    plan(&project).exits(2).says("leads out of the wardrobe");
    project.run(&["costume", "destroy", "link"]).exits(0);
    assert!(project.path("kept/costume.json").exists() && project.path(LABEL).exists());
}

#[test]
fn init_without_a_page_or_a_display_leaves_nothing() {
    let project = Project::new(&[]).with_env("DISPLAY", "").with_env("WAYLAND_DISPLAY", "");
    project.run(&["costume", "init", "finance", "localhost:3000"]).exits(2).says("begin it with http://");
    if cfg!(target_os = "linux") {
        project.run(&INIT).exits(4).says("needs a display");
    }
    assert!(!project.path(".candor/wardrobe/finance").exists());
}
