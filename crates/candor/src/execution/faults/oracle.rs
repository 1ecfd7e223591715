//! What a run owes, by the manual's rules alone. It shares no logic with the engine.

use candor_core::{
    ports::Ending,
    result::{RunResult, ScenarioResult, ScenarioStatus as Status, StepStatus},
};

use super::{
    foresight::Foreseen,
    stage::{Call, Point},
    suite::{Act, Group, Scenario, Suite},
};

pub fn check(suite: &Suite, calls: &[Call], result: &RunResult) {
    let planned: Vec<(usize, &str)> = suite.scenarios().map(|it| it.name.as_str()).enumerate().collect();
    let found: Vec<(usize, &str)> = result.scenarios().map(|it| (it.id, it.name.as_str())).collect();
    assert_eq!(found, planned, "one result for each planned scenario, in plan order");

    let (is_signalled, has_crashed) = (has(calls, Act::Signals), has(calls, Act::Panics));
    let verdicts: Vec<u8> = result.scenarios().map(|it| code_of(it.status, suite.allow_pending)).collect();
    let is_refused = calls.iter().any(|call| call.point == Point::Start && !went_well(call));
    let may_stop = is_signalled || has_crashed || suite.fail_fast && (is_refused || verdicts.iter().any(|it| *it != 0));
    for (group, found) in suite.groups.iter().zip(&result.groups) {
        let has_started = check_group(group, calls, may_stop);
        for (scenario, found) in group.scenarios.iter().zip(&found.scenarios) {
            let own: Vec<Call> = calls.iter().filter(|call| call.owner == scenario.name).cloned().collect();
            if found.not_run.is_some() {
                assert!(
                    own.is_empty() && found.status == Status::Skipped,
                    "{found:?} is said not to have run: {own:?}"
                );
                assert!(may_stop || !has_started, "{} was left out for no reason", scenario.name);
                continue;
            }
            assert!(has_started, "{} ran without its group", scenario.name);
            check_teardown(scenario, &own);
            let is_disturbed = is_signalled || has(&own, Act::Panics);
            check_endings(&own, found.status, is_disturbed);
            check_scenario(suite, scenario, &own, found, is_disturbed);
            let first = calls.iter().position(|call| call.owner == scenario.name).unwrap_or_default();
            let is_alone = calls[first..].iter().take(own.len()).all(|call| call.owner == scenario.name);
            assert!(is_alone || !scenario.is_serial, "{} did not run alone", scenario.name);
        }
    }

    let failed_releases = calls.iter().filter(|call| matches!(call.point, Point::Release(..)) && !went_well(call));
    assert_eq!(result.diagnostics.iter().filter(|it| it.code == "cleanup-failed").count(), failed_releases.count());

    let late = calls.iter().skip_while(|call| call.act != Act::Signals).skip(1).find(|call| call.point.is_work());
    assert!(late.is_none(), "{late:?} began after the signal: {calls:?}");
    let mut after_red = result.scenarios().skip_while(|it| code_of(it.status, suite.allow_pending) == 0).skip(1);
    assert!(
        !suite.fail_fast || result.info.max_parallel > 1 || after_red.all(|it| it.not_run.is_some()),
        "it did not fail fast"
    );

    let all_skipped = result.scenarios().all(|it| it.status == Status::Skipped);
    let worst_first = [
        (is_signalled, 130),
        (has_crashed, 3),
        (is_refused, 2),
        (verdicts.contains(&4) || all_skipped || suite.loses_a_report, 4),
        (verdicts.contains(&1), 1),
    ];
    assert_eq!(
        result.exit_code,
        worst_first.iter().find(|it| it.0).map_or(0, |it| it.1),
        "the exit code, after {calls:?}"
    );
}

pub fn code_of(status: Status, allow_pending: bool) -> u8 {
    match status {
        Status::Passed | Status::Skipped => 0,
        Status::Pending => u8::from(!allow_pending),
        Status::Failed => 1,
        Status::Incomplete | Status::Error => 4,
    }
}

/// Returns whether it started.
fn check_group(group: &Group, calls: &[Call], may_stop: bool) -> bool {
    let is_its = |call: &Call| call.owner.starts_with(&group.label);
    let Some(first) = calls.iter().position(is_its) else {
        assert!(may_stop, "{} was never started", group.label);
        return false;
    };
    let own = &calls[first..=calls.iter().rposition(is_its).unwrap()];
    assert!(own.iter().all(is_its) && own[0].point == Point::Start, "groups run one after another: {calls:?}");
    let has_started = went_well(&own[0]);
    let ends: Vec<Point> = own.iter().filter(|call| call.owner == group.label).map(|call| call.point).collect();
    assert_eq!(ends, [Point::Start, Point::Stop][..1 + usize::from(has_started)], "{own:?}");
    assert!(own.len() == 1 || own[own.len() - 1].point == Point::Stop, "`stop` comes last: {own:?}");
    has_started
}

/// What is owed follows from what was called, so this holds however the run ended.
fn check_teardown(scenario: &Scenario, calls: &[Call]) {
    let is_done = |point| calls.iter().any(|call| call.point == point && went_well(call));
    // An interrupt may come before the scenario has begun at all.
    let has_begun = calls[0].point == Point::JoinHost;
    assert!(has_begun || points(calls, Point::is_work).is_empty(), "{calls:?}");
    let hooks = scenario.hooks.iter().enumerate().rev().filter(|_| has_begun);
    let owed = hooks
        .filter(|(index, (before, after))| after.is_some() && (before.is_none() || is_done(Point::Before(*index))));
    let owed: Vec<Point> = owed.map(|(index, _)| Point::After(index)).collect();
    assert_eq!(
        points(calls, |it| matches!(it, Point::After(_))),
        owed,
        "each After that is owed, once, in reverse: {calls:?}"
    );
    for actor in 0..2 {
        let releases = points(calls, |it| matches!(it, Point::Release(own, _) if own == actor)).len();
        assert_eq!(
            releases,
            usize::from(is_done(Point::Provision(actor))),
            "one release for each capability: {calls:?}"
        );
    }
    for step in calls.iter().filter_map(|call| call.point.step()) {
        let owed: Vec<Point> = (0..scenario.step_hooks).rev().map(|hook| Point::AfterStep(step, hook)).collect();
        let own = points(calls, |it| it.step() == Some(step));
        assert_eq!(own.into_iter().skip_while(|it| it.is_work()).collect::<Vec<_>>(), owed, "{calls:?}");
    }
    assert_eq!(points(calls, |it| it == Point::EndChecks).len(), 1, "{calls:?}");
    assert_eq!(calls.iter().position(|it| matches!(it.point, Point::LeaveHost(_))), Some(calls.len() - 1), "{calls:?}");
    for call in calls.iter().filter(|call| !call.point.is_work() && !matches!(call.point, Point::Capture(_))) {
        assert!(call.has_ended || matches!(call.act, Act::Hangs | Act::Panics), "teardown was cut off: {calls:?}");
    }
    let keeps_capabilities = calls.iter().all(|call| match call.point {
        Point::Provision(_) => went_well(call),
        point => !matches!(point, Point::Release(_, Ending::Abandoned)),
    });
    let mut after_a_release = calls.iter().skip_while(|call| !matches!(call.point, Point::Release(..)));
    assert!(
        !keeps_capabilities
            || after_a_release.all(|call| matches!(call.point, Point::Release(..) | Point::LeaveHost(_))),
        "released early: {calls:?}"
    );
}

/// Whoever might reuse a capability or a host must hear of a call that was cut off, and of a red scenario.
fn check_endings(calls: &[Call], status: Status, is_disturbed: bool) {
    for (at, call) in calls.iter().enumerate() {
        let (Point::Release(_, told) | Point::LeaveHost(told)) = call.point else { continue };
        // Releases run side by side.
        let is_release = |call: &Call| matches!(call.point, Point::Release(..));
        let was_cut_off = calls[..at].iter().any(|it| !(it.has_ended || is_release(it) && is_release(call)));
        let owed = match (was_cut_off, status.is_red()) {
            (true, _) => Ending::Abandoned,
            (_, true) => Ending::Red,
            _ => Ending::Green,
        };
        assert!(told == owed || is_disturbed && told > owed, "{call:?} is owed {owed:?}: {calls:?}");
    }
}

fn check_scenario(suite: &Suite, scenario: &Scenario, calls: &[Call], found: &ScenarioResult, is_disturbed: bool) {
    let foreseen = Foreseen::of(suite, scenario, calls);
    let (work, status, done) = (&foreseen.work[..], foreseen.status(), points(calls, Point::is_work));
    let is_broken_after = |call: &Call| !went_well(call) && matches!(call.point, Point::After(_));
    let status = if calls.iter().any(is_broken_after) { Status::Error } else { status };
    let lost_evidence = calls.iter().any(|call| matches!(call.point, Point::Capture(_)) && !went_well(call));
    if is_disturbed {
        assert!(work.starts_with(&done), "{done:?} is not how {work:?} begins");
        let is_all_done = work[done.len()..].iter().all(|it| matches!(it, Point::Check(..)));
        let is_whole = is_all_done && status == found.status && !(lost_evidence && status == Status::Passed);
        assert!(found.status.is_red() || is_whole, "{found:?} looks healthier than {calls:?}");
        return;
    }
    assert_eq!(done, work, "the calls of {}", scenario.name);
    let allowed = match (lost_evidence, status) {
        (false, _) => [status; 2],
        (true, Status::Passed) => [Status::Error; 2],
        // It may have been green still when the capture failed.
        (true, _) => [status, Status::Error],
    };
    assert!(
        allowed.contains(&found.status),
        "{} is {:?}, not {allowed:?}, after {calls:?}",
        scenario.name,
        found.status
    );
    let captures = points(calls, |it| matches!(it, Point::Capture(_))).len();
    let has_no_call_for_it = suite.capture == "never" || suite.capture == "on-failure" && !status.is_red();
    assert!(captures == 0 || !has_no_call_for_it, "evidence was taken unasked: {calls:?}");
    assert!(found.attachments.len() >= captures, "evidence has no reference: {calls:?}");
    check_steps(suite, scenario, calls, &foreseen, found);
}

/// Each step's status, and the evidence that is taken before anything else is called.
fn check_steps(suite: &Suite, scenario: &Scenario, calls: &[Call], foreseen: &Foreseen, found: &ScenarioResult) {
    for (index, step) in scenario.steps.iter().enumerate() {
        let Some(at) = calls.iter().rposition(|call| call.point.step() == Some(index)) else {
            assert_ne!(found.steps[index].status, StepStatus::Passed, "a step passed without being called");
            continue;
        };
        let status = match foreseen.steps[index] {
            Status::Passed => StepStatus::Passed,
            Status::Incomplete => StepStatus::Incomplete,
            Status::Pending => StepStatus::Pending,
            Status::Skipped => StepStatus::Skipped,
            Status::Failed | Status::Error => StepStatus::Failed,
        };
        assert_eq!(found.steps[index].status, status, "{step:?}");
        let is_live = |actor: &usize| calls[..at].iter().any(|call| call.point == Point::Provision(*actor));
        let owed: Vec<usize> = match (suite.capture, status) {
            ("every-step", StepStatus::Passed) if step.actor.is_some() => step.actor.into_iter().collect(),
            ("every-step", StepStatus::Passed) | ("on-failure", StepStatus::Failed) => (0..2).filter(is_live).collect(),
            ("on-failure", StepStatus::Passed | StepStatus::Pending) => Vec::new(),
            _ => continue,
        };
        let next =
            calls[at + 1..].iter().map_while(|call| if let Point::Capture(it) = call.point { Some(it) } else { None });
        let mut taken: Vec<usize> = next.collect();
        taken.sort_unstable();
        assert_eq!(taken, owed, "the evidence of step {index}: {calls:?}");
    }
}

fn went_well(call: &Call) -> bool {
    call.has_ended && matches!(call.act, Act::Fine | Act::Signals)
}

fn has(calls: &[Call], act: Act) -> bool {
    calls.iter().any(|call| call.act == act)
}

fn points(calls: &[Call], wanted: impl Fn(Point) -> bool) -> Vec<Point> {
    calls.iter().map(|call| call.point).filter(|point| wanted(*point)).collect()
}
