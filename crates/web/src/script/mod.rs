//! The scripts that a driver runs in every document, before the page's own.

/// For an isolated world. It defines `candor.call(function, argument)` there.
pub const ISOLATED_WORLD: &str = concat!("(() => {'use strict';\n", include_str!("calls.js"), "})()");

/// For the page's own world, whose timers cannot be seen from outside. It defines no name.
pub const MAIN_WORLD: &str = concat!("(() => {'use strict';\n", include_str!("main-world.js"), "})()");
