//! The code behind every dialect's steps.

use std::sync::Arc;

use candor_core::{
    argument::Argument,
    fault::Fault,
    pattern::Pattern,
    ports::{Dialect, Step, StepCall, StepReturn, async_trait, kind::PRINT},
};

use super::{
    app::{Outcome, Reach},
    clipped,
};

pub struct StateStep {
    pub reach: Arc<Reach>,
    /// Or why the project has none for this step.
    pub dialect: Result<Arc<dyn Dialect>, Fault>,
    pub kind: String,
    pub escape: fn(&str) -> String,
    pub looks_beyond_the_page: bool,
}

#[async_trait]
impl Step for StateStep {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        let dialect = self.dialect.clone()?;
        let arguments = self.arguments(&call)?;
        let unspoken = || Fault::not_attempted(format!("the dialect does not speak `{}`", self.kind));
        let source = dialect.source(&self.kind, &arguments).ok_or_else(unspoken)?;
        let (need, page) = (call.step.bound.need.as_ref().zip(call.capability.clone()))
            .ok_or_else(|| Fault::not_attempted("the step has no page to look at"))?;
        let mut app = self.reach.app(&call, need, page, call.timing.deadline);
        app.wait = call.wait().filter(|_| !self.looks_beyond_the_page);
        if app.ports.is_in_frame {
            let cause = format!("{} is in a frame, and this step reaches only the main one", app.actor);
            let remedy = "Take the step `switches to the main frame` first, or open the frame's page by its address.";
            return Err(Fault::not_attempted(cause).remedy(remedy));
        }

        let only_looks = call.step.bound.class.only_looks();
        if let Some(actions) = app.ports.actions.as_ref().filter(|_| !only_looks) {
            actions.note_action();
        }
        let regex = call.arguments.iter().find_map(|it| if let Argument::Regex(it) = it { Some(it) } else { None });
        let (compiled, mut groups) = (regex.map(Pattern::compile).transpose().map_err(Fault::wrong)?, Vec::new());
        let judge = |outcome| {
            let outcome = match (outcome, &compiled) {
                (Outcome::Holds(saw), Some(regex)) => match regex.named_groups(&saw) {
                    Some(found) => {
                        groups = found;
                        Outcome::Holds(saw)
                    }
                    None => Outcome::Misses(saw),
                },
                (other, _) => other,
            };
            match outcome {
                Outcome::Early(_) | Outcome::Unable(_) => Err(outcome),
                Outcome::Misses(_) | Outcome::Gone if only_looks => Err(outcome),
                _ => Ok(outcome),
            }
        };

        let failed = |seen: String| {
            let message = if only_looks && app.wait.is_some() {
                "the app's state was not as expected".to_owned()
            } else if only_looks {
                format!("the app's state was not as expected within {}", call.timing)
            } else {
                "the app could not carry this out".to_owned()
            };
            let (mut fault, asked) = (Fault::wrong(message).actual(clipped(seen)), arguments.last().cloned());
            fault.expected = regex.map(ToString::to_string).or(asked).filter(|_| only_looks).map(clipped);
            fault
        };
        let outcome = app.ask_until(&*dialect, &source, judge).await?;
        match outcome {
            Outcome::Holds(saw) => {
                groups.iter().for_each(|(name, value)| call.context.bind(name, value));
                Ok(match saw.as_str() {
                    "" | "undefined" => StepReturn::Done,
                    _ => StepReturn::Saw(if self.kind == PRINT { saw } else { clipped(saw) }),
                })
            }
            // As with a click, the next step handles the dialog that an action has opened.
            Outcome::Blocked(_) if !only_looks => Ok(StepReturn::Done),
            Outcome::Blocked(dialog) => Err(Fault::wrong("a dialog opened before the page answered").actual(dialog)),
            Outcome::Misses(seen) | Outcome::Early(seen) => Err(failed(seen)),
            Outcome::Silent => Err(failed("no answer: a promise has not settled, or the page is busy".to_owned())),
            Outcome::Invalid(why) => Err(Fault::wrong(format!("the step cannot be evaluated: {why}"))),
            Outcome::Unable(why) => Err(Fault::not_attempted(why)),
            Outcome::Gone => Err(Fault::not_attempted(
                "the page went away before it answered, so the step may not have run",
            )
            .remedy("If the step is meant to leave the page, have it do so last, without awaiting anything after.")),
        }
    }
}

impl StateStep {
    fn arguments(&self, call: &StepCall) -> Result<Vec<String>, Fault> {
        let bindings = call.context.bindings();
        let both = call.step.bound.arguments.iter().zip(&call.arguments);
        both.filter_map(|(planned, given)| match planned {
            Argument::Text(template) if template.0.len() > 1 => Some(template.resolve_escaping(&bindings, self.escape)),
            _ => text(given).map(Ok),
        })
        .collect()
    }
}

/// A regex is matched here, against what the dialect saw.
fn text(argument: &Argument) -> Option<String> {
    match argument {
        Argument::Subject(_) | Argument::Regex(_) => None,
        Argument::Text(text) => Some(text.clone()),
        Argument::Element(element) => Some(element.to_string()),
        Argument::Int(number) => Some(number.to_string()),
        Argument::Float(number) => Some(number.to_string()),
        Argument::Duration(duration) => Some(duration.as_millis().to_string()),
        Argument::Raw(raw) => Some(raw.text.clone().unwrap_or_default()),
    }
}
