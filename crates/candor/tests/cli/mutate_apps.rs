//! Mutation testing of whole apps: a weak suite leaves survivors, and the missing assertions kill them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    mutate::{mutants, outcomes},
    support::{Project, Ran, repository},
};

const SERVED: &str = "
[run]
max-parallel = 3

[timing]
deadline-ms = 30000

[[group]]
label = 'todomvc'
serve = '.'
";

const WEAK_TODOS: &str = r#"Feature: TodoMVC
  Scenario: Complete
    Given I open the browser to '/'
    When I fill {placeholder "What needs to be done?"} with 'Buy milk'
    And I press Enter
    And I click the checkbox in the listitem containing 'Buy milk'
    Then I should see 'Buy milk'
"#;

const MISSING_FROM_TODOS: &str = r#"
    And I should see '0 items left'
    And I should see {placeholder "What needs to be done?"} with value ''
"#;

fn backbone(feature: &str) -> Project {
    Project::copy_of(repository().join("node_modules/todomvc/examples/backbone"))
        .with("candor.toml", SERVED)
        .with("features/todos.feature", feature)
}

/// The ids of the listed mutants whose changes begin where these texts do.
fn ids_of(listed: &Ran, removed: &[&str]) -> Vec<String> {
    let all = mutants(listed);
    let sources = listed.json()["sources"].as_array().unwrap().clone();
    let changed = |mutant: &Value| {
        let text = sources.iter().find(|it| it["file"] == mutant["file"])?["text"].as_str()?;
        Some(text[mutant["start"].as_u64()? as usize..].to_owned())
    };
    let removes = |mutant: &Value, text: &str| changed(mutant).is_some_and(|rest| rest.starts_with(text));
    let id = |text: &&str| {
        all.iter().find(|it| removes(it, text)).unwrap_or_else(|| panic!("no mutant of {text}: {listed}"))
    };
    removed.iter().map(|text| id(text)["id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn all_become(status: &str, project: &Project, ids: &[String]) {
    let flags: Vec<&str> = ids.iter().flat_map(|id| ["--mutant", id]).collect();
    let ran = project.run(&[&["mutate", "--auto", "--json"], &*flags].concat()).exits(0);
    assert_eq!(Vec::from_iter(outcomes(&ran).into_values()), vec![status; ids.len()], "{ran}");
}

#[test]
fn backbone_survivors_die_of_the_missing_assertions() {
    let project = backbone(WEAK_TODOS);
    let listed = project.run(&["mutate", "--auto", "--list", "--json"]).exits(0);
    assert!(
        mutants(&listed).iter().filter_map(|it| it["file"].as_str()).all(|file| file.starts_with("js/")),
        "{listed}"
    );
    let ids = ids_of(&listed, &["this.$input.val('')", "!this.get('completed')", "this.model.toggle()"]);
    all_become("survived", &project, &ids);
    project.write("features/todos.feature", format!("{WEAK_TODOS}{MISSING_FROM_TODOS}"));
    all_become("killed", &project, &ids);
}

fn example(name: &str) -> Project {
    let project = Project::copy_of(repository().join("examples").join(name)).with_node_modules();
    project.write("candor.toml", project.read("candor.toml") + "\n[timing]\ndeadline-ms = 30000\n");
    project
}

#[test]
fn react_and_vite_survivors_die_of_the_missing_assertions() {
    let project = example("react-vite");
    let whole = project.read("features/cart.feature");
    project.write("features/cart.feature", whole.replace("should see 'Total: €5.50'", "should see 'Total'"));
    let listed = project.run(&["mutate", "--auto", "--list", "--json"]).exits(0);
    assert_eq!(listed.json()["scenarios"].as_array().unwrap().len(), 3);
    let files = BTreeSet::from_iter(mutants(&listed).iter().filter_map(|it| it["file"].as_str().map(str::to_owned)));
    assert_eq!(Vec::from_iter(files), ["src/main.jsx", "src/prices.js", "src/store.js"]);
    let ids = ids_of(&listed, &["+ POSTAGE"]);
    all_become("survived", &project, &ids);
    project.write("features/cart.feature", whole);
    project.write("candor.toml", project.read("candor.toml").replace("30000", "600000"));
    // A step about state kills the second, and it too must not sit out its deadline.
    all_become("killed", &project, &ids_of(&listed, &["+ POSTAGE", "set(({ items })"]));
}

#[test]
fn re_frame_handlers_are_neutralised_and_faults_can_be_clojurescript() {
    let project = example("re-frame");
    let faults = "
        [[fault]]
        id = 'free'
        language = 'clojurescript'
        script = '(when ferry/page (re-frame.core/reg-event-db :add (fn [db _] db)))'
        [[fault]]
        id = 'no-discount'
        language = 'clojurescript'
        target = 'ferry/fare'
        replacement = '(fn [_ _] 0)'";
    project.write("candor.toml", project.read("candor.toml") + faults);
    let source = project.read("src/ferry.cljs").replace("(map fares tickets)", "(map #(fare fares %) tickets)");
    project
        .write("src/ferry.cljs", source.replace("(rf/reg-sub", "(defn fare [fares kind] (fares kind))\n(rf/reg-sub"));
    let feature =
        "Feature: F\nScenario: S\n* I open the browser to '/'\n* I click the 'Add a child' button\n* I should see '€5'";
    let ran = project.with("features/tickets.feature", feature).run(&["mutate", "--auto", "--json"]).exits(0);
    let outcomes = outcomes(&ran);
    let statuses =
        ["event:start", "event:add", "event:clear", "sub:total", "free", "no-discount"].map(|id| &outcomes[id]);
    assert_eq!(statuses, ["killed", "killed", "not-covered", "killed", "killed", "killed"], "{ran}");
}

#[test]
fn the_rewritten_todomvc_apps_pass_what_the_originals_do() {
    for app in ["backbone", "angularjs", "vue"] {
        let project = Project::copy_of(repository().join("node_modules/todomvc/examples").join(app))
            .with("candor.toml", SERVED)
            .with("features/todos.feature", crate::todomvc::FEATURE);
        let listed = project.run(&["mutate", "--auto", "--list", "--json"]).exits(0);
        assert_eq!(listed.json()["scenarios"].as_array().unwrap().len(), 3);
        assert!(mutants(&listed).len() > 30, "{listed}");
    }
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_two_runs_with_one_seed_agree_also_on_a_busy_machine() {
    let project = backbone(crate::todomvc::FEATURE).with("candor.toml", SERVED.replace("30000", "5000"));
    let run = || project.run(&["mutate", "--auto", "--json", "--seed", "7", "--sample", "30"]).exits(0);
    let calm = outcomes(&run());
    let is_over = std::sync::atomic::AtomicBool::new(false);
    let busy = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_over.load(std::sync::atomic::Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let ran = scope.spawn(run).join();
        is_over.store(true, std::sync::atomic::Ordering::Relaxed);
        ran
    });
    assert_eq!(outcomes(&busy.unwrap()), calm);
    let statuses = BTreeSet::from_iter(calm.values().map(String::as_str));
    assert!(statuses.is_superset(&BTreeSet::from(["killed", "survived"])), "{statuses:?}");
}
