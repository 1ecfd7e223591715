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

use super::{emulation, evaluation::is_gone, profile::Profile, window::Window};
use crate::{
    driver::{Activity, CallError, Input, Navigation, Page, WindowSize, answered},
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

/// A browser that takes longer to remove a profile is not used again.
const REMOVAL: Duration = Duration::from_secs(15);

type Command = (&'static str, Value);

pub struct BidiPage {
    pub(super) profile: Arc<Profile>,
    pub(super) current: Mutex<Arc<Window>>,
    /// By name, the commands that undo what has been set for the whole session. That must not outlast the page.
    undoings: Mutex<Vec<(&'static str, Command)>>,
    hands: Hands,
    pub(super) browser: Browser,
    pub(super) run: Arc<RunSettings>,
    lease: Mutex<Option<Lease>>,
    _downloads: Option<TempFolder>,
}

impl BidiPage {
    pub async fn open(lease: Lease, run: Arc<RunSettings>) -> Result<Self, Fault> {
        let (settings, options) = (&lease.pool.settings, &lease.pool.settings.shared);
        let connection = lease.session.bidi.clone().ok_or_else(|| Fault::no_answer("the session has no BiDi"))?;
        let created = connection.send("browser.createUserContext", json!({})).await?;
        let profile = Profile::new(text(&created["userContext"]), connection.clone(), options.clone());

        let downloads = settings.own.url.is_none().then(|| TempFolder::new("candor-")).transpose()?;
        let behavior = match &downloads {
            Some(folder) => json!({ "type": "allowed", "destinationFolder": folder.path().to_string_lossy() }),
            None => json!({ "type": "denied" }),
        };
        let saving = json!({ "downloadBehavior": behavior, "userContexts": [profile.id] });
        let set_up =
            emulation::commands(settings, &profile.id).into_iter().chain([("browser.setDownloadBehavior", saving)]);
        let set_up = set_up.map(|(method, params)| connection.send(method, params));
        try_join_all(set_up).await?;

        connection.send("browsingContext.create", json!({ "type": "tab", "userContext": profile.id })).await?;
        let window = profile.windows.subscribe().wait_for(|windows| !windows.is_empty()).await?[0].clone();
        // Firefox would ask a person.
        let answers_challenges = options.credentials.is_some() || settings.own.browser == Browser::Firefox;
        let holds_requests = options.identifies_itself();
        let page = Self {
            profile,
            current: Mutex::new(window),
            undoings: Mutex::default(),
            hands: Hands::new(settings.own.browser.is_chromium()),
            browser: settings.own.browser,
            run,
            _downloads: downloads,
            lease: Mutex::new(Some(lease)),
        };
        if answers_challenges {
            page.intercept("authRequired").await?;
        }
        if holds_requests {
            page.intercept("beforeRequestSent").await?;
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

    /// Sets something for the whole session, once, until the page is released. `undo` is given the command's result.
    pub(super) async fn lasting(
        &self,
        name: &'static str,
        method: &str,
        params: Value,
        undo: fn(Value) -> Command,
    ) -> Result<(), Fault> {
        // Once released, the session may be another scenario's.
        if lock(&self.lease).is_some() && lock(&self.undoings).iter().all(|(known, _)| *known != name) {
            let result = self.profile.connection.send(method, params).await?;
            lock(&self.undoings).push((name, undo(result)));
        }
        Ok(())
    }

    pub(super) async fn undo(&self, picks: impl Fn(&str) -> bool) -> Result<(), Failure> {
        let picked: Vec<_> = lock(&self.undoings).extract_if(.., |(name, _)| picks(name)).collect();
        let sent = picked.into_iter().map(|(_, (method, params))| self.profile.connection.send(method, params));
        try_join_all(sent).await.map(drop)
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
            if let Some(value) = answered(self.evaluate(function, &[]).await)? {
                return Ok(value);
            }
        }
    }
}

#[async_trait]
impl Page for BidiPage {
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError> {
        self.evaluate(script::caller(function), &[function.into(), argument.clone()]).await
    }

    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        self.navigate(navigation).await
    }

    async fn resize(&self, size: WindowSize) -> Result<(), Fault> {
        let (width, height) = size.pixels();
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
                    answered(entered)?;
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
        self.evidence(kind).await
    }

    fn notices(&self) -> Vec<Notice> {
        lock(&self.profile.journal).errors.take(&self.profile.options)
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
        let removal = async {
            // The profile goes first, so that nothing of it can send a request that was to be stopped.
            connection.send("browser.removeUserContext", json!({ "userContext": self.profile.id })).await?;
            self.undo(|_| true).await
        };
        if let Ok(Ok(())) = timeout(REMOVAL, removal).await {
            lease.give_back();
        }
        Ok(())
    }
}
