//! The JSON Schema of `candor.toml`. Files are checked against it, so editors and Candor cannot disagree.

use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

use super::Config;
use crate::declaration::{Declarations, OptionRules};

/// One day. JavaScript's timers fire at once when given much more.
const MAX_MILLISECONDS: u64 = 86_400_000;

/// For editors: with the adapters' and toolchains' own keys, and with `${VAR}` allowed wherever a single value is.
pub fn schema(declared: &Declarations) -> Value {
    let mut schema = expanded_schema();
    let interface = &mut schema["properties"]["interfaces"]["additionalProperties"]["properties"];
    add_options(interface, declared.adapters.iter().filter_map(|it| it.options));
    let toolchain = &mut schema["properties"]["toolchain"]["properties"];
    add_options(toolchain, declared.toolchains.iter().filter_map(|it| it.options));
    let mut schema = Schema::try_from(schema).expect("a schema is an object");
    schemars::transform::Transform::transform(&mut RecursiveTransform(drop_nulls), &mut schema);
    allow_variables(&mut schema);
    schema.insert("title".to_owned(), "candor.toml".into());
    schema.to_value()
}

fn add_options(properties: &mut Value, all_rules: impl Iterator<Item = OptionRules>) {
    for rules in all_rules {
        let options = (rules.schema)();
        for (key, option) in options["properties"].as_object().into_iter().flatten() {
            let option = inline(option, &options);
            properties[key] = match properties[key].take() {
                Value::Null => option,
                other if other == option => option,
                other => json!({ "anyOf": [other, option] }),
            };
        }
    }
}

/// What holds once variables are expanded. It has no `$ref`.
pub(super) fn expanded_schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let generator = settings.with_transform(RecursiveTransform(bound_times)).into_generator();
    generator.into_root_schema_for::<Config>().to_value()
}

fn bound_times(schema: &mut Schema) {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (key, time) in properties.into_iter().flatten().filter(|(key, _)| key.ends_with("-ms")) {
        // A deadline of 0 means "look once"; nothing can be done within a timeout of 0.
        time["minimum"] = u8::from(key != "deadline-ms").into();
        time["maximum"] = MAX_MILLISECONDS.into();
    }
}

fn inline(schema: &Value, root: &Value) -> Value {
    match schema {
        Value::Array(items) => items.iter().map(|item| inline(item, root)).collect(),
        Value::Object(object) => {
            let target = schema["$ref"].as_str().and_then(|pointer| root.pointer(pointer.trim_start_matches('#')));
            let entries = target.and_then(Value::as_object).into_iter().flatten().chain(object);
            entries.filter(|(key, _)| *key != "$ref").map(|(key, value)| (key.clone(), inline(value, root))).collect()
        }
        other => other.clone(),
    }
}

/// TOML has no null, and its editors know none of Rust's number formats.
fn drop_nulls(schema: &mut Schema) {
    schema.remove("format");
    if schema.get("default").is_some_and(|default| default.is_null() || default.is_object()) {
        schema.remove("default");
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            let only = only.clone();
            schema.insert("type".to_owned(), only);
        }
    }
    for key in ["anyOf", "enum"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| !choice.is_null() && choice["type"] != "null");
        }
    }
}

fn allow_variables(schema: &mut Schema) {
    schemars::transform::transform_subschemas(&mut allow_variables, schema);
    let kind = schema.get("type").and_then(Value::as_str);
    if matches!(kind, Some("integer" | "number" | "boolean")) || schema.get("enum").is_some() {
        let notes = ["description", "default"].map(|key| Some((key.to_owned(), schema.remove(key)?)));
        *schema = schemars::json_schema!({ "anyOf": [*schema, { "type": "string", "pattern": "\\$\\{" }] });
        schema.ensure_object().extend(notes.into_iter().flatten());
    }
}
