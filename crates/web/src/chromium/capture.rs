//! The kinds of evidence that a browser gives.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::{
    capture::{CaptureKind, Evidence},
    fault::Fault,
    ports::RunSettings,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{console, lock, network_log, tab::Tab, worlds::World};
use crate::driver::CallError;

pub const SCREENSHOT: &str = "screenshot";
pub const CONSOLE: &str = "console";
pub const PAGE_SOURCE: &str = "page-source";
pub const NETWORK: &str = "network";

const OBSCURE: &str = concat!("(secrets) => {'use strict';\n", include_str!("obscure.js"), "\nobscure(secrets) }");

/// How long a page may take to show itself. One in an endless loop never does.
const PATIENCE: Duration = Duration::from_secs(10);
const EXCERPT_LINES: usize = 8;

pub fn kinds() -> Vec<CaptureKind> {
    let kind = |name: &str| CaptureKind { name: name.to_owned(), drains: name == CONSOLE };
    [SCREENSHOT, CONSOLE, PAGE_SOURCE, NETWORK].map(kind).into()
}

pub async fn take(tab: &Tab, kind: &str, run: &RunSettings) -> Result<Option<Evidence>, Fault> {
    match kind {
        SCREENSHOT => unless_blocked(tab, screenshot(tab, run)).await,
        PAGE_SOURCE => unless_blocked(tab, page_source(tab)).await,
        CONSOLE => Ok(console(tab)),
        NETWORK => Ok(network(tab)),
        _ => Ok(None),
    }
}

/// A dialog stops the page, and leaves nothing to show.
async fn unless_blocked(
    tab: &Tab,
    take: impl Future<Output = Result<Evidence, Fault>>,
) -> Result<Option<Evidence>, Fault> {
    let mut activity = tab.activity.subscribe();
    tokio::select! {
        biased;
        _ = activity.wait_for(|activity| activity.dialog.is_some()) => Ok(None),
        taken = tokio::time::timeout(PATIENCE, take) => match taken {
            Ok(taken) => taken.map(Some),
            Err(_) => Err(Fault::no_answer(format!("the page did not respond for {} seconds", PATIENCE.as_secs()))),
        },
    }
}

async fn screenshot(tab: &Tab, run: &RunSettings) -> Result<Evidence, Fault> {
    #[derive(Deserialize)]
    struct Shot {
        data: String,
    }

    let secrets: Vec<_> = run.secrets.values().filter(|secret| !secret.is_empty()).collect();
    loop {
        let ended = tab.activity.borrow().ended;
        // It also waits out a navigation, during which the browser has nothing to draw.
        let document = tab.call("() => {}", &[]).await;
        if !survived(document)? {
            continue;
        }
        let covered = if secrets.is_empty() { Vec::new() } else { tab.worlds.borrow().all() };
        obscure(&covered, json!(secrets)).await?;
        let shot = tab.session.tell("Page.captureScreenshot").read::<Shot>().await;
        // A document that came meanwhile was not covered.
        let all_covered = secrets.is_empty() || tab.worlds.borrow().all().iter().all(|world| covered.contains(world));
        obscure(&covered, json!([])).await?;
        let has_moved = tab.activity.borrow().ended != ended || tab.activity.borrow().navigating.is_some();
        if all_covered && (shot.is_ok() || !has_moved) {
            return Ok(evidence(BASE64_STANDARD.decode(shot?.data)?, "image/png", "png", &[]));
        }
    }
}

async fn obscure(worlds: &[World], secrets: Value) -> Result<(), Fault> {
    for world in worlds {
        survived(world.call(OBSCURE, std::slice::from_ref(&secrets)).await)?;
    }
    Ok(())
}

/// Whether the document lived to answer a call.
fn survived(answer: Result<Value, CallError>) -> Result<bool, Fault> {
    match answer {
        Ok(_) => Ok(true),
        Err(CallError::DocumentGone) => Ok(false),
        Err(CallError::Failed(fault)) => Err(fault),
    }
}

async fn page_source(tab: &Tab) -> Result<Evidence, Fault> {
    const SOURCE: &str = concat!("() => {'use strict';\n", include_str!("source.js"), "\nreturn source() }");
    loop {
        match tab.call(SOURCE, &[]).await {
            Ok(html) => return Ok(evidence(html.as_str().unwrap_or_default().into(), "text/html", "html", &[])),
            failed => survived(failed)?,
        };
    }
}

fn console(tab: &Tab) -> Option<Evidence> {
    let recent = std::mem::take(&mut lock(&tab.shared().journal).console);
    let dropped = (recent.dropped > 0).then(|| format!("({} earlier messages are left out)", recent.dropped));
    let lines: Vec<_> = dropped.into_iter().chain(recent.events().filter_map(|event| console::line(&event))).collect();
    let text = lines.join("\n") + "\n";
    (!lines.is_empty()).then(|| evidence(text.into(), "text/plain", "log", &lines))
}

fn network(tab: &Tab) -> Option<Evidence> {
    let journal = lock(&tab.shared().journal);
    let exchanges = network_log::exchanges(&journal.network);
    let troubled: Vec<_> = exchanges.iter().filter(|exchange| !exchange.went_well()).map(|it| it.line()).collect();
    let log = json!({ "version": 1, "complete": journal.network.dropped == 0, "requests": exchanges });
    (!exchanges.is_empty()).then(|| evidence(format!("{log:#}\n").into(), "application/json", "json", &troubled))
}

/// The last of `notable` are its excerpt.
fn evidence(data: Vec<u8>, media_type: &str, extension: &str, notable: &[String]) -> Evidence {
    let excerpt = (!notable.is_empty()).then(|| notable[notable.len().saturating_sub(EXCERPT_LINES)..].join("\n"));
    Evidence { data, media_type: media_type.to_owned(), extension: extension.to_owned(), excerpt }
}
