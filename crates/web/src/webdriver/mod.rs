//! The `webdriver` adapter: any browser with a W3C WebDriver, on this machine or behind a remote end such as a Grid.
//!
//! A [`Session`](session::Session) is one browser, and serves one page at a time. With BiDi each page has a user
//! context of its own, and the session goes back to its [`Pool`]. Without, the session ends with the page.

mod actions;
mod bidi;
mod capabilities;
mod classic;
mod end;
mod gathering;
mod limits;
mod local;
mod pool;
mod session;
mod settings;

use std::sync::{Arc, Mutex};

use candor_core::{
    declaration::AdapterDeclaration,
    fault::Fault,
    ports::{Adapter, Capability, Provision, SAVED_STATE, async_trait},
    registry::Registry,
};
use futures_util::future::join_all;

use self::{bidi::BidiPage, classic::ClassicPage, gathering::Gatherings, pool::Pool, settings::Settings};
use crate::{
    INTERFACE_TYPE, SessionSettings, WebSession,
    clipboard::{self, DESKTOP},
    driver::{Ports, ability},
    evidence, lock,
};

const NAME: &str = "webdriver";

pub fn register(registry: &mut Registry) {
    let declaration = AdapterDeclaration {
        name: NAME.to_owned(),
        interface_type: INTERFACE_TYPE.to_owned(),
        abilities: ability::ALL.iter().chain(&[SAVED_STATE]).map(|&name| name.to_owned()).collect(),
        capture: evidence::kinds(),
        options: Some(Settings::RULES),
        ..Default::default()
    };
    let adapter = Arc::new(WebDriver::default());
    registry.add_state_keeper(NAME, adapter.clone());
    registry.add_adapter(declaration, adapter);
}

#[derive(Default)]
pub struct WebDriver {
    pools: Mutex<Vec<Arc<Pool>>>,
    gatherings: Gatherings,
}

impl WebDriver {
    fn pool(&self, settings: Settings, request: &Provision) -> Arc<Pool> {
        let mut pools = lock(&self.pools);
        if let Some(pool) = pools.iter().find(|pool| pool.settings == settings) {
            return pool.clone();
        }
        let pool = Arc::new(Pool::new(settings, request.scenario.run.clone()));
        pools.push(pool.clone());
        pool
    }
}

#[async_trait]
impl Adapter for WebDriver {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let mut settings = Settings::read(&request.need.interface.options)?;
        settings.shared = settings.shared.trusting(request.base_url())?;
        let for_steps = SessionSettings::of(&request, &settings.shared);
        let is_on_desktop = settings.is_on_desktop(request.scenario.run.headed);
        let pool = self.pool(settings, &request);
        let gathering = self.gatherings.join(&request).await;
        loop {
            let lease = pool.lease(gathering.clone()).await?;
            let was_used = lease.session.was_used();
            // Its clipboard may hold what another scenario copied.
            if was_used && !is_on_desktop && clipboard::will_be_read(&request.scenario.plan, &pool.settings.shared) {
                continue;
            }
            let opened = if pool.settings.speaks_bidi() {
                let page = BidiPage::open(lease, request.scenario.run.clone()).await.map(Arc::new);
                page.map(|page| WebSession::new(page.clone(), for_steps.clone()).with_ports(Ports::all(&page)))
            } else {
                let page = ClassicPage::open(lease, request.scenario.run.clone()).await.map(Arc::new);
                page.map(|page| WebSession::new(page.clone(), for_steps.clone()).with_ports(page.ports()))
            };
            match opened {
                // It was lost between two scenarios, so this one has lost nothing.
                Err(_) if was_used => {}
                opened => {
                    gathering.inspect(|gathering| gathering.count_one());
                    // Another subject's browser has another clipboard.
                    let is_apart = !was_used && request.scenario.plan.needs.len() < 2;
                    let clipboard = if is_on_desktop { Some(DESKTOP.clone()) } else { (!is_apart).then(Arc::default) };
                    return Ok(Arc::new(opened?.sharing(clipboard)));
                }
            }
        }
    }

    async fn shut_down(&self) {
        let pools = std::mem::take(&mut *lock(&self.pools));
        join_all(pools.iter().map(|pool| pool.shut_down())).await;
    }
}
