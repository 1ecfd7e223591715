//! What the names in a step stand for: the project's subjects, intents and macros.

mod catalogue;
mod check;
mod intents;
mod locator;
pub(crate) mod macros;
mod subjects;

pub use catalogue::Catalogue;
pub(crate) use check::check;
pub(crate) use intents::{check_object, location};
pub(crate) use locator::locator;
pub(crate) use subjects::Subjects;
