//! The top of the page: the verdict, what spoiled the run, and the controls.

use candor_core::{
    diagnostic::Severity,
    result::{RunResult, StepStatus},
};
use maud::{Markup, html};

use super::steps;
use crate::{
    findings::Part,
    render_diagnostic,
    summary::{Tally, caveats, troubles, verdict_name},
    text::{counted, date, duration, first_line, harmless},
};

pub fn header(run: &RunResult, tally: &Tally) -> Markup {
    let tone = match run.exit_code {
        0 if run.info.dry_run => "skipped",
        0 => "passed",
        1 | 2 => "failed",
        _ => "error",
    };
    let date = date(run.info.started_at_ms);
    html! {
        header.(tone) {
            div.verdict {
                h1 { (verdict_name(run)) }
                @for caveat in caveats(&run.info) { span.caveat { (caveat) } }
                button #theme type="button" aria-label="Switch between light and dark" title="Light or dark" { "◐" }
            }
            ul.facts {
                li { "seed " b { (run.info.seed) } }
                li { "exit code " b { (run.exit_code) } }
                li { b { (counted(tally.total(), "scenario")) } " in " b { (duration(run.duration_ms)) } }
                li { time #started datetime=(date) { (date) } }
            }
            div.shares aria-hidden="true" {
                @for count in tally.counts() { span.(count.status.name()) style={ "flex-grow:" (count.count) } {} }
            }
            @for trouble in troubles(run) { p.trouble role="alert" { (harmless(first_line(&trouble))) } }
            (diagnostics(run))
            @if !run.hooks.is_empty() {
                details.aside open[run.hooks.iter().any(|hook| hook.status == StepStatus::Failed)] {
                    summary { (counted(run.hooks.len(), "once-per-run hook")) }
                    ol.steps { @for hook in &run.hooks { (steps::line(Part::Hook(hook), (0.0, run.duration_ms), html! {})) } }
                }
            }
        }
    }
}

fn diagnostics(run: &RunResult) -> Markup {
    let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    html! {
        @for (severity, noun) in kinds {
            @let found: Vec<_> = run.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).collect();
            @if !found.is_empty() {
                details.aside open[severity == Severity::Error] {
                    summary { (counted(found.len(), noun)) }
                    @for diagnostic in found { pre { (render_diagnostic(diagnostic, false)) } }
                }
            }
        }
    }
}

pub fn toolbar(run: &RunResult, tally: &Tally) -> Markup {
    html! {
        div.toolbar role="search" hidden[tally.total() == 0] {
            @for count in tally.counts().filter(|_| !run.info.dry_run) {
                button.filter.(count.status.name()) type="button" aria-pressed="false" data-status=(count.name) {
                    (count.phrase())
                }
            }
            input #search type="search" aria-label="Search" placeholder="Search names, steps, tags, errors" autocomplete="off";
            span #showing role="status" {}
            button #fold type="button" { "Close all" }
        }
    }
}
