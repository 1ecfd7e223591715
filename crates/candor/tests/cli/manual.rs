//! The manual as a whole, `candor docs`, `--help` and completions.

use std::{fs, path::Path};

use regex::Regex;

use crate::support::{Project, Ran, repository};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(repository().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn topics() -> Vec<String> {
    names_in("docs").iter().filter_map(|name| name.strip_suffix(".md")).map(str::to_owned).collect()
}

fn matches(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

#[test]
fn docs_prints_every_page_and_the_readme_lists_it() {
    let project = Project::new(&[]);
    let listed = project.run(&["docs", "--json"]).exits(0).json();
    assert_eq!(listed["pages"][0]["topic"], "getting-started");
    for topic in topics() {
        let page = listed["pages"].as_array().unwrap().iter().find(|page| page["topic"] == *topic);
        assert!(page.is_some_and(|page| page["covers"] != ""), "add docs/{topic}.md to the README's table");
        assert!(project.run(&["docs", &topic]).exits(0).stdout == read(format!("docs/{topic}.md")), "{topic}");
    }
}

#[test]
fn docs_helps_to_find_a_page() {
    let project = Project::new(&[]);
    project.run(&["docs", "web.md#negation"]).exits(0).says("## Negation");
    project.run(&["docs", "Getting", "started"]).exits(0).says("# Getting started");
    project.run(&["docs", "hoks"]).exits(2).says("did you mean `hooks`?");
    project.run(&["docs", "wardrobe"]).exits(2).says("mention it: signing-in");
    assert_eq!(project.run(&["docs", "../Cargo.toml", "--json"]).exits(2).codes(), ["unknown-topic"]);
}

#[test]
fn every_link_leads_somewhere() {
    for page in topics().iter().map(|topic| format!("docs/{topic}.md")).chain(["README.md".to_owned()]) {
        for link in matches(r"\]\(([\w./#-]+)\)", &read(&page)) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let here = repository().join(&page);
            let target = if file.is_empty() { here } else { here.parent().unwrap().join(file) };
            assert!(target.exists(), "{page} links to {link}");
            let slug = |heading: &String| {
                heading.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "")
            };
            let has_anchor = || matches(r"(?m)^#+ (.*)", &read(&target)).iter().any(|heading| slug(heading) == anchor);
            assert!(anchor.is_empty() || has_anchor(), "{page} links to {link}");
        }
    }
}

#[test]
fn the_table_of_examples_is_whole() {
    let (mut listed, mut present) =
        (matches(r"\| \[(.*?)\]\(\.\./examples/", &read("docs/examples.md")), names_in("examples"));
    listed.sort();
    present.sort();
    assert_eq!(listed, present, "docs/examples.md needs a row for each example");
}

/// A block whose first line is a comment with a path is that file, or an addition to it.
#[test]
fn getting_started_passes_on_the_project_that_init_writes() {
    let project = Project::new(&[]);
    project.run(&["init"]).exits(0);
    for block in matches(r"(?s)```\w+\n((?:#|//) \S+\n.*?)```", &read("docs/getting-started.md")) {
        let path = block.lines().next().unwrap().trim_start_matches(['/', '#', ' ']);
        project.write(path, fs::read_to_string(project.path(path)).unwrap_or_default() + &block);
    }
    project.write("candor.toml", project.read("candor.toml") + "[timing]\ndeadline-ms = 30000\n");
    assert_eq!(project.run(&["run", "--json"]).exits(0).statuses(), ["passed"; 5]);
}

#[test]
fn the_steps_offered_to_playwright_users_exist() {
    let page = read("docs/playwright.md");
    let steps = matches(r"`(I [^`]+)`", &page);
    let elements = matches(r"(?m)^\| `(?:getBy|locator|\w+\.(?:filter|nth|getBy)).*\| `(.*)` \|$", &page);
    assert!(steps.len() > 10 && elements.len() > 5);
    let lines =
        steps.iter().map(|step| format!("* {step}\n")).chain(elements.iter().map(|it| format!("* I click {it}\n")));
    let project =
        Project::new(&[("features/a.feature", &format!("Feature: F\nScenario: S\n{}", lines.collect::<String>()))]);
    project.write("features/b.feature", &matches(r"(?s)```gherkin\n(.*?)```", &page)[0]);
    project.run(&["run", "--dry-run", "--base-url", "http://localhost:3000"]).exits(0);
}

#[test]
fn the_page_on_extending_runs() {
    let project = Project::new(&[]);
    for block in matches(r"(?s)```\w+\n(.*?)```", &read("docs/extending.md")) {
        project.write(block.lines().next().unwrap().trim_start_matches(['/', '#', ' ']), &block);
    }
    assert_eq!(project.run(&["run", "--json"]).exits(0).statuses(), ["passed"]);
}

#[test]
fn every_command_has_examples_whose_options_exist() {
    let project = Project::new(&[]);
    let commands = matches(r"(?m)^  ([a-z]+)  ", &project.run(&["--help"]).exits(0).stdout);
    assert!(commands.len() > 8);
    for command in commands.iter().filter(|command| *command != "help") {
        let help = project.run(&[command, "--help"]).exits(0).stdout;
        let examples = matches(r"(?m)^ +candor (.*?)(?:  .*| [<>|#] .*)?$", &help);
        assert!(!examples.is_empty(), "`candor {command} --help` has no example");
        for example in examples {
            // What comes before --help is still parsed.
            let words = shlex::split(&format!("{example} --help")).unwrap();
            project.run(&words.iter().map(String::as_str).collect::<Vec<_>>()).exits(0).says("Usage:");
        }
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let project = Project::new(&[]);
    project.write("completions", project.run(&["completions", "bash"]).exits(0).stdout);
    let script = r#". ./completions; COMP_WORDS=(candor run --last); COMP_CWORD=2; _candor candor --last run; echo "${COMPREPLY[@]}""#;
    assert_eq!(Ran::of(&mut project.program("bash", &["-c", script])).exits(0).stdout, "--last-failed\n");
    project.run(&["completions", "zsh"]).exits(0).says("#compdef candor");
    project.run(&["completions", "csh"]).exits(2).says("fish");
}
