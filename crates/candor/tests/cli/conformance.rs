//! The cases that the `web_*` tests run over DevTools, over WebDriver. A driver is excused only from those that the
//! manual lists for it. `CASES="steps frames"` narrows a test to those files.

use std::{env, fs};

use crate::{
    support::{repository, run_some_cases},
    webdriver::PATIENT,
};

const ALL: &str =
    "steps actions verdicts frames windows dialogs uploads choosers downloads drags cookies stubs requests state";
const CLASSIC: &str = "steps actions verdicts dialogs cookies";

const FIREFOX: (&str, &str) = ("Firefox", "browser = 'firefox'");
const CHROMIUM: (&str, &str) = ("Chromium", "browser = 'chromium'");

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
    conforms(("WebKit", "browser = 'webkit'"), CLASSIC);
}

fn conforms((driver, options): (&str, &str), files: &str) {
    let manual = fs::read_to_string(repository().join("docs/webdriver.md")).unwrap();
    let is_excused = |title: &str| {
        let mut rows = manual.lines().filter_map(|line| line.strip_prefix(&format!("| {title} |"))?.split('|').next());
        rows.any(|drivers| drivers.contains(driver))
    };
    let needs_bidi = |step: &String| {
        [" should not ", " should see 0 ", " to disappear", " switches to "].iter().any(|it| step.contains(it))
    };
    let config = format!("{PATIENT}[interfaces.web]\nadapter = 'webdriver'\n{options}\nignore-requests = ['/poll$']");
    run_some_cases(&env::var("CASES").unwrap_or(files.into()), &config, "2", |title, steps| {
        !(is_excused(title) || (driver == "WebKit" && steps.iter().any(needs_bidi)))
    });
}
