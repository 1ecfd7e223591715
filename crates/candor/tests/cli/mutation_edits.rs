//! Mutants against real edits: those on disk that they stand for, and those that `--since` asks Git about.

use candor_core::mutation::result::{MutantStatus, MutationResult};

use crate::{
    support::{Project, Ran, repository},
    todomvc::FEATURE,
};

const CONFIG: &str = "[run]\nmax-parallel = 3\n[[group]]\nlabel = 'app'\nfeatures = ['features']\nserve = '.'\n";

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_a_mutant_has_the_outcome_of_its_edit_on_disk() {
    let project = Project::copy_of(repository().join("node_modules/todomvc/examples/backbone"))
        .with("candor.toml", CONFIG)
        .with("features/todomvc.feature", FEATURE);
    let result = mutate(&project, &["--sample", "30", "--seed", "1"]);
    assert_eq!(result.mutants.len(), 30);
    assert!(result.score.killed > 0 && result.score.survived > 0, "{:?}", result.score);
    let disagreements = result.mutants.iter().filter_map(|judged| {
        let edit = judged.mutant.edit.as_ref().unwrap();
        let original = project.read(&edit.file);
        project.write(&edit.file, [&original[..edit.start], &edit.replacement, &original[edit.end..]].concat());
        let ran = project.run(&["run"]);
        project.write(&edit.file, original);
        let agrees = match judged.status {
            MutantStatus::Killed | MutantStatus::Timeout => ran.code == 1,
            MutantStatus::Survived | MutantStatus::NotCovered => ran.code == 0,
            MutantStatus::Inconclusive | MutantStatus::Pending => false,
        };
        (!agrees).then(|| format!("{judged:?}\n{ran}"))
    });
    let disagreements: Vec<_> = disagreements.collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
}

#[test]
fn since_keeps_the_lines_that_this_branch_has_changed() {
    const OLD: &str = "shop/é \"old\".js";
    let page = "<meta charset=utf-8><script src='é \"old\".js'></script><script src=new.js></script><script src=same.js></script><script src=opaque.js></script>Hi";
    let feature = "Feature: A\n  Scenario: B\n    Given I open the browser to '/'\n    Then I should see 'Hi'\n";
    let lines = |values: [u8; 5]| values.map(|value| format!("var a = {value}\n")).concat();
    let project = Project::new(&[
        ("shop/candor.toml", CONFIG),
        ("shop/features/a.feature", feature),
        ("shop/index.html", page),
        ("shop/same.js", "var b = 1\n"),
        ("shop/opaque.js", "var d = 1\n"),
        (".gitattributes", "opaque.js -diff\n"),
        (OLD, &lines([1, 2, 3, 4, 5])),
    ]);
    let git = |arguments: &[&str]| {
        let settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        Ran::of(&mut project.program("git", &[&settings[..], arguments].concat())).exits(0);
    };
    git(&["init", "--initial-branch=main"]);
    git(&["add", "."]);
    git(&["commit", "-m", "Start"]);
    project.write("shop/same.js", "var b = 2\n");
    git(&["commit", "-am", "Move on without the branch"]);
    git(&["switch", "-c", "branch", "main~"]);
    project.write(OLD, lines([1, 9, 3, 4, 5]));
    git(&["commit", "-am", "Change a line"]);
    project.write(OLD, lines([1, 9, 3, 8, 5]));
    project.write("shop/new.js", "var c = 1\n");
    project.write("shop/opaque.js", "var d = 2\n");

    let result = mutate(&project, &["shop", "--list", "--since", "main"]);
    let edits = result.mutants.iter().filter_map(|it| it.mutant.edit.as_ref());
    let mut places: Vec<_> = edits.map(|edit| (edit.file.trim_start_matches("shop/"), edit.line)).collect();
    places.sort();
    assert_eq!(places, [("new.js", 1), ("opaque.js", 1), ("é \"old\".js", 2), ("é \"old\".js", 4)]);
    project.run(&["mutate", "--auto", "shop", "--since", "mian"]).exits(2).says("what has changed since mian");

    git(&["add", "."]);
    git(&["commit", "-m", "Catch up"]);
    let gated = ["mutate", "--auto", "shop", "--since", "HEAD", "--min-score", "80"];
    project.write("shop/notes.md", "No code");
    project.write("shop/features/helper.mjs", "export const step = 1\n");
    project.run(&gated).exits(0).says("No mutant was judged");
    project.write("shop/lazy.js", "var e = 1\n");
    project.run(&gated).exits(2).says("what has changed: lazy.js");

    project.write("shop/index.html", "<script src=new.min.js></script>Hi");
    project.write("shop/new.min.js", "fetch('/')");
    project.run(&["mutate", "--auto", "shop", "--since", "main", "--min-score", "80"]).exits(2).says("lines of source");
}

fn mutate(project: &Project, arguments: &[&str]) -> MutationResult {
    serde_json::from_value(project.run(&[&["mutate", "--auto", "--json"], arguments].concat()).exits(0).json()).unwrap()
}
