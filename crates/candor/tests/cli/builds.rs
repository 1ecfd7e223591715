//! Builds by command, staleness, and `status` and `build`.

use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use candor_core::{
    config::Config,
    staleness::{Freshness, of_config},
};

use crate::support::{Project, repository};

const CONFIG: &str = r#"
[[group]]
label = "app"
serve = "dist"

[build.app]
command = ["sh", "build.sh"]
sources = ["src"]
output = ["dist"]
"#;

/// `during.sh` runs after the sources are read, and before the output is written.
const BUILD: &str = r#"
echo >> builds.log
bundle=$(cat src/*)
[ ! -f during.sh ] || . ./during.sh
case $bundle in *typo*) echo "src/a.txt:1: unexpected typo $KEY" >&2; exit 3;; esac
mkdir -p dist && echo "<$bundle>" > dist/app.txt
"#;

/// The `toml` blocks of a page of the manual.
pub fn documented(page: &str) -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

fn project() -> Project {
    let project =
        Project::new(&[("candor.toml", CONFIG), ("build.sh", BUILD), ("builds.log", ""), ("src/a.txt", "one")]);
    expect(&project, "one");
    project
}

fn expect(project: &Project, bundle: &str) {
    let steps = format!("* I send a GET request to '/app.txt'\n* I should get a body containing '<{bundle}>'");
    project.write("features/a.feature", format!("Feature: F\nScenario: S\n{steps}\n"));
}

fn builds(project: &Project) -> usize {
    project.read("builds.log").len()
}

fn backdate(project: &Project, path: &str, hours: u64) {
    File::open(project.path(path))
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(3600 * hours))
        .unwrap();
}

#[test]
fn a_run_builds_what_is_stale_and_only_that() {
    let project = project();
    project.run(&["run", "--dry-run"]).exits(0);
    project.run(&["status"]).exits(1).says("the output is missing");
    assert!(builds(&project) == 0 && !project.path(".candor").exists());
    assert_eq!(project.run(&["run", "--json"]).exits(0).codes(), ["rebuilt"]);

    // As after a `git checkout` there and back.
    project.write("src/a.txt", "one");
    assert!(project.run(&["run", "--json"]).exits(0).codes().is_empty());
    let status = project.run(&["status", "--json"]).exits(0).json();
    let app = &status["builds"][0];
    assert_eq!([&status["config"]["verdict"], &app["serving"]["verdict"], &app["bundle"]["verdict"]], ["ok"; 3]);
    project.run(&["build", "--if-stale"]).exits(0).says("Every bundle is fresh");
    assert_eq!(builds(&project), 1);

    // The same length, and older than the output.
    project.write("src/a.txt", "two");
    backdate(&project, "src/a.txt", 1);
    project.run(&["run", "--no-build"]).exits(2).says("`app` is stale (src/a.txt has changed)");
    project.run(&["run"]).exits(1);
    expect(&project, "two");
    project.run(&["run"]).exits(0);
    project.run(&["build"]).exits(0).says("app: built in");
    assert_eq!(builds(&project), 3);
}

#[test]
fn every_kind_of_change_shows() {
    let project = project().with("src/b é.txt", "!");
    let after = |change: &dyn Fn(), code: i32, reason: &str| {
        project.run(&["build"]).exits(0);
        change();
        project.run(&["status"]).exits(code).says(reason);
    };
    after(&|| fs::rename(project.path("src/b é.txt"), project.path("src/c")).unwrap(), 1, "src/c is new");
    after(&|| fs::remove_file(project.path("src/c")).unwrap(), 1, "src/c is gone");
    after(&|| project.write("src/.env", "A=1"), 1, "src/.env is new");
    after(&|| project.write("src/.a.txt.swp", ""), 0, "built from the sources as they are");
    after(&|| fs::remove_file(project.path("dist/app.txt")).unwrap(), 1, "the output is missing");
    after(&|| project.write("dist/app.txt", "another's"), 4, "Candor did not see this output being built");
    after(&|| project.write(".candor/builds/app.json", "[1,"), 4, "Candor did not see this output being built");
    after(&|| project.write("candor.toml", format!("{CONFIG}env.MODE = 'b'")), 1, "settings have changed");
    let with_sources = |sources: &str| project.write("candor.toml", CONFIG.replace(r#"["src"]"#, sources));
    with_sources("['src', 'scr']");
    after(&|| (), 4, "there is no file or folder \"scr\"");
    with_sources("[]");
    after(&|| (), 4, "no `sources` are declared");
    with_sources("['.', '!*.log']");
    after(&|| (), 0, "built from the sources as they are");
}

#[test]
fn a_failed_build_refuses_the_run_though_its_old_output_would_pass() {
    let project = project().with("candor.toml", format!("secrets = ['KEY']\n{CONFIG}")).with_env("KEY", "hunter2-key");
    project.run(&["run"]).exits(0);
    project.write("src/a.txt", "typo");
    let ran = project.run(&["run", "--json", "--junit-xml", "junit.xml"]).exits(2).never_says("hunter2");
    assert_eq!((ran.codes(), ran.scenarios().len()), (vec!["build-failed".to_owned()], 0));
    assert!(project.read("junit.xml").contains("src/a.txt:1: unexpected typo ***"));
    assert!(!project.read(".candor/builds/app.json").contains("hunter2"));
    project.run(&["status"]).exits(1).says("app: failed").says("unexpected typo");
    project.run(&["build"]).exits(2).says("exit status: 3").says("typo ***");
    project.run(&["run", "--no-build"]).exits(2).says("unexpected typo");
    project.write("src/a.txt", "one");
    project.run(&["run"]).exits(0).says("the last build failed");
}

#[test]
fn an_edit_during_the_build_gets_another_build() {
    let project = project().with("during.sh", "rm during.sh; printf two > src/a.txt");
    expect(&project, "two");
    project.run(&["run"]).exits(0);
    assert_eq!(builds(&project), 2);

    // The edit gets into the bundle, and is undone before the build ends.
    project.write("during.sh", "rm during.sh; bundle=stashed; sleep 0.05; printf two > src/a.txt");
    project.run(&["build"]).exits(0);
    assert_eq!((builds(&project), project.read("dist/app.txt").trim()), (4, "<two>"));

    // A generated source costs one more build, once.
    project.write("during.sh", "sleep 0.05; : > src/generated");
    project.run(&["build"]).exits(0);
    project.run(&["build"]).exits(0);
    assert_eq!(builds(&project), 7);

    project.write("during.sh", "echo >> src/generated");
    project.run(&["build"]).exits(2).says("src/generated has changed").says("leave it out of `sources`");
}

#[test]
fn a_build_that_a_later_one_makes_stale_is_built_again() {
    let later = "[build.lib]\ncommand = ['cp', 'lib.txt', 'src/a.txt']\nsources = ['lib.txt']\noutput = ['src/a.txt']";
    let project = project().with("candor.toml", format!("{CONFIG}{later}")).with("lib.txt", "two");
    expect(&project, "two");
    project.run(&["run"]).exits(0);
    project.run(&["status"]).exits(0);

    let circular = later.replace("'lib.txt'", "'dist/app.txt'");
    project.write("candor.toml", format!("{CONFIG}{circular}"));
    project.run(&["run"]).exits(2).says("stale again after each round");
}

#[test]
fn a_build_without_a_command_is_judged_by_file_times() {
    let project = project().with("candor.toml", CONFIG.replace("command =", "#")).with("dist/app.txt", "<one>");
    backdate(&project, "dist/app.txt", 2);
    project.run(&["run"]).exits(2).says("src/a.txt is newer than the output").says("it has no `command`");
    backdate(&project, "src/a.txt", 3);
    assert_eq!(project.run(&["run", "--json"]).exits(0).says("gained or lost a file").codes(), ["unknown-freshness"]);
    backdate(&project, "src", 3);
    project.run(&["status"]).exits(4).says("src/a.txt was moved or rewritten after the output");
    project.write("dist/app.txt", "<one>");
    project.run(&["status"]).exits(0).says("newer than every source");
    project.run(&["build"]).exits(2).says("it has no `command`");
}

#[test]
fn once_such_a_build_has_been_seen_fresh_its_sources_are_judged_by_their_contents() {
    let project = project().with("candor.toml", CONFIG.replace("command =", "#")).with("src/b.txt", "");
    project.write("dist/app.txt", "<one>");
    project.run(&["run"]).exits(0);
    project.write("src/a.txt", "two");
    backdate(&project, "src/a.txt", 1);
    project.run(&["run"]).exits(2).says("src/a.txt has changed");
    project.write("src/a.txt", "one");
    project.run(&["status"]).exits(0);
    fs::remove_file(project.path("src/b.txt")).unwrap();
    project.run(&["run"]).exits(2).says("src/b.txt is gone");
    project.write("dist/app.txt", "<one> again");
    project.run(&["status"]).exits(0);
}

#[test]
fn what_a_bundler_reads_unasked_counts_too() {
    let mut project = project();
    project.run(&["build"]).exits(0);
    project.set_env("UNRELATED", "1");
    project.run(&["status"]).exits(0);
    project.set_env("VITE_API", "staging");
    project.run(&["status"]).exits(1).says("variables or settings have changed");
    project.run(&["build"]).exits(0);
    project.write(".env.production", "VITE_FLAG=1");
    project.run(&["status"]).exits(1).says(".env.production is new");
}

#[test]
fn a_build_that_cannot_be_made_says_why() {
    let project = project();
    let with = |from: &str, to: &str| {
        project.write("candor.toml", CONFIG.replace(from, to));
        project.run(&["run"]).exits(2)
    };
    with(r#"["sh", "build.sh"]"#, "['no-such-bundler']").says("could not run `no-such-bundler`").says("candor.toml:6");
    with(r#"["sh", "build.sh"]"#, "['sleep', '100']\ntimeout-ms = 50").says("did not end within 50 ms");
    with(r#"["dist"]"#, "['out']").says("Make `output` name what the build writes");
    project.run(&["build", "ap"]).exits(2).says("did you mean `app`?");
    Project::new(&[]).run(&["build"]).exits(2).says("no build is declared");
}

#[test]
fn an_interrupted_build_leaves_its_bundle_stale() {
    let project = project();
    project.run(&["build"]).exits(0);
    project.write("during.sh", "touch begun; sleep 100");
    project.write("src/a.txt", "two");
    let mut running = project.spawn(&["run", "--json"]);
    running.wait_until("the build has begun", || project.path("begun").exists());
    running.signal("INT");
    assert!(!running.finish().exits(130).statuses().contains(&"passed".to_owned()));
    project.write("src/a.txt", "one");
    project.run(&["status"]).exits(1).says("the last build did not finish");
}

#[test]
fn runs_that_start_together_build_once() {
    let project = project().with("during.sh", "sleep 0.3");
    for running in [(); 3].map(|()| project.spawn(&["run"])) {
        running.finish().exits(0);
    }
    assert_eq!(builds(&project), 1);
}

#[test]
fn an_inherited_build_runs_in_its_own_folder() {
    let project = project().with("e2e/candor.toml", "inherit = true");
    project.run(&["build", "--config", "e2e"]).exits(0);
    project.run(&["status", "--config", "e2e"]).exits(0);
    assert_eq!(project.read("dist/app.txt"), "<one>\n");
}

#[test]
fn an_unknown_toolchain_never_passes() {
    let project = project().with("candor.toml", format!("[toolchain]\nkind = 'shadow-clj'\n{CONFIG}"));
    for command in [&["run"][..], &["run", "--dry-run"], &["status"], &["build"], &["eval", "1"]] {
        project.run(command).exits(2).says("candor.toml:2").says("did you mean `shadow-cljs`?");
    }
    project.write("candor.toml", format!("[toolchain]\nknid = 'browser'\n{CONFIG}"));
    project.run(&["run"]).exits(2).says("did you mean `kind`?");
    assert_eq!(builds(&project), 0);
}

/// Only a process that outlives an edit can tell. The tests of `candor mcp` show it in one.
#[test]
fn a_loaded_config_is_held_against_the_disk() {
    let (loaded, edited) = (Config::default(), Config { inherit: true, ..Config::default() });
    let on_disk = [Some(Ok(&loaded)), Some(Ok(&edited)), Some(Err("a syntax error")), None];
    let verdicts = on_disk.map(|on_disk| of_config(&loaded, on_disk).verdict);
    assert_eq!(verdicts, [Freshness::Ok, Freshness::Stale, Freshness::Stale, Freshness::Unknown]);
}

#[test]
fn the_documented_configs_plan() {
    for config in ["builds.md", "shadow-cljs.md"].into_iter().flat_map(documented) {
        project()
            .with("candor.toml", config)
            .run(&["run", "--dry-run", "--base-url", "http://localhost:3000"])
            .exits(0);
    }
}
