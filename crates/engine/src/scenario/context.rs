//! One call of a step or hook: its time limit, its log, and its way back into the engine.

use std::{
    collections::BTreeMap,
    pin::pin,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use candor_core::{
    JsonObject,
    capture::Evidence,
    diagnostic::Place,
    fault::{Fault, FaultKind},
    plan::PlannedStep,
    ports::{Context, LiveCapability, StepCall, StepReturn, async_trait},
    result::{Attachment, Binding, Producer},
    secrets::CUT,
    timing::{GRACE, Rung, TimingSetting},
};
use tokio::sync::Notify;

use super::{attachments, live::Live, provision};
use crate::{
    guard::{Cut, Stage, TimeLimit, guard},
    lock,
};

const MAX_NESTING: usize = 32;
const MAX_LOG_BYTES: usize = 1 << 20;

pub(super) struct Call {
    live: Arc<Live>,
    owner: Producer,
    place: Place,
    stage: Stage,
    limit: Arc<TimeLimit>,
    /// The limits of the calls that this one is nested in.
    outer_limits: Vec<Arc<TimeLimit>>,
    /// None once the call has closed.
    notes: Mutex<Option<Notes>>,
    closing: Notify,
}

/// What a call has told its context.
#[derive(Default)]
pub(super) struct Notes {
    pub log: String,
    is_log_full: bool,
    pub used: Vec<Binding>,
    took: Option<Duration>,
    /// The texts of nested steps that have not finished.
    running: Vec<String>,
    /// Stands even if the user's code catches it: a dead browser is not an answer.
    broken: Option<Fault>,
}

pub(super) struct Called<T> {
    pub returned: Result<T, Fault>,
    pub duration: Duration,
    pub notes: Notes,
}

impl Call {
    pub fn new(live: &Arc<Live>, owner: Producer, place: Place, timeout: Duration, stage: Stage) -> Self {
        Self {
            live: live.clone(),
            owner,
            place,
            stage,
            limit: Arc::new(TimeLimit::new(timeout)),
            outer_limits: Vec::new(),
            notes: Mutex::new(Some(Notes::default())),
            closing: Notify::new(),
        }
    }

    /// Resolves the step's bindings, and hands it its capability.
    pub fn prepare(self: &Arc<Self>, index: usize, step: &PlannedStep) -> Result<StepCall, Fault> {
        let mut lookup = |name: &str| {
            let binding = self.live.binding(name)?;
            let value = binding.value.clone();
            self.note(|notes| notes.used.extend((!notes.used.contains(&binding)).then_some(binding)));
            Ok(value)
        };
        let arguments = step.bound.arguments.iter().map(|argument| argument.resolve(&mut lookup));
        Ok(StepCall {
            scenario: self.live.scenario.clone(),
            index,
            step: step.clone(),
            arguments: arguments.collect::<Result<_, _>>()?,
            timing: step.bound.timing.clone(),
            capability: step.bound.need.as_ref().and_then(|need| provision::find(&self.live, need)),
            context: self.clone(),
        })
    }

    /// Makes the call under its time limit, and closes the context.
    pub async fn make<T>(&self, what: &str, call: impl Future<Output = Result<T, Fault>>) -> Called<T> {
        let started = Instant::now();
        let returned = guard(pin!(call), &self.limit, &self.live.run().halt, self.stage).await;
        let elapsed = started.elapsed();
        let mut notes = self.close();
        let returned = match returned {
            Err(cut) => {
                self.live.state().abandoned = true;
                let timed_out = matches!(cut, Cut::TimedOut(_));
                let fault = cut.into_fault(what, FaultKind::Wrong);
                Err(if timed_out {
                    fault.remedy("If it needs longer, raise its timeout or `step-timeout-ms` under [run].")
                } else {
                    fault
                })
            }
            Ok(Err(fault)) if fault.kind == FaultKind::NoAnswer => Err(fault),
            Ok(returned) => match (notes.broken.take(), notes.running.first()) {
                (Some(broken), _) => Err(broken),
                (None, Some(text)) if returned.is_ok() => {
                    Err(Fault::wrong(format!("{what} returned while `{text}` was still running")).remedy("Await it."))
                }
                _ => returned,
            },
        };
        if !notes.running.is_empty() {
            self.live.state().abandoned = true;
        }
        Called { returned, duration: notes.took.unwrap_or(elapsed), notes }
    }

    pub fn close(&self) -> Notes {
        let notes = lock(&self.notes).take().unwrap_or_default();
        self.closing.notify_waiters();
        notes
    }

    fn note<T>(&self, write: impl FnOnce(&mut Notes) -> T) -> Option<T> {
        lock(&self.notes).as_mut().map(write)
    }

    fn is_open(&self) -> bool {
        lock(&self.notes).is_some()
    }

    async fn run_nested(&self, text: &str, timing: TimingSetting) -> Result<(), Fault> {
        if self.outer_limits.len() >= MAX_NESTING {
            return Err(Fault::wrong(format!("steps run each other more than {MAX_NESTING} deep, at `{text}`")));
        }
        let steps = self.live.group.binder.bind(text, &self.place).map_err(|problems| {
            let messages: Vec<&str> = problems.iter().map(|problem| problem.message.as_str()).collect();
            let mut fault = Fault::wrong(format!("cannot run `{text}`: {}", messages.join("; ")));
            fault.remedy = problems.into_iter().find_map(|problem| problem.suggestion);
            fault
        })?;
        for step in &steps {
            self.run_nested_step(step, timing).await?;
        }
        Ok(())
    }

    async fn run_nested_step(&self, step: &PlannedStep, setting: TimingSetting) -> Result<(), Fault> {
        let timing = step.bound.timing.clone().under(Rung::Override, setting);
        let timeout =
            setting.deadline_ms.map_or(step.bound.timeout, |_| step.bound.timeout.max(timing.deadline + GRACE));
        if let Some(need) = &step.bound.need {
            provision::for_nested_step(&self.live, need, matches!(self.owner, Producer::Step(_)), self.stage).await?;
        }
        self.allow(timeout + GRACE);
        let mut nested = Self::new(&self.live, self.owner.clone(), self.place.clone(), timeout, self.stage);
        nested.outer_limits = self.outer_limits.iter().chain([&self.limit]).cloned().collect();
        let nested = ClosedOnDrop(Arc::new(nested));
        let index = if let Producer::Step(index) = self.owner { index } else { 0 };
        let call = StepCall { timing, ..nested.0.prepare(index, step)? };
        let code = &self.live.run().registry.step(step.bound.definition).step;
        let called = nested.0.make("the step", code.run(call)).await;
        self.log(&called.notes.log);
        self.note(|notes| notes.used.extend(called.notes.used));
        match called.returned? {
            StepReturn::Done => Ok(()),
            StepReturn::Saw(value) => {
                self.log(&format!("`{}` saw {value}\n", step.bound.text));
                Ok(())
            }
            StepReturn::Replace(data) => {
                self.live.state().data = Arc::new(data);
                Ok(())
            }
            StepReturn::Pending | StepReturn::Skipped => {
                Err(Fault::not_attempted(format!("`{}` is pending or skipped itself", step.bound.text)))
            }
        }
    }
}

/// A nested call ends with the one around it.
struct ClosedOnDrop(Arc<Call>);

impl Drop for ClosedOnDrop {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[async_trait]
impl Context for Call {
    fn bindings(&self) -> BTreeMap<String, String> {
        self.live.bindings()
    }

    fn bind(&self, name: &str, value: &str) {
        if self.is_open() {
            let binding = Binding { name: name.to_owned(), value: value.to_owned(), origin: self.owner.clone() };
            self.live.state().bindings.push(binding);
        }
    }

    fn data(&self) -> Arc<JsonObject> {
        self.live.state().data.clone()
    }

    fn capabilities(&self) -> Vec<LiveCapability> {
        if self.is_open() { self.live.state().capabilities.clone() } else { Vec::new() }
    }

    fn log(&self, text: &str) {
        self.note(|notes| {
            if !notes.is_log_full {
                notes.log.push_str(text);
                notes.is_log_full = notes.log.len() > MAX_LOG_BYTES;
                if notes.is_log_full {
                    // Masked first, so that the cut cannot leave half of a secret.
                    let masked = self.live.run().masker.mask_text(&notes.log);
                    let kept = &masked[..masked.floor_char_boundary(MAX_LOG_BYTES)];
                    notes.log = format!("{kept}{CUT}\n[the rest was left out: a log holds 1 MiB]\n");
                }
            }
        });
    }

    fn attach(&self, kind: &str, evidence: Evidence) {
        if self.is_open() {
            let mut reference = Attachment { kind: kind.to_owned(), ..Attachment::default() };
            match &self.owner {
                Producer::Step(index) => reference.step = Some(*index),
                Producer::Hook(name) => reference.hook = Some(name.clone()),
                Producer::Secret | Producer::Candor => {}
            }
            attachments::store(&self.live, reference, Ok(evidence));
        }
    }

    fn took(&self, duration: Duration) {
        self.note(|notes| notes.took = Some(duration));
    }

    fn allow(&self, wait: Duration) {
        self.outer_limits.iter().chain([&self.limit]).for_each(|limit| limit.allow(wait));
    }

    async fn run(&self, text: &str, timing: TimingSetting) -> Result<(), Fault> {
        let too_late = || Fault::wrong(format!("cannot run `{text}`: the step or hook that asked for it has ended"));
        let closed = self.closing.notified();
        self.note(|notes| notes.running.push(text.to_owned())).ok_or_else(too_late)?;
        let returned = tokio::select! {
            biased;
            () = closed => Err(too_late()),
            returned = self.run_nested(text, timing) => returned,
        };
        self.note(|notes| {
            let position = notes.running.iter().position(|running| running == text);
            position.map(|position| notes.running.remove(position));
            if let Err(fault) = &returned
                && fault.kind == FaultKind::NoAnswer
            {
                notes.broken.get_or_insert_with(|| fault.clone());
            }
        });
        returned
    }
}
