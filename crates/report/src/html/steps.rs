//! A scenario's hooks and steps, with macros folded under their calls.

use candor_core::{
    argument::Block,
    result::{Attachment, ScenarioResult, ScenarioStatus, StepResult, StepStatus},
};
use maud::{Markup, html};

use super::{attachments, field, files::Files, mark, share};
use crate::{
    findings::{Finding, Part, frames, is_before, origin, rank, worst},
    text::{duration, harmless_lines},
};

/// The start and the length of the time that bars are drawn within.
type Span = (f64, f64);

pub fn list<'a>(scenario: &'a ScenarioResult, files: &mut Files<'a>) -> Markup {
    let span = (scenario.started_ms, scenario.duration_ms);
    let mut attached: Vec<Vec<&Attachment>> = vec![Vec::new(); scenario.steps.len() + 1];
    for attachment in &scenario.attachments {
        attached[attachment.step.unwrap_or(usize::MAX).min(scenario.steps.len())].push(attachment);
    }
    let mut attached = attached.into_iter().map(|attached| attachments::listed(&attached, files));
    let hooks = |before| {
        let hooks = scenario.hooks.iter().filter(move |hook| is_before(hook) == before);
        html! { @for hook in hooks { (line(Part::Hook(hook), span, html! {})) } }
    };
    html! {
        ol.steps { (hooks(true)) (folded(scenario, &scenario.steps, 0, &mut attached)) (hooks(false)) }
        @for of_no_step in attached { (of_no_step) }
    }
}

/// `attached` gives the files of each step in turn.
fn folded(
    scenario: &ScenarioResult,
    steps: &[StepResult],
    depth: usize,
    attached: &mut dyn Iterator<Item = Markup>,
) -> Markup {
    let span = (scenario.started_ms, scenario.duration_ms);
    let of_one_call = |one: &StepResult, next: &StepResult| {
        one.written == next.written && one.via.len() > depth && one.via.get(depth) == next.via.get(depth)
    };
    html! {
        @for steps in steps.chunk_by(of_one_call) {
            @let step = &steps[0];
            @if let Some(call) = step.via.get(depth) {
                @let status = worst(steps);
                @let took = steps.iter().map(|step| step.duration_ms).sum();
                li.(status.name()) {
                    details.macro open[status > ScenarioStatus::Skipped] {
                        summary.line {
                            (mark(status))
                            span { b { (call.keyword) } (call.text) " " small.fold { "macro" } }
                            @if step.status != StepStatus::Skipped { (timing(step.started_ms, took, span)) }
                        }
                        ol { (folded(scenario, steps, depth + 1, attached)) }
                    }
                }
            } @else {
                (line(Part::Step(step), span, html! {
                    @for binding in &step.used {
                        div.used { code { "{" (binding.name) "} = " (binding.value) } " " (origin(binding, scenario)) }
                    }
                    (attached.next().unwrap_or_default())
                }))
            }
        }
    }
}

pub fn line(part: Part, span: Span, more: Markup) -> Markup {
    let status = rank(part.status());
    let (place, block, notices, saw) = match part {
        Part::Step(step) => (Some(&step.place), step.block.as_deref(), &step.notices[..], step.saw.as_deref()),
        Part::Hook(hook) => (hook.definition.as_ref(), None, &[][..], None),
    };
    html! {
        li.(status.name()) {
            div.line {
                (mark(status))
                @match part {
                    Part::Step(step) => span { b { (step.keyword) } (step.text) },
                    Part::Hook(hook) => span.hook {
                        (part.title())
                        @if !hook.gave.is_empty() { " " small { "gave " (hook.gave.join(", ")) } }
                    },
                }
                @if status != ScenarioStatus::Skipped { (timing(part.started_ms(), part.duration_ms(), span)) }
            }
            @match block {
                Some(Block::Table(rows)) => table { @for row in rows { tr { @for cell in row { td { (cell) } } } } },
                Some(Block::DocString { content, .. }) => pre.doc { "\n" (harmless_lines(content)) },
                None => {},
            }
            @if part.fault().is_some() {
                dl.fault {
                    (fault(Finding { part: Some(part), fault: part.fault() }))
                    (field("At", "", &place.map(ToString::to_string).unwrap_or_default()))
                }
            }
            @if !(part.log().is_empty() && notices.is_empty() && saw.is_none()) {
                dl.said {
                    (field("Saw", "", saw.unwrap_or_default()))
                    (field("Log", "", part.log()))
                    (field("Notice", "notice", &notices.join("\n")))
                }
            }
            (more)
        }
    }
}

pub fn fault(finding: Finding) -> Markup {
    html! {
        (field("Cause", "message", &finding.message()))
        @if let Some(fault) = finding.fault {
            (field("Expected", "expected", fault.expected.as_deref().unwrap_or_default()))
            (field("Last seen", "actual", fault.actual.as_deref().unwrap_or_default()))
            (field("Help", "prose", fault.remedy.as_deref().unwrap_or_default()))
            (field("Thrown at", "", &fault.place.as_ref().map(ToString::to_string).unwrap_or_default()))
            (field("Stack", "stack", &frames(fault)))
        }
    }
}

fn timing(started_ms: f64, duration_ms: f64, (start, length): Span) -> Markup {
    html! {
        span.bar style={ "--at:" (share(started_ms - start, length)) ";--for:" (share(duration_ms, length)) } {}
        time { (duration(duration_ms)) }
    }
}
