//! `candor watch`, on saves.

use std::fs;

use serde_json::json;

use super::*;
use crate::support::Terminal;

const GROUP: &str = "[[group]]\nlabel = 'g'\nstop = ['sh', '-c', 'echo stop >> journal.txt']\n\
    start = { command = ['sh', '-c', 'echo start >> journal.txt; sleep 600 & echo $! > pid'] }";

#[test]
fn a_saved_feature_runs_after_what_was_edited_and_what_is_red() {
    let project = lab("", &["A: it passes", "B: it passes"])
        .with("features/b.feature", feature(&["Green: it passes", "Red: it fails"]));
    let mut watch = project.watch(&[]);
    assert_eq!(watch.run(), ["A passed", "B passed", "Green passed", "Red failed"]);

    project.save("features/a.feature", feature(&["A: it passes", "B: it passes; it passes"]));
    assert_eq!(watch.next("run-started", "")["files"], json!(["features/a.feature"]));
    assert_eq!(watch.run(), ["B passed", "Red failed", "A passed"]);
    assert_eq!(watch.heard.last().unwrap()["result"]["partial"], "3 of 4 scenarios");
    let status = watch.rest();
    assert_eq!(status["exit_code"], 1);
    assert_eq!(status["scenarios"]["failing"], json!([{ "file": "features/b.feature", "line": 6 }]));

    fs::remove_file(project.path("features/b.feature")).unwrap();
    assert_eq!(watch.next("status", "no selected scenario is affected")["exit_code"], 0);

    // A folder that arrives with files in it, and is then replaced by another of its name.
    for name in ["C", "D"] {
        project.write(".new/deep/c.feature", feature(&[&format!("{name}: it passes")]));
        let _ = fs::remove_dir_all(project.path("features/new"));
        fs::rename(project.path(".new"), project.path("features/new")).unwrap();
        assert_eq!(watch.run(), [format!("{name} passed")]);
    }
    project.write("features/new/deep/c.feature", feature(&["In place: it fails"]));
    watch.next("run-finished", "wrong answer");
}

#[test]
fn step_code_its_imports_and_the_glossary_are_read_anew() {
    let shared = Project::new(&[("answer.mjs", "export default 42")]);
    let code = format!(
        "import {{ step }} from 'candor'\nimport answer from '{}'\nstep('it answers', () => {{ if (answer !== 42) throw new Error('no') }})",
        shared.path("answer.mjs").display()
    );
    let project = lab("", &["Plain: it passes", "Macro: it goes well", "Code: it answers"])
        .with("features/own.mjs", &code)
        .with("glossary/macros.toml", "macro = [{ step = 'it goes well', steps = ['it passes'] }]");
    let mut watch = project.watch(&[]);
    assert_eq!(watch.run(), ["Plain passed", "Macro passed", "Code passed"]);
    project.save("features/own.mjs", &code);
    assert_eq!(watch.run(), ["Code passed", "Plain passed", "Macro passed"]);
    shared.save("answer.mjs", "export default 41");
    assert_eq!(watch.run(), ["Plain passed", "Macro passed", "Code failed"]);
    shared.save("answer.mjs", "export default (");
    assert_eq!(watch.run(), [""; 0]);
    assert_eq!(watch.next("status", "blocked")["exit_code"], 2);
    shared.save("answer.mjs", "export default 42");
    assert_eq!(watch.run(), ["Code passed", "Plain passed", "Macro passed"]);
    project.save("glossary/macros.toml", "macro = [{ step = 'it goes well', steps = ['it fails'] }]");
    assert_eq!(watch.run(), ["Macro failed", "Plain passed", "Code passed"]);
}

#[test]
fn a_save_during_a_run_cuts_it_short_and_nothing_is_lost() {
    let project = lab("", &["Slow: note 'waiting'; wait for the note 'go'", "Left: it passes"])
        .with("features/b.feature", feature(&["Saved: it passes"]));
    let mut watch = project.watch(&[]);
    watch.next("run-started", "");
    while journal(&project).is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    project.save("features/b.feature", feature(&["Saved: it fails"]));
    watch.next("status", "a newer change");
    project.save("journal.txt", "go\n");
    assert_eq!(watch.run(), ["Slow passed", "Left skipped", "Saved skipped"]);
    assert_eq!(watch.run(), ["Saved failed", "Left passed"]);
}

#[test]
fn a_broken_config_or_feature_blocks_until_it_is_mended() {
    let project = lab("[watch]\ndebounce = 5", &["A: it passes"]);
    let mut watch = project.watch(&[]);
    assert_eq!(watch.next("diagnostic", "debounce-ms")["line"], 2);
    assert_eq!(watch.next("status", "blocked")["exit_code"], 2);
    project.save("candor.toml", "[watch]\non-build-failure = [{ comand = ['x'] }, { run = { tags = '@a and' } }]");
    watch.next("diagnostic", "did you mean `command`?");
    watch.next("diagnostic", "bad-option");
    project.save("candor.toml", "");
    assert_eq!(watch.run(), ["A passed"]);

    project.save("features/b.feature", feature(&["B: it pases"]));
    watch.next("run-finished", "undefined-step");
    let status = watch.next("status", "blocked");
    assert_eq!([&status["exit_code"], &status["scenarios"]["unknown"]], [2, 1]);
    fs::remove_file(project.path("features/b.feature")).unwrap();
    assert_eq!(watch.rest()["exit_code"], 0);
}

#[test]
fn a_feature_that_no_longer_parses_keeps_its_scenarios_in_the_count() {
    let text = feature(&["A: it passes", "B: it passes", "C: it fails"]);
    let project = lab("", &[]).with("features/a.feature", &text);
    let mut watch = project.watch(&[]);
    watch.run();
    project.save("features/a.feature", text + "    \"\"\"\n");
    let counts = &watch.next("status", "blocked")["scenarios"];
    assert_eq!([&counts["passed"], &counts["failed"], &counts["unknown"]], [0, 1, 2]);
}

#[test]
fn a_line_on_the_command_line_follows_its_scenario() {
    let project = lab("", &["A: it passes", "Mine: it fails"]);
    let mut watch = project.watch(&["features/a.feature:6"]);
    assert_eq!(watch.run(), ["Mine failed"]);
    project.save("features/a.feature", feature(&["New: it passes", "A: it passes", "Mine: it fails"]));
    assert_eq!(watch.run(), ["Mine failed"]);
    project.save("features/a.feature", feature(&["A: it passes"]));
    assert_eq!(watch.run(), ["A passed"]);
}

#[test]
fn a_run_that_writes_a_new_file_each_time_is_slowed_down() {
    let code = "import { writeFileSync } from 'node:fs'
        step('it reports', async () => { writeFileSync(`out/${Date.now()}.json`, ''); await pause(50) })";
    let project = lab_with(code, "", &["A: it reports"]).with("out/.keep", "");
    project.watch(&[]).next("status", "out/* changes during every run");
}

#[test]
fn half_written_files_are_no_saves() {
    let project = lab("", &["A: it passes"]);
    let mut watch = project.watch(&[]);
    watch.run();
    project.write("features/sedAb3xYz", "");
    project.write("features/a.feature.tmp.812.1799", "");
    assert_eq!(watch.rest()["runs"], 1);
}

#[test]
fn settings_and_sources_around_the_folder_that_a_group_starts_in_restart_it() {
    let start = "start.command = ['sh', '-c', 'cat server.js settings.yaml >> journal.txt']";
    let project = Project::new(&[
        ("e2e/candor.toml", &format!("[[group]]\nlabel = 'g'\ncwd = '..'\n{start}")),
        ("e2e/features/a.feature", &feature(&["A: nothing"])),
        ("e2e/features/steps.mjs", "import { step } from 'candor'\nstep('nothing', () => {})"),
        ("server.js", "old, "),
        ("settings.yaml", "old\n"),
    ]);
    let mut watch = project.watch(&["--config", "e2e"]);
    watch.run();
    project.save("server.js", "new, ");
    watch.run();
    project.save("settings.yaml", "new\n");
    watch.run();
    assert_eq!(journal(&project), ["old, old", "new, old", "new, new"]);
}

#[test]
fn the_group_stays_up_until_its_source_changes_and_ends_on_ctrl_c() {
    let config = format!("watch = {{ paths = ['public'], ignore = ['scratch'] }}\n{GROUP}");
    let project =
        lab(&config, &["A: note 'ran'"]).with("public/a.js", "").with("scratch/a.js", "").with(".gitignore", "out.js");
    project.write("server.mjs", "");
    project.write("features/shared.mjs", "import '../server.mjs'");
    let mut watch = project.watch(&[]);
    watch.run();
    project.save("public/a.js", "1");
    watch.run();
    project.save("scratch/a.js", "1");
    project.save("out.js", "1");
    assert_eq!(watch.rest()["runs"], 2);
    project.save("server.mjs", "1");
    watch.run();
    project.save("features/a.feature", feature(&["A: note 'hanging'; it hangs"]));
    while journal(&project).len() < 7 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(watch.interrupt(), Some(130));
    assert_eq!(journal(&project), ["start", "ran", "ran", "stop", "start", "ran", "hanging", "stop"]);
    assert_ends(&project.read("pid"));
}

#[test]
fn its_own_output_starts_nothing_and_leaves_real_runs_alone() {
    let config = "run = { keep-results = 2, results = 'out' }\nreport.html = 'real.html'\nwatch.paths = ['.']";
    let project = lab(config, &["Red: it fails", "Green: it passes"]);
    run(&project, &[]).exits(1);
    let real = project.read("real.html");
    project.write("features/a.feature", feature(&["Red: it passes", "Green: it passes"]));
    let mut watch = project.watch(&["--html", "watch.html", "--events", "features/events.ndjson"]);
    watch.run();
    for _ in 0..3 {
        project.save("data.bin", "");
        assert_eq!(watch.next("run-started", "")["files"], json!(["data.bin"]));
        watch.run();
    }
    assert!(project.read("watch.html").contains("Green") && project.read("real.html") == real);
    let kept = fs::read_dir(project.path("out/watch")).unwrap().filter(|it| it.as_ref().unwrap().path().is_dir());
    assert_eq!(kept.count(), 3, "the last two, and the one that the group started in");
    assert_eq!(run(&project, &["--last-failed"]).exits(0).names(), ["Red"]);
    project.run(&["watch", "--last-failed"]).exits(2).says("--last-failed");
}

#[test]
fn a_served_file_reaches_the_warm_browser() {
    let project = Project::new(&[
        ("candor.toml", "[[group]]\nlabel = 'g'\nserve = 'site'"),
        ("site/index.html", "<body><script src='app.js'></script>"),
        ("site/app.js", "document.body.append('one')"),
        ("features/a.feature", &feature(&["A: I open the browser to '/'; I should not see 'two'"])),
    ]);
    let mut watch = project.watch(&[]);
    assert_eq!(watch.run(), ["A passed"]);
    project.save("site/app.js", "document.body.append('two')");
    assert_eq!(watch.run(), ["A failed"]);
}

#[test]
fn keys_work_on_a_terminal_which_is_left_as_it_was() {
    let project = lab("", &["Green: it passes", "Red: it fails"]);
    // A write through a link in a folder that is not watched sends no event.
    project.write(".away/server.js", "");
    std::fs::hard_link(project.path(".away/server.js"), project.path("server.js")).unwrap();
    let line = "\"$0\" watch; echo \"exit $?\"; stty -a";
    let mut terminal = Terminal::start(project.program("sh", &["-c", line, crate::BINARY]));
    terminal.shows("Watching (1 green, 1 red)").types("f").shows("1 of 2 scenarios").types("p").shows("paused");
    project.save("features/a.feature", feature(&["Green: it passes"]));
    terminal.shows("1 not run since the last change").types("p").shows("Watching (1 green)");
    project.write(".away/server.js", "edited");
    terminal.types("a").shows("after server.js").shows("Watching (1 green)");
    terminal.types("q").shows("exit 0").shows(" icanon");

    let mut terminal = Terminal::start(project.program("sh", &["-c", line, crate::BINARY]));
    terminal.shows("Watching (1 green)");
    project.write(".away/server.js", "edited again");
    terminal.types("q").shows("exit 4");
}

#[test]
fn an_error_restarts_the_group_and_a_failure_does_not() {
    let project = lab(GROUP, &["A: note 'red'; it fails"]);
    let mut watch = project.watch(&[]);
    assert_eq!(watch.run(), ["A failed"]);
    project.save("features/a.feature", feature(&["A: note 'broken'; nobody answers"]));
    assert_eq!(watch.run(), ["A error"]);
    project.save("features/a.feature", feature(&["A: note 'green'"]));
    assert_eq!(watch.run(), ["A passed"]);
    assert_eq!(journal(&project), ["start", "red", "broken", "stop", "start", "green"]);
}
