//! What went wrong in a scenario, and the words that all reports use for its parts.

use candor_core::{
    diagnostic::Place,
    fault::Fault,
    result::{
        Actor, Binding, HookResult, Phase, Producer, RunInfo, ScenarioResult, ScenarioStatus, StepResult, StepStatus,
    },
};

use crate::text::first_line;

/// A step or hook of a scenario.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Hook(&'a HookResult),
    Step(&'a StepResult),
}

/// One reason why a scenario did not pass.
#[derive(Clone, Copy)]
pub struct Finding<'a> {
    /// None where it is the scenario's own: provisioning, capture, an interrupt.
    pub part: Option<Part<'a>>,
    pub fault: Option<&'a Fault>,
}

/// In the order in which they ran.
pub fn parts(scenario: &ScenarioResult) -> impl Iterator<Item = Part<'_>> {
    let hooks = |before| scenario.hooks.iter().filter(move |hook| is_before(hook) == before).map(Part::Hook);
    hooks(true).chain(scenario.steps.iter().map(Part::Step)).chain(hooks(false))
}

pub fn is_before(hook: &HookResult) -> bool {
    matches!(hook.phase, Phase::Before | Phase::BeforeAll)
}

pub fn findings(scenario: &ScenarioResult) -> impl Iterator<Item = Finding<'_>> {
    let at_fault = |part: &Part| match part.status() {
        StepStatus::Passed => false,
        StepStatus::Skipped => part.fault().is_some(),
        _ => true,
    };
    let of_parts = parts(scenario).filter(at_fault).map(|part| Finding { part: Some(part), fault: part.fault() });
    let told_by_a_part = |fault: &&Fault| parts(scenario).any(|part| part.fault() == Some(fault));
    let own = scenario.error.as_ref().filter(|fault| !told_by_a_part(fault));
    of_parts.chain(own.map(|fault| Finding { part: None, fault: Some(fault) }))
}

/// One line on why the scenario did not pass.
pub fn cause(scenario: &ScenarioResult) -> Option<String> {
    scenario.not_run.clone().or_else(|| findings(scenario).next().map(|it| first_line(&it.message()).to_owned()))
}

impl Finding<'_> {
    /// The message, what was expected and what was last seen.
    pub fn description(&self) -> String {
        let Some(fault) = self.fault else { return self.message() };
        let labelled = [("expected", &fault.expected), ("last seen", &fault.actual), ("help", &fault.remedy)];
        let lines = labelled.into_iter().filter_map(|(label, text)| Some(format!("\n{label}: {}", text.as_ref()?)));
        lines.fold(self.message(), |description, line| description + &line)
    }

    pub fn message(&self) -> String {
        match (self.fault, self.part) {
            (Some(fault), _) => fault.message.clone(),
            (None, Some(part)) if part.status() == StepStatus::Pending => {
                format!("not implemented yet: {}", part.title())
            }
            (None, part) => format!("{} did not pass", part.map(Part::title).unwrap_or_default()),
        }
    }
}

impl<'a> Part<'a> {
    pub fn title(self) -> String {
        match self {
            Self::Step(step) => format!("{}{}", step.keyword, step.text),
            // An unnamed cucumber-js hook is already called after its phase.
            Self::Hook(hook) if hook.name.starts_with(&format!("{} (", phase_name(hook.phase))) => hook.name.clone(),
            Self::Hook(hook) => format!("{} hook {}", phase_name(hook.phase), hook.name).trim_end().to_owned(),
        }
    }

    pub fn status(self) -> StepStatus {
        match self {
            Self::Step(step) => step.status,
            Self::Hook(hook) => hook.status,
        }
    }

    pub fn started_ms(self) -> f64 {
        match self {
            Self::Step(step) => step.started_ms,
            Self::Hook(hook) => hook.started_ms,
        }
    }

    pub fn duration_ms(self) -> f64 {
        match self {
            Self::Step(step) => step.duration_ms,
            Self::Hook(hook) => hook.duration_ms,
        }
    }

    pub fn fault(self) -> Option<&'a Fault> {
        match self {
            Self::Step(step) => step.error.as_ref(),
            Self::Hook(hook) => hook.error.as_ref(),
        }
    }

    /// Empty unless it is a check that held and says what it saw.
    pub fn saw(self) -> String {
        match self {
            Self::Step(StepResult { saw: Some(value), .. }) => format!("saw {value}"),
            _ => String::new(),
        }
    }

    pub fn log(self) -> &'a str {
        match self {
            Self::Step(step) => &step.log,
            Self::Hook(hook) => &hook.log,
        }
    }
}

/// The scenario status that stands for a step's or hook's, in marks, names and severity.
pub fn rank(status: StepStatus) -> ScenarioStatus {
    match status {
        StepStatus::Passed => ScenarioStatus::Passed,
        StepStatus::Failed => ScenarioStatus::Failed,
        StepStatus::Pending => ScenarioStatus::Pending,
        StepStatus::Incomplete => ScenarioStatus::Incomplete,
        StepStatus::Skipped => ScenarioStatus::Skipped,
    }
}

/// The status of a macro call, from those of its steps.
pub fn worst(steps: &[StepResult]) -> ScenarioStatus {
    steps.iter().map(|step| rank(step.status)).max().unwrap_or_default()
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::BeforeAll => "BeforeAll",
        Phase::Before => "Before",
        Phase::After => "After",
        Phase::AfterAll => "AfterAll",
    }
}

/// Where the feature file has the step, or the call of the macro that it comes from.
pub fn written_place(step: &StepResult) -> &Place {
    step.via.first().map_or(&step.place, |call| &call.place)
}

/// The fault's stack, without the copy of the message that JavaScript begins it with.
pub fn frames(fault: &Fault) -> String {
    let stack = fault.stack.as_deref().unwrap_or_default();
    let after_message = stack.split_once(fault.message.trim_end()).filter(|(_, rest)| rest.starts_with('\n'));
    let frames = after_message.map_or(stack, |(_, rest)| rest).trim_start().lines().map(str::trim_start);
    frames.collect::<Vec<_>>().join("\n")
}

pub fn title(scenario: &ScenarioResult) -> String {
    let name = if scenario.name.is_empty() { "(unnamed)" } else { &scenario.name };
    match scenario.repetition {
        Some(repetition) => format!("{name} (run {repetition})"),
        None => name.to_owned(),
    }
}

pub fn status_name(scenario: &ScenarioResult) -> &'static str {
    if scenario.not_run.is_some() { "not run" } else { scenario.status.name() }
}

pub fn actor_name(actor: &Actor) -> String {
    match &actor.subject {
        Some(subject) => format!("{subject} on {}", actor.interface),
        None => actor.interface.clone(),
    }
}

pub fn origin(binding: &Binding, scenario: &ScenarioResult) -> String {
    match &binding.origin {
        Producer::Step(index) => match scenario.steps.get(*index) {
            Some(step) => {
                format!("from line {}: {}", written_place(step).line, step.text)
            }
            None => "from a step".to_owned(),
        },
        Producer::Hook(name) => format!("from the hook {name}"),
        Producer::Secret => "a secret".to_owned(),
        Producer::Candor => "made by Candor".to_owned(),
    }
}

pub fn rerun_command(info: &RunInfo, scenario: &ScenarioResult) -> Option<String> {
    let place = scenario.place.to_string();
    let place = if place.starts_with('-') { format!("./{place}") } else { place };
    shlex::try_join(info.rerun.iter().chain([&place]).map(String::as_str)).ok().filter(|_| !info.rerun.is_empty())
}
