//! Ctrl-C, SIGTERM and SIGKILL.

use super::*;
use crate::support::Running;

fn hanging(stop: &str) -> (Project, Running) {
    let config = format!(
        "[[group]]\nlabel = 'g'\nstart = {{ command = ['sh', '-c', 'sleep 600 & echo $! > pid'] }}\nstop = ['sh', '-c', '{stop}']\n\
         [[hook]]\nname = 'sh'\nafter = ['sh', '-c', 'echo after >> journal.txt']"
    );
    let project =
        lab(&config, &["Done: it passes", "@hook=sh Cut: note 'hanging'; it hangs; it passes", "Late: note 'late'"]);
    project.write("junit.xml", "an older green report");
    let mut running = project.spawn(&["run", "--json", "--junit-xml", "junit.xml"]);
    running.wait_until("the step hangs", || journal(&project) == ["hanging"]);
    (project, running)
}

#[test]
fn an_interrupt_runs_teardown_and_reports_what_did_not_run() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let (project, running) = hanging("echo stop >> journal.txt");
        running.signal(signal);
        let ran = running.finish().exits(code);
        assert_eq!(ran.statuses(), ["passed", "incomplete", "skipped"]);
        assert_holds(&ran.scenario("Late")["not_run"], "interrupted");
        assert_eq!(journal(&project), ["hanging", "after", "stop"]);
        assert!(project.read("junit.xml").contains("interrupted"));
        assert_ends(&project.read("pid"));
    }
}

#[test]
fn a_second_interrupt_ends_a_teardown_that_hangs() {
    let (project, mut running) = hanging("echo $$ > stop-pid; echo stopping >> journal.txt; exec sleep 600");
    running.signal("INT");
    running.wait_until("stop hangs", || journal(&project).len() == 3);
    running.signal("INT");
    assert_eq!(running.finish().exits(130).stdout, "");
    assert_ends(&project.read("stop-pid"));
    assert_ends(&project.read("pid"));
}

#[test]
fn a_kill_leaves_no_grandchild_and_no_older_report() {
    let (project, running) = hanging("true");
    assert!(is_alive(&project.read("pid")));
    running.signal("KILL");
    running.finish().exits(137);
    assert_ends(&project.read("pid"));
    assert_eq!(project.read("junit.xml"), "");
}

#[test]
fn signals_end_a_run_whose_output_nobody_reads() {
    use std::{io::Read, process::Stdio};

    let more_than_a_pipe_holds = format!("Long: print '{}'", "x".repeat(1000));
    let project = lab("", &[&more_than_a_pipe_holds]);
    let mut candor = project.command(&["run", "--json", "--repeat", "100"]).stdout(Stdio::piped()).spawn().unwrap();
    candor.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let pid = candor.id().to_string();
    // Two of one kind could arrive as one.
    project.program("sh", &["-c", &format!("kill -s TERM {pid}; kill -s HUP {pid}")]).status().unwrap();
    assert_ends(&pid);
    assert_eq!(candor.wait().unwrap().code(), Some(143));
}

#[test]
fn an_interrupt_in_a_start_a_before_or_provisioning_blames_none_of_them() {
    let code = "const hang = () => { note('hanging'); return pause(2 ** 30) }
        hook({ name: 'hangs', before: hang })
        adapter({ name: 'slow', type: 'slow', provision: hang })
        step('{subject} dials', { interface: 'slow' }, () => {})";
    let group =
        "[[group]]\nlabel = 'g'\nstart = { command = ['sh', '-c', 'echo hanging > journal.txt; exec sleep 600'] }";
    for (config, scenario, status) in [
        (group, "S: it passes", "skipped"),
        ("", "@hook=hangs S: it passes", "incomplete"),
        ("[interfaces.slow]\ntype = 'slow'", "S: ann dials", "incomplete"),
    ] {
        let project = lab_with(code, config, &[scenario]);
        let mut running = project.spawn(&["run", "--json"]);
        running.wait_until("it hangs", || journal(&project) == ["hanging"]);
        running.signal("INT");
        let ran = running.finish().exits(130).never_says("did not start");
        assert_eq!((ran.statuses(), ran.step_statuses("S")), (vec![status.into()], vec!["skipped".into()]));
    }
}

#[test]
fn a_kill_leaves_no_step_host_though_it_spins_and_no_browser_driver() {
    let code = "step('it spins', () => { note(process.pid); for (;;); })";
    let driven = "[interfaces.web]\nadapter = 'webdriver'\ndriver = './driver'";
    for (config, scenario) in [("", "S: it spins"), (driven, "S: I go back")] {
        let project = lab_with(code, config, &[scenario]);
        project.write(
            "driver",
            format!("#!/bin/sh\necho $$ > '{}'\nexec sleep 600", project.path("journal.txt").display()),
        );
        project.program("chmod", &["+x", "driver"]).status().unwrap();
        let mut running = project.spawn(&["run"]);
        running.wait_until("it has started", || !journal(&project).is_empty());
        assert!(is_alive(&journal(&project)[0]));
        running.signal("KILL");
        running.finish().exits(137);
        assert_ends(&journal(&project)[0]);
    }
}

#[test]
fn an_interrupt_is_not_taken_for_lost_evidence() {
    let code = "step('it stalls', () => new Promise(() => note('hanging')))";
    let project = lab_with(code, "[capture]\nphoto = 'every-step'", &["S: it stalls; ann says 'a'"]);
    let mut running = project.spawn(&["run", "--json"]);
    running.wait_until("it hangs", || journal(&project).len() == 2);
    running.signal("INT");
    let ran = running.finish().exits(130).never_says("photo");
    assert_eq!(ran.statuses(), ["incomplete"]);
}
