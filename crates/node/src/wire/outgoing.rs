use std::{collections::BTreeMap, path::Path};

use candor_core::{
    JsonObject,
    argument::{self, Block},
    diagnostic::Place,
    fault::Fault,
    pattern::Pattern,
    plan,
    ports::{self, Outcome, StepCall},
};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Message<'a> {
    Batch {
        #[serde(flatten)]
        state: State<'a>,
        calls: Vec<(u64, Request<'a>)>,
    },
    Cancel(u64),
    Reply {
        id: u64,
        value: Value,
        fault: Option<Fault>,
    },
    Exit(bool),
}

/// What the process does not know yet.
#[derive(Default, Serialize)]
pub struct State<'a> {
    /// The id and name of a scenario that begins, and so ends the one before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub begin: Option<(usize, &'a str)>,
    /// Comes before the first call that reads it, and again when a live session has gained steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<Box<Scenario<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bindings: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<&'a JsonObject>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scenario<'a> {
    feature: &'a str,
    rule: Option<&'a str>,
    #[serde(flatten)]
    place: &'a Place,
    tags: &'a [String],
    needs: Vec<Need<'a>>,
    group: Option<Group<'a>>,
    base_url: Option<&'a str>,
    artifacts_dir: std::borrow::Cow<'a, str>,
    seed: u64,
}

#[derive(Serialize)]
struct Group<'a> {
    label: &'a str,
    data: Option<Value>,
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request<'a> {
    Hook {
        definition: usize,
        step: Option<usize>,
        outcome: Option<&'a Outcome>,
    },
    Provision {
        group: Option<usize>,
        adapter: usize,
        data: &'a Value,
        need: Need<'a>,
        options: &'a JsonObject,
        base_url: Option<&'a str>,
    },
    Capture {
        need: Need<'a>,
        kind: &'a str,
    },
    Release {
        need: Need<'a>,
    },
    Start {
        definition: usize,
        config: &'a Value,
        seed: u64,
        results_dir: std::borrow::Cow<'a, str>,
    },
    Stop,
    RunHook {
        definition: usize,
    },
    Ping,
    #[serde(untagged)]
    Step(Step<'a>),
}

/// Definition, timeout in milliseconds, arguments, block and the rest. Keys took most of the time to read a step.
#[derive(Serialize)]
pub struct Step<'a>(usize, u128, Vec<Argument<'a>>, Option<&'a Block>, Option<Box<About<'a>>>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Argument<'a> {
    Value(Value),
    Element(&'a str),
    Regex(&'a Pattern),
    /// Parameter type, text and groups.
    #[serde(untagged)]
    Raw(Option<&'a str>, Option<&'a str>, &'a [Option<String>]),
}

#[derive(Serialize)]
pub struct About<'a> {
    keyword: &'a str,
    text: &'a str,
    subject: Option<&'a str>,
    need: Option<Need<'a>>,
    timing: Timing,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Timing {
    deadline_ms: u128,
    interval_ms: u128,
    described: String,
}

#[derive(Serialize)]
pub struct Need<'a> {
    interface: &'a str,
    #[serde(rename = "type")]
    interface_type: &'a str,
    subject: Option<&'a str>,
}

impl<'a> Scenario<'a> {
    pub fn new(scenario: &'a ports::Scenario, group_data: Option<Value>) -> Self {
        let plan = &scenario.plan;
        Self {
            feature: &plan.feature,
            rule: plan.rule.as_deref(),
            place: &plan.place,
            tags: &plan.tags,
            needs: plan.needs.iter().map(Need::from).collect(),
            group: scenario.group.as_deref().map(|label| Group { label, data: group_data }),
            base_url: scenario.app_url(),
            artifacts_dir: Path::to_string_lossy(&scenario.artifacts_dir),
            seed: scenario.run.seed,
        }
    }
}

impl<'a> Request<'a> {
    /// A cucumber-js step has no `ctx`, so it is told nothing about itself.
    pub fn step(definition: usize, call: &'a StepCall, cucumber: bool) -> Self {
        let bound = &call.step.bound;
        let about = (!cucumber).then(|| About {
            keyword: &call.step.keyword,
            text: &bound.text,
            subject: bound.subject.as_deref(),
            need: bound.need.as_ref().map(Need::from),
            timing: Timing {
                deadline_ms: call.timing.deadline.as_millis(),
                interval_ms: call.timing.interval.as_millis(),
                described: call.timing.to_string(),
            },
        });
        let arguments = call.arguments.iter().map(Argument::from).collect();
        let block = call.step.block.as_deref();
        Self::Step(Step(definition, bound.timeout.as_millis(), arguments, block, about.map(Box::new)))
    }

    /// Only a cucumber-js step does without.
    pub fn reads_the_scenario(&self) -> bool {
        !matches!(self, Self::Step(Step(.., None)))
    }
}

impl<'a> From<&'a argument::Argument> for Argument<'a> {
    fn from(argument: &'a argument::Argument) -> Self {
        use argument::Argument::*;
        match argument {
            Subject(text) | Text(text) => Self::Value(text.as_str().into()),
            Int(number) => Self::Value((*number).into()),
            Float(number) => Self::Value((*number).into()),
            Duration(duration) => Self::Value((duration.as_micros() as f64 / 1000.0).into()),
            Element(locator) => Self::Element(&locator.written),
            Regex(pattern) => Self::Regex(pattern),
            Raw(raw) => Self::Raw(raw.parameter_type.as_deref(), raw.text.as_deref(), &raw.groups),
        }
    }
}

impl<'a> From<&'a plan::Need> for Need<'a> {
    fn from(need: &'a plan::Need) -> Self {
        let interface = &need.interface;
        Self { interface: &interface.name, interface_type: &interface.interface_type, subject: need.subject.as_deref() }
    }
}
