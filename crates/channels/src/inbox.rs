//! Waiting for a message, whether it is an SMS or an email.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use candor_core::{
    fault::Fault,
    pattern::Pattern,
    ports::{StepCall, async_trait},
    timing::{Rung, StepClass, Timing},
};
use tokio::time::Instant;

use crate::{claims::Claims, excerpt, lock, table::bind_match};

const SHOWN: usize = 5;
/// How long after a message its duplicate is looked for.
const DUPLICATE_LAG: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub struct Message {
    pub id: String,
    pub to: Vec<String>,
    pub at: SystemTime,
    pub subject: String,
    /// A regex is tried on each in turn.
    pub texts: Vec<String>,
    /// Why it did not get through. It then matches nothing.
    pub lost: Option<Fault>,
}

#[derive(Clone, Copy, Debug)]
pub enum Since {
    ScenarioStart,
    Time(SystemTime),
}

/// Where one scenario finds its messages.
#[async_trait]
pub trait Source: Send + Sync {
    /// Oldest first. It holds at least those to `to`; others only help to explain a failure.
    async fn list(&self, to: &str, since: Since) -> Result<Vec<Arc<Message>>, Fault>;

    /// Returns when there may be more than the last `list` gave.
    async fn changed(&self, timing: &Timing);
}

/// What a step waits for.
pub struct Wanted<'a> {
    pub to: &'a str,
    pub since: Since,
    pub subject: Option<&'a str>,
    pub regex: Option<&'a Pattern>,
}

/// One subject's view of a source.
pub struct Inbox {
    /// `SMS` or `email`.
    noun: &'static str,
    source: Box<dyn Source>,
    claims: Arc<Claims>,
    /// Each message with what it was received as. Asking the same again means the next one, as after "send again".
    received: Mutex<HashSet<(String, String)>>,
}

impl Inbox {
    pub fn new(noun: &'static str, source: impl Source + 'static, claims: Arc<Claims>) -> Self {
        Self { noun, source: Box::new(source), claims, received: Mutex::default() }
    }

    /// Of several that fit it takes the newest, whose code or link is the one that still works.
    pub async fn receive(&self, wanted: &Wanted<'_>, call: &StepCall) -> Result<(), Fault> {
        let (deadline, described) = (Instant::now() + call.timing.deadline, wanted.to_string());
        loop {
            let messages = self.source.list(wanted.to, wanted.since).await?;
            for message in messages.iter().rev().filter(|message| message.is_to(wanted.to)) {
                let key = (message.id.clone(), described.clone());
                let is_new = !lock(&self.received).contains(&key);
                if is_new && wanted.accepts(message, call).await? {
                    lock(&self.received).insert(key);
                    return match wanted.since {
                        Since::ScenarioStart => self.claims.claim(message, wanted.to, &call.scenario),
                        // The step has asked for those of other scenarios too.
                        Since::Time(_) => Ok(()),
                    };
                }
            }
            none_lost(&messages, wanted.to)?;
            if !self.wait_for_more(deadline, &call.timing).await {
                let is_repeat = lock(&self.received).iter().any(|(_, earlier)| *earlier == described);
                let another = if is_repeat { "further " } else { "" };
                return Err(Fault::wrong(format!("no {another}{} came within {}", self.noun, call.timing))
                    .expected(format!("an {} {described}", self.noun))
                    .actual(self.describe(&messages)));
            }
        }
    }

    /// Nothing says that the app has finished sending, so the count has to hold for a while.
    pub async fn count(&self, expected: i64, to: &str, call: &StepCall) -> Result<(), Fault> {
        let mut timing = call.timing.clone();
        if expected == 0 && matches!(timing.deadline_from, Rung::Default(_)) {
            let Timing { deadline, deadline_from, .. } = Timing::resolve(StepClass::Assertion, []);
            timing = Timing { deadline, deadline_from, ..timing };
        }
        let mut deadline = Instant::now() + timing.deadline;
        loop {
            let messages = self.source.list(to, Since::ScenarioStart).await?;
            none_lost(&messages, to)?;
            let own: Vec<_> = messages.iter().filter(|message| message.is_to(to)).collect();
            let count = own.len() as i64;
            if count == expected && expected > 0 {
                deadline = deadline.min(Instant::now() + timing.interval.max(DUPLICATE_LAG));
            }
            // Messages are never taken back, so too many is final.
            if count <= expected && self.wait_for_more(deadline, &timing).await {
                continue;
            }
            if count == expected {
                return own.into_iter().try_for_each(|message| self.claims.claim(message, to, &call.scenario));
            }
            let time = if count < expected { format!(" within {timing}") } else { String::new() };
            let fault = Fault::wrong(format!("{count} came to {to}{time}")).expected(expected.to_string());
            return Err(fault.actual(self.describe(&messages)));
        }
    }

    /// Says whether to look again. There is always one look at or after the deadline.
    async fn wait_for_more(&self, deadline: Instant, timing: &Timing) -> bool {
        let is_in_time = Instant::now() < deadline;
        let _ = tokio::time::timeout_at(deadline, self.source.changed(timing)).await;
        is_in_time
    }

    fn describe(&self, messages: &[Arc<Message>]) -> String {
        let line = |it: &Arc<Message>| {
            let subject = if it.subject.is_empty() { String::new() } else { format!(" [{}]", it.subject) };
            format!("to {}{subject}: {}", it.to.join(", "), excerpt(it.texts.first().map_or("", String::as_str)))
        };
        let lines: Vec<String> = messages.iter().rev().take(SHOWN).map(line).collect();
        if lines.is_empty() { format!("no {} in that time", self.noun) } else { lines.join("\n") }
    }
}

fn none_lost(messages: &[Arc<Message>], to: &str) -> Result<(), Fault> {
    messages.iter().filter(|it| it.is_to(to)).find_map(|it| it.lost.clone()).map_or(Ok(()), Err)
}

impl Wanted<'_> {
    async fn accepts(&self, message: &Message, call: &StepCall) -> Result<bool, Fault> {
        if message.lost.is_some() || self.subject.is_some_and(|subject| !message.subject.contains(subject)) {
            return Ok(false);
        }
        let Some(regex) = self.regex else { return Ok(true) };
        for text in message.texts.iter().chain([&message.subject]) {
            if bind_match(regex, text, call).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl std::fmt::Display for Wanted<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "to {}", self.to)?;
        self.subject.map_or(Ok(()), |subject| write!(f, " with subject '{subject}'"))?;
        self.regex.map_or(Ok(()), |regex| write!(f, " matching {regex}"))
    }
}

impl Message {
    fn is_to(&self, address: &str) -> bool {
        self.to.iter().any(|own| own.to_lowercase() == address.to_lowercase())
    }
}

impl Since {
    pub fn the_last(duration: Duration) -> Self {
        Self::Time(
            SystemTime::now().checked_sub(duration).unwrap_or(SystemTime::UNIX_EPOCH).max(SystemTime::UNIX_EPOCH),
        )
    }
}
