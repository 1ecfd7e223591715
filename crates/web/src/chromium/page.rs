//! A context on loan to one subject of one scenario.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use candor_core::{
    capture::Evidence,
    fault::Fault,
    ports::{Capability, Ending, Notice, RunSettings, async_trait},
};
use serde_json::Value;
use tokio::sync::watch;

use super::{browser::Browser, capture, connection::End, context::Context, lock, tab::Tab};
use crate::{
    driver::{Activity, CallError, Input, Navigation, Page, WindowSize},
    options::{Isolation, Options},
};

pub struct ChromiumPage {
    /// Gone once released, so that late calls cannot reach the next scenario.
    context: Mutex<Option<Context>>,
    /// The window that is driven.
    window: Mutex<Arc<Tab>>,
    pub(super) browser: Arc<Browser>,
    run: Arc<RunSettings>,
}

impl ChromiumPage {
    pub(super) async fn open(browser: Arc<Browser>, options: Options, run: Arc<RunSettings>) -> Result<Self, Fault> {
        let fits = |parked: &Context| parked.shared.options == options && parked.shared.capture == run.capture;
        let parked = {
            let mut parked = lock(&browser.parked);
            // Those of a mutation run that is over.
            parked.retain(|parked| parked.shared.options.rig.is_none() || parked.shared.options.rig == options.rig);
            parked.iter().position(fits).map(|index| parked.remove(index))
        };
        let context = match parked {
            Some(context) if context.wipe().await => context,
            _ => Context::open(&browser, options, run.capture.clone()).await?,
        };
        Ok(Self { window: Mutex::new(context.tab.clone()), context: Mutex::new(Some(context)), browser, run })
    }

    /// Sends any DevTools command to the page. Its context is not used again, since no wipe knows what that did.
    pub async fn devtools(&self, method: &str, params: Value) -> Result<Value, Fault> {
        let tab = self.tab()?;
        lock(&tab.shared().traces).spoil();
        tab.draw_whole();
        Ok(tab.session.send(method, params).read().await?)
    }

    pub(super) fn tab(&self) -> Result<Arc<Tab>, Fault> {
        let is_lent = lock(&self.context).is_some();
        is_lent.then(|| lock(&self.window).clone()).ok_or_else(|| Fault::wrong("this page's scenario has ended"))
    }

    /// For reading what was recorded: a gap in that is not the app's fault if the browser has broken.
    pub(super) fn live_tab(&self) -> Result<Arc<Tab>, Fault> {
        let tab = self.tab()?;
        tab.session.end().filter(|end| *end != End::Detached).map_or(Ok(tab), |end| Err(end.into()))
    }

    pub(super) fn drive(&self, tab: Arc<Tab>) {
        *lock(&self.window) = tab;
    }

    pub(super) fn downloads_folder(&self) -> &Path {
        &self.browser.downloads
    }
}

#[async_trait]
impl Page for ChromiumPage {
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError> {
        let tab = self.tab().map_err(CallError::Failed)?;
        tab.call(crate::script::caller(function), &[function.into(), argument.clone()]).await
    }

    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        self.tab()?.go(navigation).await
    }

    async fn resize(&self, size: WindowSize) -> Result<(), Fault> {
        let (width, height) = size.pixels();
        let tab = self.tab()?;
        lock(&tab.shared().traces).resized = true;
        tab.resize(width, height).await?;
        Ok(())
    }

    async fn send(&self, inputs: &[Input]) -> Result<(), Fault> {
        self.tab()?.send(inputs).await
    }

    fn activity(&self) -> watch::Receiver<Activity> {
        lock(&self.window).activity.subscribe()
    }
}

#[async_trait]
impl Capability for ChromiumPage {
    async fn capture(&self, kind: &str) -> Result<Option<Evidence>, Fault> {
        let tab = self.tab()?;
        capture::take(&tab, kind, &self.run).await.or_else(|fault| if tab.has_closed() { Ok(None) } else { Err(fault) })
    }

    fn notices(&self) -> Vec<Notice> {
        self.tab().map(|tab| lock(&tab.shared().journal).errors.take(&tab.shared().options)).unwrap_or_default()
    }

    async fn release(&self, ending: Ending) -> Result<(), Fault> {
        let Some(context) = lock(&self.context).take() else { return Ok(()) };
        lock(&context.shared.journal).downloads.remove_files(self.downloads_folder());
        context.shared.end_trial();
        // A failure leaves no trace that a pass does not, and in a mutation run most scenarios fail.
        let worst = if context.shared.options.rig.is_some() { Ending::Red } else { Ending::Green };
        if ending <= worst && context.shared.options.isolation == Isolation::Auto && context.park().await {
            lock(&self.browser.parked).push(context);
        } else {
            context.close().await;
        }
        super::costume::tidy(&self.browser)
            .await
            .or_else(|fault| if self.browser.is_alive() { Err(fault) } else { Ok(()) })
    }
}
