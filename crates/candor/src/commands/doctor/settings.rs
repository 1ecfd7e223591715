//! The settings in force, each with the file and line that gave it.

use candor_core::{ports::Setting, registry::Registry, secrets::MASK};
use serde_json::Value;

use crate::{builds::toolchain, project::Project};

/// `candor steps` lists these.
const VOCABULARY: [&str; 4] = ["subjects", "intents", "verbs", "macro"];
/// The output gets pasted into bug reports, and not every credential is among the project's `secrets`.
const SENSITIVE: &[&str] =
    &["token", "pass", "secret", "cookie", "key", "credential", "auth", "headers", "env", "capabilities"];

pub fn list(project: &Project, registry: &Registry) -> Vec<Setting> {
    let mut settings = Vec::new();
    let config = serde_json::to_value(&project.config).expect("a config is plain data");
    visit(project, &mut Vec::new(), &config, &mut settings);
    let mut defaults = toolchain(project, registry).map(|(it, given)| it.defaults(&given)).unwrap_or_default();
    defaults.retain(|setting| !project.config.toolchain.options.contains_key(&setting.key));
    settings.extend(defaults.into_iter().map(|it| Setting { key: format!("toolchain.{}", it.key), ..it }));
    settings
}

/// Hides the password of an address, and what follows a name such as `token=`.
pub fn without_credentials(text: &str) -> String {
    let url = url::Url::parse(text).ok().filter(|url| url.password().is_some());
    let text =
        url.and_then(|mut url| url.set_password(Some(MASK)).ok().map(|()| url.into())).unwrap_or(text.to_owned());
    match text.match_indices('=').find(|(at, _)| text[..*at].rsplit(['?', '&', ' ']).next().is_some_and(is_sensitive)) {
        Some((at, _)) => format!("{}={MASK}", &text[..at]),
        None => text,
    }
}

fn is_sensitive(name: &str) -> bool {
    SENSITIVE.iter().any(|word| name.to_lowercase().contains(word))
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
            // `secrets` holds only names.
            let value = if path[0] != "secrets" && path.iter().any(|key| is_sensitive(key)) {
                MASK.into()
            } else {
                shown(value)
            };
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
        Value::String(text) => without_credentials(text).into(),
        Value::Array(items) => {
            let is_flag = |item: &Value| {
                item.as_str().is_some_and(|it| it.starts_with('-') && is_sensitive(it) && !it.contains('='))
            };
            let follow_flags = std::iter::once(false).chain(items.iter().map(is_flag));
            items
                .iter()
                .zip(follow_flags)
                .map(|(item, is_hidden)| if is_hidden { MASK.into() } else { shown(item) })
                .collect()
        }
        other => other.clone(),
    }
}
