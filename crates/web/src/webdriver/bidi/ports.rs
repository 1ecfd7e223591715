//! Frames, windows, dialogs, files, drags and the record of requests.

use std::path::PathBuf;

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::{Value, json};

use super::BidiPage;
use crate::{
    driver::{
        Button, CallError, Dialogs, Download, Downloads, Drags, Exchange, Frame, Frames, Input, Page, Pointer, Press,
        Requests, Uploads, Windows,
    },
    lock, script,
    webdriver::{end::text, settings::Browser},
};

/// The chosen frame's window, or false while it is empty and waits for its page, as a lazy one may for ever.
/// ChromeDriver would answer no call to it until then.
const CONTENT: &str = "() => {
    const { src, contentDocument: inner, contentWindow } = candor.chosen()
    return !(src?.startsWith('http') && inner?.URL === 'about:blank' && !inner.body?.hasChildNodes()) && contentWindow
}";
/// The name of no frame, so that a call to it finds its document gone.
const UNLOADED: &str = "";
const LEFT: Press = Press { button: Button::Left, count: 1 };

impl BidiPage {
    fn context(&self, frame: Frame<'_>) -> String {
        frame.map_or_else(|| self.window().id.clone(), str::to_owned)
    }

    async fn give_files(&self, context: &str, input: &Value, files: &[PathBuf]) -> Result<(), Fault> {
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        let params = json!({ "context": context, "element": { "sharedId": input["sharedId"] }, "files": files });
        Ok(self.profile.connection.send("input.setFiles", params).await.map(drop)?)
    }
}

#[async_trait]
impl Frames for BidiPage {
    async fn chosen(&self, parent: Frame<'_>) -> Result<String, CallError> {
        let window = self.profile.call(&self.context(parent), CONTENT, &json!([])).await?;
        match window["value"]["context"].as_str() {
            Some(id) => Ok(id.to_owned()),
            None if window["type"] == "boolean" => Ok(UNLOADED.to_owned()),
            None => Err(CallError::DocumentGone),
        }
    }

    async fn call_in(&self, frame: &str, function: &str, argument: &Value) -> Result<Value, CallError> {
        self.profile.evaluate(frame, script::caller(function), &[function.into(), argument.clone()]).await
    }
}

#[async_trait]
impl Windows for BidiPage {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        // It fails if the browser is lost, and its answer comes after the events so far.
        self.profile.connection.send("browser.getUserContexts", json!({})).await?;
        Ok(self.profile.windows.borrow().iter().map(|window| window.id.clone()).collect())
    }

    fn current(&self) -> String {
        self.window().id.clone()
    }

    async fn switch_to(&self, id: &str) -> Result<(), Fault> {
        let window = self.profile.windows.borrow().iter().find(|window| window.id == id).cloned();
        *lock(&self.current) = window.ok_or_else(|| Fault::wrong("that window has been closed"))?;
        match self.command("browsingContext.activate", json!({})).await {
            Err(failure) if failure.is("no such frame") => Ok(()),
            activated => Ok(activated.map(drop)?),
        }
    }

    async fn close(&self) -> Result<(), Fault> {
        let id = self.current();
        match self.command("browsingContext.close", json!({ "promptUnload": false })).await {
            Err(failure) if !failure.is("no such frame") => return Err(failure.into()),
            _ => {}
        }
        self.profile.windows.subscribe().wait_for(|windows| windows.iter().all(|window| window.id != id)).await?;
        Ok(())
    }
}

#[async_trait]
impl Dialogs for BidiPage {
    async fn answer(&self, accept: bool, text: Option<&str>) -> Result<(), Fault> {
        let window = self.window();
        let (answered, frame) = window.peek(|state| (state.dialogs_closed, state.dialog_frame.clone()));
        let mut params = json!({ "context": frame, "accept": accept });
        if let Some(text) = text.map(str::to_owned).or_else(|| window.peek(|state| state.default_answer.clone())) {
            params["userText"] = json!(text);
        }
        let mut activity = window.activity.subscribe();
        self.profile.connection.send("browsingContext.handleUserPrompt", params).await?;
        while window.peek(|state| state.dialogs_closed == answered && state.dialog.is_some()) {
            activity.changed().await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Uploads for BidiPage {
    async fn set_files(&self, frame: Frame<'_>, files: &[PathBuf]) -> Result<(), CallError> {
        let context = self.context(frame);
        let input = self.profile.call(&context, "() => candor.chosen()", &json!([])).await?;
        self.give_files(&context, &input, files).await.map_err(CallError::Failed)
    }

    async fn expect_chooser(&self, _frame: Frame<'_>) -> Result<(), Fault> {
        self.profile.chooser.send_replace(None);
        Ok(())
    }

    async fn answer_chooser(&self, files: &[PathBuf]) -> Result<(), Fault> {
        let opened = self.profile.chooser.subscribe().wait_for(Option::is_some).await?.clone().unwrap_or_default();
        self.give_files(text(&opened["context"]), &opened["element"], files).await
    }
}

#[async_trait]
impl Downloads for BidiPage {
    async fn downloads(&self) -> Result<Vec<Download>, Fault> {
        self.list().await?;
        Ok(self.profile.downloads.borrow().iter().map(|(_, download)| download.clone()).collect())
    }
}

#[async_trait]
impl Drags for BidiPage {
    async fn pick_up(&self, at: Pointer) -> Result<(), Fault> {
        self.send(&[Input::MouseMove(at), Input::MouseDown(at, LEFT)]).await
    }

    async fn carry(&self, to: Pointer, is_native: bool) -> Result<(), Fault> {
        if is_native && self.browser == Browser::Firefox {
            return Err(Fault::not_attempted(
                "Firefox's driver cannot finish an HTML drag, so nothing would be dropped",
            )
            .remedy("Run this scenario in Chromium."));
        }
        self.send(&[Input::MouseMove(to)]).await
    }

    async fn let_go(&self, at: Pointer, _is_native: bool) -> Result<(), Fault> {
        self.send(&[Input::MouseUp(at, LEFT)]).await
    }
}

#[async_trait]
impl Requests for BidiPage {
    async fn requests(&self) -> Result<Vec<Exchange>, Fault> {
        self.list().await?;
        self.window().peek(|state| state.doubt.clone()).map_or(Ok(()), Err)?;
        let journal = lock(&self.profile.journal);
        Ok(journal
            .exchanges
            .iter()
            .map(|it| Exchange { method: it.method.clone(), url: it.url.clone(), status: it.status })
            .collect())
    }
}
