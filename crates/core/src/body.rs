//! The body of a request or response, as a step writes it.

use std::collections::BTreeMap;

use crate::{
    argument::{Template, fill_known},
    fault::Fault,
};

pub const FORM: &str = "application/x-www-form-urlencoded";
const JSON: &str = "application/json";

pub struct Body {
    pub media_type: String,
    pub text: String,
}

impl Body {
    pub fn plain(text: &str) -> Self {
        Self { media_type: media_type_of(None, text), text: text.to_owned() }
    }

    /// From a value on the step's own line.
    pub fn inline(
        value: &Template,
        declared: Option<&str>,
        bindings: &BTreeMap<String, String>,
    ) -> Result<Self, Fault> {
        let media_type = media_type_of(declared, &value.resolve_escaping(bindings, str::to_owned)?);
        Ok(Self { text: value.resolve_escaping(bindings, escaper(&media_type))?, media_type })
    }

    /// From a doc string and the type that follows its opening quotes.
    pub fn filled(content: &str, declared: Option<&str>, bindings: &BTreeMap<String, String>) -> Self {
        let media_type = media_type_of(declared, content);
        let escape = escaper(&media_type);
        Self { text: fill_known(content, |name| bindings.get(name).map(|value| escape(value))), media_type }
    }
}

fn media_type_of(declared: Option<&str>, text: &str) -> String {
    match declared {
        Some(whole) if whole.contains('/') => whole,
        Some("json") => JSON,
        Some("html") => "text/html; charset=utf-8",
        Some("xml") => "application/xml",
        None if text.trim_start().starts_with(['{', '[']) => JSON,
        _ => "text/plain; charset=utf-8",
    }
    .to_owned()
}

/// Keeps a binding text, whatever it holds.
fn escaper(media_type: &str) -> fn(&str) -> String {
    match media_type {
        json if json.contains("json") => |text| {
            let quoted = serde_json::Value::from(text).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        },
        markup if markup.contains("xml") || markup.contains("html") => |text| {
            text.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace('"', "&quot;")
                .replace('\'', "&apos;")
        },
        form if form.starts_with(FORM) => |text| form_urlencoded::byte_serialize(text.as_bytes()).collect(),
        _ => str::to_owned,
    }
}
