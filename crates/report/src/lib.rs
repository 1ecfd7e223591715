//! Candor's reports. [`Console`] and [`EventLog`] follow a run as it happens; the `write_` functions take a
//! finished result, be it that of one run or of merged shards.

mod account;
mod console;
mod diagnostic;
mod evidence;
mod excerpt;
mod findings;
mod html;
mod json;
mod junit;
mod messages;
mod mutation;
mod page;
mod plain;
mod summary;
mod text;

pub use console::{Console, ConsoleOptions};
pub use diagnostic::render_diagnostic;
pub use html::write_html;
pub use json::{EventLog, write_json};
pub use junit::write_junit;
pub use messages::write_messages;
pub use mutation::{
    MutationProgress, render_mutation, write_mutation_html, write_mutation_json, write_mutation_schema,
};
pub use plain::{render_ending, render_failure};
pub use text::harmless_lines;
