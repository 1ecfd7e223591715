//! Calls into the isolated world of a frame. Each answer also brings the document's own report.

use std::sync::Arc;

use candor_core::fault::Fault;
use serde_json::{Value, json};

use super::{MISSES, SANDBOX, profile::Profile, window::Report};
use crate::{
    driver::CallError,
    script,
    webdriver::end::{Failure, text},
};

/// How the browsers say that a document went away during a call, or before it.
const GONE: &[&str] = &[
    "navigated",
    "Cannot find context",
    "context was destroyed",
    "context cleared",
    "AbortError",
    "discarded",
    "destroyed before",
];

impl Profile {
    /// Awaits a function in the isolated world of a frame's document, and returns its JSON.
    pub async fn evaluate(self: &Arc<Self>, id: &str, function: &str, arguments: &[Value]) -> Result<Value, CallError> {
        let (value, news) = self.evaluate_and_report(id, function, arguments).await?;
        let turn = self.frame(id).and_then(|frame| frame.asking.clone().try_lock_owned().ok());
        if let (Some(mut version), Some(turn)) = (news, turn) {
            let (profile, id) = (self.clone(), id.to_owned());
            tokio::spawn(async move {
                let _turn = turn;
                while let Ok((_, Some(next))) = profile.evaluate_and_report(&id, "candorNews", &[version.into()]).await
                {
                    version = next;
                }
            });
        }
        Ok(value)
    }

    /// With the version of the document's report, if there is more to come.
    async fn evaluate_and_report(
        &self,
        id: &str,
        function: &str,
        arguments: &[Value],
    ) -> Result<(Value, Option<u64>), CallError> {
        let reporting = format!(
            "async (json) => globalThis.candorReport && ({})([(await ({function})(...JSON.parse(json))) ?? null, candorReport()])",
            script::STRINGIFY
        );
        let arguments = json!([{ "type": "string", "value": json!(arguments).to_string() }]);
        let mut answer = self.call(id, &reporting, &arguments).await?;
        // A document that the browser made itself gets no preload script.
        if answer["type"] == "undefined" {
            self.call(id, &super::isolated_world(), &json!([])).await?;
            answer = self.call(id, &reporting, &arguments).await?;
        }
        let (value, report): (Value, Report) =
            serde_json::from_str(text(&answer["value"])).map_err(|_| CallError::DocumentGone)?;
        let Some(frame) = self.frame(id) else { return Ok((value, None)) };
        if report.late && self.options.emulates() {
            let fault = Fault::not_attempted("the driver let this page start before the interface's settings applied");
            frame.window.update(|state| state.doubt = Some(fault.remedy(MISSES)));
        }
        if report.has_worker {
            let fault = Fault::not_attempted("the page has started a worker, whose `clock` WebDriver cannot set")
                .remedy("Run this scenario with the `chromium` adapter, or through an interface without `clock`.");
            frame.window.update(|state| state.doubt = Some(fault));
        }
        let version = report.version;
        let has_more = frame.window.on_report(id, report, &self.options.ignore_requests);
        Ok((value, has_more.then_some(version)))
    }

    /// Returns the result as the protocol describes values.
    pub async fn call(&self, id: &str, function: &str, arguments: &Value) -> Result<Value, CallError> {
        self.call_at(json!({ "context": id, "sandbox": SANDBOX }), function, arguments).await
    }

    /// Without a `sandbox`, the target is the page's own world.
    pub async fn call_at(&self, target: Value, function: &str, arguments: &Value) -> Result<Value, CallError> {
        let id = text(&target["context"]);
        let mut document = self.frame(id).ok_or(CallError::DocumentGone)?.document.subscribe();
        let call = json!({
            "functionDeclaration": function, "arguments": arguments, "awaitPromise": true,
            "target": target, "serializationOptions": { "maxDomDepth": 0 },
        });
        let answer = tokio::select! {
            biased;
            answer = self.connection.send("script.callFunction", call) => answer,
            _ = document.changed() => return Err(CallError::DocumentGone),
        };
        match answer {
            Ok(mut answer) if answer["type"] == "success" => Ok(answer["result"].take()),
            Ok(answer) => {
                let thrown = text(&answer["exceptionDetails"]["text"]);
                Err(CallError::Failed(Fault::no_answer(format!("Candor's script failed in the page: {thrown}"))))
            }
            Err(failure) if is_gone(&failure) => Err(CallError::DocumentGone),
            Err(failure) => Err(CallError::Failed(failure.into())),
        }
    }
}

pub fn is_gone(failure: &Failure) -> bool {
    failure.is("no such frame") || failure.mentions(GONE)
}
