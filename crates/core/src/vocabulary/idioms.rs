//! What people write who know other tools, and how it is said here.

use std::sync::LazyLock;

use regex::Regex;

use crate::phrase::first_person;

/// What follows the subject, and its translation. `VALUE` is a quoted text or a binding.
const IDIOMS: [(&str, &str); 17] = [
    (
        "(?:go(?:es)? to|visits?|navigates? to|browses? to|opens?|am on|is on)(?: the (?:page|url))? (VALUE)",
        "opens the browser to $1",
    ),
    ("reloads?(?: the page)?", "refreshes the page"),
    ("(?:clicks?|press(?:es)?|taps?)(?: on)? (VALUE)", "clicks the $1 button"),
    ("follows? (VALUE)", "clicks the $1 link"),
    ("(?:press(?:es)?|taps?|follows?)(?: on)? (the .+)", "clicks $1"),
    ("fills?(?: in)? (VALUE) with (.+)", "fills the $1 field with $2"),
    ("(?:types?|enters?) (VALUE) (?:into|in) (VALUE)", "fills the $2 field with $1"),
    ("(?:types?|enters?) (VALUE) (?:into|in) (.+)", "fills $2 with $1"),
    ("selects? (VALUE) from (VALUE)", "selects $1 from the $2 field"),
    ("(check|uncheck)s? (VALUE)", "${1}s the $2 checkbox"),
    ("(?:sees?|can see) (.+)", "should see $1"),
    ("(?:do(?:es)?(?: not|n't)|cannot|can't|shouldn't) see (.+)", "should not see $1"),
    ("should see (VALUE) (?:in|within|inside) (.+)", "should see $2 with text $1"),
    ("should not see (VALUE) (?:in|within|inside) (.+)", "should not see {text $1} in $2"),
    ("should not see (.+) with text (VALUE)", "should not see $1 containing $2"),
    (r"should see (\d+) (\w+)s", "should see $1 the $2 elements"),
    ("should be redirected to (VALUE)", "should be on $1"),
];

static COMPILED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let value = r#"'[^']*'|"[^"]*"|`[^`]*`|\{\w+\}"#;
    let compile = |idiom: &str| Regex::new(&format!("^{}$", idiom.replace("VALUE", value))).expect("a valid regex");
    IDIOMS.iter().map(|&(idiom, translation)| (compile(idiom), translation)).collect()
});

/// Texts that may say the same. Whether one of them is a step is for the caller to find out.
pub fn translations(text: &str) -> Vec<String> {
    let text = text.strip_prefix("the ").or_else(|| text.strip_prefix("The ")).unwrap_or(text);
    let interface = if text.starts_with('[') { text.find("] ").map_or(0, |at| at + 2) } else { 0 };
    let (interface, text) = text.split_at(interface);
    let Some((subject, said)) = text.split_once(' ') else { return Vec::new() };
    let translated = COMPILED.iter().filter(|(idiom, _)| idiom.is_match(said));
    let translated = translated.map(|(idiom, translation)| idiom.replace(said, *translation));
    let conjugated = translated.chain([said.into()]).filter_map(|said| {
        let (verb, rest) = said.split_once(' ')?;
        let verb = if subject == "I" { first_person(verb) } else { verb.to_owned() };
        Some(format!("{interface}{subject} {verb} {rest}"))
    });
    conjugated.collect()
}
