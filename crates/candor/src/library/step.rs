//! Steps written in Rust.

use std::{sync::Arc, time::Duration};

use candor_core::{
    declaration::StepDeclaration,
    ports::{self, StepCall, StepReturn, async_trait},
    timing::StepClass,
};

use super::{
    Ctx, Result,
    arguments::Given,
    ctx::{EarlyEnd, millis},
    isolate::UserCode,
    owned,
    state::States,
};

/// What the planner knows of a step. A plain string will do where the pattern is all there is to say.
#[derive(Clone, Debug)]
#[must_use]
pub struct Step(pub(super) StepDeclaration);

impl Step {
    /// A Cucumber expression, which may also use `{subject}`, `{value}`, `{location}`, `{element}`, `{regex}` and
    /// `{duration}`.
    pub fn new(expression: &str) -> Self {
        Self(StepDeclaration { pattern: expression.to_owned(), ..StepDeclaration::default() })
    }

    /// A regex in JavaScript's syntax. Its groups are the arguments.
    pub fn regex(regex: &str) -> Self {
        Self(StepDeclaration { regex_flags: Some(String::new()), ..Self::new(regex).0 })
    }

    /// The type of interface that it acts through, such as `web`. Its subject then gets a session there.
    pub fn interface(self, interface_type: &str) -> Self {
        Self(StepDeclaration { interface: Some(interface_type.to_owned()), ..self.0 })
    }

    /// Which argument, from 1, is the subject, where that is not a `{subject}` slot.
    pub fn subject(self, position: usize) -> Self {
        Self(StepDeclaration { subject: Some(index(position)), ..self.0 })
    }

    pub fn verb(self, verb: &str) -> Self {
        Self(StepDeclaration { verb: Some(verb.to_owned()), ..self.0 })
    }

    /// Which argument, from 1, is the object, where that is not the first `{element}` or `{location}` slot.
    pub fn object(self, position: usize) -> Self {
        Self(StepDeclaration { object: Some(index(position)), ..self.0 })
    }

    /// Sets its default deadline, and whether later steps run when it could not be attempted. Default: an action.
    pub fn class(self, class: StepClass) -> Self {
        Self(StepDeclaration { class, ..self.0 })
    }

    /// Abilities that the interface's adapter must declare.
    pub fn needs(self, abilities: &[&str]) -> Self {
        Self(StepDeclaration { needs: owned(abilities), ..self.0 })
    }

    /// The bindings that it makes with [`Ctx::bind`].
    pub fn provides(self, bindings: &[&str]) -> Self {
        Self(StepDeclaration { provides: owned(bindings), ..self.0 })
    }

    /// Replaces `step-timeout-ms`.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(StepDeclaration { timeout_ms: Some(millis(timeout)), ..self.0 })
    }

    /// Shown by `candor steps`.
    pub fn help(self, help: &str) -> Self {
        Self(StepDeclaration { help: help.to_owned(), ..self.0 })
    }
}

impl From<&str> for Step {
    fn from(expression: &str) -> Self {
        Self::new(expression)
    }
}

fn index(position: usize) -> usize {
    position.checked_sub(1).expect("arguments are counted from 1")
}

pub(super) struct RustStep {
    pub code: UserCode<(Ctx, Vec<Given>), ()>,
    pub states: Arc<States>,
}

#[async_trait]
impl ports::Step for RustStep {
    async fn run(&self, call: StepCall) -> Result<StepReturn> {
        let block = call.step.block.as_deref().cloned().map(Given::Block);
        let given = call.arguments.iter().cloned().map(Given::Argument).chain(block).collect();
        let context = call.context.clone();
        let ctx = Ctx::new(&self.states, call.scenario.clone(), context.clone(), Some(call));
        self.code.call((ctx.clone(), given)).await?;
        let written = ctx.take_written();
        Ok(match written.early_end {
            Some(EarlyEnd::Pending) => StepReturn::Pending,
            Some(EarlyEnd::Skipped) => StepReturn::Skipped,
            None if written.data.is_empty() => StepReturn::Done,
            None => StepReturn::Replace((*context.data()).clone().into_iter().chain(written.data).collect()),
        })
    }
}
