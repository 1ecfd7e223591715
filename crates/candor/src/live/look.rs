//! Looking at an actor's page, without that being a step.

use candor_core::{
    Catalogue,
    argument::Argument,
    capture::Evidence,
    diagnostic::Diagnostic,
    fault::Fault,
    plan::PlannedStep,
    ports::{StepCall, StepReturn},
};
use candor_engine::Halt;
use candor_web::Outline;

use super::{Desk, Problems, script::Typed};

/// A subject with a browser.
#[derive(Clone, PartialEq)]
pub(super) struct Actor {
    subject: String,
    interface: String,
}

impl Actor {
    pub fn of(step: &PlannedStep) -> Option<Self> {
        let interface = &step.bound.need.as_ref()?.interface;
        let subject = step.bound.subject.clone().filter(|_| interface.interface_type == candor_web::INTERFACE_TYPE)?;
        Some(Self { subject, interface: interface.name.clone() })
    }

    /// `alice`, or `[admin] alice`.
    fn answers_to(&self, name: &str) -> bool {
        let subject = name.strip_prefix(&format!("[{}] ", self.interface)).unwrap_or(name);
        subject.trim_start_matches(':') == self.subject
    }

    /// A step whose planning settles the page, the timing and the arguments.
    fn step(&self, predicate: &str) -> String {
        let Self { subject, interface } = self;
        let mark = if subject.contains('/') { ":" } else { "" };
        format!("[{interface}] {mark}{subject} {predicate}")
    }
}

impl Desk {
    /// Those with a page, the one that took the latest step first.
    pub fn actors(&self) -> Vec<String> {
        self.session.iter().flat_map(|open| open.actors.iter().rev()).map(|actor| actor.subject.clone()).collect()
    }

    pub fn has_actor(&self, name: &str) -> bool {
        self.session.iter().flat_map(|open| &open.actors).any(|actor| actor.answers_to(name))
    }

    /// By default, of the whole page of whoever took the latest step.
    pub async fn outline(&mut self, actor: Option<&str>, part: Option<&str>, halt: &Halt) -> Result<Outline, Problems> {
        let intents = Catalogue::of(&self.refresh().await?.project.config.intents);
        let whose = actor.map(str::to_owned);
        let is_settled = self.session.as_ref().is_some_and(|open| open.settled.contains(&whose));
        let look = async |call: StepCall| {
            let element = call.arguments.iter().find_map(|argument| match argument {
                Argument::Element(locator) if part.is_some() => Some(locator),
                _ => None,
            });
            candor_web::outline(&call, element, &intents, is_settled).await
        };
        let outline = self.look(actor, &about(part), halt, look).await?;
        if let Some(open) = self.session.as_mut().filter(|_| !is_settled) {
            open.settled.push(whose);
        }
        Ok(self.masker.mask(outline))
    }

    pub async fn screenshot(&mut self, actor: Option<&str>, halt: &Halt) -> Result<Evidence, Problems> {
        self.refresh().await?;
        let take = async |call: StepCall| {
            let page = call.capability.ok_or_else(|| Fault::not_attempted("this actor has no page"))?;
            page.capture("screenshot").await?.ok_or_else(|| {
                Fault::not_attempted("there is no picture of the page").remedy("If a dialog is up, answer it first.")
            })
        };
        self.look(actor, &about(None), halt, take).await
    }

    /// In the page of whoever took the latest step. Returns the value as it prints.
    pub async fn evaluate(&mut self, source: &str, is_cljs: bool, halt: &Halt) -> Result<String, Problems> {
        let registry = self.refresh().await?.registry.clone();
        self.session.iter_mut().for_each(|open| open.settled.clear());
        // A step's text cannot hold a line break, so the source is put in afterwards.
        let evaluate = async |mut call: StepCall| {
            call.arguments.pop();
            call.arguments.push(Argument::Text(source.to_owned()));
            registry.step(call.step.bound.definition).step.run(call).await
        };
        let predicate = if is_cljs { "evaluates ClojureScript 'nil'" } else { "evaluates 'null'" };
        Ok(match self.look(None, predicate, halt, evaluate).await? {
            StepReturn::Saw(value) => self.masker.mask(value),
            _ => "undefined".to_owned(),
        })
    }

    async fn look<T>(
        &mut self,
        name: Option<&str>,
        predicate: &str,
        halt: &Halt,
        work: impl AsyncFnOnce(StepCall) -> Result<T, Fault>,
    ) -> Result<T, Problems> {
        let is_meant = |actor: &&Actor| name.is_none_or(|name| actor.answers_to(name));
        let actor = self.session.as_ref().and_then(|open| open.actors.iter().rfind(is_meant));
        let Some(text) = actor.map(|actor| actor.step(predicate)) else {
            let advice = match self.actors().as_slice() {
                [] => "begin with a step such as: I open the browser to '/'".to_owned(),
                others => format!("those who have one: {}", others.join(", ")),
            };
            let message = name.map_or("nobody has a page yet".to_owned(), |name| format!("{name} has no page"));
            return Err(vec![Diagnostic::error("no-page", message).suggesting(advice)]);
        };
        let (group, plan) = self.plan(&Typed::read_all(&text)).map_err(|problems| self.masker.mask(problems))?;
        let setting = self.setting(group, halt).await.map_err(|problems| self.masker.mask(problems))?;
        if !self.session_goes_on(&setting).await {
            return Err(vec![Diagnostic::error("no-page", "the page has gone with its session")]);
        }
        let session = &self.session.as_ref().expect("an actor is in a session").session;
        session.instead_of(&setting, &plan.steps[0], work).await.map_err(|fault| {
            let message = fault.actual.iter().fold(fault.message.clone(), |message, seen| format!("{message}: {seen}"));
            self.masker.mask(vec![Diagnostic::error("no-answer", message).suggesting(fault.remedy.clone())])
        })
    }
}

fn about(element: Option<&str>) -> String {
    format!("should see {} enabled", element.unwrap_or("the document"))
}
