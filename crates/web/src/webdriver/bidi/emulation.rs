//! The options that say where, when and on what a page runs. Firefox takes some as preferences of its session instead.

use serde_json::{Value, json};

use crate::{options::Geolocation, webdriver::settings::Settings};

/// The commands for a new user context.
pub fn commands(settings: &Settings, profile: &str) -> Vec<(&'static str, Value)> {
    let (options, is_chromium) = (&settings.shared, settings.own.browser.is_chromium());
    let device = options.device.clone().unwrap_or_default();
    let mut viewport = json!({ "viewport": { "width": options.viewport.width, "height": options.viewport.height } });
    if let Some(ratio) = device.pixel_ratio {
        viewport["devicePixelRatio"] = json!(ratio);
    }
    let overrides = [
        Some(("browsingContext.setViewport", viewport)),
        options.locale.as_ref().map(|locale| ("emulation.setLocaleOverride", json!({ "locale": locale.0 }))),
        options.time_zone.as_ref().map(|zone| ("emulation.setTimezoneOverride", json!({ "timezone": zone }))),
        options.geolocation.map(|Geolocation { latitude, longitude }| {
            let coordinates = json!({ "latitude": latitude, "longitude": longitude });
            ("emulation.setGeolocationOverride", json!({ "coordinates": coordinates }))
        }),
        options.color_scheme.filter(|_| is_chromium).map(|scheme| {
            ("emulation.setMediaFeaturesOverride", json!({ "features": { "prefers-color-scheme": scheme } }))
        }),
        device.user_agent.map(|agent| ("emulation.setUserAgentOverride", json!({ "userAgent": agent }))),
        device.touch.then(|| ("emulation.setTouchOverride", json!({ "maxTouchPoints": 5 }))),
    ];
    let overrides = overrides.into_iter().flatten().map(|(method, mut params)| {
        params["userContexts"] = json!([profile]);
        (method, params)
    });
    // The standard's own command grants to one origin at a time.
    let grants = options.permissions.iter().filter(|_| is_chromium).map(|name| {
        let grant = json!({ "permission": { "name": name }, "setting": "granted", "browserContextId": profile });
        (super::DEVTOOLS, json!({ "method": "Browser.setPermission", "params": grant }))
    });
    overrides.chain(grants).collect()
}
