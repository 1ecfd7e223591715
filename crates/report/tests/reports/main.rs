//! The reporters, on made-up events and results.

mod console;
mod diagnostics;
mod files;
mod sample;
