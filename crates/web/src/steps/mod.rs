//! The web steps: a table that turns a step's arguments into a command, and the code that carries commands out.

mod absence;
mod act;
mod actor;
mod command;
mod go;
mod keys;
mod see;
mod table;

use std::sync::Arc;

use candor_core::{
    declaration::{Origin, StepDeclaration},
    fault::Fault,
    ports::{Step, StepCall, StepReturn, async_trait},
    registry::Registry,
};

pub(crate) use self::absence::{ALLOWANCE_MS, unfinished};
use self::{
    actor::Actor,
    command::{Command, Slots},
    table::{Row, SECTIONS},
};

pub(crate) fn register(registry: &mut Registry) {
    for section in SECTIONS {
        for row in section.rows {
            let declaration = StepDeclaration {
                pattern: format!("{{subject}} {}", row.pattern),
                origin: Origin::BuiltIn,
                interface: Some(crate::INTERFACE_TYPE.into()),
                verb: Some(row.verb.into()),
                class: section.class,
                arity: Some(1 + row.pattern.matches('{').count()),
                section: section.name.into(),
                help: row.help.into(),
                example: format!("alice {}", row.example),
                ..StepDeclaration::default()
            };
            registry.add_step(declaration, Arc::new(row), None);
        }
    }
}

#[async_trait]
impl Step for &'static Row {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        let command = (self.command)(&mut Slots::after_subject(&call.arguments))
            .ok_or_else(|| Fault::no_answer(format!("the arguments do not fit the step '{}'", self.pattern)))?;
        let actor = Actor::new(&call, command.goal())?;
        if !matches!(command, Command::Open(_) | Command::Resize(_) | Command::Pause(_)) {
            actor.require_opened()?;
        }
        actor.require_no_dialog()?;
        perform(&actor, command).await?;
        Ok(StepReturn::Done)
    }
}

async fn perform(actor: &Actor<'_>, command: Command<'_>) -> Result<(), Fault> {
    match command {
        Command::Open(location) => go::open(actor, location).await,
        Command::Go(navigation) => go::navigate(actor, navigation).await,
        Command::Resize(size) => go::resize(actor, size).await,
        Command::Click(element, click) => act::click(actor, element, click).await,
        Command::Hover(element) => act::hover(actor, element).await,
        Command::Fill(element, text) => act::fill(actor, element, text).await,
        Command::Select(text, element) => act::select(actor, element, text).await,
        Command::Set(element, state) => act::set(actor, element, state).await,
        Command::Type(text) => act::send_keys(actor, &keys::typing(text)).await,
        Command::Press(chord) => act::send_keys(actor, &keys::Chord::parse(chord)?.press()).await,
        Command::Scroll(to) => act::scroll(actor, to).await,
        Command::See(condition) => see::holds(actor, &condition).await,
        Command::Gone(condition) => see::gone(actor, &condition).await,
        Command::Capture(source, regex) => see::capture(actor, &source, regex).await,
        Command::Pause(duration) => see::pause(actor, duration).await,
        Command::Absent(condition) => absence::once_settled(actor, &condition).await,
        Command::StaysAbsent(condition, duration) => absence::throughout(actor, &condition, duration).await,
    }
}
