//! One request to a process, from being sent until its result.

use std::{
    convert::Infallible,
    future::poll_fn,
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use candor_core::{fault::Fault, ports::Context};
use futures_util::{FutureExt, future::BoxFuture};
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
    pub async fn end(mut self, context: Option<Arc<dyn Context>>) -> Result<End, Fault> {
        self.context = context.clone();
        let end = self.serve(context.as_deref()).await?;
        self.ended = true;
        if let Some(context) = context {
            context.took(Duration::try_from_secs_f64(end.ms / 1000.0).unwrap_or_default());
            end.log.iter().for_each(|printed| context.log(printed));
        }
        Ok(end)
    }

    async fn serve(&mut self, context: Option<&dyn Context>) -> Result<End, Fault> {
        let Self { link, events, .. } = self;
        let mut nested = Vec::new();
        let mut awake_until = None;
        loop {
            let event = match events.try_recv() {
                Ok(event) => Some(event),
                Err(_) if Instant::now() < *awake_until.get_or_insert_with(|| Instant::now() + STAY_AWAKE) => {
                    // On a busy machine, Node may be waiting for this very core.
                    std::thread::yield_now();
                    tokio::task::yield_now().await;
                    continue;
                }
                Err(_) => tokio::select! {
                    biased;
                    event = events.recv() => event,
                    never = drive(&mut nested) => match never {},
                },
            };
            match (event, context) {
                (None, _) => return Err(link.why_gone()),
                (Some(Event::End(end)), _) => return Ok(*end),
                (Some(Event::Passed(micros)), _) => return Ok(End { ms: micros as f64 / 1000.0, ..End::default() }),
                (Some(Event::Ask(id, question)), Some(context)) => {
                    nested.push(run_step(link, id, *question, context).boxed())
                }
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

/// Polls the steps that a call runs, dropping each as it ends.
async fn drive(nested: &mut Vec<BoxFuture<'_, ()>>) -> Infallible {
    poll_fn(|task| {
        nested.retain_mut(|step| step.poll_unpin(task).is_pending());
        Poll::Pending
    })
    .await
}

/// Waking a thread that sleeps takes longer than a few simple steps do, so their answer is first polled for.
const STAY_AWAKE: Duration = Duration::from_micros(200);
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
