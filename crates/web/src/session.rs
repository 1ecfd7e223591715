//! The capability that the web steps act through.

use std::{
    sync::{Arc, Mutex, MutexGuard, OnceLock},
    time::{Duration, Instant},
};

use candor_core::{
    capture::Evidence,
    fault::Fault,
    locator::{Link, Locator},
    plan::Trial,
    ports::{Capability, Ending, Notice, PagePorts, Provision, Tamper, async_trait},
};

use crate::{
    clipboard::SharedClipboard,
    driver::{Page, Ports, Route, Routes},
    lock,
    options::Options,
};

/// The longest that a trial's page gets to finish what its last step set off.
const LINGERING: Duration = Duration::from_secs(5);

/// One subject's page, for one scenario.
pub struct WebSession {
    page: Arc<dyn Page>,
    ports: Ports,
    settings: SessionSettings,
    opened: OnceLock<()>,
    last_action: Mutex<Option<Instant>>,
    frames: Mutex<Vec<EnteredFrame>>,
    routes: Mutex<Routes>,
    /// The locators by which steps have found something.
    found: Mutex<Vec<Vec<Link>>>,
    clipboard: Option<Arc<SharedClipboard>>,
    tamper: Option<Arc<dyn Tamper>>,
}

pub(crate) struct EnteredFrame {
    pub element: Locator,
    /// The driver's name for it when it was last found.
    pub id: String,
}

#[derive(Clone, Debug)]
pub struct SessionSettings {
    /// What relative locations are resolved against.
    pub base_url: Option<String>,
    /// The attribute that `testid` locators read.
    pub testid_attribute: String,
}

impl SessionSettings {
    pub fn of(request: &Provision, options: &Options) -> Self {
        Self { base_url: request.base_url().map(str::to_owned), testid_attribute: options.testid_attribute.clone() }
    }
}

impl WebSession {
    pub fn new(page: Arc<dyn Page>, settings: SessionSettings) -> Self {
        Self {
            page,
            ports: Ports::default(),
            settings,
            opened: OnceLock::new(),
            last_action: Mutex::default(),
            frames: Mutex::default(),
            routes: Mutex::default(),
            found: Mutex::default(),
            clipboard: None,
            tamper: None,
        }
    }

    /// One for each ability that the adapter declares.
    pub fn with_ports(self, ports: Ports) -> Self {
        Self { ports, ..self }
    }

    pub fn in_trial(self, trial: Option<&Trial>) -> Self {
        Self { tamper: trial.map(|trial| trial.tamper.clone()), ..self }
    }

    /// For a page whose clipboard is not its scenario's own.
    pub(crate) fn sharing(self, clipboard: Option<Arc<SharedClipboard>>) -> Self {
        Self { clipboard, ..self }
    }

    pub(crate) fn shared_clipboard(&self) -> Option<&SharedClipboard> {
        self.clipboard.as_deref()
    }

    pub fn ports(&self) -> &Ports {
        &self.ports
    }

    pub fn page(&self) -> &Arc<dyn Page> {
        &self.page
    }

    pub fn settings(&self) -> &SessionSettings {
        &self.settings
    }

    /// The way from the main frame to the one that the subject is in.
    pub(crate) fn frames(&self) -> MutexGuard<'_, Vec<EnteredFrame>> {
        lock(&self.frames)
    }

    /// Returns all of the scenario's so far.
    pub(crate) fn add_route(&self, route: Route) -> Routes {
        let mut routes = lock(&self.routes);
        routes.0.push(route);
        routes.clone()
    }

    pub(crate) fn note_found(&self, element: &Locator) {
        lock(&self.found).push(element.links.clone());
    }

    /// Whether a step has found what these links lead to, or something inside it.
    pub(crate) fn has_found(&self, links: &[Link]) -> bool {
        lock(&self.found).iter().any(|found| found.starts_with(links))
    }

    /// Until a page has been opened there is nothing to look at, and every check fails.
    pub fn note_opened(&self) {
        self.opened.get_or_init(|| ());
    }

    pub fn has_opened(&self) -> bool {
        self.opened.get().is_some()
    }

    /// Comes just before an action reaches the page. Negation waits for the requests that start after it.
    pub fn note_action(&self) {
        *lock(&self.last_action) = Some(Instant::now());
    }

    pub fn last_action(&self) -> Option<Instant> {
        *lock(&self.last_action)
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

    fn page_ports(self: Arc<Self>) -> PagePorts {
        crate::scripting::ports(self)
    }

    async fn release(&self, ending: Ending) -> Result<(), Fault> {
        // Otherwise chance would decide whether the code that the last step set off counts as reached.
        if ending == Ending::Green && self.has_opened() && self.tamper.as_ref().is_some_and(|it| it.lingers()) {
            let _ = tokio::time::timeout(LINGERING, crate::saved_state::settle(self)).await;
        }
        self.page.release(ending).await
    }
}
