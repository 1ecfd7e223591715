//! Calls into frames.

use candor_core::ports::async_trait;
use serde_json::{Value, json};

use super::BidiPage;
use crate::{
    driver::{CallError, Frame, Frames},
    script,
};

/// The chosen frame's window, or false while it is empty and waits for its page, as a lazy one may for ever.
/// ChromeDriver would answer no call to it until then.
const CONTENT: &str = "() => {
    const { src, contentDocument: inner, contentWindow } = candor.chosen()
    return !(src?.startsWith('http') && inner?.URL === 'about:blank' && !inner.body?.hasChildNodes()) && contentWindow
}";
/// The name of no frame, so that a call to it finds its document gone.
const UNLOADED: &str = "";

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

impl BidiPage {
    pub(super) fn context(&self, frame: Frame<'_>) -> String {
        frame.map_or_else(|| self.window().id.clone(), str::to_owned)
    }
}
