//! A page over classic WebDriver, which has no events, no isolated world, and one command at a time.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    capture::Evidence,
    fault::Fault,
    ports::{Capability, Ending, async_trait},
};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    actions::{Hands, Stroke},
    end::{End, Failure, text},
    pool::{Lease, Pool},
};
use crate::{
    chromium::faults,
    driver::{Activity, CallError, Cookies, Dialog, Dialogs, Input, Navigation, Page, Ports, SCREEN, WindowSize},
    evidence, lock, script,
};

/// Stands for the global object in Candor's scripts, which would otherwise define names that the page can see.
const WORLD: &str = "const globalThis = (document[Symbol.for('candor')] ??= {}), { candor } = globalThis;";

/// How drivers say that a document went away during a script.
const GONE: &[&str] = &["unload", "navigated", "context was destroyed", "Cannot find context"];
/// The browsers' own error pages.
const ERROR_PAGES: &[&str] = &["about:neterror", "about:certerror", "chrome-error:"];

/// A window manager may take a while to give a window its size.
const RESIZING: (usize, Duration) = (50, Duration::from_millis(20));

pub struct ClassicPage {
    end: End,
    hands: Hands,
    activity: watch::Sender<Activity>,
    pool: Arc<Pool>,
    lease: Mutex<Option<Lease>>,
}

impl ClassicPage {
    pub async fn open(lease: Lease) -> Result<Self, Fault> {
        let page = Self {
            end: lease.session.end.clone(),
            hands: Hands::new(lease.pool.settings.own.browser.is_chromium()),
            activity: watch::Sender::new(Activity { is_blind: true, ..Activity::default() }),
            pool: lease.pool.clone(),
            lease: Mutex::new(Some(lease)),
        };
        let viewport = page.pool.settings.shared.viewport;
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
            let script = format!(
                "{{ {WORLD} {install} }} {WORLD} if (!candor) return false;
                return Promise.resolve(({function})(...JSON.parse(arguments[0])))
                  .then((value) => ({})([value ?? null, document.documentURI]))",
                script::STRINGIFY
            );
            self.end.post("execute/sync", json!({ "script": script, "args": [json!(arguments).to_string()] })).await
        };
        let answer = match run("").await {
            Ok(Value::Bool(false)) => run(script::ISOLATED_WORLD).await,
            answer => answer,
        };
        match answer {
            Ok(Value::String(json)) => {
                let (value, document): (Value, String) =
                    serde_json::from_str(&json).map_err(|it| CallError::Failed(it.into()))?;
                let is_error = ERROR_PAGES.iter().any(|start| document.starts_with(start));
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
            match self.evaluate(function, arguments).await {
                Ok(value) => return Ok(value),
                Err(CallError::Failed(fault)) => return Err(fault),
                Err(CallError::DocumentGone) => {}
            }
        }
        Ok(Value::Null)
    }

    async fn look_for_dialog(&self) -> Result<(), Fault> {
        let dialog = match self.end.get("alert/text").await {
            // The protocol does not say which kind it is.
            Ok(message) => Some(Dialog { kind: "dialog".into(), message: text(&message).into() }),
            Err(failure) if failure.is("no such alert") => None,
            Err(failure) => return Err(failure.into()),
        };
        self.activity.send_modify(|activity| activity.dialog = dialog);
        Ok(())
    }

    /// The protocol says nothing when there is no entry to go to.
    async fn traverse(&self, direction: &str) -> Result<(), Fault> {
        const PLACE: &str =
            "() => [location.protocol, location.href, history.state, (globalThis.mark ??= Math.random())]";
        let before = self.read(PLACE, &[]).await?;
        self.end.post(direction, json!({})).await?;
        let after = self.read(PLACE, &[]).await?;
        if after == before || matches!(text(&after[0]), "about:" | "data:" | "chrome:") {
            return Err(Fault::wrong(format!("there is no page to go {direction} to")));
        }
        Ok(())
    }

    async fn screenshot(&self) -> Result<Evidence, Fault> {
        let secrets = evidence::secrets(&self.pool.run);
        // Frames are out of reach, so they are covered whole.
        self.read(evidence::OBSCURE, &[json!(secrets), json!(true)]).await?;
        let shot = self.end.get("screenshot").await?;
        self.read(evidence::OBSCURE, &[json!([])]).await?;
        evidence::screenshot(text(&shot))
    }
}

fn is_interruption(failure: &Failure) -> bool {
    ["unexpected alert open", "no such frame", "script timeout"].iter().any(|code| failure.is(code))
        || failure.mentions(GONE)
}

#[async_trait]
impl Page for ClassicPage {
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError> {
        self.evaluate(script::CALL, &[function.into(), argument.clone()]).await
    }

    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        self.activity.send_modify(|activity| activity.broken = None);
        let (url, gone) = match navigation {
            Navigation::Back => return self.traverse("back").await,
            Navigation::Forward => return self.traverse("forward").await,
            Navigation::Reload => ("the same page", self.end.post("refresh", json!({})).await),
            Navigation::To(url) => (url, self.end.post("url", json!({ "url": url })).await),
        };
        match gone {
            Err(failure) if failure.is("unexpected alert open") => self.look_for_dialog().await,
            Err(Failure::Refused { error, message }) if error != "invalid session id" => {
                Err(faults::not_loaded(url, &message))
            }
            gone => Ok(gone.map(drop)?),
        }
    }

    /// The protocol sizes the window, of which the browser's own bars take a part.
    async fn resize(&self, size: WindowSize) -> Result<(), Fault> {
        let (width, height) = match size {
            WindowSize::Exactly { width, height } => (width, height),
            WindowSize::Maximized => SCREEN,
        };
        let mut viewport = Value::Null;
        for _ in 0..RESIZING.0 {
            viewport = self.read("() => [innerWidth, innerHeight]", &[]).await?;
            if viewport == json!([width, height]) {
                return Ok(());
            }
            let window = self.end.get("window/rect").await?;
            let side = |name, at: usize, wanted| {
                i64::from(wanted) + (window[name].as_i64().unwrap_or(0) - viewport[at].as_i64().unwrap_or(0)).max(0)
            };
            self.end
                .post("window/rect", json!({ "width": side("width", 0, width), "height": side("height", 1, height) }))
                .await?;
            tokio::time::sleep(RESIZING.1).await;
        }
        Err(Fault::not_attempted(format!("this browser's viewport cannot be {width}x{height}"))
            .actual(format!("{}x{}", viewport[0], viewport[1])))
    }

    async fn send(&self, inputs: &[Input]) -> Result<(), Fault> {
        for stroke in self.hands.strokes(inputs)? {
            match stroke {
                Stroke::Text(text) => drop(evidence::survived(self.evaluate(script::INSERT, &[text.into()]).await)?),
                Stroke::Actions(actions) => match self.end.post("actions", json!({ "actions": actions })).await {
                    Err(failure) if is_interruption(&failure) => return self.look_for_dialog().await,
                    done => drop(done?),
                },
            }
        }
        Ok(())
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
            self.end.post("alert/text", json!({ "text": text })).await?;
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
