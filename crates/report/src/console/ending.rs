//! The end of the console report: each failure in full, what did not run, and the verdict.

use std::collections::HashMap;

use candor_core::{
    diagnostic::Place,
    fault::FaultKind,
    result::{RunResult, ScenarioResult, ScenarioStatus, StepStatus},
};

use crate::{
    account::{account, explain},
    excerpt::Sources,
    findings::{Finding, Part, findings, title},
    page::{Page, Style, scenario_mark, step_mark},
    summary::{Tally, caveats, spoils, troubles, verdict_name},
    text::{counted, duration, first_line},
};

const MOST_LISTED: usize = 10;

pub fn write(page: &mut Page, run: &RunResult, verbose: bool) {
    let sources = Sources::new(&run.sources);
    let most = if verbose { usize::MAX } else { MOST_LISTED };
    let failures = run.scenarios().filter(|scenario| spoils(scenario, &run.info));
    for (index, alike) in grouped(failures, |it| (verbose.then_some(it.id), likeness(it))).iter().enumerate() {
        let (first, others) = (alike[0], &alike[1..]);
        let style = scenario_mark(first.status).0;
        page.end().put(style, format!("{}) {}: ", index + 1, first.status.name())).put(Style::Bold, title(first));
        page.plain("  ").dim(first.place.to_string()).end();
        account(page, first, &run.info, &sources);
        if !others.is_empty() {
            page.row("also", style, &format!("the same in {}:", counted(others.len(), "other scenario")));
            list(page, others, most);
        }
    }
    for hook in &run.hooks {
        let (part, failed) = (Part::Hook(hook), hook.status == StepStatus::Failed);
        if failed || (verbose && !run.info.dry_run) {
            let (style, mark) = step_mark(hook.status);
            page.end().put(style, mark).plain(" ").put(Style::Bold, part.title()).plain("  ");
            page.dim(duration(hook.duration_ms)).end();
            if failed {
                explain(
                    page,
                    Finding { part: hook.error.is_none().then_some(part), fault: hook.error.as_ref() },
                    None,
                    &sources,
                );
            }
            page.field("log", Style::Plain, &hook.log);
        }
    }
    let not_run = run.scenarios().filter(|scenario| scenario.not_run.is_some());
    for alike in grouped(not_run, |scenario| &scenario.not_run) {
        page.end().put(Style::Yellow, format!("{} not run: ", counted(alike.len(), "scenario")));
        page.plain(first_line(alike[0].not_run.as_deref().unwrap_or_default())).end();
        list(page, &alike, most);
    }
    verdict(page, run);
}

fn verdict(page: &mut Page, run: &RunResult) {
    let style = match run.exit_code {
        0 => Style::Green,
        1 | 2 => Style::Red,
        _ => Style::Magenta,
    };
    page.end();
    if let Some(path) = &run.html_report {
        page.dim("Report: ").put(Style::Cyan, path).end();
    }
    for trouble in troubles(run) {
        page.put(style, "! ").plain(first_line(&trouble)).end();
    }
    page.put(style, verdict_name(run));
    let tally = Tally::of(run);
    if run.info.dry_run && tally.total() > 0 {
        page.plain(format!(": {}", counted(tally.total(), "scenario")));
    } else {
        for (index, count) in tally.counts().enumerate() {
            page.plain(if index == 0 { ": " } else { ", " }).put(scenario_mark(count.status).0, count.phrase());
        }
    }
    for caveat in caveats(&run.info) {
        page.dim(" · ").put(Style::Yellow, caveat);
    }
    page.dim(format!(" · {}", duration(run.duration_ms)));
    if tally.total() > 0 && !run.info.dry_run {
        page.dim(format!(" · seed {}", run.info.seed));
    }
    page.dim(format!(" · exit {}", run.exit_code)).end();
}

fn list(page: &mut Page, scenarios: &[&ScenarioResult], most: usize) {
    for scenario in scenarios.iter().take(most) {
        page.row("", Style::Plain, &format!("{}  {}", scenario.place, title(scenario)));
    }
    if scenarios.len() > most {
        page.row("", Style::Dim, &format!("… and {} more; -v lists them", scenarios.len() - most));
    }
}

type Likeness<'a> = (ScenarioStatus, Vec<(String, Option<[&'a Option<String>; 2]>, Option<&'a Place>)>);

/// Equal for scenarios that one account explains. The app's wrong answers are alike only at the same step.
fn likeness(scenario: &ScenarioResult) -> Likeness<'_> {
    let causes = findings(scenario).map(|finding| {
        let place = match finding.part {
            Some(Part::Step(step)) if finding.fault.is_none_or(|it| it.kind == FaultKind::Wrong) => Some(&step.place),
            _ => None,
        };
        (finding.message(), finding.fault.map(|fault| [&fault.expected, &fault.actual]), place)
    });
    (scenario.status, causes.collect())
}

/// Groups come in the order of their first members.
fn grouped<'a, K: std::hash::Hash + Eq>(
    scenarios: impl Iterator<Item = &'a std::sync::Arc<ScenarioResult>>,
    key: impl Fn(&'a ScenarioResult) -> K,
) -> Vec<Vec<&'a ScenarioResult>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<&ScenarioResult>> = Vec::new();
    for scenario in scenarios {
        let position = *positions.entry(key(scenario)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(scenario);
    }
    groups
}
