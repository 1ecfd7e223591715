//! `candor repl`: through a terminal, and from a pipe.

use std::fs;

use crate::{
    mcp::shop,
    support::{Project, Ran, Terminal, repository},
    webdriver::PATIENT,
};

const PROMPT: &str = "candor> ";

pub fn piped(project: &Project, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    project.write("input.txt", input);
    Ran::of(&mut project.program("sh", &["-c", &format!("\"$0\" repl {arguments} < input.txt"), crate::BINARY]))
}

fn statuses(ran: &Ran) -> Vec<serde_json::Value> {
    ran.json()["entries"].as_array().unwrap().iter().map(|entry| entry["status"].clone()).collect()
}

#[test]
fn a_person_completes_fails_interrupts_and_saves_at_a_terminal() {
    let project = shop();
    let mut terminal = Terminal::start(project.command(&["repl", "--tag", "@hook=journal"]));
    terminal.shows(PROMPT).types("I ope\t").shows("I open the browser to ").types("'/'\r").shows("passed");
    terminal.shows(PROMPT).types("I hover over stoc").shows("stoc").types("\t").shows("the 'Stock' link");
    terminal
        .types("\r")
        .shows("passed")
        .shows(PROMPT)
        .types("I fill passw")
        .shows("passw")
        .types("\t")
        .shows("the 'Password' field");
    terminal.types(" with 'open-sesame'\r").shows("passed     I fill the 'Password' field with '***'");
    terminal.shows(PROMPT).types("I should see 'Cheese' within 1 second\r").shows("last seen");
    terminal.shows(PROMPT).types("the order is \\\r").shows(":::").types("| Milk | 2 |\r").shows("2 |");
    terminal.types("\r").shows("passed     the order is");
    terminal.shows(PROMPT).types("it hangs after writing 'mark'\r");
    while !project.path("mark").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    terminal.types("\x03").shows("interrupted");
    terminal.shows(PROMPT).types(".look\r").shows("the 'Password' field  (password, filled");
    terminal.shows(PROMPT).types(".save features/my shop.feature as Orders milk\r").shows("Wrote");
    assert_eq!(terminal.shows(PROMPT).types("\x04").exit_code(), Some(0));

    assert_eq!(project.read("journal.txt"), "before\nafter\n");
    insta::assert_snapshot!(project.read("features/my shop.feature"));
    project.run(&["run"]).exits(0);
    let history = project.read(".candor/repl/history");
    assert!(history.contains("Cheese") && !history.contains("open-sesame"), "{history}");
    let mut again = Terminal::start(project.command(&["repl"]));
    again.shows(PROMPT).types("\x1b[A").shows("as Orders milk");
}

#[test]
fn piped_lines_go_on_after_bad_ones_and_give_the_worst_verdict() {
    let project = Project::new(&[("taken.feature", "mine")]);
    let open = "\u{feff}Given I open the browser to 'data:text/html,<h1>Hi%1B[2J</h1>'\r\n";
    let lines = [
        open.as_bytes(),
        b"\xff\n.lok\nI juggle\n| a |\n\n",
        &vec![b'x'; 2 << 20],
        b"\n# a comment\nI refresh the page\n.undo\n.save taken.feature\n.screenshot\n.look\nI should see 'Hi'\n.show\n",
    ];
    let ran = piped(&project, "", lines.concat()).exits(2).says("not UTF-8").says("did you mean .look?");
    let ran = ran.says("undefined step: I juggle").says("1 MiB").says("nothing is overwritten");
    ran.says("Dropped: I refresh").says("the 'Hi␛[2J' heading").never_says("\x1b");
    assert_eq!(project.read("taken.feature"), "mine");
    assert!(fs::read(project.path("screenshot-1.png")).unwrap().starts_with(b"\x89PNG"));

    let ran =
        piped(&project, "--json", format!("{open}I should see 'Bye' within 1 second\nI should see 'Hi'")).exits(1);
    assert_eq!(statuses(&ran), ["passed", "failed", "passed"]);
}

#[test]
fn hooks_that_fail_degrade_a_session_and_cucumber_hooks_see_its_steps() {
    let code = "const { Given, Before, BeforeStep, After } = require('@cucumber/cucumber')
        Before({ tags: '@broken' }, () => { throw new Error('no database') })
        BeforeStep(function ({ pickleStep }) { this.texts = [...(this.texts ?? []), pickleStep.text] })
        Given('step {int}', () => {})
        After(function () { throw new Error(`saw ${this.texts}`) })";
    let project = Project::new(&[("features/steps.cjs", code)]);
    piped(&project, "", "step 1\nstep 2\n").exits(4).says("saw step 1,step 2");
    piped(&project, "--tag @broken", "step 1\n").exits(4).says("no database").says("skipped    step 1");
}

#[test]
fn a_piped_step_runs_with_all_of_its_block_or_not_at_all() {
    let code = "const { Given } = require('@cucumber/cucumber')
        Given('{int} rows', (count, table) => require('node:assert').equal(table.raw().length, count))
        Given('it skips', () => 'skipped')";
    let project = Project::new(&[("features/steps.cjs", code)]);
    let long = "a line of a doc string\n".repeat(60_000);
    let lines: [&[u8]; 5] = [
        b"2 rows\n| a |\n# a comment\n| b |\n1 rows\n| a |\n| \xff |\n",
        b"1 rows\n```\n\xff\n.quit\n```\n1 rows\n```\n",
        long.as_bytes(),
        b"```\n",
        b"1 rows\n| a |\n",
    ];
    let ran = piped(&project, "--json", lines.concat()).exits(2);
    assert_eq!(serde_json::json!(statuses(&ran)), serde_json::json!(["passed", null, null, null, "passed"]));
    // Neither a step without its first row, nor the rows of a step that cannot be read, are taken on their own.
    let ran =
        piped(&project, "--json", b"it skips\n| \xff |\n| a |\n\xff rows\n```\n.quit\n```\n1 rows\n| a |").exits(2);
    assert_eq!(serde_json::json!(statuses(&ran)), serde_json::json!([null, null, "passed"]));
    piped(&project, "", "it skips\n").exits(4);
}

#[test]
fn a_session_sees_an_edited_schema_and_an_import_that_was_saved_while_it_loaded() {
    let code = "const { step } = require('candor'), word = require('../word.cjs')
        step('the word is new', () => require('node:assert').equal(word, 'new'))
        step('the schema tightens', () => require('node:fs').writeFileSync('schema.json', 'false'))";
    let word = "module.exports = 'old'; require('node:fs').writeFileSync(__filename, `module.exports = 'new'`)";
    let config = "[[group]]\nlabel = 'a'\nserve = '.'\n[timing]\ndeadline-ms = 30000\n\
        [[invariant]]\nstate = 'count'\nschema = 'schema.json'\ncheck = 'every-step'\n";
    let project = Project::new(&[("features/steps.cjs", code), ("word.cjs", word), ("schema.json", "{}")]);
    let project =
        project.with("candor.toml", config).with("index.html", "<script>__candor__.expose('count', () => 0)</script>");
    let input = "the word is new\nI open the browser to '/'\nthe schema tightens\nI refresh the page";
    let ran = piped(&project, "--json", input);
    assert_eq!(statuses(&ran), ["passed", "passed", "passed", "failed"], "{ran}");
}

#[test]
fn invariants_are_checked_after_each_step_but_the_final_ones() {
    let page =
        "<button onclick='count++'>Add</button><script>count = 0; __candor__.expose('count', () => count)</script>";
    let invariant =
        |most, check| format!("[[invariant]]\nstate = 'count'\nschema = '{most}.json'\ncheck = '{check}'\n");
    let config =
        format!("[[group]]\nlabel = 'a'\nserve = '.'\n{}{}", invariant(0, "final"), invariant(1, "every-step"));
    let schemas = [("0.json", r#"{ "maximum": 0 }"#), ("1.json", r#"{ "maximum": 1 }"#)];
    let project = Project::new(&schemas).with("candor.toml", config).with("index.html", page);
    let ran = piped(&project, "--json", "I open the browser to '/'\nI click the button\nI click the button").exits(1);
    assert_eq!(statuses(&ran), ["passed", "passed", "failed"], "{ran}");
}

#[test]
fn the_manuals_session_gives_its_outline_with_every_driver() {
    let manual = fs::read_to_string(repository().join("docs/repl.md")).unwrap();
    let block = |nth| manual.split("```text\n").nth(nth).unwrap().split("```").next().unwrap();
    let lines: Vec<_> = block(1).lines().filter_map(|line| line.strip_prefix(PROMPT)).collect();
    let webdriver = "adapter = 'webdriver'\nbrowser =";
    for driver in [String::new(), format!("{webdriver} 'firefox'"), format!("{webdriver} 'chrome'\nbidi = false")] {
        let config = format!("{PATIENT}[timing]\ndeadline-ms = 30000\n[[group]]\nlabel = 'a'\nserve = 'app'\n");
        let project = shop().with("candor.toml", format!("{config}[interfaces.web]\n{driver}"));
        let ran = piped(&project, "", format!("I open the browser to '/'\n.look\n.reset\n{}\n", lines.join("\n")));
        ran.exits(0).says(block(2).split_once('\n').unwrap().1);
    }
}
