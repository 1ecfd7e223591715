//! The options that say where, when and on what a page runs. They last as long as their context.

use serde_json::json;

use super::connection::{Reply, Session};
use crate::{
    options::{Geolocation, Options},
    script,
};

/// For a window, or a frame in a process of its own, before it runs.
pub fn apply(session: &Session, options: &Options) -> Vec<Reply> {
    let locale = options.locale.as_ref().map(|locale| &locale.0);
    let agent = options.device.as_ref().and_then(|device| device.user_agent.as_deref());
    let has_touch = options.device.as_ref().is_some_and(|device| device.touch);
    let commands = [
        locale.map(|locale| ("Emulation.setLocaleOverride", json!({ "locale": locale }))),
        (locale.is_some() || agent.is_some()).then(|| {
            // An empty one leaves the browser's own.
            let mut identity = json!({ "userAgent": agent.unwrap_or_default() });
            if let Some(locale) = locale {
                identity["acceptLanguage"] = json!(locale);
            }
            ("Emulation.setUserAgentOverride", identity)
        }),
        options.time_zone.as_ref().map(|zone| ("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }))),
        options.clock.map(|clock| {
            let script = json!({ "source": script::stopped_clock(clock), "runImmediately": true });
            ("Page.addScriptToEvaluateOnNewDocument", script)
        }),
        options.color_scheme.map(|scheme| {
            ("Emulation.setEmulatedMedia", json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }))
        }),
        has_touch.then(|| ("Emulation.setTouchEmulationEnabled", json!({ "enabled": true, "maxTouchPoints": 5 }))),
        options.geolocation.map(|Geolocation { latitude, longitude }| {
            ("Emulation.setGeolocationOverride", json!({ "latitude": latitude, "longitude": longitude, "accuracy": 1 }))
        }),
    ];
    commands.into_iter().flatten().map(|(method, params)| session.send(method, params)).collect()
}

/// It has the rest from its page.
pub fn apply_to_worker(session: &Session, options: &Options) -> Option<Reply> {
    Some(session.send("Runtime.evaluate", json!({ "expression": script::stopped_clock(options.clock?) })))
}
