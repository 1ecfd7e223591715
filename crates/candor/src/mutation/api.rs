//! Mutants of the app's API calls: an endpoint fails, or answers with nothing in it.

use candor_core::mutation::result::{Mutant, Operator};
use serde_json::{Value, json};
use url::Url;

/// Such as `GET /api/orders/*`. Calls that differ only in their query, or in an id, go to one endpoint.
pub fn endpoint(method: &str, url: &Url) -> String {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|rest| rest.parse::<u8>().is_ok());
    let is_id = |part: &str| part.contains(|c: char| c.is_ascii_digit()) && !is_version(part);
    let parts: Vec<&str> = url.path().split('/').map(|part| if is_id(part) { "*" } else { part }).collect();
    format!("{method} {}", parts.join("/"))
}

pub fn failing(endpoint: &str) -> Mutant {
    let (id, description) = (format!("fail:{}", endpoint.replace(' ', ":")), format!("{endpoint} fails"));
    Mutant { id, operator: Operator::ApiFailure, description, edit: None }
}

pub fn empty(endpoint: &str) -> Mutant {
    let (id, description) = (format!("empty:{}", endpoint.replace(' ', ":")), format!("{endpoint} answers empty"));
    Mutant { id, operator: Operator::ApiEmpty, description, edit: None }
}

/// The answer with its lists emptied or, if it has none, its fields removed. `None` if that changes nothing.
pub fn emptied(body: &[u8]) -> Option<String> {
    let answer: Value = serde_json::from_slice(body).ok()?;
    let mut emptied = answer.clone();
    if !empty_lists(&mut emptied) && answer.is_object() {
        emptied = json!({});
    }
    (emptied != answer).then(|| emptied.to_string())
}

/// Says whether there were any.
fn empty_lists(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => {
            items.clear();
            true
        }
        Value::Object(fields) => fields.values_mut().map(empty_lists).filter(|&found| found).count() > 0,
        _ => false,
    }
}
