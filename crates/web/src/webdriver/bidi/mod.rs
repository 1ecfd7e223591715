//! Pages over WebDriver BiDi.

mod capture;
mod chromedriver;
mod connection;
mod cookies;
mod drags;
mod emulation;
mod evaluation;
mod files;
mod frames;
mod interception;
mod journal;
mod main_world;
mod navigation;
mod network;
mod page;
mod profile;
mod saved_state;
mod window;
mod windows;

use candor_core::fault::Fault;
use futures_util::future::try_join_all;
use serde_json::json;

pub use self::{connection::Connection, page::BidiPage};
use super::settings::Settings;
use crate::script;

/// The isolated world.
const SANDBOX: &str = "candor";
/// ChromeDriver's way through to the DevTools protocol.
const DEVTOOLS: &str = "goog:cdp.sendCommand";
const MISSES: &str = "WebDriver can miss what a service worker answers, and the first page of a window that a link opens. \
                      Run this scenario with the `chromium` adapter.";
const BETWEEN_WORLDS: &str = include_str!("../../script/between-worlds.js");
const REQUESTS: &str = include_str!("requests.js");
const WORKERS: &str = include_str!("workers.js");
const REPORT: &str = concat!("{\n", include_str!("report.js"), "\n}");

const EVENTS: &[&str] = &[
    "browsingContext.contextCreated",
    "browsingContext.contextDestroyed",
    "browsingContext.downloadEnd",
    "browsingContext.downloadWillBegin",
    "browsingContext.fragmentNavigated",
    "browsingContext.historyUpdated",
    "browsingContext.navigationCommitted",
    "browsingContext.navigationFailed",
    "browsingContext.navigationStarted",
    "browsingContext.userPromptClosed",
    "browsingContext.userPromptOpened",
    "input.fileDialogOpened",
    "log",
    "network",
];

/// What holds for every page of a session.
pub async fn prepare(connection: &Connection, settings: &Settings) -> Result<(), Fault> {
    let is_chromium = settings.own.browser.is_chromium();
    let events: Vec<_> = EVENTS.iter().chain(if is_chromium { chromedriver::EVENTS } else { &[] }).collect();
    let unread = if is_chromium { crate::chromium::UNREAD } else { "" };
    let clock = settings.shared.clock.map(|clock| format!("{};\n{WORKERS}", script::stopped_clock(clock)));
    let clock = clock.unwrap_or_default();
    let main_world =
        format!("() => {{'use strict';\n{BETWEEN_WORLDS};{unread};\n{clock};\n{};\n{REQUESTS} }}", script::MAIN_WORLD);
    let sent = [
        connection.send("session.subscribe", json!({ "events": events })),
        connection.send("script.addPreloadScript", json!({ "functionDeclaration": main_world })),
        connection
            .send("script.addPreloadScript", json!({ "functionDeclaration": isolated_world(), "sandbox": SANDBOX })),
    ];
    try_join_all(sent).await.map(drop).map_err(|failure| {
        Fault::from(failure).remedy("Update the browser and its driver, or add `bidi = false` to the interface.")
    })
}

fn isolated_world() -> String {
    format!(
        "() => {{'use strict';\nif (globalThis.candorReport) return;\n{BETWEEN_WORLDS};{};\n{REPORT} }}",
        script::ISOLATED_WORLD
    )
}
