//! The messages of an embedded server.

use std::{collections::VecDeque, sync::Arc, time::SystemTime};

use candor_core::{
    fault::Fault,
    ports::{Scenario, async_trait},
    timing::Timing,
};
use tokio::sync::watch;

use crate::{
    claims::Claims,
    inbox::{Inbox, Message, Since, Source},
};

/// An embedded server forgets its oldest messages past this many.
const KEPT: usize = 10_000;

/// What an embedded server has been sent.
#[derive(Default)]
pub struct Store {
    messages: watch::Sender<VecDeque<Arc<Message>>>,
    claims: Arc<Claims>,
}

/// A store as one scenario sees it.
struct StoreView {
    messages: tokio::sync::Mutex<watch::Receiver<VecDeque<Arc<Message>>>>,
    scenario_start: SystemTime,
}

impl Store {
    pub fn add(&self, message: Message) {
        self.messages.send_modify(|messages| {
            messages.drain(..messages.len().saturating_sub(KEPT - 1));
            messages.push_back(Arc::new(message));
        });
    }

    pub fn inbox(&self, noun: &'static str, scenario: &Scenario) -> Inbox {
        let view = StoreView { messages: self.messages.subscribe().into(), scenario_start: scenario.started_at };
        Inbox::new(noun, view, self.claims.clone())
    }
}

#[async_trait]
impl Source for StoreView {
    async fn list(&self, _to: &str, since: Since) -> Result<Vec<Arc<Message>>, Fault> {
        let since = if let Since::Time(time) = since { time } else { self.scenario_start };
        let mut receiver = self.messages.lock().await;
        let messages = receiver.borrow_and_update();
        Ok(messages.range(messages.partition_point(|message| message.at < since)..).cloned().collect())
    }

    async fn changed(&self, _timing: &Timing) {
        if self.messages.lock().await.changed().await.is_err() {
            std::future::pending().await
        }
    }
}
