//! The settings in force, each with the file and line that gave it.

use candor_core::{ports::Setting, registry::Registry, secrets::MASK};
use serde_json::Value;

use crate::{builds::toolchain, project::Project};

/// `candor steps` lists these.
const VOCABULARY: [&str; 4] = ["subjects", "intents", "verbs", "macro"];
/// The output gets pasted into bug reports, and not every credential is among the project's `secrets`.
const SENSITIVE: [&str; 8] = ["token", "password", "key", "credential", "auth", "headers", "env", "capabilities"];

pub fn list(project: &Project, registry: &Registry) -> Vec<Setting> {
    let mut settings = Vec::new();
    let config = serde_json::to_value(&project.config).expect("a config is plain data");
    visit(project, &mut Vec::new(), &config, &mut settings);
    let defaults = toolchain(project, registry).map(|(it, given)| it.defaults(&given)).unwrap_or_default();
    settings.extend(defaults.into_iter().map(|it| Setting { key: format!("toolchain.{}", it.key), ..it }));
    settings
}

pub fn without_password(address: &str) -> String {
    let Some(mut url) = url::Url::parse(address).ok().filter(|url| url.password().is_some()) else {
        return address.to_owned();
    };
    let _ = url.set_password(Some(MASK));
    url.into()
}

fn visit(project: &Project, path: &mut Vec<String>, value: &Value, settings: &mut Vec<Setting>) {
    let inner: Vec<(String, &Value)> = match value {
        _ if path.first().is_some_and(|top| VOCABULARY.contains(&top.as_str())) => return,
        Value::Null => return,
        Value::Object(table) => table.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) if items.iter().all(Value::is_object) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => {
            let source = project.places.exactly(path).map_or("default".to_owned(), ToString::to_string);
            let is_sensitive = path.iter().any(|key| SENSITIVE.iter().any(|word| key.to_lowercase().contains(word)));
            let value = if is_sensitive { MASK.into() } else { shown(value) };
            return settings.push(Setting { key: path.join("."), value, source });
        }
    };
    for (key, value) in inner {
        path.push(key);
        visit(project, path, value, settings);
        path.pop();
    }
}

fn shown(value: &Value) -> Value {
    match value {
        Value::String(text) => without_password(text).into(),
        Value::Array(items) => items.iter().map(shown).collect(),
        other => other.clone(),
    }
}
