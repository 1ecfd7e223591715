//! Asking the app in one subject's page, through that page or through a channel pinned to it.

use std::{sync::Arc, time::Duration};

use candor_core::{
    fault::Fault,
    pattern::Filter,
    plan::{Need, Wait},
    ports::{Capability, Channel, Dialect, Evaluation, Finding, PagePorts, Runtime, StepCall},
};
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until};

use super::{clipped, pins::Pins};

/// How long past its deadline the app may take to give its last answer. A busy machine must not change a verdict.
const GRACE: Duration = Duration::from_secs(10);
/// How long a promise may still take once the deadline has passed and the page has shown that it is not busy.
const LAST_CHANCE: Duration = Duration::from_millis(500);
/// A channel that is silent for longer may be stopped by a dialog, of which only the page knows.
const USUAL_ANSWER: Duration = Duration::from_millis(250);

/// The project's way into its app.
pub struct Reach {
    channel: Option<Channel>,
    pub pins: Pins,
}

pub struct App<'a> {
    reach: &'a Reach,
    call: &'a StepCall,
    /// Such as `alice [web]`.
    pub actor: String,
    pub ports: PagePorts,
    deadline: Instant,
    /// With one, asking ends early on a page that has gone quiet.
    pub wait: Option<Wait>,
    /// On a page whose address matches one, any source holds, and sees nothing.
    pub skipped_pages: &'a [Filter],
}

/// How asking ended.
pub enum Outcome {
    Holds(String),
    /// With what was last seen.
    Misses(String),
    /// What the source needs never came.
    Early(String),
    Invalid(String),
    Unable(String),
    Blocked(String),
    /// Its document went away before it answered.
    Gone,
    Silent,
}

impl Reach {
    pub fn new(channel: Option<Channel>) -> Self {
        Self { channel, pins: Pins::default() }
    }

    pub fn has_channel(&self) -> bool {
        self.channel.is_some()
    }

    /// It has `time` from now for all that it is asked.
    pub fn app<'a>(&'a self, call: &'a StepCall, need: &Need, page: Arc<dyn Capability>, time: Duration) -> App<'a> {
        call.context.allow(time + GRACE + Duration::from_secs(1));
        let actor = format!("{} [{}]", need.subject.as_deref().unwrap_or("the page of"), need.interface.name);
        App {
            reach: self,
            call,
            actor,
            ports: page.page_ports(),
            deadline: Instant::now() + time,
            wait: None,
            skipped_pages: &[],
        }
    }
}

impl App<'_> {
    /// Asks until `judge` breaks off or the time is up, and gives the last outcome.
    pub async fn ask_until(
        &self,
        dialect: &dyn Dialect,
        source: &str,
        mut judge: impl FnMut(Outcome) -> Result<Outcome, Outcome>,
    ) -> Result<Outcome, Fault> {
        let (mut last, mut is_quiet) = (None, false);
        let mut quiet = std::pin::pin!(async {
            match self.ports.quiet.as_ref().zip(self.wait) {
                Some((quiet, wait)) => quiet.has_come(wait).await,
                None => std::future::pending().await,
            }
        });
        loop {
            let is_last = is_quiet || Instant::now() >= self.deadline;
            match (self.ask(dialect, source).await?, last) {
                (Outcome::Silent, Some(seen @ Outcome::Misses(_))) => return Ok(seen),
                (Outcome::Silent, _) => return Ok(Outcome::Silent),
                (outcome, _) => match judge(outcome) {
                    Err(again) if !is_last => last = Some(again),
                    Ok(outcome) | Err(outcome) => return Ok(outcome),
                },
            }
            tokio::select! {
                () = sleep_until(self.deadline.min(Instant::now() + self.call.timing.interval)) => {}
                () = &mut quiet => is_quiet = true,
            }
        }
    }

    async fn ask(&self, dialect: &dyn Dialect, source: &str) -> Result<Outcome, Fault> {
        let asking = async {
            if self.is_on_a_skipped_page().await {
                return Ok(Outcome::Holds(String::new()));
            }
            match self.reach.channel.as_ref().filter(|channel| channel.language == dialect.language()) {
                Some(channel) => self.through(channel, source).await,
                None => {
                    let expression = dialect.in_page(source).ok_or_else(|| {
                        Fault::not_attempted(format!("the toolchain has no runtime for {}", dialect.language()))
                    })?;
                    let evaluation = self.in_page(&expression, dialect.language() == "javascript").await?;
                    self.outcome(evaluation).await
                }
            }
        };
        tokio::select! {
            biased;
            outcome = asking => outcome,
            () = sleep_until(self.deadline + GRACE) => Ok(Outcome::Silent),
        }
    }

    /// Whatever keeps the page from telling, the source meets too.
    async fn is_on_a_skipped_page(&self) -> bool {
        if self.skipped_pages.is_empty() {
            return false;
        }
        let Ok(Some(Evaluation::Value(Value::String(address)))) = self.in_page("location.href", false).await else {
            return false;
        };
        self.skipped_pages.iter().any(|pattern| pattern.matches(&address))
    }

    /// `is_prompt` says that nothing but the user's own promise can be holding it up, as a compiler could.
    async fn in_page(&self, expression: &str, is_prompt: bool) -> Result<Option<Evaluation>, Fault> {
        let page = self.page()?;
        let overdue = async {
            sleep_until(self.deadline.max(Instant::now() + LAST_CHANCE)).await;
            let _ = page.evaluate("0").await;
            sleep(LAST_CHANCE).await;
        };
        tokio::select! {
            biased;
            evaluation = page.evaluate(expression) => evaluation.map(Some),
            () = overdue, if is_prompt => Ok(None),
        }
    }

    async fn through(&self, channel: &Channel, source: &str) -> Result<Outcome, Fault> {
        let cannot_pin = |why: &str| Fault::not_attempted(format!("{why}, so an answer could be that of another tab"));
        let affinity = channel.affinity.as_ref();
        let affinity = affinity.ok_or_else(|| cannot_pin("the toolchain's channel cannot be pinned to a page"))?;
        let marking = self.ports.marking.as_ref().ok_or_else(|| cannot_pin("the adapter cannot mark its page"))?;
        let Some(stamp) = marking.stamp().await? else {
            return Ok(Outcome::Unable("the page cannot be identified: it has no stamp".to_owned()));
        };
        let (pins, scenario) = (&self.reach.pins, &*self.call.scenario);
        let Some(runtime) = pins.runtime(&**affinity, scenario, &self.actor, stamp).await? else {
            return Ok(Outcome::Unable("no runtime that is attached to the toolchain belongs to this page".to_owned()));
        };
        let evaluation = tokio::select! {
            biased;
            evaluation = runtime.evaluate(source) => evaluation?,
            stopped = self.stopped() => stopped?,
        };
        if evaluation == Evaluation::Gone {
            pins.release(scenario, &self.actor).await;
        }
        self.outcome(Some(evaluation)).await
    }

    async fn stopped(&self) -> Result<Evaluation, Fault> {
        loop {
            sleep(USUAL_ANSWER).await;
            match self.page()?.evaluate("0").await {
                Ok(blocked @ Evaluation::Blocked(_)) => return Ok(blocked),
                // Of the page's faults, only that of an open dialog has something to show.
                Err(fault) => return fault.actual.clone().map(Evaluation::Blocked).ok_or(fault),
                Ok(_) => {}
            }
        }
    }

    async fn outcome(&self, mut evaluation: Option<Evaluation>) -> Result<Outcome, Fault> {
        loop {
            let value = match evaluation {
                Some(Evaluation::Value(value)) => value,
                Some(Evaluation::Threw(error)) => return Ok(Outcome::Misses(format!("it threw {error}"))),
                // It may name a part of the app that has yet to load.
                Some(Evaluation::Unreadable(why)) => return Ok(Outcome::Early(format!("it does not compile: {why}"))),
                Some(Evaluation::Blocked(dialog)) => return Ok(Outcome::Blocked(dialog)),
                Some(Evaluation::Gone) => return Ok(Outcome::Gone),
                None => return Ok(Outcome::Silent),
            };
            return Ok(match finding(&value)? {
                Finding::Holds(saw) => Outcome::Holds(saw),
                Finding::Misses(saw) => Outcome::Misses(saw),
                Finding::Early(why) => Outcome::Early(why),
                Finding::Invalid(why) => Outcome::Invalid(why),
                Finding::Unable(why) => Outcome::Unable(why),
                Finding::Later(expression) => {
                    evaluation = self.in_page(&expression, true).await?;
                    continue;
                }
            });
        }
    }

    fn page(&self) -> Result<&dyn Runtime, Fault> {
        self.ports.evaluation.as_deref().ok_or_else(|| {
            Fault::not_attempted(format!("the adapter of {} cannot evaluate in its page", self.actor))
                .remedy("Use the `chromium` adapter, or a driver with WebDriver BiDi.")
        })
    }
}

fn finding(value: &Value) -> Result<Finding, Fault> {
    let finding = value.as_str().and_then(|json| serde_json::from_str(json).ok());
    finding.ok_or_else(|| {
        Fault::no_answer("the runtime's answer is not that of the source it was given")
            .actual(clipped(value.to_string()))
    })
}
