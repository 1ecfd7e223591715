//! Frames, windows, dialogs, files, drags, cookies and screenshots.

use std::fs;

use crate::support::{App, run_cases};

const FULL_BROWSER: &str = "[interfaces.web]\nexecutable = 'chromium'";

#[test]
fn frames_are_hit_in_the_headless_shell() {
    run_cases("frames", "");
}

#[test]
fn frames_are_hit_in_a_full_browser() {
    run_cases("frames", FULL_BROWSER);
}

#[test]
fn windows_open_and_close() {
    // A window that has closed has nothing to show, which is no failure of the capture.
    let scenarios = run_cases("windows", "[capture]\nscreenshot = 'every-step'");
    assert!(scenarios[1].to_string().contains("Thrown at once"), "{:#}", scenarios[1]);
}

#[test]
fn dialogs_are_seen_and_answered() {
    run_cases("dialogs", "");
}

#[test]
fn files_are_uploaded() {
    run_cases("uploads", "");
    run_cases("choosers", "");
}

#[test]
fn downloads_are_recorded() {
    run_cases("downloads", "");
}

#[test]
fn elements_are_dragged() {
    run_cases("drags", "");
}

#[test]
fn cookies_are_seen() {
    run_cases("cookies", "");
}

#[test]
fn downloads_and_screenshots_are_kept_with_the_results() {
    let app = App::start();
    let steps = "Scenario: Keep
        * I open the browser to '/tricks'
        * I click the 'Download' button
        * I should have downloaded 'file.txt'
        * I take a screenshot '../after saving'
        * I click the 'Ask' button
        * I take a screenshot 'too late'";
    let scenario = app.run(FULL_BROWSER, steps).exits(1).says("a dialog that no step handled").scenario("Keep");
    let kept = |at: usize, kind: &str| {
        assert_eq!(scenario["attachments"][at]["kind"], kind, "{scenario:#}");
        fs::read(app.project.path(scenario["attachments"][at]["path"].as_str().unwrap())).unwrap()
    };
    assert_eq!(kept(0, "download: file.txt"), b"saved");
    assert!(kept(1, "screenshot: ../after saving").starts_with(b"\x89PNG"));
}
