//! The full account, as text, of a scenario that did not pass.

use std::{collections::HashSet, env, path::Path};

use candor_core::{
    diagnostic::Place,
    fault::Fault,
    result::{Attachment, RunInfo, ScenarioResult, StepResult},
};

use crate::{
    excerpt::{Gutter, Sources},
    findings::{Finding, Part, actor_name, findings, frames, origin, parts, rerun_command, written_place},
    page::{Page, Style, step_mark},
    text::counted,
};

const GUTTER: Gutter = Gutter(12);
const CONTEXT_LINES: u32 = 3;
const MOST_ATTACHMENTS: usize = 16;

pub fn account(page: &mut Page, scenario: &ScenarioResult, info: &RunInfo, sources: &Sources) {
    for finding in findings(scenario) {
        explain(page, finding, Some(scenario), sources);
    }
    let logs: Vec<_> = parts(scenario).map(|part| part.log().trim_end()).filter(|log| !log.is_empty()).collect();
    page.field("log", Style::Plain, &logs.join("\n"));
    let notices = scenario.steps.iter().flat_map(|step| {
        step.notices.iter().map(|notice| format!("{notice} (during line {})", written_place(step).line))
    });
    page.field("notice", Style::Yellow, &notices.collect::<Vec<_>>().join("\n"));
    let bindings = scenario.bindings.iter().map(|it| format!("{} = {:?}, {}", it.name, it.value, origin(it, scenario)));
    page.field("bindings", Style::Plain, &bindings.collect::<Vec<_>>().join("\n"));
    attachments(page, scenario);
    if let Some(command) = rerun_command(info, scenario) {
        page.row("rerun", Style::Cyan, &command);
    }
}

pub fn explain(page: &mut Page, finding: Finding, scenario: Option<&ScenarioResult>, sources: &Sources) {
    match finding.part {
        Some(Part::Step(step)) => excerpt(page, step, scenario, sources),
        Some(part @ Part::Hook(hook)) => {
            let title = part.title();
            let place = hook.definition.as_ref().map(Place::to_string).filter(|place| !title.contains(place));
            page.row("in", Style::Plain, &place.iter().fold(title.clone(), |title, place| format!("{title}  {place}")));
        }
        None => {}
    }
    page.field("cause", Style::Bold, &finding.message());
    if let Some(fault) = finding.fault {
        details(page, fault);
    }
}

fn details(page: &mut Page, fault: &Fault) {
    page.field("expected", Style::Green, fault.expected.as_deref().unwrap_or_default());
    page.field("last seen", Style::Red, fault.actual.as_deref().unwrap_or_default());
    page.field("help", Style::Plain, fault.remedy.as_deref().unwrap_or_default());
    if let Some(place) = &fault.place {
        page.row("thrown at", Style::Cyan, &place.to_string());
    }
    page.field("stack", Style::Dim, &frames(fault));
}

/// The step's line in the feature, then its line in each macro that leads to it.
fn excerpt(page: &mut Page, step: &StepResult, scenario: Option<&ScenarioResult>, sources: &Sources) {
    let style = step_mark(step.status).0;
    let calls = step.via.iter().map(|call| (&call.place, &call.keyword, &call.text));
    for (depth, (place, keyword, text)) in calls.chain([(&step.place, &step.keyword, &step.text)]).enumerate() {
        GUTTER.place(page, &format!("{place}{}", if depth > 0 { " (macro)" } else { "" }));
        let as_run = format!("{keyword}{text}");
        let Some(line) = sources.line(&place.file, place.line).filter(|_| depth == 0) else {
            GUTTER.marked(page, place.line, &as_run, None, style);
            continue;
        };
        let heading = scenario.map(|it| it.place.line).filter(|&heading| heading < place.line).unwrap_or(1);
        for number in place.line.saturating_sub(CONTEXT_LINES).max(heading)..place.line {
            if let Some(text) = sources.line(&place.file, number).filter(|text| !text.trim().is_empty()) {
                GUTTER.context(page, number, text);
            }
        }
        GUTTER.marked(page, place.line, line, None, style);
        if !line.contains(&**text) {
            page.field("as run", Style::Plain, &as_run);
        }
    }
}

/// Of each kind that was captured from an actor, only the last, which is nearest to the failure.
fn attachments(page: &mut Page, scenario: &ScenarioResult) {
    let mut seen = HashSet::new();
    let is_latest =
        |it: &&Attachment| it.actor.as_ref().is_none_or(|actor| seen.insert((it.kind.clone(), actor_name(actor))));
    let latest: Vec<_> = scenario.attachments.iter().rev().filter(is_latest).take(MOST_ATTACHMENTS).collect();
    let earlier = scenario.attachments.len() - latest.len();
    if earlier > 0 {
        page.row("attached", Style::Dim, &format!("{}, listed in the reports", counted(earlier, "earlier file")));
    }
    for attachment in latest.into_iter().rev() {
        let whose = attachment.actor.as_ref().map(|actor| format!(" ({})", actor_name(actor))).unwrap_or_default();
        match (&attachment.error, &attachment.path) {
            (Some(why), _) => page.field(&attachment.kind, Style::Yellow, &format!("missing: {why}{whose}")),
            (None, path) => {
                page.row(&attachment.kind, Style::Plain, &(shortened(path.as_deref().unwrap_or_default()) + &whose))
            }
        }
        page.field("", Style::Dim, attachment.excerpt.as_deref().unwrap_or_default());
    }
}

/// From the working folder, where the file lies below it.
fn shortened(path: &str) -> String {
    let inside = env::current_dir().ok().and_then(|here| Path::new(path).strip_prefix(here).ok()?.to_str());
    inside.unwrap_or(path).to_owned()
}
