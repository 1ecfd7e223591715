use std::path::PathBuf;

use async_trait::async_trait;
use serde_json::Value;

use crate::{fault::Fault, watch::Scope};

/// What `candor watch` can do when a build ends. A config asks for one as `{ NAME = OPTIONS }`.
#[async_trait]
pub trait WatchAction: Send + Sync {
    /// Called as the config is read, so that a mistake shows before any build.
    fn check(&self, _options: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Returns the scenarios that are to run, if any are.
    async fn act(&self, call: ActionCall) -> Result<Option<Scope>, Fault>;
}

#[derive(Clone, Debug)]
pub struct ActionCall {
    pub options: Value,
    pub build: String,
    /// The compiler's message, where the build failed.
    pub failure: Option<String>,
    /// The project's folder.
    pub root: PathBuf,
}
