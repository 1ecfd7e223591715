//! Taking evidence from a tab.

use candor_core::{capture::Evidence, fault::Fault, ports::RunSettings};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{console, lock, network_log, tab::Tab, worlds::World};
use crate::{
    driver::answered,
    evidence::{self, CONSOLE, NETWORK, OBSCURE, PAGE_SOURCE, SCREENSHOT, SOURCE, unless_blocked},
};

pub async fn take(tab: &Tab, kind: &str, run: &RunSettings) -> Result<Option<Evidence>, Fault> {
    match kind {
        SCREENSHOT => unless_blocked(tab.activity.subscribe(), screenshot(tab, run)).await,
        PAGE_SOURCE => unless_blocked(tab.activity.subscribe(), page_source(tab)).await,
        CONSOLE => Ok(console(tab)),
        NETWORK => Ok(network(tab)),
        _ => Ok(None),
    }
}

async fn screenshot(tab: &Tab, run: &RunSettings) -> Result<Evidence, Fault> {
    #[derive(Deserialize)]
    struct Shot {
        data: String,
    }

    let secrets = evidence::secrets(run);
    loop {
        let ended = tab.activity.borrow().ended;
        // It also waits out a navigation, during which the browser has nothing to draw.
        let document = tab.call("() => {}", &[]).await;
        if answered(document)?.is_none() {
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
            return evidence::screenshot(&shot?.data);
        }
    }
}

async fn obscure(worlds: &[World], secrets: Value) -> Result<(), Fault> {
    for world in worlds {
        answered(world.call(OBSCURE, std::slice::from_ref(&secrets)).await)?;
    }
    Ok(())
}

async fn page_source(tab: &Tab) -> Result<Evidence, Fault> {
    loop {
        if let Some(html) = answered(tab.call(SOURCE, &[]).await)? {
            return Ok(evidence::page_source(&html));
        }
    }
}

fn console(tab: &Tab) -> Option<Evidence> {
    let recent = std::mem::take(&mut lock(&tab.shared().journal).console);
    evidence::console(recent.dropped, recent.events().filter_map(|event| console::line(&event)))
}

fn network(tab: &Tab) -> Option<Evidence> {
    let journal = lock(&tab.shared().journal);
    evidence::network(&network_log::exchanges(&journal.network), journal.network.dropped == 0)
}
