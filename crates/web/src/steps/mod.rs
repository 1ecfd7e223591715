//! The web steps: a table that turns a step's arguments into a command, and the code that carries commands out.

mod absence;
mod act;
mod actor;
mod command;
mod context_table;
mod doubts;
mod failures;
mod frames;
mod go;
mod keys;
mod network;
mod outline;
mod see;
mod table;
mod transfer;
mod windows;

use std::sync::Arc;

use candor_core::{
    argument::Argument,
    declaration::StepDeclaration,
    fault::Fault,
    ports::{Step, StepCall, StepReturn, async_trait},
    registry::Registry,
};

pub(crate) use self::absence::{ALLOWANCE_MS, unfinished};
pub use self::outline::{Outline, outline};
use self::{
    actor::Actor,
    command::{Command, Slots},
    table::Row,
};

pub(crate) fn register(registry: &mut Registry) {
    for section in table::SECTIONS.iter().chain(context_table::SECTIONS) {
        for row in section.rows {
            let declaration = StepDeclaration {
                verb: Some(row.verb.into()),
                class: section.class,
                needs: section.needs.into_iter().map(str::to_owned).collect(),
                section: section.name.into(),
                help: row.help.into(),
                ..StepDeclaration::built_in(crate::INTERFACE_TYPE, row.pattern, row.example, row.verb == "stub")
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
        let mut actor = Actor::new(&call, command.goal())?;
        if command.is_about_the_window() {
            actor = actor.at_depth(0);
        }
        if command.needs_a_page() {
            actor.require_opened()?;
        }
        if !command.expects_a_dialog() {
            actor.require_no_dialog()?;
        }
        let finds = !matches!(command, Command::Absent(_) | Command::StaysAbsent(..) | Command::Gone(_));
        perform(&actor, command).await?;
        for argument in call.arguments.iter().filter(|_| finds) {
            if let Argument::Element(element) = argument {
                actor.session.note_found(element);
            }
        }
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
        Command::Gone(condition) => absence::gone(actor, &condition).await,
        Command::Capture(source, regex) => see::capture(actor, &source, regex).await,
        Command::Pause(duration) => see::pause(actor, duration).await,
        Command::Absent(condition) => absence::once_settled(actor, &condition).await,
        Command::StaysAbsent(condition, duration) => absence::throughout(actor, &condition, duration).await,
        Command::EnterFrame(element) => frames::enter(actor, element).await,
        Command::LeaveFrames => {
            actor.session.frames().clear();
            Ok(())
        }
        Command::NextWindow => windows::switch_to_next(actor).await,
        Command::CloseWindow => windows::close(actor).await,
        Command::SeeDialog(text) => windows::see_dialog(actor, text).await,
        Command::AcceptDialog(text) => windows::answer_dialog(actor, true, text).await,
        Command::DismissDialog => windows::answer_dialog(actor, false, None).await,
        Command::Drag(source, target) => transfer::drag(actor, source, target).await,
        Command::Upload(path, element) => transfer::upload(actor, path, element).await,
        Command::Downloaded(name) => transfer::downloaded(actor, name).await,
        Command::Screenshot(name) => transfer::screenshot(actor, name).await,
        Command::Cookie(name, value) => network::has_cookie(actor, name, value).await,
        Command::NoCookie(name) => network::lacks_cookie(actor, name).await,
        Command::Stub(method, address, status) => network::stub(actor, method, address, status).await,
        Command::Block(address) => network::block(actor, address).await,
        Command::Requested(method, address, status) => network::requested(actor, method, address, status).await,
    }
}
