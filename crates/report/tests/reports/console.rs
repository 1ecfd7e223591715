use std::io::{self, ErrorKind, Write};

use candor_core::{ports::Reporter, result::*};
use candor_report::{Console, ConsoleOptions, EventLog};
use insta::assert_snapshot;

use crate::sample::*;

fn plain(run: &RunResult) -> String {
    console(run, ConsoleOptions::default())
}

#[test]
fn every_status() {
    assert_snapshot!(plain(&run()));
}

#[test]
fn verbose_shows_every_step_and_hook() {
    let run = run_of(vec![scenario_with(ScenarioStatus::Failed)]);
    let text = console(&run, ConsoleOptions { verbose: true, ..ConsoleOptions::default() });
    assert_snapshot!(text.split("\n1) ").next().unwrap());
}

#[test]
fn a_dry_run_previews_hooks_actors_and_why_it_is_serial() {
    let planned = ScenarioResult { status: ScenarioStatus::Skipped, ..scenario_with(ScenarioStatus::Failed) };
    let mut run = run_of(vec![planned]);
    run.info.dry_run = true;
    assert_snapshot!(plain(&judged(run)));
}

#[test]
fn one_cause_is_explained_once() {
    let text = plain(&run_of(vec![scenario_with(ScenarioStatus::Error); 500]));
    assert_eq!(text.matches("install Chromium").count(), 1);
    assert!(text.contains("the same in 499 other scenarios") && text.contains("Degraded: 500 errors"), "{text}");
}

#[test]
fn the_same_wrong_answer_at_two_steps_is_explained_twice() {
    let mut elsewhere = scenario_with(ScenarioStatus::Failed);
    elsewhere.steps[2].place.line += 1;
    let text = plain(&run_of(vec![scenario_with(ScenarioStatus::Failed), elsewhere]));
    assert_eq!(text.matches("Card declined").count(), 2);
}

#[test]
fn an_interrupted_shard_says_what_did_not_run() {
    let not_run = Some("the run was interrupted".into());
    let left = ScenarioResult { not_run, ..scenario_with(ScenarioStatus::Skipped) };
    let mut run = run_of(vec![scenario_with(ScenarioStatus::Passed), left]);
    run.mishaps.push(Mishap::Interrupted);
    run.info.shard = Some(Shard { index: 2, count: 3, plan: String::new() });
    run.info.partial = Some("--last-failed".into());
    assert_snapshot!(plain(&judged(run)));
}

#[test]
fn each_diagnostic_is_shown_once_even_if_only_the_result_has_it() {
    let run = RunResult { diagnostics: vec![undefined_step()], ..run_of(Vec::new()) };
    assert_eq!(plain(&run).matches("error[undefined-step]").count(), 1);

    let errors = Shared::default();
    let mut console = Console::writing_to(ConsoleOptions::default(), Box::new(io::sink()), Box::new(errors.clone()));
    console.report(events(&run).last().unwrap()).unwrap();
    assert!(errors.text().contains("error[undefined-step]"));
}

#[test]
fn on_a_terminal_explanations_wrap_and_the_rerun_command_does_not() {
    let text = console(&run(), ConsoleOptions { width: Some(45), ..ConsoleOptions::default() });
    assert!(text.contains("cause │ alice did not see 'Paid'\n             │ within 5 s\n"), "{text}");
    assert!(text.contains("│ candor run --seed 7 'features/my shop.feature:8'\n"));
}

#[test]
fn json_silences_it() {
    let run = RunResult { diagnostics: vec![undefined_step()], ..run() };
    assert_eq!(console(&run, ConsoleOptions { quiet_when_json: true, live: true, ..ConsoleOptions::default() }), "");
}

#[test]
fn github_gets_annotations_and_no_commands_from_users_text() {
    let mut failed = scenario_with(ScenarioStatus::Failed);
    (failed.feature, failed.name) = ("::notice::mine".into(), "50%, or: less".into());
    failed.steps[0].log = "::notice::mine\n##[group]mine".into();
    let run = RunResult { diagnostics: vec![undefined_step()], ..run_of(vec![failed]) };
    let text = console(&run, ConsoleOptions { annotations: Some("web".into()), ..ConsoleOptions::default() });
    let commands = text.lines().filter(|line| line.trim_start().starts_with("::") || line.contains("##["));
    assert_snapshot!(commands.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    struct Failing(ErrorKind);
    impl Write for Failing {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(self.0.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let succeeds = |kind| {
        let mut console = Console::writing_to(ConsoleOptions::default(), Box::new(Failing(kind)), Box::new(io::sink()));
        events(&run()).iter().all(|event| console.report(event).is_ok())
    };
    assert!(succeeds(ErrorKind::BrokenPipe) && !succeeds(ErrorKind::StorageFull));
}

#[test]
fn the_event_log_holds_each_event_as_soon_as_it_happens() {
    let file = Shared::default();
    let mut log = EventLog::new(file.clone());
    for (index, event) in events(&run()).iter().enumerate() {
        log.report_live(event).unwrap();
        assert_eq!(file.text().lines().count(), index + 1);
        log.report(event).unwrap();
    }
    let last: serde_json::Value = serde_json::from_str(file.text().lines().last().unwrap()).unwrap();
    assert_eq!((&last["event"], &last["exit_code"]), (&"run-finished".into(), &4.into()));
}
