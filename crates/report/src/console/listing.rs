//! The lines that appear as scenarios finish, and the preview of a dry run.

use std::sync::Arc;

use candor_core::result::{MacroCall, RunInfo, ScenarioResult, ScenarioStatus, SignedInBy, StepStatus};

use crate::{
    findings::{Part, actor_name, cause, is_before, parts, title},
    page::{Page, Style, scenario_mark, step_mark},
    summary::caveats,
    text::{clipped, counted, duration},
};

const CAUSE_COLUMNS: usize = 160;

pub fn opening(page: &mut Page, info: &RunInfo) {
    if info.planned == 0 || info.dry_run {
        return;
    }
    page.plain(format!("Running {}", counted(info.planned, "scenario")));
    if info.max_parallel > 1 && info.planned > 1 {
        page.plain(format!(", {} at a time", info.max_parallel.min(info.planned)));
    }
    page.dim(format!(" · seed {}", info.seed));
    for caveat in caveats(info) {
        page.dim(" · ").put(Style::Yellow, caveat);
    }
    page.end();
}

#[derive(Default)]
pub struct Listing {
    /// The file whose heading was printed last.
    file: Option<Arc<str>>,
    last_cause: Option<String>,
}

impl Listing {
    pub fn group(&mut self, page: &mut Page, label: Option<&str>) {
        self.file = None;
        if let Some(label) = label {
            page.end().put(Style::Cyan, format!("Group {label}")).end();
        }
    }

    pub fn scenario(&mut self, page: &mut Page, scenario: &ScenarioResult, info: &RunInfo, verbose: bool) {
        if scenario.not_run.is_some() {
            return;
        }
        if self.file.as_ref() != Some(&scenario.place.file) {
            self.file = Some(scenario.place.file.clone());
            page.end().put(Style::Bold, &scenario.feature).plain("  ").dim(&scenario.place.file).end();
        }
        if info.dry_run {
            return preview(page, scenario, verbose);
        }
        let (style, mark) = scenario_mark(scenario.status);
        page.plain("  ").put(style, mark).plain(" ").plain(title(scenario)).plain("  ");
        if scenario.status != ScenarioStatus::Passed {
            page.put(style, scenario.status.name()).plain(" ");
        }
        page.dim(duration(scenario.duration_ms));
        if let Some(why) = scenario.serial.as_ref().filter(|_| verbose || info.max_parallel > 1) {
            page.dim(format!(" · alone: {why}"));
        }
        page.end();

        let cause = cause(scenario);
        if verbose {
            steps(page, scenario, true);
        } else {
            if let Some(cause) = cause.as_ref().filter(|_| cause != self.last_cause) {
                page.dim(format!("    └ {}", clipped(cause, CAUSE_COLUMNS))).end();
            }
            if !scenario.status.is_red() {
                let notices = scenario.steps.iter().flat_map(|step| &step.notices);
                page.field("notice", Style::Yellow, &notices.cloned().collect::<Vec<_>>().join("\n"));
            }
        }
        self.last_cause = cause;
    }
}

fn preview(page: &mut Page, scenario: &ScenarioResult, verbose: bool) {
    page.plain("  ").plain(title(scenario)).dim(format!("  line {}", scenario.place.line)).end();
    let hooks = |before| {
        let hooks = scenario.hooks.iter().filter(|hook| is_before(hook) == before);
        hooks.map(|hook| hook.name.as_str()).collect::<Vec<_>>().join(", ")
    };
    page.field("before", Style::Plain, &hooks(true));
    page.field("after", Style::Plain, &hooks(false));
    page.field("actors", Style::Plain, &scenario.actors.iter().map(actor_name).collect::<Vec<_>>().join(", "));
    for signed_in in &scenario.signed_in {
        let how = match &signed_in.by {
            SignedInBy::Costume(name) => format!("wears the costume `{name}`"),
            SignedInBy::Macro(text) => format!("starts from `{text}`, run once for the group"),
        };
        page.field("sign-in", Style::Plain, &format!("{} {how}", actor_name(&signed_in.actor)));
    }
    page.field("serial", Style::Yellow, scenario.serial.as_deref().unwrap_or_default());
    if verbose {
        steps(page, scenario, false);
    }
}

/// Every hook and step, with the steps of a macro under its call.
pub fn steps(page: &mut Page, scenario: &ScenarioResult, ran: bool) {
    let mut open: (usize, &[MacroCall]) = (0, &[]);
    for part in parts(scenario) {
        let (written, via) = match part {
            Part::Step(step) => (step.written, &step.via[..]),
            Part::Hook(_) => (0, &[][..]),
        };
        let shared = via.iter().zip(open.1).take_while(|(call, before)| written == open.0 && call == before).count();
        for (depth, call) in via.iter().enumerate().skip(shared) {
            page.plain("  ".repeat(depth + 3)).dim("▾ ").plain(&call.keyword).plain(&call.text).end();
        }
        open = (written, via);

        let (style, mark) = step_mark(part.status());
        page.plain("  ".repeat(via.len() + 3)).put(style, mark).plain(" ").plain(part.title());
        if ran && part.status() != StepStatus::Skipped {
            page.plain("  ").dim(duration(part.duration_ms()));
        }
        match part {
            Part::Hook(hook) if !hook.gave.is_empty() => _ = page.dim(format!(" · gave {}", hook.gave.join(", "))),
            Part::Step(step) if !ran => step.definition.iter().for_each(|place| _ = page.dim(format!("  {place}"))),
            _ => {}
        }
        page.end();
        page.field("log", Style::Dim, part.log());
        if let Part::Step(step) = part {
            page.field("saw", Style::Dim, step.saw.as_deref().unwrap_or_default());
            page.field("notice", Style::Yellow, &step.notices.join("\n"));
        }
    }
}
