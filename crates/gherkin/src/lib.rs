//! Gherkin: parse, compile to pickles, format.
