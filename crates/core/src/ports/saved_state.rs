use std::{any::Any, sync::Arc};

use async_trait::async_trait;

use super::Capability;
use crate::fault::Fault;

/// The ability of an adapter that registers a [`StateKeeper`].
pub const SAVED_STATE: &str = "saved-state";

/// Only the keeper that made it can read it. It holds credentials, so it can be neither printed nor written.
pub type SavedState = Arc<dyn Any + Send + Sync>;

/// Copies what makes a session signed in from one capability of an adapter to others.
#[async_trait]
pub trait StateKeeper: Send + Sync {
    /// Fails rather than leave a part out. The capability is released afterwards, so it may be left anywhere.
    async fn save(&self, capability: Arc<dyn Capability>) -> Result<SavedState, Fault>;

    /// Comes before the capability's first step, which must find nothing else changed.
    async fn restore(&self, capability: Arc<dyn Capability>, state: &SavedState) -> Result<(), Fault>;
}
