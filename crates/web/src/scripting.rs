//! The core's page ports, on any driver that reaches the main world.

use std::sync::Arc;

use candor_core::{
    fault::Fault,
    plan::Wait,
    ports::{ActionLog, Evaluation, InitScripts, PageMarking, PagePorts, Quiet, Runtime, async_trait},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    WebSession,
    driver::{Activity, CallError, Dialog, MainWorld},
    script,
};

struct Scripting {
    session: Arc<WebSession>,
    world: Arc<dyn MainWorld>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Value(Value),
    Threw(String),
}

pub fn ports(session: Arc<WebSession>) -> PagePorts {
    let Some(world) = session.ports().main_world.clone() else { return PagePorts::default() };
    let is_in_frame = !session.frames().is_empty();
    let scripting = Arc::new(Scripting { session, world });
    PagePorts {
        has_opened: scripting.session.has_opened(),
        is_in_frame,
        init_scripts: Some(scripting.clone()),
        evaluation: Some(scripting.clone()),
        marking: Some(scripting.clone()),
        quiet: Some(scripting.clone()),
        actions: Some(scripting),
    }
}

#[async_trait]
impl InitScripts for Scripting {
    async fn add(&self, source: &str) -> Result<(), Fault> {
        self.world.add_init_script(&format!("() => {{\n{source}\n}}")).await
    }
}

#[async_trait]
impl Quiet for Scripting {
    async fn has_come(&self, Wait { patience, deadline }: Wait) {
        let (page, ms) = (self.session.page(), deadline.as_millis());
        let terms = json!({ "ms": ms, "interval": 50, "patience": patience.as_millis(), "horizon": ms });
        loop {
            let ended = page.activity().borrow().ended;
            match page.call("quiet", &terms).await {
                Ok(answer) if answer["unmet"]["is_quiet"] == true => {}
                _ => std::future::pending().await,
            }
            if page.activity().borrow().is_idle_since(ended) {
                return;
            }
        }
    }
}

#[async_trait]
impl Runtime for Scripting {
    async fn evaluate(&self, source: &str) -> Result<Evaluation, Fault> {
        if !self.session.has_opened() {
            return Err(Fault::wrong("this subject has opened no page")
                .remedy("Each subject has its own browser. Check its spelling, or have it open the browser first."));
        }
        let mut activity = self.session.page().activity();
        let is_there =
            activity.wait_for(|now| now.navigating.is_none() || now.broken.is_some() || now.dialog.is_some());
        let Activity { broken, dialog, .. } = is_there.await?.clone();
        let unhandled =
            |it: Dialog| Fault::wrong("a dialog that no step handled is blocking the page").actual(it.to_string());
        if let Some(fault) = broken.or(dialog.map(unhandled)) {
            return Err(fault);
        }
        let expression = format!(
            "(async () => ({{ value: (await (\n{source}\n)) ?? null }}))().then({0})
              .catch((error) => ({0})({{ threw: String(error) }}))",
            script::STRINGIFY
        );
        let dialog = async { activity.wait_for(|now| now.dialog.is_some()).await.ok()?.dialog.clone() };
        let answer = tokio::select! {
            biased;
            Some(dialog) = dialog => return Ok(Evaluation::Blocked(dialog.to_string())),
            answer = self.world.evaluate(&expression) => answer,
        };
        match answer.map(|answer| answer.map(|json| serde_json::from_str(&json))) {
            Ok(Ok(Ok(Answer::Value(value)))) => Ok(Evaluation::Value(value)),
            Ok(Ok(Ok(Answer::Threw(error)))) => Ok(Evaluation::Threw(error)),
            Ok(Ok(Err(error))) => Ok(Evaluation::Threw(format!("its value cannot be read as JSON: {error}"))),
            Ok(Err(syntax_error)) => Ok(Evaluation::Unreadable(syntax_error)),
            Err(CallError::DocumentGone) => Ok(Evaluation::Gone),
            Err(CallError::Failed(fault)) => Err(fault),
        }
    }
}

#[async_trait]
impl PageMarking for Scripting {
    async fn stamp(&self) -> Result<Option<String>, Fault> {
        loop {
            match self.evaluate("window.__candor__?.stamp").await? {
                Evaluation::Value(Value::String(stamp)) => return Ok(Some(stamp)),
                Evaluation::Gone => {}
                _ => return Ok(None),
            }
        }
    }
}

impl ActionLog for Scripting {
    fn note_action(&self) {
        self.session.note_action();
    }
}
