//! A page over classic WebDriver, which has no events, no isolated world, and one command at a time.

mod input;
mod navigation;

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use candor_core::{
    capture::Evidence,
    fault::Fault,
    ports::{Capability, Ending, RunSettings, async_trait},
};
use serde_json::{Value, json};
use tokio::{sync::watch, time::Instant};

use super::{
    actions::Hands,
    end::{End, Failure, text},
    pool::Lease,
    settings::Browser,
};
use crate::{
    driver::{
        Activity, CallError, Cookies, Dialog, Dialogs, Input, Navigation, Page, Pointer, Ports, WindowSize, answered,
    },
    evidence, lock, script,
};

/// Stands for the global object in Candor's scripts, which would otherwise define names that the page can see.
const WORLD: &str = "const globalThis = (document[Symbol.for('candor')] ??= {}), { candor } = globalThis;";

/// How drivers say that a document went away during a script.
const GONE: &[&str] = &["unload", "navigated", "context was destroyed", "Cannot find context"];
/// The browsers' own error pages.
const ERROR_PAGES: &[&str] = &["about:neterror", "about:certerror", "chrome-error:"];

/// Tells one document from another.
const MARK: &str = "() => (globalThis.mark ??= Math.random())";

pub struct ClassicPage {
    end: End,
    browser: Browser,
    hands: Hands,
    activity: watch::Sender<Activity>,
    /// WebKit's error page has the address of a blank one.
    is_meant_blank: AtomicBool,
    last_press: Mutex<Option<(Instant, Pointer)>>,
    run: Arc<RunSettings>,
    lease: Mutex<Option<Lease>>,
}

impl ClassicPage {
    pub async fn open(lease: Lease, run: Arc<RunSettings>) -> Result<Self, Fault> {
        let (browser, viewport) = (lease.pool.settings.own.browser, lease.pool.settings.shared.viewport);
        let page = Self {
            end: lease.session.end.clone(),
            browser,
            hands: Hands::new(browser.is_chromium()),
            activity: watch::Sender::new(Activity { is_blind: true, ..Activity::default() }),
            is_meant_blank: true.into(),
            last_press: Mutex::default(),
            run,
            lease: Mutex::new(Some(lease)),
        };
        page.resize(WindowSize::Exactly { width: viewport.width.get().into(), height: viewport.height.get().into() })
            .await?;
        Ok(page)
    }

    pub fn ports(self: &Arc<Self>) -> Ports {
        Ports { dialogs: Some(self.clone()), cookies: Some(self.clone()), ..Ports::default() }
    }

    /// Awaits a function, which may use `candor`, in the current document.
    async fn evaluate(&self, function: &str, arguments: &[Value]) -> Result<Value, CallError> {
        let run = async |install: &str| {
            // The driver would wait for ever on a document that goes into the back-forward cache.
            let script = format!(
                "{{ {WORLD} {install} }} {WORLD} if (!candor) return false;
                const over = new AbortController()
                const left = new Promise((end) => addEventListener('pagehide', () => end(null), {{ signal: over.signal }}))
                const answer = Promise.resolve(({function})(...JSON.parse(arguments[0])))
                  .then((value) => ({})([value ?? null, document.documentURI]))
                return Promise.race([answer, left]).finally(() => over.abort())",
                script::STRINGIFY
            );
            self.end.post("execute/sync", json!({ "script": script, "args": [json!(arguments).to_string()] })).await
        };
        let answer = match run("").await {
            Ok(Value::Bool(false)) => run(&[script::CLIPBOARD_API, script::ISOLATED_WORLD].join(";")).await,
            answer => answer,
        };
        match answer {
            Ok(Value::String(json)) => {
                let (value, document): (Value, String) =
                    serde_json::from_str(&json).map_err(|it| CallError::Failed(it.into()))?;
                let is_error = ERROR_PAGES.iter().any(|start| document.starts_with(start))
                    || (document == "about:blank" && !self.is_meant_blank.load(Ordering::Relaxed));
                let broken =
                    is_error.then(|| Fault::no_answer("the browser shows its own error page: a server did not answer"));
                self.activity.send_modify(|activity| activity.broken = broken);
                Ok(value)
            }
            Err(failure) if !is_interruption(&failure) => Err(CallError::Failed(failure.into())),
            // A dialog that opens ends a script without a result.
            _ => Err(self.look_for_dialog().await.map_or_else(CallError::Failed, |()| CallError::DocumentGone)),
        }
    }

    /// As [`Self::evaluate`], in the next document if this one goes. Null while there is a dialog.
    async fn read(&self, function: &str, arguments: &[Value]) -> Result<Value, Fault> {
        while self.activity.borrow().dialog.is_none() {
            if let Some(value) = answered(self.evaluate(function, arguments).await)? {
                return Ok(value);
            }
        }
        Ok(Value::Null)
    }

    async fn look_for_dialog(&self) -> Result<(), Fault> {
        let dialog = match self.end.get("alert/text").await {
            Ok(message) => Some(Dialog { kind: Dialog::OF_ANY_KIND.into(), message: text(&message).into() }),
            Err(failure) if failure.is("no such alert") => None,
            Err(failure) => return Err(failure.into()),
        };
        self.activity.send_modify(|activity| activity.dialog = dialog);
        Ok(())
    }

    async fn screenshot(&self) -> Result<Evidence, Fault> {
        let secrets = evidence::secrets(&self.run);
        loop {
            let document = self.read(MARK, &[]).await?;
            // Frames are out of reach, so they are covered whole.
            self.read(evidence::OBSCURE, &[json!(secrets), json!(true)]).await?;
            let shot = self.end.get("screenshot").await;
            self.read(evidence::OBSCURE, &[json!([])]).await?;
            // A document that came meanwhile was not covered.
            if secrets.is_empty() || self.read(MARK, &[]).await? == document {
                return evidence::screenshot(text(&shot?));
            }
        }
    }
}

fn is_interruption(failure: &Failure) -> bool {
    ["unexpected alert open", "no such frame", "script timeout"].iter().any(|code| failure.is(code))
        || failure.mentions(GONE)
}

#[async_trait]
impl Page for ClassicPage {
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError> {
        self.evaluate(script::caller(function), &[function.into(), argument.clone()]).await
    }

    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        self.navigate(navigation).await
    }

    async fn resize(&self, size: WindowSize) -> Result<(), Fault> {
        self.fit_window(size).await
    }

    async fn send(&self, inputs: &[Input]) -> Result<(), Fault> {
        self.deliver(inputs).await
    }

    fn activity(&self) -> watch::Receiver<Activity> {
        self.activity.subscribe()
    }
}

#[async_trait]
impl Capability for ClassicPage {
    async fn capture(&self, kind: &str) -> Result<Option<Evidence>, Fault> {
        let source = async { Ok(evidence::page_source(&self.read(evidence::SOURCE, &[]).await?)) };
        match kind {
            evidence::SCREENSHOT => evidence::unless_blocked(self.activity(), self.screenshot()).await,
            evidence::PAGE_SOURCE => evidence::unless_blocked(self.activity(), source).await,
            _ => Ok(None),
        }
    }

    async fn release(&self, _ending: Ending) -> Result<(), Fault> {
        lock(&self.lease).take();
        Ok(())
    }
}

#[async_trait]
impl Dialogs for ClassicPage {
    async fn answer(&self, accept: bool, text: Option<&str>) -> Result<(), Fault> {
        if let Some(text) = text {
            match self.end.post("alert/text", json!({ "text": text })).await {
                Err(failure) if failure.is("element not interactable") => {
                    return Err(Fault::wrong("only a prompt takes an answer, and this dialog is not one"));
                }
                given => drop(given?),
            }
        }
        self.end.post(if accept { "alert/accept" } else { "alert/dismiss" }, json!({})).await?;
        self.activity.send_modify(|activity| activity.dialog = None);
        Ok(())
    }
}

#[async_trait]
impl Cookies for ClassicPage {
    async fn cookies(&self) -> Result<Vec<(String, String)>, Fault> {
        let cookies = self.end.get("cookie").await?;
        let cookies = cookies.as_array().into_iter().flatten();
        Ok(cookies.map(|cookie| (text(&cookie["name"]).into(), text(&cookie["value"]).into())).collect())
    }
}
