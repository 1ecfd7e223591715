//! The capability that the web steps act through.

use std::sync::Arc;

use candor_core::{
    capture::Evidence,
    fault::Fault,
    ports::{Capability, Ending, Notice, async_trait},
};

use crate::driver::Page;

/// One subject's page, for one scenario.
pub struct WebSession {
    page: Arc<dyn Page>,
    settings: SessionSettings,
}

#[derive(Clone, Debug)]
pub struct SessionSettings {
    /// What relative locations are resolved against.
    pub base_url: Option<String>,
    /// The attribute that `testid` locators read.
    pub testid_attribute: String,
}

impl WebSession {
    pub fn new(page: Arc<dyn Page>, settings: SessionSettings) -> Self {
        Self { page, settings }
    }

    pub fn page(&self) -> &Arc<dyn Page> {
        &self.page
    }

    pub fn settings(&self) -> &SessionSettings {
        &self.settings
    }
}

#[async_trait]
impl Capability for WebSession {
    async fn capture(&self, kind: &str) -> Result<Option<Evidence>, Fault> {
        self.page.capture(kind).await
    }

    fn notices(&self) -> Vec<Notice> {
        self.page.notices()
    }

    async fn release(&self, ending: Ending) -> Result<(), Fault> {
        self.page.release(ending).await
    }
}
