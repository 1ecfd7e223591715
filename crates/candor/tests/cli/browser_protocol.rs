//! Pages that do awkward things to whoever drives them.

use crate::support::App;

const TRICKS: &str = "* I open the browser to '/tricks'";

#[test]
fn awkward_pages_are_driven_in_the_headless_shell() {
    awkward_pages_are_driven("chromium-headless-shell");
}

#[test]
fn awkward_pages_are_driven_in_a_full_browser() {
    awkward_pages_are_driven("chromium");
}

fn awkward_pages_are_driven(executable: &str) {
    let config = format!("[interfaces.web]\nexecutable = '{executable}'\nignore-requests = ['\\?poll$']");
    let scenarios = format!(
        "Scenario: Half of a surrogate pair
           {TRICKS}
           * I click the 'Surrogate' button
           * I capture {{css \"output\"}} matching /Half (?<half>.) shown/
           * I open the browser to `data:text/html;charset=utf-8,Got {{half}}`
           * I should see 'Got \u{fffd}'

         Scenario: A script redirects
           * I open the browser to '/redirect'
           * I should see 'Hello'
           * I open the browser to '/redirect?DOMContentLoaded'
           * I should see 'Hello'
           * I open the browser to '/redirect?load'
           * I should see 'Hello'

         Scenario: History, also across sites
           * I open the browser to '/moved'
           * I open the browser to '/hello#part'
           * I open the browser to 'data:text/html,Elsewhere'
           * I go back
           * I should be on '/hello#part'
           * I go back
           * I refresh the page
           * I should be on '/hello'
           * I go forward
           * I should be on '/hello#part'

         Scenario: Requests and navigations that never finish loading do not keep the page busy
           {TRICKS}
           * I click the 'Empty' button
           * I click the 'Download' button
           * I click the 'Cancelled' button
           * I should not see 'Hello'
           * I click the 'Status' button
           * I should not see 'Hello'
           * I click the 'Opaque' button
           * I should not see 'Hello'
           * I click the 'Stream' button
           * I should not see 'Hello'
           * I click the 'Poll' button
           * I should not see 'Hello'

         Scenario: Every attached target is resumed
           {TRICKS}
           * I click the 'Frame' button
           * I should not see 'Hello'
           * I should see 'Worker ran in a frame'
           * I click the 'Service' button
           * I should see 'Service ran'
           * I click the 'Shared' button
           * I should not see 'Hello'
           * I should see 'Shared ran'
           * I click the 'Popup' button
           * I should see 'Popup ran'
           * I should not see 'Hello'

         Scenario: A leave-page prompt at teardown
           {TRICKS}
           * I click the 'Prompt' button
           * I click the 'Alert' button
           * I right-click the 'Log' button

         Scenario: An open alert at teardown
           {TRICKS}
           * I click the 'Ask' button

         Scenario: The next one is not held up
           * I open the browser to '/hello'
           * I should see 'Hello'"
    );
    let ran = App::start().run(&config, &scenarios).exits(0).says("Thrown \u{fffd}").says("Thrown in the popup");
    assert_eq!(ran.diagnostics(), Vec::<serde_json::Value>::new());
}

#[test]
fn what_cannot_be_judged_or_done_does_not_pass() {
    let scenarios = format!(
        "Scenario: A request stays open
           {TRICKS}
           * I click the 'Hang' button
           * I should not see 'Hello' within 1 second

         Scenario: No history
           {TRICKS}
           * I go back

         Scenario: Not a page
           * I open the browser to '/empty'

         Scenario: An endless loop on leaving
           {TRICKS}
           * I click the 'Spin' button

         Scenario: The next one is not held up
           * I open the browser to '/hello'
           * I should see 'Hello'"
    );
    let ran = App::start().run("", &scenarios).exits(4).says("no page to go back to").says("the answer was not a page");
    assert_eq!(ran.statuses(), ["incomplete", "failed", "failed", "passed", "passed"]);
}
