//! A new profile, on loan to one subject of one scenario.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    capture::Evidence,
    fault::Fault,
    ports::{Capability, Ending, Notice, RunSettings, async_trait},
};
use candor_sys::TempFolder;
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};

use super::{
    profile::{Profile, is_gone},
    window::Window,
};
use crate::{
    chromium::faults,
    driver::{Activity, CallError, Input, Navigation, Page, SCREEN, WindowSize},
    evidence::{self, survived},
    lock,
    options::Isolation,
    script,
    webdriver::{
        actions::{Hands, Stroke},
        end::{Failure, text},
        pool::Lease,
        settings::Browser,
    },
};

/// Where a window is going until the browser says more.
pub const HISTORY: &str = "a page of its history";
/// Chromium calls a download a failed navigation first.
const DOWNLOAD_NOTICE: Duration = Duration::from_secs(1);
/// A browser that takes longer to remove a profile is not used again.
const REMOVAL: Duration = Duration::from_secs(15);

pub struct BidiPage {
    pub(super) profile: Arc<Profile>,
    pub(super) current: Mutex<Arc<Window>>,
    /// By the phase that each stops requests in. They belong to the session, and must not outlast the page.
    intercepts: Mutex<Vec<(&'static str, Value)>>,
    hands: Hands,
    pub(super) browser: Browser,
    run: Arc<RunSettings>,
    lease: Mutex<Option<Lease>>,
    _downloads: Option<TempFolder>,
}

impl BidiPage {
    pub async fn open(lease: Lease) -> Result<Self, Fault> {
        let (settings, options) = (&lease.pool.settings, &lease.pool.settings.shared);
        let connection = lease.session.bidi.clone().ok_or_else(|| Fault::no_answer("the session has no BiDi"))?;
        let created = connection.send("browser.createUserContext", json!({})).await?;
        let profile = Profile::new(text(&created["userContext"]), connection.clone(), options.clone());

        let downloads = settings.own.url.is_none().then(|| TempFolder::new("candor-")).transpose()?;
        let behavior = match &downloads {
            Some(folder) => json!({ "type": "allowed", "destinationFolder": folder.path().to_string_lossy() }),
            None => json!({ "type": "denied" }),
        };
        let viewport = json!({ "width": options.viewport.width, "height": options.viewport.height });
        let set_up = [
            ("browsingContext.setViewport", "viewport", Some(viewport)),
            ("browser.setDownloadBehavior", "downloadBehavior", Some(behavior)),
            ("emulation.setLocaleOverride", "locale", options.locale.as_ref().map(|locale| json!(locale.0))),
            ("emulation.setTimezoneOverride", "timezone", options.time_zone.as_ref().map(|zone| json!(zone))),
        ];
        let set_up = set_up.into_iter().filter_map(|(method, key, value)| {
            Some(connection.send(method, json!({ key: value?, "userContexts": [profile.id] })))
        });
        try_join_all(set_up).await?;

        connection.send("browsingContext.create", json!({ "type": "tab", "userContext": profile.id })).await?;
        let window = profile.windows.subscribe().wait_for(|windows| !windows.is_empty()).await?[0].clone();
        // Firefox would ask a person.
        let answers_challenges = options.credentials.is_some() || settings.own.browser == Browser::Firefox;
        let page = Self {
            profile,
            current: Mutex::new(window),
            intercepts: Mutex::default(),
            hands: Hands::new(settings.own.browser.is_chromium()),
            browser: settings.own.browser,
            run: lease.pool.run.clone(),
            _downloads: downloads,
            lease: Mutex::new(Some(lease)),
        };
        if answers_challenges {
            page.intercept("authRequired").await?;
        }
        Ok(page)
    }

    pub(super) fn window(&self) -> Arc<Window> {
        lock(&self.current).clone()
    }

    /// A command for the current window.
    pub(super) async fn command(&self, method: &str, mut params: Value) -> Result<Value, Failure> {
        params["context"] = json!(self.window().id);
        self.profile.connection.send(method, params).await
    }

    pub(super) async fn intercept(&self, phase: &'static str) -> Result<(), Fault> {
        // Once released, the session may be another scenario's.
        if lock(&self.lease).is_some() && lock(&self.intercepts).iter().all(|(known, _)| *known != phase) {
            let added = self.profile.connection.send("network.addIntercept", json!({ "phases": [phase] })).await?;
            lock(&self.intercepts).push((phase, added));
        }
        Ok(())
    }

    /// In the current window's main frame.
    pub(super) async fn evaluate(&self, function: &str, arguments: &[Value]) -> Result<Value, CallError> {
        let window = self.window();
        let answer = self.profile.evaluate(&window.id, function, arguments).await;
        let is_open = self.profile.windows.borrow().iter().any(|open| open.id == window.id);
        answer.map_err(|error| {
            window.activity.borrow().broken.clone().filter(|_| !is_open).map_or(error, CallError::Failed)
        })
    }

    /// As [`Self::evaluate`], in the next document if this one goes.
    pub(super) async fn read(&self, function: &str) -> Result<Value, Fault> {
        loop {
            match self.evaluate(function, &[]).await {
                Ok(value) => return Ok(value),
                failed => survived(failed)?,
            };
        }
    }

    async fn load(&self, url: &str, method: &str, params: Value) -> Result<(), Fault> {
        let window = self.window();
        let mut downloads = self.profile.downloads.subscribe();
        let before = window.peek(|state| (state.commits, state.announced));
        let loaded = self.command(method, params).await;
        let Err(Failure::Refused { message, .. }) = &loaded else { return Ok(loaded.map(drop)?) };
        if ["ABORTED", "canceled", "aborted"].iter().any(|word| message.contains(word)) {
            // The new page has sent the window on already.
            let went_on = window.peek(|state| state.commits > before.0 || state.announced > before.1 + 1);
            if went_on || timeout(DOWNLOAD_NOTICE, downloads.changed()).await.is_ok() {
                return Ok(());
            }
        }
        Err(faults::not_loaded(url, message))
    }

    async fn traverse(&self, delta: i8, direction: &str) -> Result<(), Fault> {
        let window = self.window();
        let no_page = || Fault::wrong(format!("there is no page to go {direction} to"));
        window.expect(HISTORY);
        if let Err(failure) = self.command("browsingContext.traverseHistory", json!({ "delta": delta })).await {
            window.stop_expecting();
            return Err(if failure.is("no such history entry") { no_page() } else { failure.into() });
        }
        self.arrival().await?;
        // Chromium keeps the blank page that every tab starts with.
        if self.read("() => location.href").await? == "about:blank" { Err(no_page()) } else { Ok(()) }
    }

    async fn arrival(&self) -> Result<(), Fault> {
        let mut activity = self.activity();
        activity.wait_for(|now| now.navigating.is_none()).await?.broken.clone().map_or(Ok(()), Err)
    }

    async fn screenshot(&self) -> Result<Evidence, Fault> {
        let (window, secrets) = (self.window(), evidence::secrets(&self.run));
        let obscure = async |frames: &[String], secrets: Value| {
            for frame in frames {
                survived(self.profile.evaluate(frame, evidence::OBSCURE, std::slice::from_ref(&secrets)).await)?;
            }
            Ok::<_, Fault>(())
        };
        loop {
            let documents = self.profile.documents_seen();
            let frames = if secrets.is_empty() { Vec::new() } else { self.profile.frames_of(&window) };
            obscure(&frames, json!(secrets)).await?;
            let shot = self.command("browsingContext.captureScreenshot", json!({})).await;
            obscure(&frames, json!([])).await?;
            // A document that came meanwhile was not covered.
            if self.profile.documents_seen() == documents || (secrets.is_empty() && shot.is_ok()) {
                return evidence::screenshot(text(&shot?["data"]));
            }
        }
    }
}

#[async_trait]
impl Page for BidiPage {
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError> {
        self.evaluate(script::CALL, &[function.into(), argument.clone()]).await
    }

    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        match navigation {
            Navigation::To(url) => {
                self.load(url, "browsingContext.navigate", json!({ "url": url, "wait": "none" })).await?
            }
            Navigation::Reload => {
                self.window().expect("the same page");
                self.load("the same page", "browsingContext.reload", json!({ "wait": "none" })).await?;
            }
            Navigation::Back => self.traverse(-1, "back").await?,
            Navigation::Forward => self.traverse(1, "forward").await?,
        }
        self.arrival().await
    }

    async fn resize(&self, size: WindowSize) -> Result<(), Fault> {
        let (width, height) = match size {
            WindowSize::Exactly { width, height } => (width, height),
            WindowSize::Maximized => SCREEN,
        };
        self.command("browsingContext.setViewport", json!({ "viewport": { "width": width, "height": height } }))
            .await?;
        Ok(())
    }

    async fn send(&self, inputs: &[Input]) -> Result<(), Fault> {
        for stroke in self.hands.strokes(inputs)? {
            match stroke {
                Stroke::Actions(actions) => {
                    match self.command("input.performActions", json!({ "actions": actions })).await {
                        Err(failure) if is_gone(&failure) => return Ok(()),
                        done => drop(done?),
                    }
                }
                Stroke::Text(text) => {
                    let mut entered = self.evaluate(script::INSERT, &[text.into()]).await;
                    // The focus is in a frame, whose document alone can enter text.
                    let window = self.window();
                    for frame in self.profile.frames_of(&window).iter().filter(|frame| **frame != window.id) {
                        if matches!(entered, Ok(Value::Bool(false))) {
                            entered = self.profile.evaluate(frame, script::INSERT, &[text.into()]).await;
                        }
                    }
                    survived(entered)?;
                }
            }
        }
        Ok(())
    }

    fn activity(&self) -> watch::Receiver<Activity> {
        self.window().activity.subscribe()
    }
}

#[async_trait]
impl Capability for BidiPage {
    async fn capture(&self, kind: &str) -> Result<Option<Evidence>, Fault> {
        let source = async { Ok(evidence::page_source(&self.read(evidence::SOURCE).await?)) };
        match kind {
            evidence::SCREENSHOT => evidence::unless_blocked(self.activity(), self.screenshot()).await,
            evidence::PAGE_SOURCE => evidence::unless_blocked(self.activity(), source).await,
            evidence::CONSOLE => Ok(lock(&self.profile.journal).take_console()),
            evidence::NETWORK => Ok(lock(&self.profile.journal).network()),
            _ => Ok(None),
        }
    }

    fn notices(&self) -> Vec<Notice> {
        lock(&self.profile.journal).take_errors(&self.profile.options)
    }

    async fn release(&self, ending: Ending) -> Result<(), Fault> {
        let Some(lease) = lock(&self.lease).take() else { return Ok(()) };
        if ending == Ending::Abandoned || self.profile.options.isolation == Isolation::Fresh {
            return Ok(());
        }
        let connection = &self.profile.connection;
        for window in self.profile.windows.borrow().iter().filter(|window| window.activity.borrow().dialog.is_some()) {
            connection.tell("browsingContext.handleUserPrompt", json!({ "context": window.id, "accept": false }));
        }
        let intercepts = std::mem::take(&mut *lock(&self.intercepts));
        let removal = async {
            // The profile goes first, so that nothing of it can send a request that was to be stopped.
            connection.send("browser.removeUserContext", json!({ "userContext": self.profile.id })).await?;
            try_join_all(intercepts.into_iter().map(|(_, added)| connection.send("network.removeIntercept", added)))
                .await
        };
        if let Ok(Ok(_)) = timeout(REMOVAL, removal).await {
            lease.give_back();
        }
        Ok(())
    }
}
