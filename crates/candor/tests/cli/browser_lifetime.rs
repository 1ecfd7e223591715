//! Finding, starting and losing the browser, and what is left when a run ends.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    thread,
    time::{Duration, Instant},
};

use crate::support::{
    App, Project, Ran, Running,
    processes::{Process, kill, members, processes},
    repository,
};

const OPENS: &str = "Feature: F\nScenario: Opens\n* I open the browser to 'about:blank'\n";

/// It says when it is there, and then waits for what never comes.
const WAITS: &str =
    "Scenario: Waits\n* I open the browser to '/waiting'\n* I should see 'Nothing' within 120 seconds\n";
const PASSES: &str = "Scenario: Passes\n* I open the browser to '/hello'\n* I should see 'Hello'\n";

#[test]
fn without_a_browser_the_run_is_degraded_and_says_how_to_get_one() {
    let project = Project::new(&[("features/a.feature", OPENS)]);
    let bare = |variables: &[(&str, &str)], arguments: &[&str]| {
        let mut command = project.command(&[&["run", "--json"], arguments].concat());
        command
            .env_clear()
            .env("HOME", project.root())
            .env("PATH", project.path("bin"))
            .envs(variables.iter().copied());
        let ran = Ran::of(&mut command).exits(4);
        assert_eq!(ran.statuses(), ["error"]);
        ran
    };
    let stand_in = |path: &str, name: &str| {
        project.write(path, format!("#!/bin/sh\necho \"I am {name}\" >&2\nexit 1\n"));
        fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    };

    // An installed application is found wherever PATH points.
    if !cfg!(target_os = "macos") {
        bare(&[], &[]).says("found no browser").says("apt-get install chromium-headless-shell");
    }
    bare(&[("CANDOR_BROWSER", "/no/such")], &[]).says("no browser at /no/such, which CANDOR_BROWSER names");

    // Each of these is preferred to those before it. None starts, so the message quotes it.
    for (path, name) in [
        ("bin/google-chrome", "a full browser"),
        (
            ".cache/puppeteer/chrome-headless-shell/linux-1.2/chrome-headless-shell-linux64/chrome-headless-shell",
            "Puppeteer's",
        ),
        (".cache/ms-playwright/chromium_headless_shell-999/chrome-linux/headless_shell", "Playwright's"),
        (".cache/ms-playwright/chromium_headless_shell-1000/chrome-linux/headless_shell", "a newer one"),
        ("bin/chromium-headless-shell", "the shell on PATH"),
    ] {
        stand_in(path, name);
        bare(&[], &[]).says("did not start").says(&format!("I am {name}"));
    }
    bare(&[], &["--headed"]).says("I am a full browser");
    bare(&[("CANDOR_BROWSER", "chromium-headless-shell")], &["--headed"]).says("--headed needs a full browser");
    bare(&[("CANDOR_BROWSER", "google-chrome")], &[]).says("I am a full browser");
    stand_in("tools/my browser", "the project's own");
    project.write("candor.toml", "[interfaces.web]\nexecutable = 'tools/my browser'");
    bare(&[("CANDOR_BROWSER", "google-chrome")], &[]).says("I am the project's own");
}

#[test]
fn the_options_in_the_manual_take_effect() {
    let page = fs::read_to_string(repository().join("docs/browsers.md")).unwrap();
    let config = page.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    let feature = "Feature: F\nScenario: Phone
        * I open the browser to 'data:text/html,<script>document.write(innerWidth, `x`, innerHeight)</script>'
        * I should see '390x844'";
    Project::new(&[("features/a.feature", feature), ("candor.toml", config)]).run(&["run"]).exits(0);
}

#[test]
fn bad_options_are_refused_before_the_run() {
    let config = "[interfaces.web]\nisolation = 'none'\nviewport = '800x600'\nignore-requests = ['(']\n";
    let ran = Project::new(&[("features/a.feature", OPENS), ("candor.toml", config)]).run(&["run", "--json"]).exits(2);
    let lines: Vec<_> = ran.diagnostics().iter().map(|diagnostic| diagnostic["line"].clone()).collect();
    assert_eq!(lines, [2, 3, 4], "{ran}");
    ran.says("fresh").says("width = 1280").says("not a valid regular expression");
}

#[test]
fn an_app_that_refuses_connections_gives_no_verdict() {
    let app = App::start();
    // The port of a connection's near end is taken, and nothing listens on it.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connection = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let closed = format!("http://{}/", connection.local_addr().unwrap());
    let scenarios = format!(
        "Scenario: Opens it\n* I open the browser to '{closed}'\n\
         Scenario: Follows a link\n* I open the browser to '/link?{closed}'\n* I click the 'Go' link\n* I should not see 'Oops'\n\
         {PASSES}"
    );
    let ran = app.run("", &scenarios).exits(4).says("start the app first");
    assert_eq!(ran.statuses(), ["error", "error", "passed"]);
    for name in ["Opens it", "Follows a link"] {
        assert!(ran.scenario(name).to_string().contains("the connection was refused"), "{ran}");
    }
}

#[test]
fn a_killed_renderer_or_browser_costs_one_scenario() {
    let app = App::start();
    // A page that is lost shows nothing, and that is no absence.
    let denies = WAITS.replace("should see 'Nothing' within", "should not see 'Nothing' for");
    let mut running = app.spawn("", &[denies.as_str(), WAITS, PASSES].concat());
    let browser = browser_when_waiting(&app, &mut running, 1);
    let renderers = members(browser).into_iter().filter(|process| process.command.contains("--type=renderer"));
    renderers.for_each(|renderer| kill(&renderer.id.to_string()));
    assert_eq!(browser_when_waiting(&app, &mut running, 2), browser);
    kill(&format!("-{browser}"));
    let ran = running.finish().exits(4).says("the page crashed").says("the browser died");
    assert_eq!(ran.statuses(), ["error", "error", "passed"]);
}

#[test]
fn no_process_and_no_file_outlives_an_interrupt_or_a_kill() {
    for (executable, signal, code) in
        [("chromium-headless-shell", "INT", 130), ("chromium-headless-shell", "KILL", 137), ("chromium", "INT", 130)]
    {
        let mut app = App::start();
        let temporary = app.project.path("tmp");
        fs::create_dir(&temporary).unwrap();
        app.project.set_env("TMPDIR", &temporary);
        let mut running = app.spawn(&format!("[interfaces.web]\nexecutable = '{executable}'"), WAITS);
        let browser = browser_when_waiting(&app, &mut running, 1);
        let files = || fs::read_dir(&temporary).unwrap().count();
        assert!(members(browser).len() > 1 && files() == 1);
        running.signal(signal);
        running.finish().exits(code);
        let start = Instant::now();
        while !members(browser).is_empty() || files() > 0 {
            assert!(start.elapsed() < Duration::from_secs(60), "{executable} outlived SIG{signal}");
            thread::sleep(Duration::from_millis(20));
        }
    }
}

/// The browser's process group, once the page of [`WAITS`] has been opened `times` times.
fn browser_when_waiting(app: &App, running: &mut Running, times: usize) -> u32 {
    running.wait_until("the page is open", || app.told().len() == times);
    let is_browser = |it: &Process| it.parent == running.id() && it.command.contains("--remote-debugging-pipe");
    processes().into_iter().find(is_browser).expect("Candor has started a browser").group
}
