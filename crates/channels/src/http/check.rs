//! Assertions and bindings on a response. A response does not change, so none of them waits.

use candor_core::{fault::Fault, pattern::Pattern, ports::StepCall};
use serde_json::Value;
use serde_json_path::JsonPath;

use super::request::Response;
use crate::{excerpt, table::bind_match};

pub enum Check<'a> {
    Status(i64),
    Contains(Part<'a>, &'a str),
    Matches(Part<'a>, &'a Pattern),
    JsonEquals(&'a str, &'a str),
    JsonLength(&'a str, i64),
    JsonAbsent(&'a str),
}

pub enum Part<'a> {
    Status,
    Header(&'a str),
    Body,
    Json(&'a str),
}

impl Check<'_> {
    pub async fn apply(&self, response: &Response, call: &StepCall) -> Result<(), Fault> {
        let (holds, expected, actual) = match self {
            Self::Status(status) => {
                let actual = format!("status {} {}", response.status.as_u16(), response.body);
                (i64::from(response.status.as_u16()) == *status, format!("status {status}"), actual)
            }
            Self::Contains(part, text) => {
                let actual = part.text(response)?;
                if text.is_empty() {
                    return Err(Fault::wrong("the text to look for is empty, and everything contains that")
                        .remedy("To check for an empty body, use: captures the body matching /^$/"));
                }
                (actual.contains(text), format!("{part} containing '{text}'"), actual)
            }
            Self::Matches(part, regex) => {
                let actual = part.text(response)?;
                (bind_match(regex, &actual, call).await?, format!("{part} matching {regex}"), actual)
            }
            Self::JsonEquals(path, expected) => {
                let actual = require_or_none_of_many(response, path)?;
                let holds =
                    actual.as_str() == Some(expected) || expected.parse().is_ok_and(|json| is_same(&json, &actual));
                (holds, format!("{path} equal to {expected}"), actual.to_string())
            }
            Self::JsonLength(path, count) => {
                let actual = require_or_none_of_many(response, path)?;
                let length = actual.as_array().map(|items| items.len() as i64);
                let counted = length.map_or("no array".to_owned(), |length| format!("{length} items"));
                (length == Some(*count), format!("{path} with {count} items"), format!("{counted}: {actual}"))
            }
            Self::JsonAbsent(path) => {
                let actual = find(response, path)?;
                (actual.is_none(), format!("nothing at {path}"), actual.unwrap_or_default().to_string())
            }
        };
        if holds { Ok(()) } else { Err(mismatch(response, expected, &actual)) }
    }

    /// Of one that holds: whether it would hold for nearly any other JSON too.
    pub fn holds_by_absence(&self, response: &Response) -> bool {
        match self {
            Self::JsonAbsent(path) | Self::JsonEquals(path, _) | Self::JsonLength(path, _) => {
                matches!(find(response, path), Ok(None))
            }
            Self::Status(_) | Self::Contains(..) | Self::Matches(..) => false,
        }
    }
}

impl Part<'_> {
    fn text(&self, response: &Response) -> Result<String, Fault> {
        match self {
            Self::Status => Ok(response.status.as_u16().to_string()),
            Self::Body => Ok(response.body.clone()),
            Self::Json(path) => {
                require(response, path).map(|json| json.as_str().map_or_else(|| json.to_string(), str::to_owned))
            }
            Self::Header(name) => {
                let values: Vec<_> =
                    response.headers.get_all(*name).iter().map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
                let names: Vec<_> = response.headers.keys().map(|name| name.as_str()).collect();
                let missing = || mismatch(response, self.to_string(), &format!("only {}", names.join(", ")));
                if values.is_empty() { Err(missing()) } else { Ok(values.join(", ")) }
            }
        }
    }
}

impl std::fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Status => write!(f, "a status"),
            Self::Header(name) => write!(f, "the header {name}"),
            Self::Body => write!(f, "a body"),
            Self::Json(path) => write!(f, "{path}"),
        }
    }
}

fn require(response: &Response, path: &str) -> Result<Value, Fault> {
    find(response, path)?
        .ok_or_else(|| mismatch(response, format!("a value at {path}"), &format!("nothing there in {}", response.body)))
}

/// A filter that lets nothing through gives an empty array.
fn require_or_none_of_many(response: &Response, path: &str) -> Result<Value, Fault> {
    if is_plural(path) {
        Ok(find(response, path)?.unwrap_or(Value::Array(Vec::new())))
    } else {
        require(response, path)
    }
}

/// A path that can find several values, with a wildcard, slice, filter or `..`, always gives an array of them.
fn find(response: &Response, path: &str) -> Result<Option<Value>, Fault> {
    let root = if path.starts_with('$') {
        ""
    } else if path.starts_with(['[', '.']) {
        "$"
    } else {
        "$."
    };
    let parsed = JsonPath::parse(&format!("{root}{path}"))
        .map_err(|error| Fault::wrong(format!("'{path}' is not a JSONPath: {error}")))?;
    let body: Value = response
        .body
        .trim_start_matches('\u{feff}')
        .parse()
        .map_err(|_| mismatch(response, "JSON".to_owned(), &response.body))?;
    let found = parsed.query(&body).all();
    Ok(found
        .first()
        .map(|&first| if is_plural(path) { found.iter().copied().cloned().collect() } else { first.clone() }))
}

fn is_plural(path: &str) -> bool {
    let outside_quotes: String = path.split(['\'', '"']).step_by(2).collect();
    outside_quotes.contains(['*', '?', ':', ',']) || outside_quotes.contains("..")
}

/// As `==`, but 1 and 1.0 are one number.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}

fn mismatch(response: &Response, expected: String, actual: &str) -> Fault {
    Fault::wrong(format!("the response to {} ({}) is not as expected", response.request, response.status))
        .expected(expected)
        .actual(excerpt(actual))
}
