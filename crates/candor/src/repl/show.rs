//! The result of some steps, for a person.

use std::fmt::Write;

use candor_core::{
    fault::Fault,
    result::{ScenarioResult, StepStatus},
};

pub fn taken(result: &ScenarioResult) -> String {
    let mut text = String::new();
    for hook in result.hooks.iter().filter(|hook| hook.status != StepStatus::Passed) {
        let _ = writeln!(text, "{:11}the hook '{}'", word(hook.status), hook.name);
        field(&mut text, "log", &hook.log);
        explain(&mut text, hook.error.as_ref());
    }
    for step in &result.steps {
        let time =
            if step.status == StepStatus::Skipped { String::new() } else { format!("  ({:.0} ms)", step.duration_ms) };
        let _ = writeln!(text, "{:11}{}{time}", word(step.status), step.text);
        field(&mut text, "saw", step.saw.as_deref().unwrap_or_default());
        field(&mut text, "log", &step.log);
        field(&mut text, "notice", &step.notices.join("\n"));
        explain(&mut text, step.error.as_ref());
    }
    explain(&mut text, result.error.as_ref());
    for binding in &result.bindings {
        field(&mut text, "bound", &format!("{{{}}} = {:?}", binding.name, binding.value));
    }
    for attachment in &result.attachments {
        field(&mut text, &attachment.kind, attachment.error.as_ref().or(attachment.path.as_ref()).map_or("", |it| it));
    }
    text
}

fn word(status: StepStatus) -> String {
    format!("{status:?}").to_lowercase()
}

fn explain(text: &mut String, fault: Option<&Fault>) {
    let Some(fault) = fault else { return };
    field(text, "cause", &fault.message);
    for (label, value) in [("expected", &fault.expected), ("last seen", &fault.actual), ("help", &fault.remedy)] {
        field(text, label, value.as_deref().unwrap_or_default());
    }
    field(text, "thrown at", &fault.place.as_ref().map(ToString::to_string).unwrap_or_default());
}

fn field(text: &mut String, label: &str, value: &str) {
    for (index, line) in value.trim_end().lines().enumerate() {
        let _ = writeln!(text, "  {:>11}  {line}", if index == 0 { label } else { "" });
    }
}
