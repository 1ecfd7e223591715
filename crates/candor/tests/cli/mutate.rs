//! `candor mutate`, from the baseline to the exit code.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{App, Project, Ran};

/// Only a wait that is cut short on a quiet page ends in bearable time.
pub const PATIENT: &str = "[timing]\ndeadline-ms = 120000\n";

/// Every name leads to the fixture's own server.
pub const ALL_HERE: &str = "[interfaces.web]\nargs = ['--host-resolver-rules=MAP * 127.0.0.1', '--no-proxy-server']\n";

const SHOP: &str = "
  Scenario: Pay
    Given I open the browser to '/shop/'
    When I click the 'Pay' button
    Then I should see 'Paid EUR 7'
    And I should see 'Tea, Milk'

  Scenario: Browse
    Given I open the browser to '/shop/'
    Then I should see 'Tea, Milk'

  Scenario: Work
    Given I open the browser to '/shop/worker.html'
    Then I should see 'from worker'
";

pub const TOTAL: &str = "
  Scenario: Total
    Given I open the browser to '/faults/'
    And I should see the title 'Faults'
    And I should see 'Hello'
    When I click the 'Again' link
    And I should be on exactly '/faults/?again'
    And I click the 'Total' button
    Then I should see 'Total 7'
";

pub const STATUS: &str = "
  Scenario: Status
    Given I open the browser to '/faults/'
    When I click the 'Status' button
    Then I should see 'Server is well' within 5 seconds
";

pub fn app(config: &str, scenarios: &str) -> App {
    let app = App::of("mutation");
    app.project.write("candor.toml", format!("{config}\n{PATIENT}"));
    app.project.write("features/app.feature", format!("Feature: App\n{scenarios}"));
    app
}

pub fn mutate(app: &App, flags: &[&str]) -> Ran {
    app.project.run(&[&["mutate", "--json", "--base-url", &app.url], flags].concat())
}

pub fn mutants(ran: &Ran) -> Vec<Value> {
    ran.json()["mutants"].as_array().unwrap().clone()
}

pub fn outcomes(ran: &Ran) -> BTreeMap<String, String> {
    mutants(ran).iter().map(|mutant| (text(&mutant["id"]), text(&mutant["status"]))).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn expecting(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(id, status)| (id.to_string(), status.to_string())).collect()
}

/// The mutants on lines that end with a comment, which says what must become of them.
fn marked(app: &App, listed: &Ran) -> BTreeMap<String, String> {
    let mark = |mutant: &Value| {
        let source = app.project.read(mutant["file"].as_str()?);
        let (_, status) = source.lines().nth(mutant["line"].as_u64()? as usize - 1)?.rsplit_once(" // ")?;
        Some((text(&mutant["id"]), status.to_owned()))
    };
    mutants(listed).iter().filter_map(mark).collect()
}

fn judge(app: &App, expected: &BTreeMap<String, String>, flags: &[&str]) -> Ran {
    let ids: Vec<&str> = expected.keys().flat_map(|id| ["--mutant", id]).collect();
    let ran = mutate(app, &[&["--auto", "--max-parallel", "3"], flags, &ids].concat());
    assert_eq!(&outcomes(&ran), expected, "{ran}");
    ran
}

pub fn fault(id: &str, script: &str) -> String {
    format!("[[fault]]\nid = '{id}'\nscript = \"{script}\"\n")
}

fn replacing(id: &str, target: &str, replacement: &str) -> String {
    format!("[[fault]]\nid = '{id}'\ntarget = '{target}'\nreplacement = \"{replacement}\"\n")
}

#[test]
fn each_kind_of_derived_mutant_gets_its_outcome() {
    let app = app("", SHOP);
    let listed = mutate(&app, &["--auto", "--list"]).exits(0);
    assert!(outcomes(&listed).values().all(|status| status == "pending"), "{listed}");
    let mut expected = marked(&app, &listed);
    for status in ["killed", "survived", "timeout", "not-covered"] {
        assert!(expected.values().any(|it| it == status), "none is to be {status}: {listed}");
    }
    expected.extend(expecting(&[
        ("fail:GET:/api/items", "killed"),
        ("empty:GET:/api/items", "killed"),
        ("fail:GET:/api/visits/*", "survived"),
    ]));

    let ran = judge(&app, &expected, &["--min-score", "90", "--html", "mutants.html"]).exits(1);
    let find = |wanted: &dyn Fn(&Value) -> bool| mutants(&ran).into_iter().find(wanted).unwrap();
    let at = |line: u32| find(&|it| it["file"] == "public/shop/shop.js" && it["line"] == line);
    assert_eq!(at(1)["killed_by"]["step"], "I should see 'Paid EUR 7'");
    assert_eq!(at(2)["passed"], serde_json::json!([0, 1]));
    // Both scenarios would kill it, and the shorter is asked first.
    assert_eq!(find(&|it| it["id"] == "empty:GET:/api/items")["killed_by"]["scenario"], 1);
    assert!(app.project.read("mutants.html").contains("No refunds"));
}

#[test]
fn an_include_keeps_only_its_lines_and_a_misspelt_one_gets_no_score() {
    let app = app("[mutate]\ninclude = ['public/shpo']", SHOP);
    let list = |flags: &[&str]| mutate(&app, &[&["--auto", "--list", "--name", "Browse"], flags].concat());
    assert_eq!(list(&[]).exits(2).says("`public/shpo`").codes(), ["no-mutants"]);

    let listed = list(&["--include", "public/shop/shop.js:1-2", "--include", "lazy.js"]).exits(0);
    let mut lines: Vec<_> = mutants(&listed).iter().map(|mutant| mutant["line"].as_u64()).collect();
    lines.dedup();
    assert_eq!(lines, [Some(1), Some(2)], "{listed}");
    assert_eq!(listed.says("`lazy.js`").says("--include public/shop/shop.js:1-2").codes(), ["no-mutants"]);
}

#[test]
fn verbose_shows_what_killed_a_mutant() {
    let app = app("", SHOP);
    let flags = ["--auto", "-v", "--name", "Browse", "--mutant", "fail:GET:/api/items", "--base-url", &app.url];
    app.project.run(&[&["mutate"], &flags[..]].concat()).exits(0).says("I should see 'Tea, Milk'");
}

#[test]
fn hashes_policies_caches_and_service_workers_give_no_false_result() {
    let sees = ["from inline", "from hashed", "from cached", "from loaded", "from module", "pong", "socket open"];
    let sees: String = sees.iter().map(|text| format!("And I should see '{text}'\n")).collect();
    let opens = "Given I open the browser to '/guarded/'\nAnd I should see 'offline ready'\nAnd I refresh the page";
    let app = app("", &format!("Scenario: Guarded\n{opens}\n{sees}"));
    let listed = mutate(&app, &["--auto", "--list"]).exits(0);
    let left_out = listed.json()["left_out"].as_array().unwrap().clone();
    assert!(
        left_out.iter().any(|it| it["file"] == "public/guarded/broken.js" && it["kind"] == "unreadable"),
        "{listed}"
    );
    let expected = marked(&app, &listed);
    assert_eq!(expected.len(), 6, "{listed}");
    judge(&app, &expected, &[]).exits(0);
}

#[test]
fn declared_faults_last_across_navigations_and_survive_only_with_proof() {
    let faults = [
        fault("free", "window.app.total = () => 0"),
        fault("harmless", "app.unused = () => 1"),
        fault("misspelt-script", "apq.total = () => 0"),
        replacing("total", "app.total", "() => 0"),
        replacing("at-start", "shop.cart/free?", "() => true"),
        replacing("declared-function", "greeting", "() => 'Bye'"),
        replacing("banner", "app.banner", "() => ''"),
        replacing("unused", "app.unused", "() => 1"),
        replacing("misspelt-target", "app.totl", "() => 0"),
        replacing("unreadable", "app.total", "() =>"),
        replacing("frozen", "app.limits.most", "0"),
    ];
    let app = app(&faults.concat(), TOTAL);
    let ran =
        mutate(&app, &["--max-parallel", "3"]).exits(4).says("apq is not defined").says("no page defined app.totl");
    let expected = [
        ("free", "killed"),
        ("harmless", "survived"),
        ("misspelt-script", "inconclusive"),
        ("total", "killed"),
        ("at-start", "killed"),
        ("declared-function", "killed"),
        ("banner", "survived"),
        ("unused", "not-covered"),
        ("misspelt-target", "inconclusive"),
        ("unreadable", "inconclusive"),
        ("frozen", "inconclusive"),
    ];
    assert_eq!(outcomes(&ran), expecting(&expected), "{ran}");

    let shards = ["1/2", "2/2"].map(|shard| outcomes(&mutate(&app, &["--list", "--shard", shard]).exits(0)));
    assert_eq!(shards[0].len() + shards[1].len(), faults.len());
    assert!(shards[0].keys().all(|id| !shards[1].contains_key(id)) && shards.iter().all(|it| !it.is_empty()));
}

#[test]
fn a_slow_server_kills_nothing() {
    let faults = [fault("a-hiccup", "app.mood = 'once'"), fault("b-never-answered", "app.mood = 'never'")];
    let ran = mutate(&app(&faults.concat(), STATUS), &[]).exits(0);
    assert_eq!(outcomes(&ran), expecting(&[("a-hiccup", "survived"), ("b-never-answered", "timeout")]), "{ran}");
}

#[test]
fn a_timeout_that_the_control_shares_is_inconclusive() {
    let ran = mutate(&app(&fault("stuck", "app.mood = 'always'"), STATUS), &[]).exits(4).says("without any mutant");
    assert_eq!(outcomes(&ran), expecting(&[("stuck", "inconclusive")]), "{ran}");
}

#[test]
fn data_that_one_mutant_has_spoilt_does_not_kill_the_next() {
    let faults = [fault("a-spoiler", "app.mood = 'spoilt'"), fault("b-harmless", "app.unused = null")];
    let ran = mutate(
        &app(
            &faults.concat(),
            &STATUS.replace(" within 5 seconds", "\nAnd I should not see 'spoilt'").replace("is well", "is"),
        ),
        &[],
    )
    .exits(4);
    assert_eq!(outcomes(&ran), expecting(&[("a-spoiler", "inconclusive"), ("b-harmless", "inconclusive")]), "{ran}");
    assert_eq!(ran.codes(), ["broken-control"]);
}

#[test]
fn a_hook_that_breaks_is_never_a_kill() {
    let hook = "[[hook]]\nname = 'once'\nglobal = true\nbefore = ['mkdir', 'only-once']\n";
    let ran = mutate(&app(&format!("{hook}{}", fault("free", "app.total = () => 0")), TOTAL), &[]).exits(4);
    assert_eq!(outcomes(&ran), expecting(&[("free", "inconclusive")]), "{ran}");
}

#[test]
fn every_group_and_sign_in_has_its_say() {
    let config = r#"
        subjects.ann.signs-in-with = "{who} signs in"
        macro = [{ step = "{who} signs in", steps = ["{who} opens the browser to '/?new'", "{who} should see 'Welcome'"] }]
        group = [{ label = "a", features = ["a"], serve = "app" }, { label = "b", features = ["b"], serve = "app" }]"#;
    let page = "<body><script>
        const say = (text) => document.body.append(text)
        if (location.search) say(localStorage.user = 'Welcome')
        say('First')
        say('Second')
        </script>";
    let sees =
        |text| format!("Feature: F\nScenario: {text}\n* ann opens the browser to '/'\n* ann should see '{text}'");
    let project = Project::new(&[("candor.toml", &format!("{config}\n{PATIENT}")), ("app/index.html", page)])
        .with("a/a.feature", sees("First"))
        .with("b/b.feature", sees("Second"));
    let ran = project.run(&["mutate", "--auto", "--json"]).exits(0);
    let killer = |removed: &str| {
        let mutant = mutants(&ran).into_iter().find(|it| it["diff"]["removed"] == removed).unwrap();
        ran.json()["scenarios"][mutant["killed_by"]["scenario"].as_u64().unwrap() as usize]["name"].clone()
    };
    assert_eq!(["'Welcome'", "'First'", "'Second'"].map(killer), ["ann signs in", "First", "Second"], "{ran}");
}

#[test]
fn an_interrupt_leaves_the_mutant_unjudged() {
    let faults = [fault("dies", "fetch = async () => new Response('0')"), fault("hangs", "app.mood = 'never'")];
    let app = app(&faults.concat(), &STATUS.replace(" within 5 seconds", ""));
    let mut running = app.project.spawn(&["mutate", "--json", "--base-url", &app.url]);
    running.wait_until("the mutant is tried", || !app.told().is_empty());
    running.signal("INT");
    // The control that would confirm the first kill is cut off, which is no failure of it.
    let ran = running.finish().exits(130).never_says("without any mutant");
    assert_eq!(outcomes(&ran)["hangs"], "pending", "{ran}");
}

#[test]
fn a_red_baseline_judges_nothing() {
    let scenario = "Scenario: Wrong\nGiven I open the browser to '/faults/'\nThen I should not see 'Hello'";
    let ran = mutate(&app("", scenario), &["--auto"]).exits(1);
    assert_eq!((ran.codes(), mutants(&ran)), (vec!["red-baseline".to_owned()], vec![]));
    assert_eq!(ran.diagnostics()[0]["line"], 4);
}

#[test]
fn a_page_reaches_only_the_hosts_that_are_named() {
    let steps =
        "Given I open the browser to '/faults/remote.html'\nThen I should see 'closed'\nAnd I should see 'over'";
    let app = app(ALL_HERE, &format!("Scenario: Calls\n{steps}\nAnd I should not see 'cut off'"));
    let ran = mutate(&app, &["--auto", "--list"]).exits(2).says("--allow-host api.shop.test").says("live.shop.test");
    assert!(app.told().is_empty(), "{ran}");

    let ran = mutate(&app, &["--auto", "--list", "--allow-host", "api.shop.test"]).exits(0);
    assert_eq!((ran.codes(), app.told()), (vec!["remote-host".to_owned(); 3], vec!["api.shop.test".into()]));
}

#[test]
fn service_workers_and_shared_workers_call_no_other_host() {
    let sees = "Then I should see 'shared is done' within 30 seconds\nAnd I should see 'service is done'";
    let app = app(ALL_HERE, &format!("Scenario: Relays\nGiven I open the browser to '/faults/relay.html'\n{sees}"));
    let ran = mutate(&app, &["--auto", "--list"]).exits(0).says("shared.shop.test").says("service.shop.test");
    let ran = ran.says("shared.live.test").says("service.live.test");
    assert!(app.told().is_empty(), "{ran}");
}

#[test]
fn a_compiled_var_is_assigned_to_whatever_the_evaluator_is_called() {
    let config = "toolchain.evaluators = ['my.run']\ngroup = [{ label = 'a', serve = 'app' }]\n";
    let fault = replacing("free", "shop.cart/total", "(fn [] 0)") + "language = 'clojurescript'\n";
    // This stands in for a compiler, which knows `set!` but not `alter-var-root`.
    let page = r#"<body><script>
        window.shop = { cart: { total: () => 7 } }
        window.my = { run: (source) => source.includes('(set! shop.cart/total') ? '{"holds":""}' : '{"misses":"no"}' }
        </script>Hi"#;
    let project = Project::new(&[
        ("candor.toml", &format!("{config}{fault}{PATIENT}")),
        ("app/index.html", page),
        ("features/a.feature", "Feature: F\nScenario: S\n* I open the browser to '/'\n* I should see 'Hi'"),
    ]);
    let ran = project.run(&["mutate", "--json"]).exits(0);
    assert_eq!(outcomes(&ran), expecting(&[("free", "not-covered")]), "{ran}");
}

#[test]
fn two_apps_with_a_script_at_one_address_keep_their_own_mutants() {
    let config = ["a", "b"].map(|it| format!("[[group]]\nlabel = '{it}'\nfeatures = ['for-{it}']\nserve = '{it}'\n"));
    let config = config.concat();
    let project = Project::new(&[("candor.toml", &format!("{config}\n{PATIENT}"))]);
    for (folder, said, seen) in [("a", "One", "One"), ("b", "Two", "Hi")] {
        let feature = "Feature: F\nScenario: S\n* I open the browser to '/'\n* I should see";
        project.write(&format!("for-{folder}/app.feature"), format!("{feature} '{seen}'"));
        project.write(&format!("{folder}/index.html"), "<p id=out></p><script src=app.js></script>Hi");
        project.write(&format!("{folder}/app.js"), format!("out.textContent = '{said}'"));
    }
    let ran = project.run(&["mutate", "--auto", "--json"]).exits(0);
    let found = Vec::from_iter(mutants(&ran).iter().map(|it| [text(&it["file"]), text(&it["status"])]));
    assert_eq!(found, [["a/app.js", "killed"], ["b/app.js", "survived"]], "{ran}");
}

#[test]
fn no_secret_shows_in_a_shortened_diff_or_an_address() {
    let token = "sesame".repeat(80);
    let config = "secrets = ['KEY', 'TOKEN']\ngroup = [{ label = 'a', serve = 'app', serve-fallback = 'index.html' }]";
    let project = Project::new(&[
        ("candor.toml", &format!("{config}\n{PATIENT}")),
        ("app/index.html", &format!("<script>window.token = '{token}'</script>Hi")),
        ("features/a.feature", "Feature: F\nScenario: S\n* I open the browser to '/reset/hunter2'"),
    ]);
    let project = project.with_env("KEY", "hunter2").with_env("TOKEN", &token);
    let ran = project.run(&["mutate", "--auto", "--list", "--json"]).exits(0);
    ran.says("/reset/***").never_says("hunter2").never_says("sesame");
}

#[test]
fn what_cannot_be_mutated_safely_is_refused_before_a_browser_starts() {
    // With no browser to start, nothing is contacted even if a refusal is missing.
    let refusal = |config: &str, flags: &[&str]| {
        let project = Project::new(&[
            ("candor.toml", &format!("[interfaces.web]\nexecutable = './none'\n{config}")),
            ("features/a.feature", "Feature: A\nScenario: A\nGiven I open the browser to '/'"),
        ]);
        project.run(&[&["mutate", "--json"], flags].concat())
    };
    let (local, remote) = ("base-url = 'http://localhost:1'\n", "base-url = 'https://shop.invalid'\n");
    assert_eq!(refusal(remote, &["--auto"]).exits(2).says("--allow-host shop.invalid").codes(), ["remote-host"]);
    assert_eq!(refusal(local, &["--auto", "--base-url", "http://localhost.invalid"]).exits(2).codes(), ["remote-host"]);
    assert_eq!(refusal(remote, &["--auto", "--allow-host", "Shop.invalid"]).exits(4).codes(), ["red-baseline"]);
    assert_eq!(refusal(remote, &["--auto", "--allow-host", "https://shop.invalid"]).exits(2).codes(), ["bad-host"]);
    assert_eq!(refusal(local, &[]).exits(2).says("[[fault]]").codes(), ["no-mutants"]);
    let unfiltered = refusal(&format!("{local}{}", fault("a", "")), &["--include", "src"]);
    assert_eq!(unfiltered.exits(2).says("only --auto").codes(), ["no-mutants"]);
    let webdriver = format!("{local}adapter = 'webdriver'\nbrowser = 'firefox'\ndriver = './none'");
    assert_eq!(refusal(&webdriver, &["--auto"]).exits(2).says("chromium").codes(), ["missing-ability"]);
    let faults = format!("{local}{0}{0}[[fault]]\nid = 'b'\ntarget = 'app.'\n", fault("a", ""));
    assert_eq!(refusal(&faults, &[]).exits(2).codes(), ["bad-name", "missing-key", "bad-name"]);
}
