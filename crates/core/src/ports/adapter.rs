use std::{any::Any, sync::Arc};

use async_trait::async_trait;

use super::{PagePorts, Scenario};
use crate::{capture::Evidence, fault::Fault, plan::Need};

/// Makes capabilities of one type of interface. It starts nothing until the first is asked for.
#[async_trait]
pub trait Adapter: Send + Sync {
    /// The engine drops the future on a timeout or an interrupt.
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault>;

    /// Ends whatever it started. Comes once, after every capability has been released.
    async fn shut_down(&self) {}
}

#[derive(Clone, Debug)]
pub struct Provision {
    pub scenario: Arc<Scenario>,
    pub need: Need,
}

/// One subject's live session on one interface, for one scenario. Steps downcast it to their adapter's own type.
#[async_trait]
pub trait Capability: Any + Send + Sync {
    /// Called only for kinds that the adapter declares. `None` where there is nothing to show.
    async fn capture(&self, _kind: &str) -> Result<Option<Evidence>, Fault> {
        Ok(None)
    }

    /// Drains what has happened unasked since the last call. The engine asks after every step.
    fn notices(&self) -> Vec<Notice> {
        Vec::new()
    }

    /// Empty unless it drives a page.
    fn page_ports(self: Arc<Self>) -> PagePorts {
        PagePorts::default()
    }

    async fn release(&self, _ending: Ending) -> Result<(), Fault> {
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub message: String,
    /// It fails the step during which it happened.
    pub fails: bool,
}

/// How a scenario ended, for whoever might reuse what it used. Worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Green,
    Red,
    /// A call was cut off and may still be running.
    Abandoned,
}

#[derive(Clone)]
pub struct LiveCapability {
    pub need: Need,
    pub capability: Arc<dyn Capability>,
}

impl Provision {
    pub fn base_url(&self) -> Option<&str> {
        self.scenario.base_url.as_deref().or(self.need.interface.base_url.as_deref())
    }
}

impl dyn Capability {
    pub fn downcast<T: Capability>(self: Arc<Self>) -> Option<Arc<T>> {
        (self as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}
