//! What came of some steps, said briefly.

use candor_core::{
    diagnostic::Diagnostic,
    result::{ScenarioResult, ScenarioStatus, StepResult, StepStatus},
    verdict::Verdict,
};
use serde_json::{Map, Value, json};

const LONGEST_LOG: usize = 2000;

/// The result of the steps of one request, as if they were a scenario.
pub struct Taken(pub ScenarioResult);

impl Taken {
    pub fn verdict(&self) -> Verdict {
        match self.0.status {
            // As for a run whose only scenario skipped itself.
            ScenarioStatus::Skipped => Verdict::Degraded,
            _ => Verdict::of_scenario(&self.0, self.0.allow_pending),
        }
    }

    pub fn brief(&self) -> Map<String, Value> {
        let result = &self.0;
        let mut brief = Map::new();
        brief.insert("status".into(), json!(result.status));
        brief.insert("steps".into(), result.steps.iter().map(brief_step).collect());
        if !result.bindings.is_empty() {
            let bindings = result.bindings.iter().map(|it| (it.name.clone(), json!(it.value)));
            brief.insert("bindings".into(), Value::Object(bindings.collect()));
        }
        brief.extend(troubles(result));
        brief
    }
}

pub fn verdict_of_teardown(problems: &[Diagnostic]) -> Verdict {
    if problems.iter().any(Diagnostic::is_error) { Verdict::Degraded } else { Verdict::Passed }
}

pub fn brief_step(step: &StepResult) -> Value {
    let Value::Object(mut fields) = json!(step) else { unreachable!("a step's result is a struct") };
    fields.retain(|key, _| ["text", "status", "error", "saw", "notices"].contains(&key.as_str()));
    if let Some(call) = step.via.first() {
        fields.insert("macro".into(), json!(call.text));
    }
    if !step.log.is_empty() {
        let from = step.log.floor_char_boundary(step.log.len().saturating_sub(LONGEST_LOG));
        fields.insert("log".into(), json!(format!("{}{}", if from > 0 { "…" } else { "" }, &step.log[from..])));
    }
    Value::Object(fields)
}

/// What went wrong outside the steps, and the evidence. Only those that there are.
pub fn troubles(result: &ScenarioResult) -> impl Iterator<Item = (String, Value)> {
    let hooks = result.hooks.iter().filter(|hook| hook.status != StepStatus::Passed);
    let hooks = hooks.map(|it| json!({ "name": it.name, "phase": it.phase, "status": it.status, "error": it.error }));
    let attachments = result.attachments.iter().map(|it| json!({ "kind": it.kind, "path": it.path }));
    let all = [("error", json!(result.error)), ("hooks", hooks.collect()), ("attachments", attachments.collect())];
    let is_there = |value: &Value| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty());
    all.into_iter().filter(move |(_, value)| is_there(value)).map(|(key, value)| (key.to_owned(), value))
}
