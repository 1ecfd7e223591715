//! The cases that the `web_*` tests run over DevTools, over WebDriver. A driver is excused only from those that the
//! manual lists for it. `CASES="steps frames"` narrows a test to those files.

use std::{env, fs, net::TcpListener};

use crate::{
    browser_capture::secrets_are_covered,
    support::{App, repository, run_some_cases},
    web_emulation::{DEVICE, PLACE, known_interfaces},
    webdriver::PATIENT,
};

const ALL: &str =
    "steps actions verdicts frames windows dialogs uploads choosers downloads drags cookies stubs requests state";
const CLASSIC: &str = "steps actions verdicts dialogs cookies";

/// Its name in the manual, and the keys of its interface.
type Driver = (&'static str, &'static str);

const FIREFOX: Driver = ("Firefox", "adapter = 'webdriver'\nbrowser = 'firefox'");
const CHROMIUM: Driver = ("Chromium", "adapter = 'webdriver'\nbrowser = 'chromium'");
const WEBKIT: Driver = ("WebKit", "adapter = 'webdriver'\nbrowser = 'webkit'");

#[test]
fn firefox_delivers_input_once() {
    conforms(FIREFOX, "actions");
}

#[test]
fn chromium_over_webdriver_answers_dialogs() {
    conforms(CHROMIUM, "dialogs");
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_firefox_conforms() {
    conforms(FIREFOX, ALL);
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_chromium_conforms() {
    conforms(CHROMIUM, ALL);
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_webkit_conforms() {
    conforms(WEBKIT, CLASSIC);
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_firefox_has_the_settings() {
    has_settings(FIREFOX, &DEVICE.replace("mobile = true, touch = true, ", ""));
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_chromium_has_the_settings() {
    has_settings(CHROMIUM, &DEVICE.replace("mobile = true, ", ""));
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_secrets_are_covered_by_every_driver() {
    for (_, keys) in [FIREFOX, CHROMIUM, WEBKIT] {
        secrets_are_covered(&format!("{PATIENT}[interfaces.web]\n{keys}"), "");
    }
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_webkit_gives_no_verdict_where_it_has_none() {
    let (app, closed) = (App::start(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    app.project.write("pages/links.html", format!("<a href='http://{closed}'>Down</a>"));
    let scenarios = format!(
        "Scenario: Opens\n* I open the browser to 'http://{closed}'
         Scenario: Follows\n* I open the browser to '/links'\n* I click the link\n* I should see 'refused'
         Scenario: Narrows\n* I open the browser to '/links'\n* I resize the window to 300x600
         Scenario: Counts\n* I open the browser to '/links'\n* I should see 0 {{css \"p\"}} elements"
    );
    let ran = app.run(&format!("{PATIENT}[interfaces.web]\n{}", WEBKIT.1), &scenarios);
    assert_eq!(ran.statuses(), ["error", "error", "incomplete", "incomplete"], "{ran}");
    ran.says("Connection refused").says("viewport cannot be 300x600");
}

fn has_settings((driver, keys): Driver, device: &str) {
    pass(driver, "emulation", &format!("[interfaces.web]\n{keys}\n{PLACE}"));
    pass(driver, "device", &format!("[interfaces.web]\n{keys}\n{device}"));
    pass(driver, "credentials", &known_interfaces(keys));
    pass(driver, "clipboard", &format!("[interfaces.web]\n{keys}"));
}

fn conforms((driver, keys): Driver, files: &str) {
    let files = env::var("CASES").unwrap_or(files.into());
    pass(driver, &files, &format!("[interfaces.web]\n{keys}\nignore-requests = ['/poll$']"));
}

fn pass(driver: &str, files: &str, config: &str) {
    let manual = fs::read_to_string(repository().join("docs/webdriver.md")).unwrap();
    let is_excused = |title: &str| {
        let mut rows = manual.lines().filter_map(|line| line.strip_prefix(&format!("| {title} |"))?.split('|').next());
        rows.any(|drivers| drivers.contains(driver))
    };
    let needs_bidi = |step: &String| {
        [" should not ", " should see 0 ", " to disappear", " switches to "].iter().any(|it| step.contains(it))
    };
    // The cases of one small file share a browser.
    let parallel = if files.contains(' ') { "2" } else { "1" };
    run_some_cases(files, &format!("{PATIENT}{config}"), parallel, |title, steps| {
        !(is_excused(title) || (driver == "WebKit" && steps.iter().any(needs_bidi)))
    });
}
