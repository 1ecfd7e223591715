use crate::{project, support::Project, trace};

fn listing() -> Project {
    project("", &["Unused: this is never planned"]).with_env("MODE", "steps")
}

#[test]
fn steps_run_as_one_scenario_with_hooks_and_the_only_group() {
    let project = listing().with_env("GROUP", "good");
    project.run(&["note {token}", "maybe 1\n```\ndoc\n```"]).exits(0);
    assert_eq!(trace(&project), ["start", "t-1", "Some(1) doc", "stop"]);
}

#[test]
fn a_failure_has_the_exit_code_and_the_report_of_a_run() {
    listing().run(&["it passes", "it panics with 'boom'"]).exits(1).says("panicked: boom").says("* it passes");
    listing().run(&["it skips"]).exits(4);
    listing().with("candor.toml", "sed = 1").run(&["it passes"]).exits(2).says("unknown key");
}

#[test]
fn nothing_runs_unless_all_of_it_can_be_planned() {
    let project = listing();
    project.run(&["note 'ran'", "it pases"]).exits(2).says("it passes").says("* it pases");
    let snippet = r#".step("{string} costs {int}", async |ctx: Ctx, text1: String, number2: i64| ctx.pending())"#;
    project.run(&["'tea' costs 3"]).exits(2).says(snippet);
    project.run(&[]).exits(2);
    project.write("candor.toml", "[[group]]\nlabel = 'a'\n[[group]]\nlabel = 'b'");
    project.run(&["note 'ran'"]).exits(2).says("one of the project's groups");
    assert_eq!(project.read("trace"), "");
}
