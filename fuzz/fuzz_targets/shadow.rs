//! The readers of what a shadow-cljs server sends. They are private to their crate, and need nothing else of it.

#![no_main]

#[path = "../../crates/toolchain/src/shadow/edn.rs"]
mod edn;
#[path = "../../crates/toolchain/src/shadow/transit.rs"]
mod transit;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (edn::read(text), transit::read(text));
    let quoted = edn::quote(text);
    assert!(edn::read(&quoted) == Ok(text.into()) && !edn::has_several_forms(&quoted));
    if let Some(keyword) = edn::keyword(text) {
        assert!(edn::read(&keyword) == Ok(keyword.as_str().into()));
    }
    let message = serde_json::json!({ text: [text, text] });
    assert_eq!(transit::read(&transit::write(&message).to_string()), Ok(message));
});
