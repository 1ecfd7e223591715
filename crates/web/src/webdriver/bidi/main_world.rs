//! The world of the page's own scripts.

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::json;

use super::{BidiPage, evaluation::is_gone};
use crate::{
    driver::{CallError, MainWorld},
    webdriver::end::text,
};

#[async_trait]
impl MainWorld for BidiPage {
    async fn add_init_script(&self, function: &str) -> Result<(), Fault> {
        let connection = self.profile.connection.clone();
        let script = json!({ "functionDeclaration": function, "userContexts": [self.profile.id] });
        let added = connection.send("script.addPreloadScript", script).await?;
        // It runs in this profile alone, but the session would keep it for ever.
        let mut windows = self.profile.windows.subscribe();
        tokio::spawn(async move {
            while windows.changed().await.is_ok() {}
            connection.tell("script.removePreloadScript", added);
        });
        Ok(())
    }

    async fn evaluate(&self, expression: &str) -> Result<Result<String, String>, CallError> {
        let window = self.window();
        let (mut activity, commits) = (window.activity.subscribe(), window.peek(|state| state.commits));
        // The browser may never answer for a document that has gone.
        let left = async {
            while window.peek(|state| state.commits == commits) && activity.borrow().broken.is_none() {
                let _ = activity.changed().await;
            }
        };
        let asked = json!({ "expression": expression, "awaitPromise": true, "target": { "context": window.id } });
        let answer = tokio::select! {
            biased;
            answer = self.profile.connection.send("script.evaluate", asked) => answer,
            () = left => return Err(CallError::DocumentGone),
        };
        match answer {
            Ok(answer) if answer["type"] == "success" => Ok(Ok(text(&answer["result"]["value"]).to_owned())),
            Ok(answer) => Ok(Err(text(&answer["exceptionDetails"]["text"]).to_owned())),
            Err(failure) if is_gone(&failure) => Err(CallError::DocumentGone),
            Err(failure) => Err(CallError::Failed(failure.into())),
        }
    }
}
