//! What the `webdriver` adapter refuses, and what it keeps apart.

use std::net::TcpListener;

use crate::support::{
    App, Project,
    processes::{kill, members, processes},
};

/// On a loaded machine a browser can take more than the usual minute to start.
pub const PATIENT: &str = "[run]\nstep-timeout-ms = 240000\n";
const ADAPTER: &str = "[interfaces.web]\nadapter = 'webdriver'\n";

fn project(options: &str, step: &str) -> Project {
    let feature = format!("Feature: A\nScenario: B\n* I open the browser to 'about:blank'\n* {step}\n");
    Project::new(&[("candor.toml", &format!("{ADAPTER}{options}")), ("features/a.feature", &feature)])
}

#[test]
fn what_a_driver_cannot_do_is_refused_in_the_plan() {
    let plan = |options, step| project(options, step).run(&["run", "--dry-run"]);
    plan("", "I should not see 'Error'").exits(0);
    plan("browser = 'webkit'", "I should see 'Hello'").exits(0);
    plan("browser = 'webkit'", "I should not see 'Error'").exits(2).says("`settling`").says("no WebDriver BiDi");
    plan("bidi = false\npage-errors = 'fail'", "I go back").exits(2).says("cannot have `page-errors`");
    plan("color-scheme = 'dark'\npermissions = ['camera']", "I go back").exits(0);
    plan("permissions = ['midi']", "I go back").exits(2).says("Firefox can be given only");
    plan("browser = 'chrome'\ndevice.mobile = true", "I go back").exits(2).says("has `mobile`");
    plan("device.touch = true", "I go back").exits(2).says("cannot have `device`");
    plan("bidi = false\n[subjects.I]\nsigns-in-with = '{who} go back'", "I go back").exits(2).says("`saved-state`");
    plan("url = 'http://127.0.0.1:1'", "I should have downloaded 'a.txt'").exits(2).says("another machine");
    plan("url = 'grid:4444'", "I go back").exits(2).says("`url` of [interfaces.web] is not valid");
    plan("browsr = 'firefox'", "I go back").exits(2).says("`browser`");
    plan("browser = 'webkit'\n[capture]\nconsole = 'on-failure'", "I go back").exits(0).says("capture kind `console`");
}

#[test]
fn a_missing_driver_or_grid_is_an_error_with_its_remedy() {
    project("driver = 'no/such'", "I go back").run(&["run"]).exits(4).says("cargo install geckodriver");
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let ran = project(&format!("url = 'http://ann:sesame@{closed}'"), "I go back").run(&["run"]);
    ran.exits(4).says("cannot be reached").says("check the interface's `url`").never_says("sesame");
}

#[test]
fn firefox_keeps_scenarios_apart_and_gives_evidence() {
    let app = App::start();
    let page = "<body><script>
        document.body.append(`Found [${document.cookie}${localStorage.a ?? ''}] in ${navigator.language}`)
        document.cookie = 'a=1'; localStorage.a = 1; console.log('Logged'); throw new Error('Thrown')</script>";
    app.project.write("pages/visit.html", page);
    app.project.write("pages/board.html", "<h1 draggable=true>Card</h1><h2 style='margin:99px'>Bin</h2>");
    app.project.write("pages/working.html", "<script>new Worker('data:text/javascript,')</script>");
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let visit = "* I open the browser to '/visit'\n* I should see 'Found [] in de-DE'";
    let scenarios = format!(
        "Scenario: First\n{visit}\n* I refresh the page\n* I should see 'Found [a=11]'
         Scenario: Second\n{visit}\n* I should see 'Never' within 1 ms
         Scenario: Drag\n* I open the browser to '/board'\n* I drag the 'Card' heading to the 'Bin' heading
         Scenario: Worker\n* I open the browser to '/working'
         Scenario: Down\n* I open the browser to 'http://{closed}'"
    );
    let kinds = ["screenshot", "page-source", "network", "console"];
    let capture = kinds.map(|kind| format!("{kind} = 'on-failure'")).join("\n");
    let ran = app.run(
        &format!("{PATIENT}{ADAPTER}locale = 'de-DE'\nclock = '2030-12-31T23:59:00Z'\n[capture]\n{capture}"),
        &scenarios,
    );
    assert_eq!(ran.statuses(), ["passed", "failed", "incomplete", "incomplete", "error"], "{ran}");
    assert_eq!(ran.step_statuses("Second"), ["passed", "passed", "failed"]);
    let second = ran.scenario("Second");
    for (kind, held) in kinds.into_iter().zip(["PNG", "Found []", "/visit", "[log] Logged"]) {
        let attachment = second["attachments"].as_array().unwrap().iter().find(|it| it["kind"] == kind);
        let path = attachment.and_then(|it| it["path"].as_str()).unwrap_or_else(|| panic!("no {kind} in {second:#}"));
        assert!(String::from_utf8_lossy(&std::fs::read(app.project.path(path)).unwrap()).contains(held), "{kind}");
    }
    ran.says("Uncaught Error: Thrown").says("the connection was refused").says("has started a worker");
}

#[test]
fn firefox_starts_each_scenario_from_a_copy_of_the_sign_in() {
    signs_in("firefox");
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_chromium_starts_each_scenario_from_a_copy_of_the_sign_in() {
    signs_in("chromium");
}

fn signs_in(browser: &str) {
    let app = App::of("signing-in");
    let config = format!(
        r#"subjects.alice.signs-in-with = "{{who}} logs in as 'alice' with 'open-sesame'"
        subjects.hoarder.signs-in-with = "{{who}} hoards 'write'"
        subjects.guest = {{}}
        {PATIENT}{ADAPTER}browser = '{browser}'"#
    );
    let spoils = "Scenario: Finds its own, and spoils it
        * alice has the tokens 'alice' and 'alice'
        * alice has the cookies 'lasting=1 user=alice'
        * alice opens the browser to '/tokens?scribble'
        * alice opens the browser to '/become?user=other'\n";
    let others = "Scenario: A guest finds nothing\n* guest has the cookies 'none'
        Scenario: Every kind of storage, in a frame of another site too
        * hoarder opens the browser to '/hoard?read'
        * hoarder should see 'Intact, and Intact'";
    app.run(&config, &[spoils, spoils, others].concat()).exits(0);
    assert_eq!(app.told(), ["in alice", "become other", "become other"]);
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_a_stub_that_is_missed_gives_no_verdict() {
    let app = App::start();
    let worker = "onactivate = () => clients.claim()
        onfetch = (event) => event.request.url.endsWith('/own') && event.respondWith(new Response('Worker'))";
    app.project.write("pages/answering.js", worker);
    let page =
        "<script>const load = async (path) => document.body.append(`Got ${await (await fetch(path)).text()}.`)</script>
        <button onclick=\"load('/own')\">Own</button><button onclick=\"load('/kept/data')\">Kept</button>
        <button onclick=\"navigator.serviceWorker.register('/answering.js')\">Install</button>
        <script>navigator.serviceWorker.oncontrollerchange = () => document.body.append('Controlled')</script>";
    app.project.write("pages/loading.html", page);
    let scenario = |first: &str, seen: &str, path: &str, button: &str| {
        format!(
            "Scenario: {button}\n* I open the browser to '/loading'\n* I click the '{first}' button
             * I should see '{seen}'\n* I stub GET '{path}' with status 200\n* I click the '{button}' button
             * I should not see 'Worker'\n* I should see 'Got .'\n"
        )
    };
    let scenarios =
        scenario("Kept", "Got old", "/kept/data", "Kept") + &scenario("Install", "Controlled", "/own", "Own");
    for browser in ["firefox", "chromium"] {
        let ran = app.run(&format!("{PATIENT}{ADAPTER}browser = '{browser}'"), &scenarios);
        assert_eq!(ran.statuses(), ["passed", "incomplete"], "{ran}");
        ran.says("through without its stub");
    }
}

/// Whether ChromeDriver is in time is a matter of luck. The verdict must not be.
#[test]
#[ignore = "run by scripts/test-more"]
fn slow_a_new_window_that_starts_too_soon_is_not_blamed_on_the_app() {
    let app = App::start();
    app.project.write("pages/opener.html", "<a href='/year' target=_blank>Open</a>");
    app.project.write("pages/year.html", "<body><script>document.write(`In ${new Date().getFullYear()}`)</script>");
    let scenario = |first: &str, last: &str| {
        format!(
            "Scenario: Opens\n* I open the browser to '/opener'\n{first}\n* I click the link
             * I switch to the next window\n* I should {last}\n"
        )
    };
    let scenarios = scenario("", "see 'In 1999'") + &scenario("* I stub GET '/year' with status 200", "not see 'In'");
    let config = format!("{PATIENT}{ADAPTER}browser = 'chromium'\nclock = '1999-06-01T00:00:00Z'");
    let ran = app.run(&config, &scenarios.repeat(4));
    assert!(ran.statuses().iter().all(|status| status == "passed" || status == "incomplete"), "{ran}");
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_a_page_that_crashes_costs_one_scenario() {
    let app = App::start();
    app.project.write(
        "pages/greedy.html",
        "<button onclick='setTimeout(() => { for (const all = []; ; ) all.push({}) }, 300)'>",
    );
    let waits = "* I should see 'Nothing' within 60 seconds\nScenario: Passes\n* I open the browser to '/hello'";
    let config = format!("{PATIENT}{ADAPTER}browser = 'chromium'\nargs = ['--js-flags=--max-old-space-size=64']");
    let ran = app
        .run(&config, &format!("Scenario: Crashes\n* I open the browser to '/greedy'\n* I click the button\n{waits}"));
    assert_eq!(ran.statuses(), ["error", "passed"], "{ran}");

    let config = format!("{PATIENT}{ADAPTER}");
    let mut running = app.spawn(&config, &format!("Scenario: Killed\n* I open the browser to '/waiting'\n{waits}"));
    running.wait_until("the page is open", || app.told().len() == 1);
    let driver = processes().into_iter().find(|it| it.parent == running.id() && it.command.contains("--port="));
    let tabs = members(driver.expect("Candor has started a driver").group).into_iter();
    tabs.filter(|it| it.command.contains("-isForBrowser")).for_each(|tab| kill(&tab.id.to_string()));
    let ran = running.finish();
    assert_eq!(ran.statuses(), ["error", "passed"], "{ran}");
}
