//! A tool's result, kept short: whoever reads it pays for each word.

use candor_core::{JsonObject, diagnostic::Diagnostic, secrets::Masker};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Value, json};

use crate::live::Problems;

/// Of each list that can be long. A count stands for the rest.
pub const MOST_LISTED: usize = 20;

#[derive(Default)]
pub struct Answer {
    fields: JsonObject,
    /// A field that reads better as it is than as a JSON string.
    prose: Option<(&'static str, String)>,
    image: Option<ContentBlock>,
    diagnostics: Problems,
    is_error: bool,
}

impl Answer {
    /// `fields` is a struct or a map.
    pub fn of(fields: impl Serialize) -> Self {
        let fields = if let Value::Object(fields) = json!(fields) { fields } else { JsonObject::new() };
        Self { fields, ..Self::default() }
    }

    pub fn refusal(diagnostics: Problems) -> Self {
        Self::default().noting(diagnostics).failed_if(true)
    }

    pub fn image(image: ContentBlock) -> Self {
        Self { image: Some(image), ..Self::default() }
    }

    pub fn with_prose(self, key: &'static str, text: String) -> Self {
        Self { prose: Some((key, text)), ..self }
    }

    pub fn noting(mut self, diagnostics: Problems) -> Self {
        self.diagnostics.extend(diagnostics);
        self
    }

    /// A client that looks no further must not take a red result for a green one.
    pub fn failed_if(self, is_error: bool) -> Self {
        Self { is_error, ..self }
    }

    /// `untold` is what has happened beside the call. An error there, a hook that failed, fails it too.
    pub fn into_result(mut self, untold: Problems, masker: &Masker) -> CallToolResult {
        self.is_error |= untold.iter().any(Diagnostic::is_error);
        self.diagnostics.splice(..0, untold);
        self.diagnostics.sort_by_key(|it| std::cmp::Reverse(it.severity));
        let diagnostics = self.diagnostics.iter().map(|it| json!(it));
        add_list(&mut self.fields, "diagnostics", diagnostics, MOST_LISTED);
        let mut fields = Value::Object(masker.mask(self.fields));
        drop_nulls(&mut fields);

        let has_fields = fields.as_object().is_some_and(|fields| !fields.is_empty());
        let mut content: Vec<_> = has_fields.then(|| ContentBlock::text(fields.to_string())).into_iter().collect();
        if let Some((key, text)) = self.prose {
            let text = masker.mask_text(&text);
            fields[key] = json!(text);
            content.push(ContentBlock::text(text));
        }
        let is_structured = self.image.is_none();
        content.extend(self.image);
        let mut result = if self.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) };
        result.structured_content = is_structured.then_some(fields);
        result
    }
}

/// Adds nothing for no items, and `KEY_left_out` for too many.
pub fn add_list(fields: &mut JsonObject, key: &str, mut items: impl Iterator<Item = Value>, most: usize) {
    let listed: Vec<Value> = items.by_ref().take(most).collect();
    if !listed.is_empty() {
        fields.insert(key.to_owned(), listed.into());
    }
    if let left_out @ 1.. = items.count() {
        fields.insert(format!("{key}_left_out"), left_out.into());
    }
}

/// What an app answered is left as it is.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|key, value| {
            let is_the_apps = key == "value" || key == "saw";
            if !is_the_apps {
                drop_nulls(value);
            }
            is_the_apps || !value.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
