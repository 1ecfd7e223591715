//! Says what is wrong with a setting, and what was probably meant.

use serde_json::Value;

use super::{
    check::{choices, kind, words},
    tree::{Content, Node},
};
use crate::diagnostic::{Diagnostic, nearest};

pub fn unknown_key(node: &Node, table: &str, key: &str, schema: &Value, root: &Value) -> Diagnostic {
    let known: Vec<&str> = properties(schema).map(|(key, _)| key.as_str()).collect();
    let plain = key.replace('_', "-");
    let near = nearest(&plain, known.iter().copied());
    let mut homes = Vec::new();
    find_homes(&plain, root, "", &mut homes);
    let suggestion = match near {
        _ if matches!(key, "retry" | "retries") => {
            "Candor never retries, because a pass on the second try hides a fault; `--repeat N` hunts flakes".to_owned()
        }
        Some(near) => format!("did you mean `{near}`?"),
        None if !homes.is_empty() => format!("it belongs {}", homes.join(" or ")),
        None => format!("the keys here are {}", known.join(", ")),
    };
    let within = if table.is_empty() { String::new() } else { format!(" in `{table}`") };
    node.key.error("unknown-key", format!("unknown key `{key}`{within}")).suggesting(suggestion)
}

pub fn missing_key(node: &Node, table: &str, key: &str, schema: &Value) -> Diagnostic {
    let wanted = describe_all(&choices(&schema["properties"][key]));
    node.key.error("missing-key", format!("`{table}` needs `{key}`")).suggesting(format!("add `{key}`: {wanted}"))
}

pub fn wrong_value(node: &Node, name: &str, choices: &[&Value]) -> Diagnostic {
    let found = match (&node.written, &node.content) {
        // The variable's value may be a secret.
        (Some(written), _) => format!("what {written:?} expands to"),
        (_, Content::Single(Value::Null)) => "a number out of range".to_owned(),
        (_, Content::Single(value)) => value.to_string(),
        (_, Content::List(items)) => if items.is_empty() { "an empty list" } else { "a list" }.to_owned(),
        (_, Content::Table(_)) => "a table".to_owned(),
    };
    let message = format!("`{name}` takes {}, not {found}", describe_all(choices));
    let suggestion = choices.iter().filter(|_| node.written.is_none()).find_map(|choice| repair(node, name, choice));
    node.value.error("wrong-value", message).suggesting(suggestion)
}

pub fn for_syntax(line: &str, message: &str) -> Option<String> {
    let advice = if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes: \" or '"
    } else if line.contains(|c: char| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))) {
        "this line has a no-break or invisible space; type a plain one in its place"
    } else if message.contains("carriage return") {
        "save the file with LF or CRLF line endings"
    } else if line.starts_with("```") {
        "remove the Markdown fence around the settings"
    } else if message.contains("escape") || message.contains("unicode") {
        "put text with backslashes in single quotes, or double each backslash"
    } else if message.contains("duplicate key") {
        "give each key and each [table] once; hooks, groups and macros repeat with double brackets, as [[hook]]"
    } else {
        return None;
    };
    Some(advice.to_owned())
}

fn repair(node: &Node, name: &str, choice: &Value) -> Option<String> {
    let unquoted = node.text().and_then(|text| text.parse::<Value>().ok());
    match (kind(choice)?, &node.content) {
        ("array", Content::Table(_)) if choice["items"]["type"] == "object" => {
            Some(format!("write `[[{name}]]`, with double brackets"))
        }
        ("array", Content::Single(Value::String(text))) if choice["minItems"] == 1 => {
            Some(format!("a command is a list of words, never shell text: {}", as_command(text)))
        }
        ("array", Content::Single(text @ Value::String(_))) if choice["items"]["type"] == "string" => {
            Some(format!("write `[{text}]`"))
        }
        ("object", Content::List(_)) if choice["required"][0] == "command" => {
            Some(format!("write `{{ command = {} }}`", node.to_json(false)))
        }
        ("object", Content::Single(Value::String(text))) if choice["required"][0] == "command" => {
            Some(format!("write `{{ command = {} }}`", as_command(text)))
        }
        ("object", Content::Single(text @ Value::String(_))) if choice["properties"]["css"].is_object() => {
            Some(format!("say what kind of locator it is, such as `{{ css = {text} }}`"))
        }
        ("integer", _) if unquoted.as_ref().is_some_and(Value::is_u64) => Some("remove the quotes".to_owned()),
        ("boolean", _) if unquoted.as_ref().is_some_and(Value::is_boolean) => Some("remove the quotes".to_owned()),
        ("string", Content::Single(Value::String(text))) => {
            nearest(text, words(choice)).map(|word| format!("did you mean {word:?}?"))
        }
        ("string", Content::Single(value)) if words(choice).is_empty() => Some(format!("write \"{value}\"")),
        _ => None,
    }
}

fn as_command(text: &str) -> String {
    let needs_shell = text.contains(['|', '&', ';', '<', '>', '$', '\'', '"', '*', '=']);
    let words = if needs_shell { vec!["sh", "-c", text] } else { text.split_whitespace().collect() };
    format!("{words:?}")
}

fn describe_all(choices: &[&Value]) -> String {
    choices.iter().map(|choice| describe(choice)).collect::<Vec<_>>().join(" or ")
}

fn describe(choice: &Value) -> String {
    let words: Vec<String> = words(choice).iter().map(|word| format!("{word:?}")).collect();
    let bound = |word: &str, key: &str| choice.get(key).map(|limit| format!(" {word} {limit}")).unwrap_or_default();
    match kind(choice) {
        _ if !words.is_empty() => words.join(" or "),
        Some("integer") => format!("a whole number{}{}", bound("from", "minimum"), bound("to", "maximum")),
        Some("boolean") => "true or false".to_owned(),
        Some("object") => "a table".to_owned(),
        Some("array") if choice["minItems"] == 1 => "a list of a program and its arguments".to_owned(),
        Some("array") => format!("a list of {}s", describe(&choice["items"]).trim_start_matches("a ")),
        other => format!("a {}", other.unwrap_or("value")),
    }
}

/// Every table that takes the key. `path` is the dotted name of the table that `schema` describes.
fn find_homes(key: &str, schema: &Value, path: &str, homes: &mut Vec<String>) {
    for choice in choices(schema) {
        let (table, header) = match kind(choice) {
            Some("array") => (&choice["items"], format!("under [[{path}]]")),
            _ if path.is_empty() => (choice, "at the top of the file, before any [table]".to_owned()),
            _ => (choice, format!("under [{path}]")),
        };
        if table["properties"].get(key).is_some() {
            homes.push(header);
        }
        let named = table.get("additionalProperties").filter(|inner| inner.is_object()).map(|inner| ("NAME", inner));
        for (name, inner) in properties(table).map(|(name, inner)| (name.as_str(), inner)).chain(named) {
            find_homes(key, inner, format!("{path}.{name}").trim_start_matches('.'), homes);
        }
    }
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}
