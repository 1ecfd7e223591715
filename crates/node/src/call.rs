//! One request to a process, from being sent until its result.

use std::{sync::Arc, time::Duration};

use candor_core::{fault::Fault, ports::Context};
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::{
    link::Link,
    wire::{End, Event, Message, Question},
};

/// Dropping it before its end cancels it.
pub struct Call {
    link: Arc<Link>,
    id: u64,
    events: mpsc::UnboundedReceiver<Event>,
    context: Option<Arc<dyn Context>>,
    ended: bool,
}

impl Call {
    pub fn new(link: Arc<Link>, id: u64, events: mpsc::UnboundedReceiver<Event>) -> Self {
        Self { link, id, events, context: None, ended: false }
    }

    /// For a call that the process will not start, because one before it in its batch did not pass.
    pub fn discard(mut self) {
        self.ended = true;
    }

    /// What a call without a context returned.
    pub async fn value(self) -> Result<Value, Fault> {
        let end = self.end(None).await?;
        end.fault.map_or(Ok(end.value.unwrap_or_default()), Err)
    }

    /// Serves the call until it ends. An error means that the process is gone.
    pub async fn end(mut self, context: Option<Arc<dyn Context>>) -> Result<Box<End>, Fault> {
        self.context = context.clone();
        let link = self.link.clone();
        let mut nested = FuturesUnordered::new();
        loop {
            let event = tokio::select! {
                biased;
                Some(()) = nested.next() => continue,
                event = self.events.recv() => event,
            };
            match (event, context.as_deref()) {
                (None, _) => return Err(link.lost().unwrap_or_else(|| Fault::no_answer("Node is gone"))),
                (Some(Event::End(end)), context) => {
                    self.ended = true;
                    if let Some(context) = context {
                        context.took(Duration::try_from_secs_f64(end.ms / 1000.0).unwrap_or_default());
                        end.log.iter().for_each(|printed| context.log(printed));
                    }
                    return Ok(end);
                }
                (Some(Event::Ask(id, question)), Some(context)) => nested.push(run_step(&link, id, *question, context)),
                (Some(Event::Ask(id, _)), None) => {
                    link.reply(id, Err(Fault::wrong("only steps and hooks can run steps")))
                }
                (Some(Event::Bind(name, value)), Some(context)) => context.bind(&name, &value),
                (Some(Event::Attach(kind, attachment)), Some(context)) => context.attach(&kind, attachment.decode()?),
                (Some(Event::Allow(ms)), Some(context)) => context.allow(Duration::from_millis(ms) + POLL_GRACE),
                (Some(_), _) => {}
            }
        }
    }
}

/// Lets a wait that ran out say so itself, with the last value that it saw.
const POLL_GRACE: Duration = Duration::from_secs(2);

async fn run_step(link: &Arc<Link>, id: u64, question: Question, context: &dyn Context) {
    if let Question::Run { text, timing } = question {
        let fault = context.run(&text, timing.into()).await.err();
        link.send(&Message::Reply { id, value: json!(context.bindings()), fault });
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(context) = self.context.as_ref().filter(|_| !self.ended) {
            context.log(&self.link.take_printed());
        }
        self.link.forget(self.id, !self.ended);
    }
}
