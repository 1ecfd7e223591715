//! What a plan holds that no report shows: arguments, locators, timing and interfaces.

mod meaning;
mod properties;
mod support;
mod tags;
mod wiring;
