use std::sync::Arc;

use candor_core::{
    argument::Argument,
    config::{Config, Places},
    declaration::{AdapterDeclaration, Declarations, Origin, StepDeclaration},
    plan::{BoundStep, Plan, PlannedStep},
    planner::{self, FeatureFile, GroupFiles, PlanInput, Selection},
};
use serde_json::{Value, json};

pub fn config(toml: &str) -> Config {
    toml::from_str(toml).unwrap()
}

/// The arguments that a text gives to a pattern, with each binding shown as `<name>`, or the code of its first error.
pub fn read(toml: &str, pattern: &str, text: &str) -> Result<Vec<Value>, String> {
    let steps = planner::read_step(&[pattern], &config(toml), text).map_err(|errors| errors[0].code.clone())?;
    Ok(steps.iter().flat_map(|step| arguments(&step.bound)).collect())
}

pub fn arguments(step: &BoundStep) -> Vec<Value> {
    let resolved = step.arguments.iter().map(|argument| argument.resolve(&mut |name| Ok(format!("<{name}>"))).unwrap());
    let shown = resolved.map(|argument| match argument {
        Argument::Subject(text) | Argument::Text(text) => json!(text),
        Argument::Element(locator) => terse(json!(locator.links)),
        Argument::Regex(pattern) => json!(pattern.to_string()),
        Argument::Int(number) => json!(number),
        Argument::Float(number) => json!(number),
        Argument::Duration(duration) => json!(duration.as_millis()),
        Argument::Raw(raw) => json!({ "parameter_type": raw.parameter_type, "text": raw.text, "groups": raw.groups }),
    });
    shown.collect()
}

/// Without the fields that say nothing.
fn terse(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(terse).collect(),
        Value::Object(fields) => {
            let said = fields.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([]));
            said.map(|(key, value)| (key, terse(value))).collect()
        }
        other => other,
    }
}

pub fn step(pattern: &str, interface: Option<&str>) -> StepDeclaration {
    let (pattern, interface) = (pattern.to_owned(), interface.map(String::from));
    StepDeclaration { pattern, interface, origin: Origin::Project, ..Default::default() }
}

pub fn adapter(name: &str, interface_type: &str) -> AdapterDeclaration {
    AdapterDeclaration { name: name.into(), interface_type: interface_type.into(), ..Default::default() }
}

/// Of one scenario with these steps, in each declared group.
pub fn plan(toml: &str, declarations: &Declarations, steps: &[&str]) -> Plan {
    let text = format!("Feature: F\nScenario: S\n* {}\n", steps.join("\n* "));
    let group = |declaration| GroupFiles { declaration, matched: 1, files: vec![0] };
    let groups: Vec<_> = match declarations.groups.len() {
        0 => vec![group(None)],
        count => (0..count).map(Some).map(group).collect(),
    };
    let config = config(toml);
    planner::plan(PlanInput {
        config: &config,
        places: &Places::default(),
        declarations,
        features: &[FeatureFile::parse(Arc::from("a.feature"), text.into())],
        groups: &groups,
        selection: &Selection::default(),
        searched: &[],
        has_base_url: true,
        capture: &config.capture,
        costumes: &Default::default(),
    })
}

pub fn codes(plan: &Plan) -> Vec<&str> {
    let all = plan.diagnostics.iter().chain(plan.groups.iter().flat_map(|group| &group.diagnostics));
    all.map(|diagnostic| diagnostic.code.as_str()).collect()
}

#[track_caller]
pub fn steps(plan: &Plan) -> &[PlannedStep] {
    assert_eq!(codes(plan), [""; 0]);
    &plan.groups[0].scenarios[0].steps
}
