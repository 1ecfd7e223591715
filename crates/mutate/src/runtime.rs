//! The script that runs before the app's own, and what it tells.

use serde::Deserialize;

const SOURCE: &str = include_str!("runtime.js");
const READING: &str = include_str!("reading.js");
const LEAST_LOOPS: u64 = 100_000;
const LOOP_MARGIN: u64 = 100;

#[derive(Clone, Copy, Default)]
pub struct Switch<'a> {
    /// The id of the mutant that is on.
    pub active: Option<&'a str>,
    /// The largest [`Signal::loops`] of a run with none on.
    pub baseline_loops: u64,
}

/// With no mutant on, each is told once a document, in a microtask. With one on, only that is told, before it runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Signal {
    pub reached: Vec<String>,
    /// Those that were reached with no proof that they would have changed nothing. Only with no mutant on.
    pub infected: Vec<String>,
    /// The most turns of loops, or runs of one mutant, in the document so far. Told when it has doubled.
    pub loops: u64,
    /// Since the mutant first ran, the page has looped a hundred times as much as it should. From now on it throws.
    pub endless: bool,
}

impl Signal {
    pub fn parse(message: &str) -> Option<Self> {
        serde_json::from_str(message).ok()
    }
}

/// A script for the main world of each frame, or for a worker. `send` is a JavaScript expression for the function
/// that takes each [`Signal`], as a string.
pub fn runtime(switch: &Switch, send: &str) -> String {
    let limit = switch.baseline_loops.saturating_mul(LOOP_MARGIN).max(LEAST_LOOPS);
    let (reading, reader) = if switch.active.is_none() { (READING, "reader") } else { ("", "null") };
    let (source, active) = ([SOURCE, reading].concat().replace("export ", ""), serde_json::Value::from(switch.active));
    format!("(() => {{\n{source}\nstart({active}, {limit}, {send}, {reader})\n}})();")
}
