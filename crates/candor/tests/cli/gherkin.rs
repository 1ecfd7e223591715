//! `candor parse` and `candor fmt`.

use std::{
    collections::HashSet,
    fs::{self, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
};

use serde_json::{Value, json};

use crate::support::{Project, Ran, repository};

const UNTIDY: &str = "Feature:A\nScenario:One\nGiven a\n|x|yy|\n";
const TIDY: &str = "Feature: A\n\n  Scenario: One\n    Given a\n      | x | yy |\n";
const BROKEN: &str = "Feature:B\nScenario:One\nGiven a\nTehn b\n";

fn lines(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn parse_prints_a_message_a_line_with_ids_unique_across_files() {
    let project = Project::new(&[("a.feature", TIDY), ("my dir/b.feature", UNTIDY)]);
    let ran = project.run(&["parse", "./a.feature", "my dir"]).exits(0);
    let messages = lines(&ran);
    assert_eq!(messages.len(), 4);
    assert_eq!(messages[0]["gherkinDocument"]["uri"], "./a.feature");
    assert_eq!(messages[3]["pickle"]["uri"], "my dir/b.feature");
    let scenario = &messages[2]["gherkinDocument"]["feature"]["children"][0]["scenario"];
    assert_eq!(messages[3]["pickle"]["astNodeIds"], json!([scenario["id"]]));
    let ids: Vec<_> = ran.stdout.split(r#""id":""#).skip(1).map(|rest| rest.split('"').next()).collect();
    assert_eq!((ids.len(), HashSet::<_>::from_iter(&ids).len()), (10, 10));
    assert_eq!(project.run(&["parse", "--json", "./a.feature", "my dir"]).exits(0).json()["messages"], json!(messages));
}

#[test]
fn parse_reports_a_bad_file_and_goes_on() {
    let project = Project::new(&[("a.feature", BROKEN), ("c.feature", TIDY)]).with("b.feature", b"Feature: caf\xe9");
    let ran = project.run(&["parse", "."]).exits(2).says("did you mean `Then`").says("b.feature is not UTF-8");
    let messages = lines(&ran);
    assert_eq!(messages[0]["parseError"]["source"], json!({"uri": "a.feature", "location": {"line": 4, "column": 1}}));
    assert_eq!(messages[2]["pickle"]["uri"], "c.feature");
}

#[test]
fn fmt_checks_then_formats_then_finds_nothing_to_do() {
    let project = Project::new(&[("f/a.feature", UNTIDY), ("f/b.feature", TIDY), ("node_modules/c.feature", UNTIDY)]);
    project.run(&["fmt", "--check", "f"]).exits(1).says("not formatted: f/a.feature").never_says("b.feature");
    assert_eq!(project.read("f/a.feature"), UNTIDY);
    let inode = |path| fs::metadata(project.path(path)).unwrap().ino();
    let before = [inode("f/a.feature"), inode("f/b.feature")];

    project.run(&["fmt"]).exits(0).says("1 formatted, 1 already formatted");
    assert_eq!([project.read("f/a.feature"), project.read("node_modules/c.feature")], [TIDY, UNTIDY]);
    assert_ne!(inode("f/a.feature"), before[0], "a changed file is replaced, not written over");
    assert_eq!(inode("f/b.feature"), before[1]);
    assert_eq!(fs::read_dir(project.path("f")).unwrap().count(), 2);
    project.run(&["fmt", "--check", "f"]).exits(0);
}

#[test]
fn fmt_keeps_the_link_the_permissions_the_bom_and_the_line_endings() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::new(&[("real/a.feature", &windows(UNTIDY))]);
    fs::set_permissions(project.path("real/a.feature"), Permissions::from_mode(0o754)).unwrap();
    symlink("real/a.feature", project.path("link.feature")).unwrap();
    project.run(&["fmt", "link.feature"]).exits(0);
    assert!(project.path("link.feature").is_symlink());
    assert_eq!(project.read("real/a.feature"), windows(TIDY));
    assert_eq!(fs::metadata(project.path("real/a.feature")).unwrap().mode() & 0o777, 0o754);
}

#[test]
fn fmt_leaves_alone_what_it_cannot_parse_or_may_not_write() {
    let project = Project::new(&[("a.feature", BROKEN), ("b.feature", UNTIDY), ("c.feature", UNTIDY)]);
    fs::set_permissions(project.path("b.feature"), Permissions::from_mode(0o444)).unwrap();
    let ran = project.run(&["fmt", "--json", "."]).exits(2).says("read-only");
    assert_eq!(["a.feature", "b.feature", "c.feature"].map(|path| project.read(path)), [BROKEN, UNTIDY, TIDY]);
    let status = |path, status| json!({"path": path, "status": status});
    let files = [status("a.feature", "failed"), status("b.feature", "failed"), status("c.feature", "formatted")];
    assert_eq!(ran.json()["files"], json!(files));
    let problem = &ran.diagnostics()[0];
    assert_eq!(json!([problem["file"], problem["line"], problem["excerpt"]]), json!(["a.feature", 4, "Tehn b"]));
}

#[test]
fn a_path_without_features_is_refused() {
    let project = Project::new(&[("empty/notes.txt", UNTIDY)]);
    for command in ["fmt", "parse"] {
        for path in ["missing.feature", "empty", "empty/notes.txt", "!empty"] {
            assert_eq!(project.run(&[command, "--json", path]).exits(2).diagnostics().len(), 1);
        }
    }
}

#[test]
fn the_manuals_features_parse_and_are_formatted() {
    let page = fs::read_to_string(repository().join("docs/gherkin.md")).unwrap();
    let project = Project::new(&[]);
    for (index, rest) in page.split("```gherkin\n").skip(1).enumerate() {
        project.write(&format!("{index}.feature"), rest.split("```").next().unwrap());
    }
    project.run(&["fmt", "--check"]).exits(0).says("2 already formatted");
    project.run(&["parse", "."]).exits(0).says(r#""name":"Add 寿司""#).says(r#""text":"Ana n'a rien choisi""#);
}
