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

#[test]
fn shared_and_service_workers_get_stubs_headers_and_the_clock() {
    let app = App::start();
    let worker = "const get = (path) => fetch(path).then((got) => got.text(), () => 'blocked')
        const tell = async (to) => to.postMessage([await get('/hello'), await get('/header?name=x-key'), new Date().getFullYear()].join(' '))
        onconnect = ({ ports: [port] }) => (port.onmessage = () => tell(port))()
        onmessage = ({ source }) => tell(source)";
    app.project.write("pages/apart.js", worker);
    let page = "<button onclick='port.onmessage = show(`Late`); port.postMessage(1)'>Again</button><script>
        const show = (kind) => ({ data }) => document.body.append(`${kind}: ${data}. `)
        const { port } = new SharedWorker('/apart.js')
        port.onmessage = show('Shared')
        navigator.serviceWorker.onmessage = show('Service')
        navigator.serviceWorker.register('/apart.js').then(() => navigator.serviceWorker.ready).then(({ active }) => active.postMessage(''))
        </script>";
    app.project.write("pages/apart.html", page);
    let steps = "Scenario: Works
        * I block requests to '/hello'
        * I open the browser to '/apart'
        * I should see 'Service: blocked k3y 1999.'
        * I should see 'Shared: blocked k3y 1999.'
        * I should have requested GET '/header' with status 200";
    app.run("[interfaces.web]\nheaders.x-key = 'k3y'\nclock = '1999-06-01T00:00:00Z'", steps).exits(0);

    let late = "Scenario: Blocks too late
        * I open the browser to '/apart'
        * I should see 'Shared:'
        * I block requests to '/hello'
        * I click the 'Again' button
        * I should see 'Late:'";
    let ran = app.run("", late).says("without its stub or block");
    assert_eq!(ran.statuses(), ["incomplete"]);
}
