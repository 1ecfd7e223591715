//! A clipboard belongs to a browser process or to a desktop, not to a scenario. One that plans to read it gets a process
//! of its own where that helps. Any other may read only what it has itself copied last.

use std::sync::{Arc, LazyLock, Mutex};

use candor_core::{fault::Fault, plan::ScenarioPlan, ports::ScenarioKey};
use serde::Deserialize;

use crate::{
    driver::Input,
    lock,
    options::{Options, Permission},
};

/// That of every visible browser, and of the person at the machine.
pub static DESKTOP: LazyLock<Arc<SharedClipboard>> = LazyLock::new(Arc::default);

#[derive(Default)]
pub struct SharedClipboard {
    last_copier: Mutex<Option<ScenarioKey>>,
}

/// As `clipboard.js` tells of it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    Copied,
    /// The last copy did not take place after all.
    Failed,
    Read,
}

impl SharedClipboard {
    pub fn note(&self, used: Use, by: ScenarioKey) -> Result<(), Fault> {
        let mut last_copier = lock(&self.last_copier);
        match used {
            Use::Copied => *last_copier = Some(by),
            Use::Failed => *last_copier = None,
            Use::Read if *last_copier == Some(by) => {}
            Use::Read => {
                return Err(Fault::not_attempted("what the clipboard holds was not copied in this scenario's browser")
                    .remedy("Copy something first. If another scenario can copy meanwhile, tag this one @serial."));
            }
        }
        Ok(())
    }
}

pub fn will_be_read(plan: &ScenarioPlan, options: &Options) -> bool {
    let is_paste = |word: &str| word.rsplit_once('+').is_some_and(|(_, key)| ["v", "V", "Insert"].contains(&key));
    let mut presses = plan.steps.iter().filter(|step| step.bound.verb.as_deref() == Some("press"));
    options.permissions.contains(&Permission::ClipboardRead)
        || presses.any(|step| step.bound.text.split([' ', '\'', '"']).any(is_paste))
}

pub fn is_paste(input: &Input) -> bool {
    let Input::KeyDown(key, held) = input else { return false };
    (key.code == "KeyV" && (held.control || held.meta)) || (key.code == "Insert" && held.shift)
}
