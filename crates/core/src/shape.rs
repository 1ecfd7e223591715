//! Checks on what hooks and groups return.

use serde::Deserialize;
use serde_json::Value;

use crate::{JsonObject, declaration::AdapterDeclaration, fault::Fault, ports::Started};

/// A file that an After says it wrote.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Claim {
    pub kind: String,
    pub path: String,
    pub media_type: Option<String>,
}

/// What a Before gives to the context.
pub fn given(returned: Value) -> Result<JsonObject, Fault> {
    match returned {
        Value::Object(given) => Ok(given),
        Value::Null => Ok(JsonObject::new()),
        other => {
            Err(Fault::wrong("a Before returns nothing, or an object to merge into the context")
                .actual(other.to_string()))
        }
    }
}

pub fn claims(returned: Value) -> Result<Vec<Claim>, Fault> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Claims {
        attachments: Vec<Claim>,
    }
    let invalid = |cause: &dyn std::fmt::Display| {
        Fault::wrong(format!("an After returned an invalid value: {cause}"))
            .expected("nothing, or { attachments: [{ kind, path, mediaType? }] }")
            .actual(returned.to_string())
    };
    match &returned {
        Value::Null => Ok(Vec::new()),
        Value::Object(_) => Claims::deserialize(&returned).map(|it| it.attachments).map_err(|error| invalid(&error)),
        _ => Err(invalid(&"it is not an object")),
    }
}

/// The plan was made against the declarations, so what `start` returns must be exactly those.
pub fn check_started(declared: &[AdapterDeclaration], started: &Started) -> Result<(), Fault> {
    let describe_all = |adapters: &mut dyn Iterator<Item = &AdapterDeclaration>| sorted(adapters.map(describe));
    let declared = describe_all(&mut declared.iter());
    let returned = describe_all(&mut started.adapters.iter().map(|(declaration, _)| declaration));
    if declared == returned {
        return Ok(());
    }
    Err(Fault::wrong(format!("it declares the adapters [{declared}], but `start` returned [{returned}]")).remedy(
        "Make the group's `adapters` and those that `start` returns agree in name, type, abilities and capture kinds.",
    ))
}

fn describe(adapter: &AdapterDeclaration) -> String {
    let kinds =
        adapter.capture.iter().map(|kind| format!("{}{}", kind.name, if kind.drains { " (drains)" } else { "" }));
    let abilities = sorted(adapter.abilities.iter().cloned());
    format!(
        "{} {{ type: {}, abilities: [{abilities}], capture: [{}] }}",
        adapter.name,
        adapter.interface_type,
        sorted(kinds)
    )
}

fn sorted(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    items.sort();
    items.join(", ")
}
