//! Browser processes that serve one scenario alone, for the sake of their clipboard.

use std::sync::{Arc, Weak};

use candor_core::{
    fault::Fault,
    ports::{Scenario, ScenarioKey},
};

use super::browser::{Browser, Launch};

/// Each ends with the last page in it.
#[derive(Default)]
pub struct OwnBrowsers(tokio::sync::Mutex<Vec<(ScenarioKey, Weak<Browser>)>>);

impl OwnBrowsers {
    /// The subjects of one scenario share it.
    pub async fn of(&self, scenario: &Arc<Scenario>, launch: Launch) -> Result<Arc<Browser>, Fault> {
        let (mut all, owner) = (self.0.lock().await, scenario.key);
        all.retain(|(_, browser)| browser.strong_count() > 0);
        let own = all.iter().filter(|(of, _)| *of == owner).filter_map(|(_, browser)| browser.upgrade());
        if let Some(browser) = own.into_iter().find(|browser| browser.launch == launch) {
            return Ok(browser);
        }
        let browser = Arc::new(Browser::start(launch, &scenario.run.root, None).await?);
        all.push((owner, Arc::downgrade(&browser)));
        Ok(browser)
    }
}
