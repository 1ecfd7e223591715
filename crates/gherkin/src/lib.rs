//! Gherkin: [`parse`] text to a [`Document`], [`compile`] that to [`Pickle`]s, and [`format()`] text.
//!
//! Nothing here does I/O. A document borrows from its text, and pickles borrow from their document.

mod ast;
mod dialect;
mod error;
mod format;
pub mod limits;
mod line;
pub mod messages;
mod parser;
mod pickle;

pub use ast::*;
pub use dialect::{Dialect, KeywordType};
pub use error::ParseError;
pub use format::format;
pub use parser::parse;
pub use pickle::{Pickle, PickleStep, compile};
