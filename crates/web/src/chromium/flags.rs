//! The browser's command line.

use std::{ffi::OsString, path::Path};

/// Nothing but the app uses the network, and nothing asks the user anything.
const QUIET: &[&str] = &[
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    "--metrics-recording-only",
    "--mute-audio",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    // No switch turns these two off, so they get a port that the browser refuses to connect to.
    "--component-updater=url-source=http://candor.invalid:1",
    "--gaia-url=http://candor.invalid:1",
];

/// Every page behaves as the one in front does on a desktop, however many there are and however fast input comes.
const FOREGROUND: &[&str] = &[
    "--allow-pre-commit-input",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--force-color-profile=srgb",
    // A page that is left must end, or it would live on into the next scenario.
    "--disable-back-forward-cache",
    // Containers give /dev/shm too little room.
    "--disable-dev-shm-usage",
    // WebGL on a machine without a graphics card.
    "--enable-unsafe-swiftshader",
];

const HEADLESS: &[&str] = &[
    "--headless",
    // A machine without a mouse would answer no to `(hover: hover)`.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

const FEATURES_OFF: &[&str] = &[
    // Services that call home.
    "AutofillServerCommunication",
    "AimEnabled",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
    "Translate",
    // An address is opened as it is written.
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    // It drops input until a new page has painted.
    "PaintHolding",
    // Work for each navigation or context that no page can see.
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    // Parts of a full browser's window that are web pages themselves, each with a process.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
];

const FEATURES_ON: &[&str] = &["NetworkServiceInProcess2"];

/// Optimised code goes with its document, which lasts a second or two, so only what runs ten times as long as usual gets it.
const JAVASCRIPT: &[&str] = &["--invocation-count-for-maglev=4000", "--invocation-count-for-turbofan=30000"];

pub fn command_line(profile: &Path, headed: bool, extra: &[String]) -> Vec<OsString> {
    let mut profile_flag = OsString::from("--user-data-dir=");
    profile_flag.push(profile);
    let own = ["--remote-debugging-pipe".into(), profile_flag, "--no-startup-window".into()];
    own.into_iter().chain(for_driver(headed, true, extra).into_iter().map(OsString::from)).collect()
}

/// Without those that a WebDriver sets itself. `is_local` says that the browser runs as the same user as Candor.
pub fn for_driver(headed: bool, is_local: bool, extra: &[String]) -> Vec<String> {
    let mut flags: Vec<_> =
        [QUIET, FOREGROUND, if headed { &[] } else { HEADLESS }].concat().into_iter().map(String::from).collect();
    // Chromium refuses to start its sandbox as root.
    flags.extend((is_local && candor_sys::is_root()).then(|| "--no-sandbox".into()));
    flags.extend_from_slice(extra);
    // Only the last of a repeated switch counts, so these come last and include the user's.
    let lists = [
        ("--disable-features=", FEATURES_OFF, ","),
        ("--enable-features=", FEATURES_ON, ","),
        ("--js-flags=", JAVASCRIPT, " "),
    ];
    for (switch, ours, separator) in lists {
        let theirs = extra.iter().filter_map(|flag| flag.strip_prefix(switch));
        flags.push(format!("{switch}{}", ours.iter().copied().chain(theirs).collect::<Vec<_>>().join(separator)));
    }
    flags
}
