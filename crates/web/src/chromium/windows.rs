//! A context's windows and their dialogs.

use std::sync::{Arc, Weak, atomic::Ordering};

use candor_core::{fault::Fault, ports::async_trait};
use serde::Deserialize;
use serde_json::json;

use super::{connection::End, lock, message::Event, page::ChromiumPage, tab::Tab};
use crate::driver::{Dialog, Dialogs, Windows};

/// Windows that share a process stop together, so a dialog in one counts as a dialog in all.
#[derive(Default)]
pub struct Tabs {
    /// Oldest first.
    all: Vec<Weak<Tab>>,
    dialogs: Vec<Arc<OpenDialog>>,
}

struct OpenDialog {
    window: String,
    dialog: Dialog,
    default_answer: String,
}

impl Tabs {
    pub fn add(&mut self, tab: &Arc<Tab>) {
        self.all.retain(|tab| tab.strong_count() > 0);
        self.all.push(Arc::downgrade(tab));
        self.publish();
    }

    pub fn open(&self) -> Vec<Arc<Tab>> {
        self.all.iter().filter_map(Weak::upgrade).filter(|tab| !tab.has_closed()).collect()
    }

    pub fn find(&self, window: &str) -> Option<Arc<Tab>> {
        self.open().into_iter().find(|tab| tab.frame == window)
    }

    pub fn forget_dialog(&mut self, window: &str) {
        self.dialogs.retain(|open| open.window != window);
        self.publish();
    }

    fn publish(&self) {
        for tab in self.open() {
            tab.activity.send_modify(|activity| activity.dialog = self.dialogs.first().map(|it| it.dialog.clone()));
        }
    }
}

impl Tab {
    pub fn has_closed(&self) -> bool {
        self.session.end() == Some(End::Detached)
    }

    pub(super) fn on_dialog(&self, event: &Event<'_>) {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Opening {
            r#type: String,
            message: String,
            default_prompt: String,
        }
        let Opening { r#type: kind, message, default_prompt: default_answer } = event.read().unwrap_or_default();
        if self.driven.load(Ordering::Relaxed) {
            let open = OpenDialog { window: self.frame.clone(), dialog: Dialog { kind, message }, default_answer };
            let mut tabs = lock(&self.shared().tabs);
            tabs.dialogs.push(Arc::new(open));
            tabs.publish();
        } else {
            self.session.send("Page.handleJavaScriptDialog", json!({ "accept": kind == "beforeunload" }));
        }
    }
}

#[async_trait]
impl Windows for ChromiumPage {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        let tab = self.live_tab()?;
        Ok(lock(&tab.shared().tabs).open().iter().map(|tab| tab.frame.clone()).collect())
    }

    fn current(&self) -> String {
        self.tab().map(|tab| tab.frame.clone()).unwrap_or_default()
    }

    async fn switch_to(&self, window: &str) -> Result<(), Fault> {
        let tab = lock(&self.tab()?.shared().tabs).find(window).ok_or(End::Detached)?;
        tab.session.tell("Page.bringToFront");
        self.drive(tab);
        Ok(())
    }

    async fn close(&self) -> Result<(), Fault> {
        let tab = self.tab()?;
        tab.session.named("").send("Target.closeTarget", json!({ "targetId": tab.frame }));
        tab.activity.subscribe().wait_for(|_| tab.session.end().is_some()).await?;
        Ok(())
    }
}

#[async_trait]
impl Dialogs for ChromiumPage {
    async fn answer(&self, accept: bool, text: Option<&str>) -> Result<(), Fault> {
        let current = self.tab()?;
        let tabs = &current.shared().tabs;
        let open =
            lock(tabs).dialogs.first().cloned().ok_or_else(|| Fault::wrong("the dialog has closed by itself"))?;
        let tab = lock(tabs).find(&open.window).ok_or(End::Detached)?;
        let mut changes = current.activity.subscribe();
        let answer = json!({ "accept": accept, "promptText": text.unwrap_or(&open.default_answer) });
        if let Err(unanswered) = tab.session.send("Page.handleJavaScriptDialog", answer).await
            && !tab.has_closed()
        {
            return Err(unanswered.into());
        }
        while current.session.end().is_none() && lock(tabs).dialogs.iter().any(|it| Arc::ptr_eq(it, &open)) {
            changes.changed().await?;
        }
        Ok(())
    }
}
