//! One step's hold on one subject's page: its deadline, and everything that can get between it and an answer.

use std::{future::pending, sync::Arc, time::Duration};

use candor_core::{fault::Fault, ports::StepCall};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use super::{command::Goal, frames};
use crate::{
    WebSession,
    clipboard::Use,
    driver::{Activity, Dialog, Page, Ports, answered},
};

/// How long past its deadline a page may take to give its last answer. A busy machine must not change a verdict.
const GRACE: Duration = Duration::from_secs(10);
/// Asking the driver costs the page nothing, so it is done more often than looking at the page.
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Actor<'a> {
    pub call: &'a StepCall,
    pub name: String,
    pub session: Arc<WebSession>,
    pub deadline: Instant,
    pub goal: Goal,
    /// How many of the subject's frames it goes into, if not all.
    depth: Option<usize>,
    /// A frame that it looks into without having switched to it.
    glancing: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer<T> {
    Met(T),
    Unmet(Unmet),
}

#[derive(Deserialize)]
pub struct Unmet {
    pub actual: String,
    pub remedy: Option<String>,
    /// Otherwise the page refused at once.
    pub timed_out: bool,
    /// It was given before the deadline, since nothing in the page is under way.
    #[serde(default)]
    pub is_quiet: bool,
}

impl<'a> Actor<'a> {
    pub fn new(call: &'a StepCall, goal: Goal) -> Result<Self, Fault> {
        let session = call.capability.clone().and_then(|capability| capability.downcast()).ok_or_else(|| {
            Fault::not_attempted("this interface's adapter gives no browser page, which the web steps need")
        })?;
        let name = call.step.bound.subject.clone().unwrap_or_else(|| "I".into());
        Ok(Self { call, name, session, deadline: Instant::now(), goal, depth: None, glancing: None }
            .with_time(call.timing.deadline))
    }

    /// The same actor with a new deadline, `time` from now.
    pub fn with_time(mut self, time: Duration) -> Self {
        self.call.context.allow(time + GRACE + Duration::from_secs(1));
        self.deadline = Instant::now() + time;
        self
    }

    /// Every subject of the scenario that has a page, this one included, under this step's deadline.
    pub fn everyone(&self) -> impl Iterator<Item = Self> {
        self.call.context.capabilities().into_iter().filter_map(|live| {
            let session = live.capability.downcast()?;
            Some(Self {
                name: live.need.subject.unwrap_or_else(|| self.name.clone()),
                session,
                depth: None,
                ..self.clone()
            })
        })
    }

    pub fn page(&self) -> &dyn Page {
        self.session.page().as_ref()
    }

    pub fn port<P: ?Sized>(&self, pick: impl FnOnce(&Ports) -> &Option<Arc<P>>) -> Result<Arc<P>, Fault> {
        let missing = || Fault::not_attempted("this interface's adapter lacks the ability that the step needs");
        pick(self.session.ports()).clone().ok_or_else(missing)
    }

    /// The same actor in a frame on the way to its own. 0 is the main frame.
    pub fn at_depth(&self, depth: usize) -> Self {
        Self { depth: Some(depth), ..self.clone() }
    }

    pub fn glancing_into(&self, frame: String) -> Self {
        Self { glancing: Some(frame), ..self.clone() }
    }

    pub fn depth(&self) -> usize {
        self.depth.unwrap_or_else(|| self.session.frames().len())
    }

    /// The driver's name for the actor's frame, unless that is the main one.
    pub fn frame(&self) -> Option<String> {
        let entered = || {
            let index = self.depth().checked_sub(1)?;
            Some(self.session.frames().get(index)?.id.clone())
        };
        self.glancing.clone().or_else(entered)
    }

    pub fn activity<T>(&self, read: impl FnOnce(&Activity) -> T) -> T {
        read(&self.page().activity().borrow())
    }

    /// Waits until `read` gives something.
    pub async fn notice<T>(&self, mut read: impl FnMut(&Activity) -> Option<T>) -> T {
        let mut activity = self.page().activity();
        loop {
            if let Some(found) = read(&activity.borrow_and_update()) {
                return found;
            }
            if activity.changed().await.is_err() {
                return pending().await;
            }
        }
    }

    /// Calls the in-page script, and fails the step unless the page meets the call in time.
    pub async fn ask<T: DeserializeOwned>(&self, function: &str, argument: Value) -> Result<T, Fault> {
        match self.try_ask(function, argument).await? {
            Answer::Met(value) => Ok(value),
            Answer::Unmet(unmet) => Err(self.fault(unmet)),
        }
    }

    /// Asks the document that the page is heading for, and the next if that one goes away too.
    pub async fn try_ask<T: DeserializeOwned>(&self, function: &str, argument: Value) -> Result<Answer<T>, Fault> {
        let asking = async {
            loop {
                let arrived = self.notice(|now| (now.navigating.is_none() || now.broken.is_some()).then_some(()));
                if timeout_at(self.deadline, arrived).await.is_err()
                    && let Some(address) = self.activity(|now| now.navigating.clone())
                {
                    return Ok(Answer::Unmet(Unmet::late(format!("the page is still waiting for {address}"))));
                }
                self.require_unbroken()?;
                let ended = self.activity(|now| now.ended);
                let answer = match frames::find_again(self).await? {
                    Some(Answer::Met(())) => self.ask_once(function, argument.clone()).await?,
                    Some(Answer::Unmet(unmet)) => Some(Answer::Unmet(unmet)),
                    None => None,
                };
                let is_idle = |now: &Activity| now.is_idle_since(ended);
                if matches!(&answer, Some(Answer::Unmet(unmet)) if unmet.is_quiet) && !self.activity(is_idle) {
                    continue;
                }
                if let Some(answer) = answer {
                    // The browser's own error page is not the app's answer.
                    self.require_unbroken()?;
                    return Ok(answer);
                }
            }
        };
        self.unblocked(asking).await
    }

    /// Asks the driver until `look` finds something, and fails the step with what it last saw instead.
    pub async fn poll<T, F>(&self, look: impl Fn() -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<Result<T, String>, Fault>>,
    {
        loop {
            let is_last = Instant::now() >= self.deadline;
            match timeout_at(self.deadline + GRACE, look()).await.map_err(|_| self.unresponsive())?? {
                Ok(found) => return Ok(found),
                Err(seen) if is_last => {
                    return Err(self.require_no_dialog().err().unwrap_or(self.fault(Unmet::late(seen))));
                }
                Err(_) => sleep(POLL).await,
            }
        }
    }

    /// Asks the current document. `None` if it went away.
    pub async fn ask_once<T: DeserializeOwned>(
        &self,
        function: &str,
        mut argument: Value,
    ) -> Result<Option<Answer<T>>, Fault> {
        let settings = self.session.settings();
        argument["ms"] = json!(self.deadline.saturating_duration_since(Instant::now()).as_millis());
        argument["interval"] = json!(self.call.timing.interval.as_millis());
        argument["testid"] = json!(settings.testid_attribute);
        argument["base"] = json!(settings.base_url);
        if let Some(wait) = self.call.wait() {
            argument["patience"] = json!(wait.patience.as_millis());
            argument["horizon"] = json!(wait.deadline.as_millis());
        }
        let answer = match self.frame() {
            None => self.page().call(function, &argument).await,
            Some(frame) => self.port(|ports| &ports.frames)?.call_in(&frame, function, &argument).await,
        };
        let unreadable = |error: serde_json::Error| {
            Fault::no_answer(format!("the page's answer to '{function}' is unreadable: {error}"))
        };
        let Some(mut answer) = answered(answer)? else { return Ok(None) };
        if let Some(uses) = answer.as_object_mut().and_then(|answer| answer.remove("clipboard")) {
            let uses: Vec<Use> = serde_json::from_value(uses).map_err(unreadable)?;
            uses.into_iter().try_for_each(|used| self.use_clipboard(used))?;
        }
        serde_json::from_value(answer).map(Some).map_err(unreadable)
    }

    pub fn use_clipboard(&self, used: Use) -> Result<(), Fault> {
        self.session.shared_clipboard().map_or(Ok(()), |clipboard| clipboard.note(used, self.call.scenario.key))
    }

    /// Runs `work`, and fails the step if a dialog stops the page first.
    pub async fn unblocked<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
        self.unless_dialog(work).await?.map_err(|dialog| self.blocked_by(&dialog))
    }

    /// Runs `work` until it ends, a dialog stops the page, or the page has been silent for too long.
    pub async fn unless_dialog<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<Result<T, Dialog>, Fault> {
        tokio::select! {
            biased;
            done = timeout_at(self.deadline + GRACE, work) => done.map_err(|_| self.unresponsive())?.map(Ok),
            dialog = self.notice(|now| now.dialog.clone()) => Ok(Err(dialog)),
        }
    }
}

impl Unmet {
    pub fn late(actual: String) -> Self {
        Self { actual, remedy: None, timed_out: true, is_quiet: false }
    }

    pub fn refused(actual: String) -> Self {
        Self { actual, remedy: None, timed_out: false, is_quiet: false }
    }
}
