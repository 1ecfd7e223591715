//! A channel's table of steps, and how its rows are registered.

use std::{sync::Arc, time::Duration};

use candor_core::{
    argument::Slots,
    declaration::StepDeclaration,
    fault::Fault,
    pattern::Pattern,
    ports::{Capability, Step, StepCall, StepReturn, async_trait},
    registry::Registry,
    timing::StepClass,
};

/// A short deadline is meant for the app, not for a regex on a busy machine.
const SHORTEST_MATCH_LIMIT: Duration = Duration::from_secs(4);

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
            verb: Some(row.verb.into()),
            class: row.class,
            section: S::SECTION.into(),
            help: row.help.into(),
            ..StepDeclaration::built_in(S::TYPE, row.pattern, row.example, takes_body(row))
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
///
/// A regex can backtrack for ever and cannot be stopped, so it gets a thread that the run can leave behind.
pub async fn bind_match(regex: &Pattern, text: &str, call: &StepCall) -> Result<bool, Fault> {
    let (sender, matched) = tokio::sync::oneshot::channel();
    let (own_regex, own_text) = (regex.clone(), text.to_owned());
    std::thread::Builder::new()
        .spawn(move || sender.send(own_regex.captures(&own_text)))
        .map_err(|error| Fault::no_answer(format!("cannot start a thread: {error}")))?;
    let limit = call.timing.deadline.max(SHORTEST_MATCH_LIMIT);
    call.context.allow(limit + Duration::from_secs(1));
    let too_slow = |_| {
        Fault::not_attempted(format!("{regex} did not finish matching within {} ms", limit.as_millis()))
            .remedy("A repeat inside a repeat, as in (a+)+, can take for ever on a text that does not match.")
    };
    let groups = tokio::time::timeout(limit, matched).await.map_err(too_slow)?.expect("matching does not panic")?;
    groups.iter().flatten().for_each(|(name, value)| call.context.bind(name, value));
    Ok(groups.is_some())
}
