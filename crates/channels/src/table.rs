//! A channel's table of steps, and how its rows are registered.

use std::sync::Arc;

use candor_core::{
    argument::Slots,
    declaration::{Origin, StepDeclaration},
    fault::Fault,
    pattern::Pattern,
    ports::{Capability, Step, StepCall, StepReturn, async_trait},
    registry::Registry,
    timing::StepClass,
};

/// The capability that a channel's steps act through.
#[async_trait]
pub trait Session: Capability + Sized {
    const TYPE: &str;
    const SECTION: &str;
    /// What a step asks for.
    type Command<'a>: Send;

    async fn perform(&self, command: Self::Command<'_>, call: &StepCall) -> Result<(), Fault>;
}

/// Pattern and example both leave out the subject that they begin with.
pub struct Row<S: Session> {
    pub pattern: &'static str,
    pub verb: &'static str,
    pub class: StepClass,
    pub help: &'static str,
    pub example: &'static str,
    pub command: for<'a> fn(&mut Slots<'a>) -> Option<S::Command<'a>>,
}

struct RowStep<S: Session>(&'static Row<S>);

/// `takes_body` says which rows take a doc string or table.
pub fn register<S: Session>(registry: &mut Registry, rows: &'static [Row<S>], takes_body: fn(&Row<S>) -> bool) {
    for row in rows {
        let declaration = StepDeclaration {
            pattern: format!("{{subject}} {}", row.pattern),
            origin: Origin::BuiltIn,
            interface: Some(S::TYPE.into()),
            verb: Some(row.verb.into()),
            class: row.class,
            arity: (!takes_body(row)).then(|| 1 + row.pattern.matches('{').count()),
            block_interpolates: takes_body(row),
            section: S::SECTION.into(),
            help: row.help.into(),
            example: format!("alice {}", row.example),
            ..StepDeclaration::default()
        };
        registry.add_step(declaration, Arc::new(RowStep(row)), None);
    }
}

#[async_trait]
impl<S: Session> Step for RowStep<S> {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        let command = (self.0.command)(&mut Slots::after_subject(&call.arguments))
            .ok_or_else(|| Fault::no_answer(format!("the arguments do not fit the step '{}'", self.0.pattern)))?;
        let session: Arc<S> =
            call.capability.clone().and_then(|capability| capability.downcast()).ok_or_else(|| {
                Fault::not_attempted(format!("the built-in {} steps need one of Candor's own adapters", S::SECTION))
            })?;
        session.perform(command, &call).await.map(|()| StepReturn::Done)
    }
}

/// Binds the named groups if the regex matches, and says whether it does.
pub fn bind_match(regex: &Pattern, text: &str, call: &StepCall) -> Result<bool, Fault> {
    let groups = regex.captures(text)?;
    groups.iter().flatten().for_each(|(name, value)| call.context.bind(name, value));
    Ok(groups.is_some())
}
