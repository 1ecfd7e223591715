//! Channels that evaluate source in a running app.

use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use crate::fault::Fault;

#[async_trait]
pub trait Runtime: Send + Sync {
    /// Evaluates one form. The caller holds the deadline, and may drop the future. A channel that is down is
    /// [`Fault::no_answer`].
    async fn evaluate(&self, source: &str) -> Result<Evaluation, Fault>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Evaluation {
    /// A channel that gets only printed values gives a string as the text in it, and any other value as printed.
    Value(Value),
    Threw(String),
    /// The source could not be read or compiled, so nothing ran.
    Unreadable(String),
    /// The document or the runtime went away before it answered. The source may have run.
    Gone,
    /// This dialog opened before it answered.
    Blocked(String),
}

/// How a toolchain reaches the app. By default, through the subject's page alone.
#[derive(Clone, Default)]
pub struct RuntimePorts {
    pub channel: Option<Channel>,
    pub inventory: Option<Arc<dyn Inventory>>,
}

/// A way into the app from outside its page.
#[derive(Clone)]
pub struct Channel {
    /// Dialects of this [language](super::Dialect::language) go through it, and all others through the page.
    pub language: String,
    /// Evaluates in whichever runtime it likes, so no step uses it.
    pub runtime: Arc<dyn Runtime>,
    /// Without it, every step that needs the channel is `incomplete`.
    pub affinity: Option<Arc<dyn Affinity>>,
}

#[async_trait]
pub trait Affinity: Send + Sync {
    /// Finds the runtime whose `window.__candor__.stamp` is `stamp`. `None` if there is none yet.
    async fn pin(&self, stamp: &str) -> Result<Option<Arc<dyn Pinned>>, Fault>;
}

/// Evaluates in one runtime, and gives [`Evaluation::Gone`] once that is no more.
#[async_trait]
pub trait Pinned: Runtime {
    /// Comes once: after a navigation, or when the scenario ends in any way.
    async fn release(&self) {}
}

#[async_trait]
pub trait Inventory: Send + Sync {
    async fn attached(&self) -> Result<Vec<AttachedRuntime>, Fault>;
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AttachedRuntime {
    pub id: String,
    pub build: Option<String>,
    /// What a person would know it by, such as its user agent.
    pub description: String,
}
