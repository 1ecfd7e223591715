//! Stubs, blocks, and the record of requests.

use crate::support::{App, run_cases};

#[test]
fn stubs_and_blocks_take_their_requests() {
    run_cases("stubs", "");
}

#[test]
fn requests_are_recorded() {
    run_cases("requests", "");
}

#[test]
fn stubs_requests_and_downloads_end_with_their_scenario() {
    let scenarios = "Scenario: Stubs
          * I stub GET '/hello' with status 200
          * I block requests to '/tricks'
          * I open the browser to '/hello'
          * I should not see 'Hello'
        Scenario: Downloads
          * I open the browser to '/tricks'
          * I click the 'Download' button
          * I should have downloaded 'file.txt'
        Scenario: Requests
          * I open the browser to '/hello?first'
          * I should see 'Hello'
        Scenario: No request is left
          * I open the browser to '/hello'
          * I should have requested GET '/hello?first' within 1 ms
        Scenario: No download is left
          * I open the browser to '/hello'
          * I should have downloaded 'file.txt' within 1 ms";
    assert_eq!(App::start().run("", scenarios).statuses(), ["passed", "passed", "passed", "failed", "failed"]);
}
