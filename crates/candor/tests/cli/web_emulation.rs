//! The interface's settings for place, time, device, permissions, headers and credentials.

use crate::support::{App, Project, run_cases};

pub const PLACE: &str =
    "locale = 'de-DE'\ntime-zone = 'Asia/Tokyo'\nclock = '2030-12-31T23:59:00Z'\ncolor-scheme = 'dark'";
pub const DEVICE: &str = "viewport = { width = 390, height = 844 }
    device = { mobile = true, touch = true, pixel-ratio = 3, user-agent = 'Pocket/1.0' }
    permissions = ['geolocation']
    geolocation = { latitude = 48.5, longitude = 2 }";

#[test]
fn pages_are_in_the_given_place_and_time() {
    run_cases("emulation", &format!("[interfaces.web]\n{PLACE}"));
}

#[test]
fn pages_find_the_given_device_and_permissions() {
    run_cases("device", &format!("[interfaces.web]\n{DEVICE}"));
}

#[test]
fn headers_and_credentials_go_only_to_trusted_origins() {
    run_cases("credentials", &known_interfaces(""));
}

/// Those of `credentials.cases`, each with these keys too.
pub fn known_interfaces(keys: &str) -> String {
    let known = "headers = { X-Key = 'k3y' }\ncredentials = { username = 'ann', password = 'sesame' }";
    format!(
        "[interfaces.web]\n{keys}\n{known}
         [interfaces.trusting]\n{keys}\ntype = 'web'\ntrusted-origins = ['AWAY']\n{known}
         [interfaces.mistaken]\n{keys}\ntype = 'web'\ncredentials = {{ username = 'ann', password = 'barley' }}"
    )
}

#[test]
fn settings_outlast_a_wipe_and_stay_with_their_interface() {
    let app = App::start();
    let page = "<body><script>Promise.all([
        navigator.language, new Date().getTimezoneOffset(), Date.now() === 1924991940000,
        matchMedia('(prefers-color-scheme: dark)').matches,
        navigator.permissions.query({ name: 'geolocation' }).then((it) => it.state),
        ...['/header?name=x-key', '/private/header'].map((path) => fetch(path).then((it) => it.text())),
    ]).then((facts) => fetch('/tell', { method: 'POST', body: JSON.stringify(facts) })).then(() => document.body.append('Told'))</script>";
    app.project.write("pages/facts.html", page);
    let config = format!(
        "[interfaces.set]\ntype = 'web'\n{PLACE}\npermissions = ['geolocation']\nheaders = {{ x-key = 'k3y' }}
         credentials = {{ username = 'ann', password = 'sesame' }}"
    );
    let tell = |on| format!("Scenario: Tell\n* [{on}] I open the browser to '/facts'\n* [{on}] I should see 'Told'\n");
    let sign_in = "Scenario: Sign in\n* [set] I open the browser to '/private/'\n* [set] I should see 'Written'\n";
    app.run(&config, &[tell("web"), tell("set"), tell("set"), sign_in.into(), tell("set"), tell("web")].concat())
        .exits(0);
    let told = app.told();
    let set = serde_json::json!(["de-DE", -540, true, true, "granted", "k3y", ""]);
    assert_ne!(told[0], set);
    assert_eq!(told[1..], [set.clone(), set.clone(), set, told[0].clone()]);
}

#[test]
fn bad_settings_are_named() {
    let feature = "Feature: A\nScenario: B\n* I open the browser to 'about:blank'";
    for (setting, code, words) in [
        ("locale = 'de_DE'", 2, "not a language tag"),
        ("clock = '2030-12-31'", 2, "not a time with its offset"),
        ("permissions = ['gps']", 2, "geolocation"),
        ("headers = { 'a b' = 'c' }", 2, "cannot be the name of a header"),
        ("trusted-origins = ['example.com']", 2, "not an origin"),
        ("ignore-page-errors = ['^(?!x)(a+)+$']", 2, "could take for ever"),
        ("headers = { a = 'b' }", 4, "no origin to send them to"),
        ("time-zone = 'Europe/Atlantis'", 4, "timezone"),
    ] {
        let config = format!("[interfaces.web]\n{setting}");
        Project::new(&[("candor.toml", &config), ("features/a.feature", feature)])
            .run(&["run"])
            .exits(code)
            .says(words);
    }
}
