//! What a new session is asked to be.

use std::path::Path;

use serde_json::{Value, json};

use super::settings::{Browser, Settings};
use crate::{
    chromium::flags,
    options::{ColorScheme, Options, Permission},
};

/// The steps hold every deadline.
const FOREVER_MS: u64 = 86_400_000;

/// The permissions that Firefox has a preference for, with its name.
pub const FIREFOX_PERMISSIONS: &[(Permission, &str)] = &[
    (Permission::Camera, "permissions.default.camera"),
    (Permission::Geolocation, "permissions.default.geo"),
    (Permission::Microphone, "permissions.default.microphone"),
    (Permission::Notifications, "permissions.default.desktop-notification"),
];

/// `binary` is the browser's executable, where the driver is not to find its own.
pub fn wanted(settings: &Settings, binary: Option<&Path>, headed: bool) -> Value {
    let (args, is_local) = (&settings.shared.args, settings.own.url.is_none());
    let chromium = || json!({ "args": flags::for_driver(headed, is_local, args) });
    let (name, key, mut options) = match settings.own.browser {
        Browser::Firefox => ("firefox", "moz:firefoxOptions", firefox(&settings.shared, headed)),
        Browser::Chrome | Browser::Chromium => ("chrome", "goog:chromeOptions", chromium()),
        Browser::Edge => ("MicrosoftEdge", "ms:edgeOptions", chromium()),
        Browser::Webkit => {
            let args = [&["--automation".to_owned()], &args[..]].concat();
            ("MiniBrowser", "webkitgtk:browserOptions", json!({ "args": args }))
        }
        Browser::Safari => ("safari", "", Value::Null),
    };
    let mut wanted = json!({
        "browserName": name,
        "unhandledPromptBehavior": "ignore",
        "timeouts": { "script": FOREVER_MS, "pageLoad": FOREVER_MS },
    });
    if !options.is_null() {
        if let Some(binary) = binary {
            options["binary"] = json!(binary.to_string_lossy());
        }
        wanted[key] = options;
    }
    if settings.speaks_bidi() {
        wanted["webSocketUrl"] = json!(true);
        wanted["unhandledPromptBehavior"] = json!({ "default": "ignore", "beforeUnload": "ignore", "file": "dismiss" });
    } else if !matches!(settings.own.browser, Browser::Webkit | Browser::Safari) {
        // With this, a command that reaches WebKit between a page's `DOMContentLoaded` and its `load` waits for ever.
        wanted["pageLoadStrategy"] = json!("eager");
    }
    merge(&mut wanted, Value::Object(settings.own.capabilities.clone()));
    json!({ "capabilities": { "alwaysMatch": wanted } })
}

fn firefox(options: &Options, headed: bool) -> Value {
    let args = &options.args;
    let args: Vec<_> = (!headed).then_some("-headless").into_iter().chain(args.iter().map(String::as_str)).collect();
    let mut prefs = json!({
        // A page that is left must end.
        "browser.sessionhistory.max_total_viewers": 0,
        // Input does not reach a frame in another process.
        "fission.webContentIsolationStrategy": 0,
        "browser.newtab.preload": false,
        // A machine without a mouse would answer no to `(hover: hover)`.
        "ui.primaryPointerCapabilities": 6,
        "ui.allPointerCapabilities": 6,
        "browser.download.alwaysOpenPanel": false,
    });
    // A request for a permission is granted or refused, not left open.
    for (permission, name) in FIREFOX_PERMISSIONS {
        prefs[*name] = json!(if options.permissions.contains(permission) { 1 } else { 2 });
    }
    if let Some(scheme) = options.color_scheme {
        prefs["layout.css.prefers-color-scheme.content-override"] = json!(u8::from(scheme == ColorScheme::Light));
    }
    json!({ "args": args, "prefs": prefs })
}

/// Tables are merged key by key, lists are joined, and anything else is replaced.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(base), Value::Array(over)) => base.extend(over),
        (base, over) => *base = over,
    }
}
