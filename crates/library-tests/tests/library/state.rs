//! An outside toolchain and dialect, with a decoy tab open on the same app. Also init scripts.

use crate::{project, support::Project, trace};

const APP: &str =
    "<script>var tally = Number(location.search.slice(1)); __candor__.expose('tally', () => tally)</script>";
const OPEN: &str = "decoy opens the browser to '/?99'; alice opens the browser to '/?1'";
const SERVED: &str = "[timing]\ndeadline-ms = 30000\n[[group]]\nlabel = 'app'\nserve = 'app'\n";
const RUN: [&str; 2] = ["run", "--json"];

fn with_decoy(toolchain: &str, scenarios: &[&str]) -> Project {
    let config = format!("{SERVED}[toolchain]\n{toolchain}");
    let scenarios: Vec<_> = scenarios.iter().map(|it| it.replacen(": ", &format!(": {OPEN}; "), 1)).collect();
    project(&config, &scenarios.iter().map(String::as_str).collect::<Vec<_>>()).with("app/index.html", APP)
}

#[test]
fn a_channel_is_pinned_lazily_again_after_a_navigation_and_always_released() {
    let project = with_decoy(
        "kind = 'tally'\nchannel = 'pinned'",
        &[
            "Unused: alice notes the tally",
            "Moves: alice counts 1; alice counts 1; note 'moving'; alice opens the browser to '/?2'; alice counts 2",
            "Fails: alice counts 99 within 1 ms",
            "Unmarked: alice evaluates 'delete window.__candor__'; alice counts 1 within 1 ms",
        ],
    );
    let ran = project.run(&RUN).exits(4).says("the page cannot be identified");
    assert_eq!(ran.statuses(), ["passed", "passed", "failed", "incomplete"]);
    assert_eq!(ran.scenario("Moves")["steps"][6]["saw"], "2");
    assert_eq!(trace(&project), ["1", "pinned", "moving", "released", "pinned", "released", "pinned", "released"]);
}

#[test]
fn a_channel_that_picks_the_wrong_tab_fails_on_the_decoys_state() {
    let ran = with_decoy("kind = 'tally'\nchannel = 'careless'", &["A: alice counts 1 within 1 ms"]).run(&RUN).exits(1);
    assert_eq!(ran.scenario("A")["steps"][2]["error"]["actual"], "99");
}

#[test]
fn a_binding_in_an_outside_dialects_source_stays_text() {
    // As source, the word would make the count 1, which the page has.
    let steps = r#"A: alice evaluates '__candor__.expose("word", () => `a".length || "b`)'"#.to_owned()
        + r#"; alice captures state word matching /(?<word>.+)/; alice counts as much as `"{word}".length` within 1 ms"#;
    let ran = with_decoy("kind = 'tally'\nchannel = 'pinned'", &[&steps]).run(&RUN).exits(1);
    assert_eq!(ran.scenario("A")["steps"][4]["error"]["actual"], "1");
}

#[test]
fn a_missing_ability_is_never_a_pass() {
    for (toolchain, status, words) in [
        ("kind = 'tally'\nchannel = 'unpinned'", "incomplete", "cannot be pinned"),
        ("kind = 'tally'\nchannel = 'down'", "error", "the connection was refused"),
        ("kind = 'tally'", "incomplete", "no runtime for tally"),
        ("", "incomplete", "needs the dialect `tally`"),
    ] {
        let ran = with_decoy(toolchain, &["A: alice counts 99"]).run(&RUN).exits(4).says(words);
        assert_eq!(ran.statuses(), [status]);
    }
}

#[test]
fn an_init_script_reaches_every_document_of_its_subject_and_no_other() {
    let page = "<body><script>document.body.append(`${location.search} found ${window.early}`)</script>";
    let outer = "<a href='/?popup' target=_blank>Open</a><iframe title=Away></iframe>
        <script>frames[0].location = location.origin.replace('127.0.0.1', 'localhost') + '/?frame'</script>";
    let add = "alice starts every page with 'window.early = 1'";
    let visit = |who, found| format!("{who} opens the browser to '/?top'; {who} should see 'top found {found}'");
    let scenarios = [
        format!("Adds: {add}; {}; {}", visit("alice", "1"), visit("bob", "undefined")),
        format!("Follows: {}; {}", visit("alice", "undefined"), visit("bob", "undefined")),
        format!(
            "Spreads: {add}; alice opens the browser to '/outer.html'; alice switches to frame {{css 'iframe'}}; \
             alice should see 'frame found 1'; alice switches to the main frame; alice clicks the 'Open' link; \
             alice switches to the next window; alice should see 'popup found 1'"
        ),
    ];
    for adapter in ["adapter = 'chromium'", "adapter = 'webdriver'\nbrowser = 'firefox'"] {
        let config = format!("[run]\nstep-timeout-ms = 240000\n{SERVED}[interfaces.web]\n{adapter}");
        let project = project(&config, &scenarios.each_ref().map(String::as_str));
        project.with("app/index.html", page).with("app/outer.html", outer).run(&RUN).exits(0);
    }
}
