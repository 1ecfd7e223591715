//! Parsing, compiling and formatting never panic, and formatting loses nothing.

#![no_main]

#[path = "../../crates/gherkin/tests/gherkin/laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|source: &str| laws::check(source));
