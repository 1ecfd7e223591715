//! The evidence that a page gives.

use candor_core::{capture::Evidence, fault::Fault};
use serde_json::{Value, json};

use super::BidiPage;
use crate::{
    driver::{Page, answered},
    evidence, lock,
    webdriver::end::text,
};

impl BidiPage {
    pub(super) async fn evidence(&self, kind: &str) -> Result<Option<Evidence>, Fault> {
        let source = async { Ok(evidence::page_source(&self.read(evidence::SOURCE).await?)) };
        match kind {
            evidence::SCREENSHOT => evidence::unless_blocked(self.activity(), self.screenshot()).await,
            evidence::PAGE_SOURCE => evidence::unless_blocked(self.activity(), source).await,
            evidence::CONSOLE => Ok(lock(&self.profile.journal).take_console()),
            evidence::NETWORK => Ok(lock(&self.profile.journal).network()),
            _ => Ok(None),
        }
    }

    async fn screenshot(&self) -> Result<Evidence, Fault> {
        let (window, secrets) = (self.window(), evidence::secrets(&self.run));
        let obscure = async |frames: &[String], secrets: Value| {
            for frame in frames {
                answered(self.profile.evaluate(frame, evidence::OBSCURE, std::slice::from_ref(&secrets)).await)?;
            }
            Ok::<_, Fault>(())
        };
        loop {
            let documents = self.profile.documents_seen();
            let frames = if secrets.is_empty() { Vec::new() } else { self.profile.frames_of(&window) };
            obscure(&frames, json!(secrets)).await?;
            let shot = self.command("browsingContext.captureScreenshot", json!({})).await;
            obscure(&frames, json!([])).await?;
            // A document that came meanwhile was not covered.
            if self.profile.documents_seen() == documents || (secrets.is_empty() && shot.is_ok()) {
                return evidence::screenshot(text(&shot?["data"]));
            }
        }
    }
}
