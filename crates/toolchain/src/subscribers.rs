//! Those who listen to a build tool.

use std::sync::{Arc, Mutex};

use candor_core::ports::{BuildEvents, BuildStatus, async_trait};
use candor_sys::lock;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

#[derive(Clone, Default)]
pub struct Subscribers(Arc<Mutex<Vec<UnboundedSender<BuildStatus>>>>);

struct Subscription(UnboundedReceiver<BuildStatus>);

impl Subscribers {
    pub fn add(&self) -> Box<dyn BuildEvents> {
        let (sender, receiver) = unbounded_channel();
        lock(&self.0).push(sender);
        Box::new(Subscription(receiver))
    }

    pub fn tell(&self, status: &BuildStatus) {
        lock(&self.0).retain(|subscriber| subscriber.send(status.clone()).is_ok());
    }

    pub fn end(&self) {
        lock(&self.0).clear();
    }
}

#[async_trait]
impl BuildEvents for Subscription {
    async fn next(&mut self) -> Option<BuildStatus> {
        self.0.recv().await
    }
}
