//! Hooks and groups that the config describes, as commands or as a folder to serve.

mod command;
mod group;
mod hook;
mod ready;
mod serve;

use std::{path::Path, sync::Arc};

use candor_core::{
    config::{Config, Places},
    declaration::{GroupDeclaration, HookDeclaration},
    diagnostic::Diagnostic,
    registry::Registry,
};

use self::{group::ConfiguredGroup, hook::CommandHook};

/// Lets a group's own, more telling, timeout come before the engine's.
const TIMEOUT_MARGIN_MS: u64 = 1_000;

/// Paths are relative to `root`. Returns what is wrong with the settings.
pub fn register(registry: &mut Registry, config: &Config, places: &Places, root: &Path) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (index, hook) in config.hook.iter().enumerate() {
        let place = places.of(&["hook", &index.to_string(), "name"]);
        if hook.before.is_none() && hook.after.is_none() {
            let message = format!("the hook '{}' has neither `before` nor `after`", hook.name);
            problems.push(Diagnostic::error("invalid-config", message).at(place));
        }
        let declaration = HookDeclaration {
            name: hook.name.clone(),
            place: place.cloned(),
            global: hook.global,
            requires_serial: hook.requires_serial,
            provides: hook.provides.clone(),
            has_before: hook.before.is_some(),
            has_after: hook.after.is_some(),
            timeout_ms: hook.timeout_ms,
            ..HookDeclaration::default()
        };
        registry.add_hook(
            declaration,
            Arc::new(CommandHook::new(hook.clone(), root.join(hook.cwd.as_deref().unwrap_or_default()))),
        );
    }
    for (index, group) in config.group.iter().enumerate() {
        let place = |key: &str| places.of(&["group", &index.to_string(), key]);
        let mistakes = group::mistakes(group).into_iter();
        problems.extend(mistakes.map(|(key, message)| Diagnostic::error("invalid-config", message).at(place(key))));
        let timeout_ms = group.timeout_ms.unwrap_or(crate::system::DEFAULT_TIMEOUT_MS);
        let declaration = GroupDeclaration {
            label: group.label.clone(),
            place: place("label").cloned(),
            features: group.features.clone().unwrap_or_default(),
            base_url: group.base_url.clone(),
            adapters: Vec::new(),
            timeout_ms: Some(timeout_ms.saturating_add(TIMEOUT_MARGIN_MS)),
        };
        registry.add_group(declaration, Arc::new(ConfiguredGroup::new(group.clone(), root, timeout_ms)));
    }
    problems
}
