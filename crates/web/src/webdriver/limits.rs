//! What an interface's browser and driver rule out, for the plan to refuse.

use candor_core::{JsonObject, declaration::Limits, ports::SAVED_STATE};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    capabilities::FIREFOX_PERMISSIONS,
    settings::{Browser, Own, check, split},
};
use crate::{driver::ability, evidence};

/// The keys shared with `chromium` that any driver can honour. The others take BiDi.
const PLAIN_KEYS: &[&str] =
    &["executable", "args", "viewport", "testid-attribute", "isolation", "ignore-page-errors", "ignore-requests"];
const CLASSIC_ABILITIES: &[&str] = &[ability::DIALOGS, ability::COOKIES, ability::SCREENSHOTS];

pub fn limits(options: &JsonObject) -> Limits {
    let (own, shared) = split(options);
    // What cannot be read has been reported already.
    let Ok(own) = Own::deserialize(&own) else { return Limits::default() };
    let mut limits = Limits::default();
    if !own.speaks_bidi() {
        let abilities = ability::ALL.iter().filter(|name| !CLASSIC_ABILITIES.contains(name));
        let lacking = abilities.chain(&[SAVED_STATE, evidence::CONSOLE, evidence::NETWORK]);
        limits.lacking.extend(lacking.map(|&name| (name, "its driver has no WebDriver BiDi")));
    } else if own.url.is_some() {
        let lacking = [ability::UPLOADS, ability::DOWNLOADS];
        limits.lacking.extend(lacking.map(|name| (name, "its browser is on another machine")));
    }
    let readable = shared.iter().filter(|(key, value)| check(key, value).is_ok());
    limits.refused.extend(readable.filter_map(|(key, value)| Some((key.clone(), why_refused(&own, key, value)?))));
    if own.url.is_some() && own.driver.is_some() {
        limits.refused.push(("driver".into(), "with `url`, the remote end runs the driver"));
    }
    limits
}

fn why_refused(own: &Own, key: &str, value: &Value) -> Option<&'static str> {
    let has_preference = |name: &Value| FIREFOX_PERMISSIONS.iter().any(|(known, _)| json!(known) == *name);
    match key {
        "executable" | "args" if own.browser == Browser::Safari => Some("Safari's driver takes none"),
        "page-errors" if value == "report" => None,
        key if PLAIN_KEYS.contains(&key) => None,
        _ if !own.speaks_bidi() => Some("it takes a driver with WebDriver BiDi"),
        "device" if value["mobile"] == true => Some("only the `chromium` adapter has `mobile`"),
        _ if own.browser.is_chromium() => None,
        "device" if value["touch"] == true => Some("only Chrome, Chromium and Edge have `touch`"),
        "color-scheme" | "permissions" if own.browser != Browser::Firefox => {
            Some("this browser's driver cannot set it")
        }
        "permissions" if !value.as_array().into_iter().flatten().all(has_preference) => {
            Some("Firefox can be given only camera, geolocation, microphone and notifications")
        }
        _ => None,
    }
}
