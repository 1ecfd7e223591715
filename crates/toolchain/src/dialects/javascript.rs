//! The State steps, which work on any page.

use candor_core::{
    declaration::ParameterType,
    ports::{
        Dialect, DialectStep,
        kind::{EVALUATE, PRINT},
    },
    timing::StepClass::{Action, Assertion},
};
use serde_json::json;

pub const NAME: &str = "javascript";
/// Gives the JSON of the state at a path.
pub const READ: &str = "read";

const SCRIPT: &str = concat!(include_str!("snapshot.js"), include_str!("compile.js"), include_str!("javascript.js"));
const KINDS: &[&str] = &[EVALUATE, PRINT, "expect", "equal-text", "equal-json", "satisfy", "read-text", READ];

pub struct JavaScript;

impl Dialect for JavaScript {
    fn language(&self) -> &str {
        NAME
    }

    fn steps(&self) -> Vec<DialectStep> {
        let step = |kind, class, pattern| DialectStep::new("State", kind, class, pattern);
        let expects = |kind, pattern| step(kind, Assertion, pattern).with_verb("expect");
        let captures = |kind, pattern| step(kind, Assertion, pattern).with_verb("capture");
        vec![
            step(EVALUATE, Action, "evaluate(s) {value}")
                .explained("Runs JavaScript in the page, once, and awaits it.", "evaluates 'store.reset()'"),
            DialectStep { looks_beyond_the_page: true, ..expects("expect", "expect(s) {value}") }
                .explained("Waits until the JavaScript is truthy.", "expects 'localStorage.length === 1'"),
            expects("equal-text", "expect(s) state {word} to equal {value}").escaping(str::to_owned).explained(
                "Waits until the exposed state at that path is that text.",
                "expects state model.user.name to equal \"pedro\"",
            ),
            expects("equal-json", "expect(s) state {word} to equal {json-value}").explained(
                "Waits until it is that number, boolean, null, list or object.",
                "expects state model.sizes to equal [1, 2]",
            ),
            expects("satisfy", "expect(s) state {word} to satisfy {value}").explained(
                "Waits until JavaScript about it, as `v`, is truthy.",
                "expects state model.items to satisfy 'v.length > 2'",
            ),
            captures("read-text", "capture(s) state {word} matching {regex}").explained(
                "Waits until its text matches, and binds the named groups.",
                r"captures state model.order.id matching /(?<id>\d+)/",
            ),
            captures(READ, "capture(s) the JSON of state {word} matching {regex}")
                .explained("The same for its JSON.", "captures the JSON of state model.user matching /(?<user>.+)/"),
        ]
    }

    fn source(&self, kind: &str, arguments: &[String]) -> Option<String> {
        let request = json!([kind, arguments]);
        KINDS.contains(&kind).then(|| format!("(() => {{\n{SCRIPT}\nreturn answer(...{request}) }})()"))
    }

    fn in_page(&self, source: &str) -> Option<String> {
        Some(source.to_owned())
    }
}

/// Any JSON but a string, which is a `{value}`.
pub fn json_value() -> ParameterType {
    let regex = r#"-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|\[.*\]|\{\s*(?:".*)?\}"#;
    ParameterType { name: "json-value".to_owned(), regexes: vec![regex.to_owned()], place: None }
}
