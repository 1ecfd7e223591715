use std::os::unix::fs::symlink;

use crate::{
    config::FEATURE,
    support::{Project, Ran},
};

fn project(config: Option<&str>, features: &[&str]) -> Project {
    let project = Project::new(config.map(|config| ("candor.toml", config)).as_slice());
    features.iter().fold(project, |project, name| project.with(&format!("{name}.feature"), FEATURE))
}

/// `FILE` for each planned scenario, or `LABEL:FILE` in a group, without the extension.
#[track_caller]
fn planned(project: &Project, folder: &str, paths: &[&str]) -> Vec<String> {
    let mut command = project.command(&[&["run", "--dry-run", "--json"], paths].concat());
    let document = Ran::of(command.current_dir(project.path(folder))).exits(0).json();
    let mut files = Vec::new();
    for group in document["groups"].as_array().unwrap() {
        let label = group["label"].as_str().map(|label| format!("{label}:")).unwrap_or_default();
        let scenarios = group["scenarios"].as_array().unwrap().iter();
        files.extend(scenarios.map(|it| format!("{label}{}", it["file"].as_str().unwrap().replace(".feature", ""))));
    }
    files
}

#[test]
fn features_come_in_path_order_without_hidden_ones_and_packages() {
    let names = ["z", "é ü/a b", "b/c", "a", ".#a", ".cache/x", "node_modules/x/y", "target/x"];
    let names = names.map(|name| format!("features/{name}"));
    let project = project(None, &names.each_ref().map(String::as_str)).with("features/target/CACHEDIR.TAG", "");
    assert_eq!(planned(&project, ".", &[]), ["features/a", "features/b/c", "features/z", "features/é ü/a b"]);
}

#[test]
fn entries_are_files_folders_globs_and_exclusions() {
    let config = "features = ['z.feature', 'apps/*/specs', '*.feature', '[id]', '!**/wip']";
    let names = ["a", "z", "apps/x/specs/deep/b", "apps/x/specs/wip/c", "apps/x/other/d", "[id]/e", "features/f"];
    assert_eq!(planned(&project(Some(config), &names), ".", &[]), ["z", "apps/x/specs/deep/b", "a", "[id]/e"]);
}

#[test]
fn links_are_followed_once_and_never_back_up() {
    let project = project(None, &["features/a", "shared/b", "unrelated"]);
    let links =
        [("..", "features/up"), (".", "features/self"), ("../shared", "features/s"), ("../features", "shared/f")];
    for (target, link) in links.into_iter().chain([("a.feature", "features/twin.feature")]) {
        symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(planned(&project, ".", &[]), ["features/a", "features/s/b"]);
}

#[test]
fn a_broken_link_or_a_pipe_is_an_error_and_no_hang() {
    let project = project(None, &["features/a"]);
    symlink("gone", project.path("features/b.feature")).unwrap();
    Ran::of(&mut project.program("mkfifo", &["features/c.feature"])).exits(0);
    assert_eq!(project.run(&["run", "--dry-run", "--json"]).exits(2).codes(), ["unreadable-file"; 2]);
}

#[test]
fn the_config_is_found_from_the_path_or_the_working_folder() {
    let project = project(None, &["app/specs/a", "app/src/b"]).with("app/candor.toml", "features = ['specs']");
    assert_eq!(planned(&project, ".", &["app"]), ["app/specs/a"]);
    assert_eq!(planned(&project, "app/src", &[]), ["../specs/a"]);
    assert_eq!(planned(&project, ".", &["--config", "app/candor.toml"]), ["app/specs/a"]);
}

#[test]
fn without_groups_any_path_runs() {
    let project = project(Some("features = ['features']"), &["features/a", "features/b", "scratch/c"]);
    let paths = ["scratch", "./features/../features/b.feature", "scratch/c.feature"];
    assert_eq!(planned(&project, ".", &paths), ["scratch/c", "features/b"]);
}

#[test]
fn with_groups_paths_narrow() {
    let config = "[[group]]\nlabel = 'all'\n[[group]]\nlabel = 'one'\nfeatures = ['features/a.feature']";
    let project = project(Some(config), &["features/a", "features/b"]);
    assert_eq!(planned(&project, ".", &[]), ["all:features/a", "all:features/b", "one:features/a"]);
    assert_eq!(planned(&project, ".", &["features/b.feature"]), ["all:features/b"]);
    assert_eq!(planned(&project, ".", &["features/a.feature:2"]), ["all:features/a", "one:features/a"]);
}

#[test]
fn lines_add_up_and_a_whole_file_wins() {
    let scenarios = ["One", "Two", "Three"].map(|name| format!("  Scenario: {name}\n    * alice goes back\n"));
    let project = Project::new(&[("a.feature", &format!("Feature: A\n{}", scenarios.concat()))]);
    let names = |paths: &[&str]| project.run(&[&["run", "--dry-run", "--json"], paths].concat()).exits(0).names();
    assert_eq!(names(&["a.feature:2:6"]), ["One", "Three"]);
    assert_eq!(names(&["a.feature:6", "./a.feature:4"]), ["Two", "Three"]);
    assert_eq!(names(&["a.feature:6", "."]), ["One", "Two", "Three"]);
}

#[test]
fn a_path_of_another_project_runs_only_with_a_config_that_is_named() {
    let project = project(None, &["a/x", "b/y"]).with("a/candor.toml", "").with("b/candor.toml", "");
    assert_eq!(project.run(&["run", "--dry-run", "--json", "a", "b"]).exits(2).codes(), ["other-project"]);
    assert_eq!(planned(&project, ".", &["a", "b", "--config", "a"]), ["a/x", "b/y"]);
}

#[test]
fn a_feature_in_markdown_is_not_passed_over_in_silence() {
    let project = project(None, &["features/a"]).with("features/b.feature.md", "# Feature: B\n");
    assert_eq!(project.run(&["run", "--dry-run", "--json"]).exits(2).codes(), ["markdown"]);
    project.write("candor.toml", "features = ['features', '!**/*.feature.md']");
    assert_eq!(planned(&project, ".", &[]), ["features/a"]);
}

#[test]
fn without_a_config_a_path_brings_the_code_of_its_features_folder_and_no_other() {
    let project = Project::new(&[
        ("app/features/cart/a.feature", "Feature: A\n  Scenario: A\n    Given a basket\n"),
        ("app/features/steps/a.mjs", "import { step } from 'candor'\nstep('a basket', () => {})"),
        ("app/features/steps/types.d.ts", "not code"),
        ("app/server.js", "throw new Error('not step code')"),
    ]);
    project.run(&["run", "--dry-run", "app/features/cart/a.feature"]).exits(0);
}

#[test]
fn all_runs_every_project_below_and_passes_over_one_that_only_gives_settings() {
    for (outer, labels) in [("[run]\nseed = 1", ["a", "b/c"]), ("[[group]]\nlabel = 'site'", ["a: site", "b/c"])] {
        let project = project(Some(outer), &["a/features/x", "b/c/features/y", "node_modules/d/features/z"]);
        let configs = [("a", "inherit = true"), ("b/c", ""), ("node_modules/d", "")];
        configs.iter().for_each(|(folder, config)| project.write(&format!("{folder}/candor.toml"), config));
        let expected = [format!("{}:a/features/x", labels[0]), format!("{}:b/c/features/y", labels[1])];
        assert_eq!(planned(&project, ".", &["--all"]), expected);
    }
}

#[test]
fn all_is_refused_for_a_broken_project_or_none() {
    let all = ["run", "--all", "--dry-run", "--json"];
    let project = project(None, &["a/features/x"]);
    assert_eq!(project.run(&all).exits(2).codes(), ["no-project"]);
    project.write("a/candor.toml", "inherit = true\n[[group]]\nlabel = 'a'");
    for (outer, code) in [("[[group]]\nlabel = 'b'\nfeatures = ['typo']", "empty-group"), ("[run", "bad-toml")] {
        project.write("candor.toml", outer);
        assert!(project.run(&all).exits(2).codes().iter().any(|it| it == code));
    }
}
