use std::{
    path::{Path, PathBuf},
    pin::Pin,
    sync::Arc,
};

use async_trait::async_trait;

use super::{Capability, Provision};
use crate::{JsonObject, fault::Fault};

/// The ability of an adapter that registers [`Costumes`].
pub const COSTUMES: &str = "costumes";

/// Browser profiles that outlast a run. Each has a private folder, which the caller has locked.
#[async_trait]
pub trait Costumes: Send + Sync {
    /// Shows a browser to a person, and returns once it has closed and all is in the folder.
    async fn fit(&self, fitting: Fitting) -> Result<(), Fault>;

    /// Stands in for `provision`. The adapter's `shut_down` ends what this starts.
    async fn wear(&self, folder: &Path, request: Provision) -> Result<Arc<dyn Capability>, Fault>;
}

pub struct Fitting {
    pub folder: PathBuf,
    /// Of the project.
    pub root: PathBuf,
    /// Of the interface.
    pub options: JsonObject,
    /// The page to start on.
    pub url: String,
    /// Ends when the person says that they are done, if they do not close the browser first.
    pub done: Pin<Box<dyn Future<Output = ()> + Send>>,
}
