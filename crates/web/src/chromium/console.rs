//! Console messages and uncaught errors, as text.

use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use super::message::Event;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thrown {
    pub exception_id: u64,
    /// `Uncaught`, or `Uncaught (in promise)`.
    text: String,
    exception: Option<Object>,
    url: Option<String>,
    line_number: u64,
}

/// A value in the page, as far as the browser describes it unasked.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    r#type: String,
    subtype: Option<String>,
    value: Value,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Preview {
    overflow: bool,
    properties: Vec<Property>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Property {
    name: String,
    value: String,
}

pub fn thrown(event: &Event<'_>) -> Option<Thrown> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Params {
        exception_details: Thrown,
    }
    event.named::<Params>("Runtime.exceptionThrown").map(|params| params.exception_details)
}

/// What the browser's own console would show for an event, after its level.
pub fn line(event: &Event<'_>) -> Option<String> {
    #[derive(Deserialize)]
    struct Called {
        r#type: String,
        args: Vec<Object>,
    }
    #[derive(Deserialize)]
    struct Logged {
        entry: Entry,
    }
    #[derive(Deserialize)]
    struct Entry {
        level: String,
        text: String,
        url: Option<String>,
    }

    if let Some(Called { r#type: level, args }) = event.named("Runtime.consoleAPICalled") {
        Some(format!("[{level}] {}", formatted(&args)))
    } else if let Some(Logged { entry }) = event.named("Log.entryAdded") {
        let place = entry.url.map(|url| format!(" ({url})")).unwrap_or_default();
        (entry.level != "verbose").then(|| format!("[{}] {}{place}", entry.level, entry.text))
    } else {
        thrown(event).map(|thrown| format!("[error] {thrown}"))
    }
}

/// Fills `%s` and its kin in the first argument from the others, as a console does.
fn formatted(args: &[Object]) -> String {
    let mut args = args.iter().map(Object::to_string);
    let first = args.next().unwrap_or_default();
    let mut pieces = first.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| args.next()).flatten() {
            Some(_style) if piece.starts_with('c') => text += &piece[1..],
            Some(value) => text.extend([&value, &piece[1..]]),
            None => text.extend(["%", piece]),
        }
    }
    args.fold(text, |text, arg| text + " " + &arg)
}

impl fmt::Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.exception.as_ref().map(|exception| format!(" {exception}")).unwrap_or_default();
        write!(f, "{}{what}", self.text)?;
        match &self.url {
            Some(url) if !what.contains("\n    at ") => write!(f, "\n    at {url}:{}", self.line_number + 1),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.value, &self.preview, self.subtype.as_deref()) {
            (Value::String(text), ..) => f.write_str(text),
            (_, Some(preview), subtype @ (None | Some("array"))) => {
                let is_array = subtype.is_some();
                let shown = preview.properties.iter().map(|Property { name, value }| {
                    // The browser cuts the middle out of a long string, and half a secret could not be masked.
                    let value = if value.contains('…') { "…" } else { value };
                    if is_array { value.to_owned() } else { format!("{name}: {value}") }
                });
                let items = shown.chain(preview.overflow.then(|| "…".to_owned())).collect::<Vec<_>>().join(", ");
                if is_array { write!(f, "[{items}]") } else { write!(f, "{{{items}}}") }
            }
            _ if self.r#type == "undefined" => f.write_str("undefined"),
            (value, ..) => f.write_str(self.description.as_deref().unwrap_or(&value.to_string())),
        }
    }
}
