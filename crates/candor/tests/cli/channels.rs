//! SMS, email and HTTP. Twilio's own client and Nodemailer play the app; Twilio itself is a stand-in.

use std::net::TcpListener;

use crate::support::{Project, Ran};

/// Each scenario is named `STATUS: TEXT`. Unless it passes, its last step is the one that fails, and says that text.
#[track_caller]
fn assert_as_named(ran: &Ran) {
    for scenario in ran.scenarios() {
        let (status, text) = scenario["name"].as_str().unwrap().split_once(": ").unwrap();
        assert_eq!(scenario["status"], status, "{scenario:#}");
        let error = &scenario["steps"].as_array().unwrap().last().unwrap()["error"];
        let says = |key: &str| error[key].as_str().is_some_and(|it| it.contains(text));
        assert!(status == "passed" || ["message", "expected", "actual"].into_iter().any(says), "{scenario:#}");
    }
}

fn run_channel(feature: &str) -> Ran {
    Project::fixture("channels").with_node_modules().run(&["run", "--json", feature])
}

fn twilio(token: &str) -> Project {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    Project::fixture("twilio").with_env("PORT", port.to_string()).with_env("TOKEN", token)
}

#[test]
fn sms_through_the_mock() {
    assert_as_named(&run_channel("features/sms.feature").exits(1));
}

#[test]
fn email_through_the_inbox() {
    assert_as_named(&run_channel("features/email.feature").exits(1));
}

#[test]
fn http_requests() {
    let ran = run_channel("features/http.feature").exits(4);
    assert_as_named(&ran);
    assert_eq!(ran.codes(), [""; 0]);
}

/// With more config, and a feature of these scenarios.
fn run_own(config: &str, scenarios: &str) -> Ran {
    let project = Project::fixture("channels").with_node_modules();
    project.write("candor.toml", project.read("candor.toml") + config);
    project.with("features/own.feature", format!("Feature: F\n{scenarios}")).run(&[
        "run",
        "--json",
        "features/own.feature",
    ])
}

#[test]
fn a_count_waits_for_a_duplicate() {
    let scenario = "Scenario: failed: 2 came
        * the app texts 'Shipped' to '+15550100002'
        * the app will soon text 'Shipped' to '+15550100002'
        * alice should see 1 message to '+15550100002'";
    assert_as_named(&run_own("[interfaces.sms.timing]\ninterval-ms = 30000", scenario).exits(1));
}

#[test]
fn a_message_is_not_proof_for_two_scenarios_that_run_at_once() {
    let scenarios = "Scenario: Its own message never comes
        * the app texts 'Ready' to '+15550100003'
        * bob receives an SMS to '+15550100002' matching /Code/ within 100 seconds
        Scenario: Its message comes
        * alice receives an SMS to '+15550100003' within the last 5 minutes matching /Ready/ within 100 seconds
        * the app texts 'Code 1' to '+15550100002'
        * alice receives an SMS to '+15550100002' matching /Code/";
    run_own("[run]\nmax-parallel = 2", scenarios).exits(4).says("took the same message to +15550100002");
}

#[test]
fn sms_through_twilio() {
    assert_as_named(&twilio("right").run(&["run", "--json"]).exits(4));
}

#[test]
fn a_remote_provider_is_asked_less_often_by_default() {
    let project = twilio("right");
    let counting = project
        .read("features/provider.mjs")
        .replace("if (++requests % 2)", "appendFileSync('asked', '.')\nif (false)");
    project.write("features/provider.mjs", format!("import {{ appendFileSync }} from 'node:fs'\n{counting}"));
    project.write("candor.toml", project.read("candor.toml").replace("interval-ms = 20", "deadline-ms = 900"));
    project
        .write("features/wait.feature", "Feature: F\nScenario: S\n* I receive an SMS to '+15550100002' matching /x/");
    project.run(&["run", "features/wait.feature"]).exits(1);
    assert!(project.read("asked").len() <= 4, "{}", project.read("asked"));
}

#[test]
fn refused_credentials_and_an_unreachable_provider_are_no_verdict() {
    twilio("wrong").run(&["run", "--name", "paging"]).exits(4).says("error 20003").says("Check `account-sid`");
    let unreachable = twilio("right").with("features/provider.mjs", "").with_env("PORT", "1");
    unreachable.run(&["run", "--name", "paging"]).exits(4).says("Twilio cannot be reached");
}

#[test]
fn mistakes_are_found_in_the_plan() {
    let feature = "Feature: F\nScenario: S\n* I send a PSOT request to 'http://localhost'\n* I send a GET request to '/x'\n\
                   * I receive an email to 'a@example.com' matching /x/";
    let project = Project::new(&[
        ("features/a.feature", feature),
        ("candor.toml", "[interfaces.sms]\nadapter = 'twilio'\nauth-token = 'x'"),
    ]);
    let codes = project.run(&["run", "--json"]).exits(2).codes();
    assert_eq!(codes, ["missing-option", "undefined-step", "no-base-url", "missing-interface"]);
}

#[test]
fn an_inbox_whose_port_is_taken_keeps_the_run_from_starting() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let config = format!("[interfaces.email]\nport = {}", taken.local_addr().unwrap().port());
    let feature = "Feature: F\nScenario: S\n* I should see 0 emails to 'a@example.com'";
    Project::new(&[("features/a.feature", feature), ("candor.toml", &config)])
        .run(&["run"])
        .exits(2)
        .says("cannot listen on port");
}
