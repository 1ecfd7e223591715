//! The State and re-frame steps, and invariants.

use candor_core::{ports::Handler, registry::Registry};
use serde_json::Value;

use crate::{
    support::{Project, Ran, repository, run_cases, run_some_cases},
    webdriver::PATIENT,
};

const SERVED: &str = "[run]\nmax-parallel = 2\n[[group]]\nlabel = 'app'\nserve = 'app'\n";
const COUNTER: &str = "<script>var model = { items: [{ qty: 1 }] }; __candor__.expose('model', () => model)</script>";
const SCHEMA: &str = r#"{ "properties": { "items": { "items": { "properties": { "qty": { "minimum": 0 } } } } } }"#;

/// Each scenario is its steps, with `; ` between, after alice has opened the app. It is named by its position.
fn project(config: &str, scenarios: &[&str]) -> Project {
    let scenario = |(at, steps): (usize, &&str)| {
        format!("Scenario: {at}\n* alice opens the browser to '/'\n* {}\n", steps.replace("; ", "\n* "))
    };
    let feature = format!("Feature: F\n{}", scenarios.iter().enumerate().map(scenario).collect::<String>());
    Project::new(&[
        ("candor.toml", &format!("{SERVED}{config}")),
        ("features/a.feature", &feature),
        ("app/index.html", COUNTER),
        ("app/plain.html", "<p>Plain"),
        ("model.json", &format!("\u{feff}{SCHEMA}")),
    ])
}

fn invariant(more: &str) -> String {
    format!("[[invariant]]\nstate = 'model'\nschema = 'model.json'\n{more}\n")
}

/// For each scenario, its status and the step that did not pass.
fn endings(ran: &Ran) -> Vec<String> {
    let ending = |scenario: &Value| {
        let stopped = scenario["steps"].as_array().unwrap().iter().position(|step| step["status"] != "passed");
        format!("{}{}", scenario["status"].as_str().unwrap(), stopped.map_or(String::new(), |at| format!(" at {at}")))
    };
    ran.scenarios().iter().map(ending).collect()
}

#[test]
fn state_steps_over_devtools() {
    run_cases("state", "");
}

#[test]
fn state_steps_over_bidi() {
    let config = format!("{PATIENT}[interfaces.web]\nadapter = 'webdriver'\nbrowser = 'firefox'");
    let topics = ["Paths read", "next document", "open a dialog", "against eval"];
    run_some_cases("state", &config, "1", |title, _| topics.iter().any(|topic| title.contains(topic)));
}

#[test]
fn a_value_that_held_is_in_every_report_and_step_code_can_read_state() {
    let code = "import { step } from 'candor'
        step('{word} doubles it', { interface: 'web', svo: { subject: 1 } }, async (ctx) => {
          await ctx.web.evaluate(`model.items[0].qty = ${2 * (await ctx.web.state('model.items'))[0].qty}`)
        })";
    let steps =
        "alice doubles it; alice expects state model.items[0].qty to satisfy 'v > 1'; alice evaluates `'{KEY}'`";
    let project = project("", &[steps]).with("features/steps.mjs", code).with_env("KEY", "hunter22");
    project.write("candor.toml", format!("secrets = ['KEY']\n{SERVED}"));
    let files = ["--html", "r.html", "--junit-xml", "r.xml", "--messages", "r.ndjson"];
    let ran = project.run(&[&["run", "-v"], &files[..]].concat()).exits(0).never_says("hunter22");
    assert!(ran.stdout.lines().any(|line| line.split_whitespace().eq(["saw", "│", "2"])), "{ran}");
    assert!(project.read("r.html").contains("Saw"));
    assert!(project.read("r.xml").contains("saw 2") && project.read("r.ndjson").contains("saw 2"));
}

#[test]
fn an_invariant_fails_the_step_that_its_schedule_names() {
    let scenarios = [
        "alice evaluates 'model.items[0].qty = -1'; alice evaluates 'model.items[0].qty = 1'",
        "alice expects 'model.items[0].qty = -1'; alice evaluates '1'; alice expects 'true'",
        "alice evaluates 'model.items[0].qty = -1, oops'",
        "bob opens the browser to '/'; bob evaluates 'alert(model.items[0].qty = 2)'; bob accepts the alert",
    ];
    for (check, expected) in [
        ("every-step", ["failed at 1", "failed at 1", "failed at 1", "passed"]),
        ("actions", ["failed at 1", "failed at 2", "failed at 1", "passed"]),
        ("final", ["passed", "failed at 3", "failed at 1", "passed"]),
    ] {
        let ran = project(&invariant(&format!("check = '{check}'")), &scenarios).run(&["run", "--json"]).exits(1);
        assert_eq!(endings(&ran), expected, "{check}\n{ran}");
        assert!(!ran.scenario("2").to_string().contains("invariant"));
        ran.says("model.items[0].qty: -1 is less than the minimum of 0").says("candor.toml:6");
    }
}

#[test]
fn a_check_that_a_dialog_puts_off_is_still_owed() {
    let breaks = "alice evaluates 'alert(model.items[0].qty = -1)'; alice should see an alert";
    let ran = project(&invariant("check = 'actions'"), &[breaks]).run(&["run", "--json"]).exits(4);
    assert_eq!(endings(&ran), ["incomplete at 2"]);
}

#[test]
fn a_project_can_name_the_pages_evaluator() {
    let steps = "alice evaluates 'window.my = { run: scittle.core.eval_string }'; \
                 alice expects app-db '[:count]' to satisfy 'zero?'";
    let config = |name: &str| format!("[timing]\ndeadline-ms = 30000\n[toolchain]\nevaluators = ['{name}']");
    re_frame(&config("my.run"), &[steps]).run(&["run"]).exits(0);
    re_frame(&config("my.other"), &[&format!("{steps} within 1 ms")]).run(&["run"]).exits(4).says("none of my.other");
}

#[test]
fn a_check_that_lacks_an_ability_is_incomplete() {
    let run = |config: &str, steps| project(config, &[steps]).run(&["run", "--json"]);
    let elsewhere = "alice opens the browser to '/plain.html' within 30 seconds";
    let unexposed = run(&invariant("check = 'final'"), elsewhere).exits(4).says("has not exposed 'model'");
    assert_eq!(endings(&unexposed), ["incomplete at 1"]);
    let skipping = invariant("skip-pages = ['/plain\\.html$']");
    run(&skipping, elsewhere).exits(0);
    run(&skipping.replace("'model'", "'modle'"), elsewhere).exits(4).says("has not exposed 'modle'");

    let plain = "[toolchain]\ndialect = 'javascript'\n";
    let unspoken = run(plain, "alice expects app-db '[]' to satisfy 'any?'; alice expects 'true'").exits(4);
    assert_eq!(unspoken.codes(), ["unspoken-step"]);
    assert_eq!(unspoken.step_statuses("0"), ["passed", "incomplete", "passed"]);
    let malli = run(&format!("{plain}[[invariant]]\nmalli = ':any'"), "alice expects 'true'").exits(4);
    assert_eq!(endings(&malli.says("needs the dialect `re-frame`")), ["incomplete at 0"]);
}

#[test]
fn an_invariant_is_incomplete_over_classic_webdriver() {
    let project = project("", &["alice refreshes the page"]);
    let classic = "[interfaces.web]\nadapter = 'webdriver'\nbrowser = 'chromium'\nbidi = false\n";
    project.write("candor.toml", SERVED.replace("[run]\n", PATIENT) + classic + &invariant("check = 'final'"));
    let ran = project.run(&["run", "--json"]).exits(4).says("cannot evaluate in its page");
    assert_eq!(endings(&ran), ["incomplete at 1"]);
}

#[test]
fn what_cannot_work_is_refused_in_the_plan() {
    let plan = |config: &str, schema: &str| {
        project(config, &["alice expects 'true'"]).with("model.json", schema).run(&["run", "--dry-run"]).exits(2)
    };
    plan(&invariant(""), "{").says("model.json is not JSON").says("candor.toml:8");
    plan(&invariant(""), r#"{ "type": "numbr" }"#).says("is not a JSON Schema");
    plan(&invariant(""), &SCHEMA.replace("minimum", "minimun")).says("`minimun` in model.json is no keyword");
    plan(&invariant(""), r#"{ "format": "emial" }"#).says("emial");
    plan(&invariant("skip-pages = ['(']"), "{}").says("not a valid regular expression").says("candor.toml:9");
    plan(&invariant("").replace("model.json", "gone.json"), "").says("gone.json cannot be read");
    plan(&invariant("malli = ':any'"), "{}").says("takes `state` and `schema`, or else `malli`");
    plan(&invariant("interface = 'wbe'"), "{}").says("no interface `wbe`");
    plan(&invariant("interface = 'sms'\n[interfaces.sms]\nadapter = 'sms-mock'"), "{}")
        .says("no interface `sms` of type");
    plan("[toolchain]\ndialect = 'reframe'", "").says("did you mean `re-frame`?");
    plan("[interfaces.web]\nadapter = 'webdriver'\nbidi = false", "").says("`scripts`").says("no WebDriver BiDi");
}

/// Real re-frame, as scittle ships it. malli is not on npm, so a few lines stand in for it.
fn re_frame(config: &str, scenarios: &[&str]) -> Project {
    let files = ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"].map(String::from);
    let files = files.into_iter().chain(["", ".reagent", ".re-frame"].map(|it| format!("scittle/dist/scittle{it}.js")));
    let (project, mut page) = (project(config, scenarios), String::new());
    for (at, file) in files.enumerate() {
        project.write(&format!("app/{at}.js"), std::fs::read(repository().join("node_modules").join(file)).unwrap());
        page += &format!("<script src='{at}.js'></script>");
    }
    page += "<script type='application/x-scittle'>
        (ns malli.core)
        (defn form [schema] schema)
        (defn explain [[_ [key test]] db]
          (when-not (test (key db)) {:errors [{:in [key] :value (key db) :schema :small}]}))
        (ns app (:require [re-frame.core :as rf]))
        (rf/reg-event-db :set (fn [db [_ n]] (assoc db :count n)))
        (rf/reg-event-fx :set-later (fn [_ [_ n]] {:dispatch-later {:ms 300 :dispatch [:set n]}}))
        (rf/reg-event-db :crash (fn [_ _] (throw (ex-info \"no stock\" {}))))
        (rf/reg-sub :count :-> :count)
        (rf/dispatch-sync [:set 0])</script>";
    project.with("app/index.html", page)
}

#[test]
fn re_frame_steps_and_malli_invariants_work_through_scittle() {
    let cases = [
        ("alice dispatches '[:set-later 2]'; alice expects subscription '[:count]' to satisfy '#(= % 2)'", ""),
        ("alice dispatches '[:set 3]'; alice expects app-db ':count' to satisfy '(> v 2)'", ""),
        ("alice evaluates ClojureScript '(def n 0) n'; alice expects app-db '[:count]' to satisfy '#{0}'", ""),
        ("alice expects app-db '[:count]' to satisfy '#(js/Promise.resolve (pos? %))' within 1 ms", "not as expected"),
        ("alice evaluates ClojureScript '(js/Promise.reject (js/Error. \"late\"))'", "it threw late"),
        ("alice expects app-db '[:count]' to satisfy '(> v'", "does not parse"),
        ("alice expects app-db '[:count]' to satisfy 'nil] true) (comment ['", "does not parse"),
        ("alice expects app-db '[:count]' to satisfy 'poss?' within 1 ms", "does not compile"),
        ("alice expects app-db '[:count]' to satisfy '3'", "neither a function nor"),
        ("alice expects subscription '[:cuont]' to satisfy 'nil?' within 1 ms", "no subscription :cuont"),
        ("alice dispatches '[:sett 1]' within 1 ms", "no handler for the event :sett"),
        ("alice dispatches '[:crash]'", "no stock"),
        ("alice dispatches '[:set 10]'", "[:count] is 10, against :small"),
    ];
    let config = "[timing]\ndeadline-ms = 30000\n[[invariant]]\nmalli = '[:map [:count #(< % 10)]]'";
    let ran = re_frame(config, &cases.map(|case| case.0)).run(&["run", "--json"]).exits(1);
    for ((steps, words), scenario) in cases.iter().zip(ran.scenarios()) {
        let last = scenario["steps"].as_array().unwrap().last().unwrap();
        let status = if words.is_empty() { "passed" } else { "failed" };
        assert!(last["status"] == status && last["error"].to_string().contains(words), "{steps}\n{scenario:#}");
    }
    assert_eq!(ran.scenario("1")["steps"][2]["saw"], "3");
}

#[test]
fn re_frame_handlers_are_listed_and_neutralised_before_the_app_runs() {
    let mut registry = Registry::default();
    candor_toolchain::dialects::register(&mut registry, &Default::default());
    let handlers = registry.dialect("re-frame").unwrap().introspection.clone().unwrap();
    let neutralised = [("event", ":start"), ("event", ":clear"), ("sub", ":total")].map(|(kind, id)| {
        handlers.neutralise(&Handler { kind: kind.into(), id: id.into() }, &format!("ran.push('{id}')"))
    });
    let feature = r#"Feature: F
        Scenario: S
          * alice opens the browser to '/'
          * alice dispatches '[:add :child]'
          * alice dispatches '[:clear]'
          * alice expects app-db '[]' to satisfy '(= v {:tickets [:child]})'
          * alice expects subscription '[:total]' to satisfy 'nil?'
          * alice expects '[...new Set(ran)].join() === ":start,:total,:clear"'
          * alice expects state handlers to equal ["event :start", "event :add", "event :clear", "sub :total"]"#;
    let project = Project::copy_of(repository().join("examples/re-frame")).with_node_modules();
    let script = format!(
        "<script>var ran = []; {}; __candor__.expose('handlers', () => {}.map((it) => it.kind + ' ' + it.id))</script>",
        neutralised.join(";"),
        handlers.list()
    );
    project.write("src/index.html", project.read("src/index.html").replace("<div", &(script + "<div")));
    project.write("candor.toml", project.read("candor.toml") + "[timing]\ndeadline-ms = 30000");
    project.with("features/tickets.feature", feature).run(&["run"]).exits(0);
}

#[test]
fn the_manuals_examples_plan_cleanly() {
    let [config, feature] = ["toml", "gherkin"].map(|language| crate::plan_docs::blocks("state.md", language).concat());
    let project =
        Project::new(&[("candor.toml", &config), ("features/a.feature", &feature), ("model.schema.json", "{}")]);
    assert_eq!(
        project.run(&["run", "--dry-run", "--json", "--base-url", "http://localhost:3000"]).exits(0).codes(),
        [""; 0]
    );
}
