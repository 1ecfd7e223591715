//! The `chromium` adapter: Chrome, Chromium, Edge and the headless shell, over the DevTools pipe.
//!
//! A [`Browser`] is a process. It holds a [`Context`](context::Context) for each subject, which is a private profile
//! with a [`Tab`](tab::Tab) for each window. A [`ChromiumPage`] lends a context to one scenario.

mod browser;
mod cache;
mod capture;
mod connection;
mod console;
mod context;
mod cookies;
mod costume;
mod downloads;
mod drags;
mod emulation;
mod executable;
pub(crate) mod faults;
pub(crate) mod flags;
mod frames;
mod input;
mod interception;
mod journal;
mod main_world;
mod message;
mod navigation;
mod network;
mod network_log;
mod own_browsers;
mod page;
mod requests;
mod reuse;
mod saved_state;
mod surface;
mod tab;
mod tampering;
mod targets;
mod traces;
mod traffic;
mod uploads;
mod windows;
mod workers;
mod worlds;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use browser::{Browser, Launch};
use candor_core::{
    declaration::AdapterDeclaration,
    fault::Fault,
    ports::{Adapter, COSTUMES, Capability, Provision, RunSettings, SAVED_STATE, TAMPERING, async_trait},
    registry::Registry,
};
pub(crate) use cookies::Jar;
pub use page::ChromiumPage;
pub(crate) use tab::UNREAD;

use crate::{
    INTERFACE_TYPE, SessionSettings, WebSession, clipboard,
    driver::{Ports, ability},
    evidence, lock,
    options::Options,
};

pub fn register(registry: &mut Registry) {
    let declaration = AdapterDeclaration {
        name: "chromium".to_owned(),
        interface_type: INTERFACE_TYPE.to_owned(),
        abilities: ability::ALL
            .iter()
            .chain(&[COSTUMES, TAMPERING, SAVED_STATE])
            .map(|&name| name.to_owned())
            .collect(),
        capture: evidence::kinds(),
        options: Some(Options::RULES),
        ..Default::default()
    };
    let adapter = Arc::new(Chromium::default());
    registry.add_costumes(&declaration.name, adapter.clone());
    registry.add_state_keeper(&declaration.name, adapter.clone());
    registry.add_adapter(declaration, adapter);
}

/// Runs one browser for each executable and set of switches that is asked for.
#[derive(Default)]
pub struct Chromium {
    browsers: tokio::sync::Mutex<Vec<Arc<Browser>>>,
    /// One more for each costume, by its folder.
    worn: tokio::sync::Mutex<HashMap<PathBuf, Arc<Browser>>>,
    pasting: own_browsers::OwnBrowsers,
}

impl Chromium {
    /// A blank page that nothing else shares.
    pub async fn open(&self, options: Options, run: Arc<RunSettings>) -> Result<ChromiumPage, Fault> {
        let launch = Launch::of(&options, &run);
        let browser = self.browser(&launch, &run).await?;
        match ChromiumPage::open(browser.clone(), options.clone(), run.clone()).await {
            // It died before this scenario had done anything with it.
            Err(_) if !browser.is_alive() => ChromiumPage::open(self.browser(&launch, &run).await?, options, run).await,
            opened => opened,
        }
    }

    async fn browser(&self, launch: &Launch, run: &RunSettings) -> Result<Arc<Browser>, Fault> {
        let mut browsers = self.browsers.lock().await;
        browsers.retain(|browser| browser.is_alive());
        if let Some(browser) = browsers.iter().find(|browser| browser.launch == *launch) {
            return Ok(browser.clone());
        }
        let browser = Arc::new(Browser::start(launch.clone(), &run.root, None).await?);
        browsers.push(browser.clone());
        Ok(browser)
    }
}

#[async_trait]
impl Adapter for Chromium {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let options = Options::read(&request.need.interface.options)?.trusting(request.base_url())?;
        let tamper = request.scenario.plan.trial.as_ref().map(|trial| &trial.tamper);
        let options = Options { rig: tamper.map(|tamper| tamper.rig()), ..options };
        let (scenario, run) = (&request.scenario, request.scenario.run.clone());
        let is_apart = !run.headed && clipboard::will_be_read(&scenario.plan, &options);
        let page = if is_apart {
            let browser = self.pasting.of(scenario, Launch::of(&options, &run)).await?;
            ChromiumPage::open(browser, options.clone(), run).await?
        } else {
            self.open(options.clone(), run).await?
        };
        if let Some(tamper) = tamper {
            page.obey(tamper).await?;
        }
        Ok(session(page, &options, &request, is_apart))
    }

    async fn shut_down(&self) {
        for browser in self.browsers.lock().await.drain(..) {
            browser.kill().await;
        }
        for (_, browser) in self.worn.lock().await.drain() {
            browser.close().await;
        }
    }
}

/// `is_apart` says that its browser serves no other scenario.
fn session(page: ChromiumPage, options: &Options, request: &Provision, is_apart: bool) -> Arc<dyn Capability> {
    let clipboard = (!is_apart).then(|| page.browser.clipboard.clone());
    let page = Arc::new(page);
    Arc::new(
        WebSession::new(page.clone(), SessionSettings::of(request, options))
            .with_ports(Ports::all(&page))
            .sharing(clipboard)
            .in_trial(request.scenario.plan.trial.as_ref()),
    )
}
