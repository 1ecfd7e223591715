//! Reading a step never panics or hangs, and a refusal always says why.
//! The input's first line is the step. Any further lines are the patterns to read it with.

#![no_main]

use std::sync::LazyLock;

use candor_core::{config::Config, planner::read_step};
use serde_json::json;

const PATTERNS: &[&str] = &[
    "{subject} opens {location}",
    "{subject} clicks {element}",
    "{subject} fills {element} with {value}",
    "{subject} captures {element} matching {regex}",
    "{subject} presses {key}",
    "{subject} waits {duration}",
    "{int} cat(s)/dog(s) weigh {float} {word} {}",
];

static GLOSSARY: LazyLock<Config> = LazyLock::new(|| {
    let config = json!({
        "subjects": { "user": { "instances": ["ana", "bo"] }, "admin": {} },
        "intents": {
            "Feed": { "location": "/", "collections": { "post": { "intent": "Post" } } },
            "Post": {
                "root": { "css": ".post" },
                "elements": { "author": { "role": "link", "name": "Author" } },
                "collections": { "reply": { "intent": "Post" } },
            },
        },
        "macro": [
            { "step": "{who} posts {text}", "steps": ["{who} opens Feed", "{who} fills Post.author with {text}"] },
            { "step": "{who} repeats {text}", "steps": ["{who} posts {text}", "{who} posts `{text}!`"] },
        ],
    });
    serde_json::from_value(config).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.lines();
    let text = lines.next().unwrap_or_default();
    let own: Vec<_> = lines.collect();
    for config in [&Config::default(), &GLOSSARY] {
        match read_step(if own.is_empty() { PATTERNS } else { &own }, config, text) {
            Ok(steps) => {
                assert!(!steps.is_empty());
                for argument in steps.iter().flat_map(|step| &step.bound.arguments) {
                    let _ = argument.resolve(&mut |name| Ok(format!("({name}\\")));
                }
            }
            Err(problems) => assert!(problems.iter().any(|problem| problem.is_error() && !problem.message.is_empty())),
        }
    }
});
