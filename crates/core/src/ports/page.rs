//! What a capability that drives a page may offer to code that knows nothing of browsers.

use std::sync::Arc;

use async_trait::async_trait;

use super::Runtime;
use crate::{fault::Fault, plan::Wait};

/// The ability of an adapter whose capabilities have all of [`PagePorts`], and the probe in every document.
pub const SCRIPTS: &str = "scripts";

#[derive(Clone, Default)]
pub struct PagePorts {
    pub init_scripts: Option<Arc<dyn InitScripts>>,
    /// Takes a JavaScript expression, awaits it in the main world of the current window's main frame, and gives its
    /// JSON. It first waits for a navigation that is under way, and fails if there is no page or a dialog is open.
    pub evaluation: Option<Arc<dyn Runtime>>,
    pub marking: Option<Arc<dyn PageMarking>>,
    pub actions: Option<Arc<dyn ActionLog>>,
    pub quiet: Option<Arc<dyn Quiet>>,
    /// When these ports were asked for, the subject had opened a page.
    pub has_opened: bool,
    /// It had also switched to a frame, which these ports do not reach.
    pub is_in_frame: bool,
}

#[async_trait]
pub trait InitScripts: Send + Sync {
    /// Runs `source`, as the body of a function, in the main world of every later document of every window and frame,
    /// before the app's scripts. It lasts until the capability is released.
    async fn add(&self, source: &str) -> Result<(), Fault>;
}

/// An init script gives every document a stamp of its own, at `window.__candor__.stamp`.
#[async_trait]
pub trait PageMarking: Send + Sync {
    /// That of the document which the subject drives, if it has one.
    async fn stamp(&self) -> Result<Option<String>, Fault>;
}

#[async_trait]
pub trait Quiet: Send + Sync {
    /// In a trial, returns once nothing can change the page any more. Otherwise it never does.
    async fn has_come(&self, wait: Wait);
}

pub trait ActionLog: Send + Sync {
    /// Comes just before code acts on the page, so that negation waits for what it sets off.
    fn note_action(&self);
}
