//! A clipboard belongs to a browser process, not to a context. A scenario that can read it gets a process of its own,
//! so that it never pastes what another one copied.

use std::sync::{Arc, Weak};

use candor_core::{
    fault::Fault,
    plan::ScenarioPlan,
    ports::{Scenario, ScenarioKey},
};

use super::browser::{Browser, Launch};
use crate::options::{Options, Permission};

/// Each ends with the last page in it.
#[derive(Default)]
pub struct OwnBrowsers(tokio::sync::Mutex<Vec<(ScenarioKey, Weak<Browser>)>>);

pub fn can_be_read(plan: &ScenarioPlan, options: &Options) -> bool {
    let is_paste = |word: &str| word.rsplit_once('+').is_some_and(|(_, key)| ["v", "V", "Insert"].contains(&key));
    let mut presses = plan.steps.iter().filter(|step| step.bound.verb.as_deref() == Some("press"));
    options.permissions.contains(&Permission::ClipboardRead)
        || presses.any(|step| step.bound.text.split_whitespace().any(is_paste))
}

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
