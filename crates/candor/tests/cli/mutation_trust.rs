//! `candor mutate` leaves out only runs that cannot matter, and no score says more than was found.

use serde_json::{Value, json};

use crate::{
    mutate::{ALL_HERE, PATIENT, STATUS, TOTAL, app, expecting, fault, mutants, mutate, outcomes},
    support::Project,
};

const SERVED: &str = "group = [{ label = 'a', serve = 'app' }]\n";

#[test]
fn a_scenario_runs_only_for_a_mutant_that_would_change_a_value_in_it() {
    let script = "const size = location.search.length
        const show = (text) => document.body.append(text)
        function greet() { show(size > 3 ? 'Long' : 'Short') }
        greet()
        if (size < 50) show(' and fits')
        const keep = (count) => (sessionStorage.kept = count > 9)
        show(` kept ${sessionStorage.kept}`)
        keep(1)
        onpagehide = () => keep(9)";
    let feature = "Feature: F
        Scenario: None\n* I open the browser to '/'\n* I should see 'Short and fits'
        Scenario: Three\n* I open the browser to '/?ab'\n* I refresh the page\n* I should see 'Short and fits kept false'";
    let hook = "[[hook]]\nname = 'count'\nglobal = true\nbefore = ['sh', '-c', 'echo >> runs']\n";
    let project = Project::new(&[
        ("candor.toml", &format!("{SERVED}{hook}{PATIENT}")),
        ("app/index.html", "<body><script src=app.js></script>"),
        ("app/app.js", script),
        ("features/a.feature", feature),
    ]);
    let listed = mutants(&project.run(&["mutate", "--auto", "--list", "--json"]).exits(0));
    let judge = |wanted: &[(u32, &str)]| {
        let find =
            |&(line, words): &(u32, &str)| listed.iter().find(|it| it["line"] == line && it["description"] == words);
        let ids = wanted.iter().flat_map(|it| ["--mutant", find(it).unwrap()["id"].as_str().unwrap()]);
        project.write("runs", "");
        let ran = project.run(&Vec::from_iter(["mutate", "--auto", "--json"].into_iter().chain(ids))).exits(0);
        (mutants(&ran), project.read("runs").len() - 2)
    };
    let statuses = |judged: &[Value]| Value::from_iter(judged.iter().map(|it| it["status"].clone()));

    let (judged, runs) = judge(&[(5, "< becomes <="), (5, "the condition is always true"), (3, "> becomes >=")]);
    assert_eq!((statuses(&judged), runs), (json!(["killed", "survived", "survived"]), 2), "a kill and its control");
    assert_eq!(judged[0]["killed_by"]["scenario"], 1);
    assert_eq!(judged[1]["reason"], "no scenario gives it values that tell the two apart");
    assert_eq!(judged[1]["passed"], json!([0, 1]));

    let (judged, runs) = judge(&[(3, "the function does nothing"), (3, "the call is removed")]);
    assert_eq!((statuses(&judged), runs), (json!(["killed", "killed"]), 2), "the two are one program");

    assert_eq!(statuses(&judge(&[(6, "> becomes >=")]).0), json!(["killed"]), "it differs only as the page is left");
}

#[test]
fn a_mutant_that_wipes_shared_data_gets_no_other_killed() {
    let faults = [fault("bystander", "app.mood = 'watchful'"), fault("wiper", "app.mood = 'wiping'")];
    let scenario = STATUS.replace(" within 5 seconds", "");
    let ran = mutate(&app(&faults.concat(), &scenario), &["--max-parallel", "2"]).exits(0);
    assert_eq!(outcomes(&ran), expecting(&[("bystander", "survived"), ("wiper", "survived")]), "{ran}");
}

#[test]
fn kills_on_pages_that_are_never_quiet_stand_when_heard_alone() {
    let script = "fetch('/api/items', { method: 'POST' }); new BroadcastChannel('open'); app.total = () => 0";
    let scenario = TOTAL.replace("'Total 7'", "'Total 7' within 4 seconds");
    let ran = mutate(&app(&[fault("a", script), fault("b", script)].concat(), &scenario), &["--max-parallel", "auto"]);
    assert_eq!(outcomes(&ran), expecting(&[("a", "killed"), ("b", "killed")]), "{ran}");
}

#[test]
fn steps_wait_for_the_promise_of_a_declared_script() {
    let later = "new Promise((wake) => setTimeout(wake, 700))";
    let faults = [
        fault("late", &format!("{later}.then(() => (app.total = () => 0))")),
        fault("rejected", "(async () => apq.total())()"),
    ];
    let scenario =
        "Scenario: S\n* I open the browser to '/faults/'\n* I click the 'Total' button\n* I should see 'Total 7'";
    let ran = mutate(&app(&faults.concat(), scenario), &[]).exits(4).says("apq is not defined");
    assert_eq!(outcomes(&ran), expecting(&[("late", "killed"), ("rejected", "inconclusive")]), "{ran}");
}

#[test]
fn peer_connections_reach_no_other_host() {
    let steps =
        "* I open the browser to '/faults/peer.html'\n* I should see '0 relays, peers [127.0.0.1]' within 30 seconds";
    let ran = mutate(&app(ALL_HERE, &format!("Scenario: Peers\n{steps}")), &["--auto", "--list"]).exits(0);
    ran.says("relay.shop.test").says("offered.shop.test").says("added.shop.test");
}

#[test]
fn a_missing_source_map_and_every_filter_make_the_score_partial() {
    let page = "<script src=a.js></script><script src=bundle.js></script><script src=x.min.js></script>Hi";
    let project = Project::new(&[
        ("candor.toml", &format!("{SERVED}{PATIENT}")),
        ("app/index.html", page),
        ("app/a.js", "var a = 1"),
        ("app/bundle.js", "var b = 1\n//# sourceMappingURL=bundle.js.map"),
        ("app/x.min.js", "var c = 1\n//# sourceMappingURL=x.map"),
        ("features/a.feature", "Feature: F\nScenario: S\n* I open the browser to '/'"),
    ]);
    let list = |flags: &[&str]| project.run(&[&["mutate", "--auto", "--list", "--json"], flags].concat()).exits(0);
    let ran = list(&["--include", "app/a.js"]).says("its source map cannot be fetched: /bundle.js.map answers 404");
    assert_eq!(ran.json()["partial"], "--include app/a.js; 1 script could not be read");
    let ran = list(&["features/a.feature", "--name", "S", "--skip-tags", "@x", "--exclude", "app/bundle.js"]);
    assert_eq!(ran.json()["partial"], "features/a.feature --skip-tags @x --name S --exclude app/bundle.js");
}
