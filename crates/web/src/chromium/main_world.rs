//! The world of the page's own scripts.

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::{Value, json};

use super::{
    connection::{Reply, Session, Unanswered},
    context::Shared,
    lock,
    page::ChromiumPage,
    tab::Tab,
};
use crate::driver::{CallError, MainWorld};

/// Those that one scenario has added.
#[derive(Default)]
pub struct InitScripts {
    sources: Vec<String>,
    /// The browser's names for them in the context's first tab. A context that has had another is not used again.
    identifiers: Vec<Value>,
}

#[async_trait]
impl MainWorld for ChromiumPage {
    async fn add_init_script(&self, function: &str) -> Result<(), Fault> {
        let tab = self.tab()?;
        let (shared, source) = (tab.shared(), format!("({function})()"));
        lock(&shared.init_scripts).sources.push(source.clone());
        let own = add(&tab.session, &source);
        let is_other = |session: &Session| session.id() != tab.session.id();
        shared.tell_documents(|session| Vec::from_iter(is_other(session).then(|| add(session, &source)))).await?;
        let added = own.read().await?;
        lock(&shared.init_scripts).identifiers.push(added);
        Ok(())
    }

    async fn evaluate(&self, expression: &str) -> Result<Result<String, String>, CallError> {
        let tab = self.tab().map_err(CallError::Failed)?;
        let asked = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let answer: Value = match tab.session.send("Runtime.evaluate", asked).read().await {
            Ok(answer) => answer,
            // Nothing can settle it any more, which is to the caller as if it took for ever.
            Err(Unanswered::Refused(reason)) if reason.contains("Promise was collected") => {
                std::future::pending().await
            }
            Err(unanswered) => {
                return Err(tab.session.end().map_or(unanswered.into(), |end| CallError::Failed(end.into())));
            }
        };
        let text = |key: &str| answer["result"][key].as_str().map(str::to_owned);
        Ok(text("value").ok_or_else(|| text("description").unwrap_or_default()))
    }
}

impl Shared {
    /// For a window, or a frame in a process of its own, before it runs.
    pub fn add_init_scripts(&self, session: &Session) -> Vec<Reply> {
        let script = |source| json!({ "source": source, "runImmediately": true });
        lock(&self.init_scripts).sources.iter().map(|source| session.send(ADD, script(source))).collect()
    }
}

impl Tab {
    /// Says whether none is left.
    pub async fn remove_init_scripts(&self) -> Result<bool, Fault> {
        let InitScripts { sources, identifiers } = std::mem::take(&mut *lock(&self.shared().init_scripts));
        let are_all_known = sources.len() == identifiers.len();
        for identifier in identifiers {
            self.session.send("Page.removeScriptToEvaluateOnNewDocument", identifier).await?;
        }
        Ok(are_all_known)
    }
}

const ADD: &str = "Page.addScriptToEvaluateOnNewDocument";

fn add(session: &Session, source: &str) -> Reply {
    session.send(ADD, json!({ "source": source }))
}
