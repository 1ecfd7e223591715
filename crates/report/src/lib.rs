//! Candor's reports. [`Console`] and [`EventLog`] follow a run as it happens; the `write_` functions take a
//! finished result, be it that of one run or of merged shards.

mod console;
mod diagnostic;
mod excerpt;
mod findings;
mod json;
mod page;
mod summary;
mod text;

pub use console::{Console, ConsoleOptions};
pub use diagnostic::render_diagnostic;
pub use json::{EventLog, write_json};
