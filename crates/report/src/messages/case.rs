//! One scenario as a Cucumber test case.

use std::io;

use candor_core::result::{Attachment, HookResult, Phase, ScenarioResult, ScenarioStatus, StepResult};
use candor_gherkin::messages::{Id, PickleIds};
use serde_json::{Value, json};

use super::stream::{Stream, Time};
use crate::findings::{Finding, Part, findings, frames, is_before, rank, worst};

/// Cucumber gives results only to steps and hooks, so a scenario's own error becomes a hook of this name.
pub const OWN_HOOK: &str = "Candor";

pub struct Case<'a> {
    id: Id,
    pickle: Id,
    scenario: &'a ScenarioResult,
    steps: Vec<TestStep<'a>>,
}

/// A hook, or a written step with all that it expands to.
pub struct TestStep<'a> {
    pub id: Id,
    /// `hookId` or `pickleStepId`.
    of: (&'static str, Id),
    definition: Option<Id>,
    status: ScenarioStatus,
    parts: Vec<Part<'a>>,
    finding: Option<Finding<'a>>,
    attachments: Vec<&'a Attachment>,
}

impl<'a> Case<'a> {
    pub fn new(
        stream: &mut Stream,
        scenario: &'a ScenarioResult,
        pickle: PickleIds,
        written: usize,
    ) -> io::Result<Self> {
        let hooks = |stream: &mut Stream, before| -> io::Result<Vec<TestStep<'a>>> {
            let hooks = scenario.hooks.iter().filter(|hook| is_before(hook) == before);
            hooks.map(|hook| Ok(TestStep::of_hook(stream.ids.fresh(), stream.hook(hook)?, hook))).collect()
        };
        let mut steps = hooks(stream, true)?;
        let first_written = steps.len();
        let mut rest = &scenario.steps[..];
        for index in 0..written {
            let expanded;
            (expanded, rest) = rest.split_at(rest.partition_point(|step| step.written <= index));
            let definition = match expanded {
                [step] if step.via.is_empty() => stream.definition(step)?,
                _ => None,
            };
            steps.push(TestStep { definition, ..TestStep::of_steps(stream.ids.fresh(), pickle.step(index), expanded) });
        }
        steps.extend(hooks(stream, false)?);

        let own = findings(scenario).find(|finding| finding.part.is_none());
        let shown = steps.iter().map(|step| status_word(step.status)).collect::<Vec<_>>();
        if own.is_some() || !shown.contains(&status_word(scenario.status)) {
            let hook = stream.named_hook(OWN_HOOK, Phase::After, None)?;
            steps.push(TestStep {
                finding: own,
                ..TestStep::new(stream.ids.fresh(), ("hookId", hook), scenario.status)
            });
        }

        for attachment in &scenario.attachments {
            let of_step = attachment.step.and_then(|index| Some(first_written + scenario.steps.get(index)?.written));
            let is_its_hook =
                |part: &Part| matches!(part, Part::Hook(it) if Some(&it.name) == attachment.hook.as_ref());
            let of_hook = || steps.iter().rposition(|step| step.parts.iter().any(is_its_hook));
            let at_fault = || steps.iter().position(|step| step.finding.is_some());
            let owner = of_step.or_else(of_hook).or_else(at_fault).unwrap_or(usize::MAX).min(steps.len() - 1);
            steps[owner].attachments.push(attachment);
        }
        Ok(Self { id: stream.ids.fresh(), pickle: pickle.pickle, scenario, steps })
    }

    pub fn declare(&self, stream: &mut Stream, run: Id) -> io::Result<()> {
        let steps: Vec<Value> = self.steps.iter().map(TestStep::declaration).collect();
        stream.send(&json!({ "testCase": {
            "id": self.id, "pickleId": self.pickle, "testSteps": steps, "testRunStartedId": run,
        } }))
    }

    pub fn play(&self, stream: &mut Stream) -> io::Result<()> {
        let (scenario, started) = (self.scenario, stream.ids.fresh());
        let mut now = scenario.started_ms;
        stream.send(&json!({ "testCaseStarted": {
            "id": started, "testCaseId": self.id, "attempt": 0, "workerId": scenario.lane.to_string(),
            "timestamp": stream.time(now),
        } }))?;
        for step in &self.steps {
            let owner = json!({ "testCaseStartedId": started, "testStepId": step.id });
            now = step.parts.first().map_or(now, |part| part.started_ms().max(now));
            stream.send(&json!({ "testStepStarted": {
                "testCaseStartedId": started, "testStepId": step.id, "timestamp": stream.time(now),
            } }))?;
            for part in &step.parts {
                stream.log(&owner, &part.saw())?;
                stream.log(&owner, part.log())?;
                if let Part::Step(step) = part {
                    stream.log(&owner, &step.notices.join("\n"))?;
                }
            }
            step.attachments.iter().try_for_each(|attachment| stream.attach(&owner, attachment))?;
            now += step.duration_ms();
            stream.send(&json!({ "testStepFinished": {
                "testCaseStartedId": started, "testStepId": step.id, "timestamp": stream.time(now),
                "testStepResult": step.result(),
            } }))?;
        }
        stream.send(&json!({ "testCaseFinished": {
            "testCaseStartedId": started, "willBeRetried": false,
            "timestamp": stream.time(now.max(scenario.started_ms + scenario.duration_ms)),
        } }))
    }
}

impl<'a> TestStep<'a> {
    fn new(id: Id, of: (&'static str, Id), status: ScenarioStatus) -> Self {
        Self { id, of, definition: None, status, parts: Vec::new(), finding: None, attachments: Vec::new() }
    }

    pub fn of_hook(id: Id, hook_id: Id, hook: &'a HookResult) -> Self {
        Self::new(id, ("hookId", hook_id), rank(hook.status)).made_of(vec![Part::Hook(hook)])
    }

    fn of_steps(id: Id, pickle_step: Id, steps: &'a [StepResult]) -> Self {
        Self::new(id, ("pickleStepId", pickle_step), worst(steps)).made_of(steps.iter().map(Part::Step).collect())
    }

    fn made_of(self, parts: Vec<Part<'a>>) -> Self {
        let decisive = parts.iter().find(|part| rank(part.status()) == self.status && part.fault().is_some());
        let finding = decisive.map(|&part| Finding { part: Some(part), fault: part.fault() });
        Self { parts, finding, ..self }
    }

    fn declaration(&self) -> Value {
        let mut step = json!({ "id": self.id, self.of.0: self.of.1 });
        if let Some(definition) = self.definition {
            step["stepDefinitionIds"] = json!([definition]);
        }
        step
    }

    fn duration_ms(&self) -> f64 {
        self.parts.iter().map(|part| part.duration_ms()).sum()
    }

    pub fn result(&self) -> Value {
        let mut result = json!({ "status": status_word(self.status), "duration": Time::new(0, self.duration_ms()) });
        let Some(finding) = self.finding else { return result };
        let mut message = finding.description();
        if let Some(Part::Step(step)) = finding.part
            && !step.via.is_empty()
        {
            message += &format!("\nin the macro's step: {} ({})", step.text, step.place);
        }
        if self.status.is_red() {
            // Cucumber's formatter shows only the stack trace where there is one, so that holds the message too.
            let frames = finding.fault.map(frames).unwrap_or_default();
            let stack = frames.lines().fold(message.clone(), |stack, frame| stack + "\n    " + frame);
            result["exception"] = json!({ "type": self.status.name(), "message": message, "stackTrace": stack });
        }
        result["message"] = message.into();
        result
    }
}

/// Cucumber has no word for a missing verdict that its readers show as red, other than `FAILED`.
fn status_word(status: ScenarioStatus) -> &'static str {
    match status {
        ScenarioStatus::Passed => "PASSED",
        ScenarioStatus::Skipped => "SKIPPED",
        ScenarioStatus::Pending => "PENDING",
        ScenarioStatus::Incomplete | ScenarioStatus::Failed | ScenarioStatus::Error => "FAILED",
    }
}
