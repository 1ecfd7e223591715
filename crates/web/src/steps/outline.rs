//! The outline of a page: what can be seen and used, with each element written as a step would name it.

use std::{fmt, time::Duration};

use candor_core::{Catalogue, fault::Fault, locator::Locator, ports::StepCall};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{absence, actor::Actor, command::Goal};
use crate::{evidence, script};

/// How long the requests of the last action may keep a look waiting.
const SETTLING: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    address: String,
    title: String,
    lines: Vec<Line>,
    is_cut: bool,
    /// It blocks the page, so that nothing else can be read.
    #[serde(default)]
    dialog: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Line {
    depth: usize,
    element: Option<String>,
    /// The element's state or, without an element, texts.
    about: Vec<String>,
}

/// Of the frame that the call's subject is in, or of one element there. It lets the last action settle, unless
/// an earlier look has done so.
pub async fn outline(
    call: &StepCall,
    part: Option<&Locator>,
    intents: &Catalogue,
    is_settled: bool,
) -> Result<Outline, Fault> {
    let actor = Actor::new(call, Goal { failure: "could not look at the page".into(), expected: None })?;
    actor.require_opened()?;
    if !is_settled {
        // A page that is still busy is shown as it is.
        let _ = absence::settled(&actor.clone().with_time(SETTLING)).await;
    }
    let actor = actor.with_time(call.timing.deadline);
    let dialog = || actor.activity(|now| now.dialog.as_ref().map(ToString::to_string));
    let secrets = evidence::secrets(&call.scenario.run);
    let argument = json!({ "element": part, "intents": intents, "secrets": secrets });
    let asked = match dialog() {
        None => ask(&actor, argument).await,
        Some(_) => Ok(Outline::default()),
    };
    dialog().map_or(asked, |dialog| Ok(Outline { dialog: Some(dialog), ..Outline::default() }))
}

async fn ask(actor: &Actor<'_>, argument: Value) -> Result<Outline, Fault> {
    match actor.ask(script::OUTLINE, argument.clone()).await? {
        Some(outline) => Ok(outline),
        None => actor.ask(script::FIRST_OUTLINE, argument).await,
    }
}

impl Outline {
    pub fn elements(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| line.element.as_deref())
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(dialog) = &self.dialog {
            return writeln!(f, "Blocked by {dialog}. Go on with: accepts the alert, or dismisses the alert");
        }
        writeln!(f, "Page {} '{}'", self.address, self.title)?;
        for Line { depth, element, about } in &self.lines {
            write!(f, "{:1$}", "", depth * 2)?;
            match element {
                None => writeln!(f, "{}", about.join(" "))?,
                Some(element) if about.is_empty() => writeln!(f, "{element}")?,
                Some(element) => writeln!(f, "{element}  ({})", about.join(", "))?,
            }
        }
        if self.is_cut { writeln!(f, "… the page goes on: look at one element to see inside it") } else { Ok(()) }
    }
}
