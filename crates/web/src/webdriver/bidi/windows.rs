//! Switching between a profile's windows, and answering their dialogs.

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::json;

use super::BidiPage;
use crate::{
    driver::{Dialogs, Windows},
    lock,
};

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
