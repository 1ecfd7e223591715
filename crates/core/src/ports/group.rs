use std::sync::Arc;

use async_trait::async_trait;

use super::{Adapter, RunSettings};
use crate::{declaration::AdapterDeclaration, diagnostic::Diagnostic, fault::Fault};

/// The system that a group's features run against.
#[async_trait]
pub trait Group: Send + Sync {
    /// The engine drops the future on a timeout or an interrupt.
    async fn start(&self, call: GroupCall) -> Result<Started, Fault>;

    /// Comes once after a `start` that succeeded, whatever happened since.
    async fn stop(&self) -> Result<(), Fault>;

    /// The last of what its processes printed, shown when the group or one of its scenarios fails.
    fn output(&self) -> String {
        String::new()
    }

    /// Comes last, also after a `start` that failed: ends every process that it still has.
    async fn reap(&self) {}
}

#[derive(Clone, Debug)]
pub struct GroupCall {
    pub run: Arc<RunSettings>,
    /// The project's config, as JSON. An interface with an endpoint has its `url`, `host` and `port` in it.
    pub config: Arc<serde_json::Value>,
    /// Until `stop` nothing but built-in steps will run, so the project's files will not be changed on purpose.
    pub only_built_in_steps: bool,
}

#[derive(Default)]
pub struct Started {
    pub base_url: Option<String>,
    /// The engine checks these against what the group declared.
    pub adapters: Vec<(AdapterDeclaration, Arc<dyn Adapter>)>,
    /// What the user should know, such as that a running server was reused.
    pub notes: Vec<Diagnostic>,
}
