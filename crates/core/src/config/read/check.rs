//! Expands variables, and holds every value against the schema. Serde alone would stop at the first problem.

use serde_json::Value;

use super::{
    Environment, advice,
    tree::{Content, Node},
    variables::expand,
};
use crate::diagnostic::Diagnostic;

pub fn check(tree: &mut Node, schema: &Value, environment: Environment<'_>) -> Vec<Diagnostic> {
    let mut checker = Checker { root: schema, environment, problems: Vec::new() };
    checker.check(tree, schema, "");
    checker.problems
}

/// The plain schemas of which a value must fit one.
pub fn choices(schema: &Value) -> Vec<&Value> {
    match ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
        Some(inner) => inner.iter().flat_map(choices).collect(),
        None if schema["type"] == "null" => Vec::new(),
        None => vec![schema],
    }
}

/// None where the schema takes anything.
pub fn kind(choice: &Value) -> Option<&str> {
    choice["type"].as_str().or(choice["type"][0].as_str())
}

/// The only strings that the schema takes; none where it takes all.
pub fn words(choice: &Value) -> Vec<&str> {
    choice["enum"].as_array().into_iter().flatten().chain([&choice["const"]]).filter_map(Value::as_str).collect()
}

struct Checker<'a> {
    root: &'a Value,
    environment: Environment<'a>,
    problems: Vec<Diagnostic>,
}

impl Checker<'_> {
    /// `name` is the dotted path to the node, without the indexes of lists.
    fn check(&mut self, node: &mut Node, schema: &Value, name: &str) {
        // `inherit` has been acted on by now, as it was written.
        if name != "inherit" && !self.expand(node) {
            return;
        }
        let choices = choices(schema);
        let fitting = |content: &Content| choices.iter().copied().find(|choice| fits(content, choice));
        let Some(choice) = fitting(&node.content) else {
            match node.retyped().map(Content::Single).filter(|retyped| fitting(retyped).is_some()) {
                Some(retyped) => node.content = retyped,
                None => self.problems.push(advice::wrong_value(node, name, &choices)),
            }
            return;
        };
        for key in choice["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if node.get(key).is_none() {
                self.problems.push(advice::missing_key(node, name, key, choice));
            }
        }
        match &mut node.content {
            Content::Single(_) => {}
            Content::List(items) => items.iter_mut().for_each(|item| self.check(item, &choice["items"], name)),
            Content::Table(table) => {
                for (key, inner) in table {
                    match choice["properties"].get(key).unwrap_or(&choice["additionalProperties"]) {
                        Value::Bool(false) => {
                            self.problems.push(advice::unknown_key(inner, name, key, choice, self.root))
                        }
                        schema => self.check(inner, schema, format!("{name}.{key}").trim_start_matches('.')),
                    }
                }
            }
        }
    }

    fn expand(&mut self, node: &mut Node) -> bool {
        let Some(written) = node.text().filter(|text| text.contains("${")).map(str::to_owned) else { return true };
        match expand(&written, self.environment) {
            Ok(text) => (node.content, node.written) = (Content::Single(text.into()), Some(written)),
            Err(bad) => {
                self.problems.push(node.value.error(bad.code, bad.message).suggesting(bad.suggestion));
                // So that no later check blames the same text again.
                node.content = Content::Single(Value::Null);
            }
        }
        node.written.is_some()
    }
}

/// Looks only at the value itself, not at what it holds.
fn fits(content: &Content, choice: &Value) -> bool {
    let in_range = |number: f64| {
        choice["minimum"].as_f64().is_none_or(|least| number >= least)
            && choice["maximum"].as_f64().is_none_or(|most| number <= most)
    };
    match (kind(choice), content) {
        (None, _) | (Some("object"), Content::Table(_)) | (Some("boolean"), Content::Single(Value::Bool(_))) => true,
        (Some("array"), Content::List(items)) => items.len() as u64 >= choice["minItems"].as_u64().unwrap_or(0),
        (Some("string"), Content::Single(Value::String(text))) => {
            let words = words(choice);
            words.is_empty() || words.contains(&text.as_str())
        }
        (Some("integer"), Content::Single(Value::Number(number))) if number.is_f64() => false,
        (Some("integer" | "number"), Content::Single(Value::Number(number))) => number.as_f64().is_some_and(in_range),
        _ => false,
    }
}
