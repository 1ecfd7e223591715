//! The types, ports and pure decisions that the rest of Candor shares. No I/O and no clock.

pub mod address;
pub mod argument;
pub mod body;
pub mod capture;
pub mod config;
pub mod costume;
pub mod declaration;
pub mod diagnostic;
pub mod event;
pub mod fault;
mod glossary;
pub mod locator;
pub mod merge;
pub mod mutation;
pub mod pattern;
mod phrase;
pub mod plan;
pub mod planner;
pub mod ports;
pub mod registry;
pub mod result;
pub mod schedule;
pub mod secrets;
pub mod shape;
pub mod staleness;
pub mod tags;
pub mod timing;
pub mod verdict;
mod vocabulary;
pub mod watch;

pub use glossary::Catalogue;
pub use phrase::{first_person, keys::spell_chord};

/// A JSON object: adapter options, and the user's part of a scenario's context.
pub type JsonObject = serde_json::Map<String, serde_json::Value>;
