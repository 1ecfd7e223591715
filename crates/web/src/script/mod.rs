//! The scripts that a driver runs in every document, before the page's own.

/// Joins files into one function's body, so that they share a scope and define no global name.
macro_rules! script {
    ($($file:literal),+ $(; $last:literal)?) => {
        concat!("(() => {'use strict';\n", include_str!("between-worlds.js"), ";\n", $(include_str!($file), ";\n",)+ $($last,)? "})()")
    };
}

/// The files that read a page, which need no others, and then those given.
macro_rules! reading_and {
    ($($rest:tt)+) => {
        script!(
            "look.js", "quiet.js", "tree.js", "clipping.js", "visibility.js", "text.js", "spelling.js",
            "roles.js", "names.js", "locate.js", "explain.js", "controls.js", "conditions.js", $($rest)+
        )
    };
}

/// For an isolated world. It defines `candor.call(function, argument)` and `candor.chosen()` there.
pub const ISOLATED_WORLD: &str = reading_and!(
    "closed-roots.js",
    "guard.js",
    "aim.js",
    "forms.js",
    "frames.js",
    "transfer.js",
    "insert.js",
    "clipboard.js",
    "settle.js",
    "absence.js",
    "calls.js"
);

/// It meets nothing in a document that has not had [`FIRST_OUTLINE`].
pub(crate) const OUTLINE: &str = "outline";
pub(crate) const FIRST_OUTLINE: &str = "firstOutline";

/// The function that serves a call in that world, given the call's name and its argument. Only a live session asks
/// for an outline, so the first in each document brings its code, and no page load pays for it.
pub fn caller(name: &str) -> &'static str {
    const OUTLINING: &str = concat!(
        "(_, argument) => (candor.outline ??= ",
        reading_and!("outline-names.js", "outline.js"; "return outline"),
        ")(argument)"
    );
    match name {
        FIRST_OUTLINE => OUTLINING,
        OUTLINE => "(_, argument) => candor.outline?.(argument) ?? { met: null }",
        _ => "(name, argument) => candor.call(name, argument)",
    }
}

/// Functions for that world, for drivers that can pass only text and have no input method.
pub(crate) const INSERT: &str = "(text) => candor.insertText(text)";
pub(crate) const STRINGIFY: &str =
    "(value) => JSON.stringify(value, (_, each) => (typeof each === 'string' ? each.toWellFormed() : each))";

/// For the page's own world, whose timers cannot be seen from outside. Its one name is the probe's, `__candor__`.
pub const MAIN_WORLD: &str = script!("main-world.js", "main-world-hooks.js", "clipboard-api.js", "probe.js");

/// The part of that which also serves a driver that can run no script before the page's.
pub(crate) const CLIPBOARD_API: &str = script!("clipboard-api.js");

/// For the page's own world, in a trial of `candor mutate`.
pub(crate) const TRIAL: &str = script!("integrity.js", "pending.js");

/// For the page's own world, where the interface sets a `clock`.
pub fn stopped_clock(crate::options::Clock(time): crate::options::Clock) -> String {
    format!("(() => {{'use strict';\n{}\nstopClock({time}) }})()", include_str!("clock.js"))
}
