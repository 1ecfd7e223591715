//! One scenario's row, and what opens under it.

use candor_core::result::{RunInfo, ScenarioResult};
use maud::{Markup, html};

use super::{attachments, field, files::Files, mark, steps};
use crate::{
    excerpt::Sources,
    findings::{actor_name, cause, findings, origin, rerun_command, status_name, title},
    text::{clipped, duration, harmless},
};

pub struct Rows<'a> {
    pub info: &'a RunInfo,
    pub sources: Sources<'a>,
    pub files: Files<'a>,
}

impl<'a> Rows<'a> {
    /// `within` names the feature, for a row that stands apart from it.
    pub fn row(&mut self, scenario: &'a ScenarioResult, within: Option<&str>, open: bool) -> Markup {
        let body = self.body(scenario);
        let status = status_name(scenario);
        html! {
            details.scenario.(scenario.status.name()) id={ "s" (scenario.id) } data-status=(status) open[open] {
                summary {
                    (mark(scenario.status))
                    span.name {
                        @for outer in within.into_iter().chain(scenario.rule.as_deref()) { span.outer { (outer) " / " } }
                        (title(scenario))
                        @for tag in &scenario.tags { " " span.tag { (tag) } }
                        @if let Some(cause) = cause(scenario) { " " span.cause { (harmless(&clipped(&cause, 200))) } }
                    }
                    @if status != "passed" { " " span.status { (status) } }
                    @if scenario.not_run.is_none() && !self.info.dry_run { " " time { (duration(scenario.duration_ms)) } }
                }
                // Escaping leaves no `<` in users' text, so nothing in the body can end this element.
                @if open { (body) } @else { script type="text/plain" { (body) } }
            }
        }
    }

    fn body(&mut self, scenario: &'a ScenarioResult) -> Markup {
        let actors = scenario.actors.iter().map(actor_name).collect::<Vec<_>>().join(", ");
        html! {
            div.body {
                @for finding in findings(scenario).filter(|finding| finding.part.is_none()) {
                    dl.fault { (steps::fault(finding)) }
                }
                (steps::list(scenario, &mut self.files))
                (attachments::film(scenario, &mut self.files))
                dl.about {
                    @if !scenario.bindings.is_empty() {
                        dt { "Bindings" }
                        dd {
                            @for binding in &scenario.bindings {
                                div { code { (binding.name) " = " (harmless(&clipped(&binding.value, 1000))) } " " small { (origin(binding, scenario)) } }
                            }
                        }
                    }
                    (field("Actors", "prose", &actors))
                    (field("Runs alone", "prose", scenario.serial.as_deref().unwrap_or_default()))
                    (field("Not run", "prose", scenario.not_run.as_deref().unwrap_or_default()))
                    (field("Example", "", self.example(scenario)))
                    @match rerun_command(self.info, scenario) {
                        Some(command) => { dt { "Rerun" } dd { code { (command) } " " button.copy type="button" { "Copy" } } }
                        None => (field("File", "", &scenario.place.to_string())),
                    }
                }
            }
        }
    }

    /// The row of the examples table, for a scenario that comes from an outline.
    fn example(&self, scenario: &ScenarioResult) -> &str {
        let line = self.sources.line(&scenario.place.file, scenario.place.line).map(str::trim);
        line.filter(|line| line.starts_with('|')).unwrap_or_default()
    }
}
