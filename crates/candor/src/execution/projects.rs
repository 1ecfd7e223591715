//! Several projects as one plan, for `--all`.

use candor_core::{diagnostic::Severity, plan::Plan};

use crate::{prepare::Prepared, project::show};

/// The groups keep their order, so each project's own plan still says how many of them are its.
pub(super) fn whole_plan(projects: &mut [Prepared]) -> Plan {
    let has_scenarios = |it: &Prepared| it.plan.groups.iter().any(|group| !group.scenarios.is_empty());
    let (is_one, any_scenario) = (projects.len() == 1, projects.iter().any(has_scenarios));
    let mut whole = Plan::default();
    let only_settings: Vec<bool> = projects.iter().map(|it| gives_only_settings(it, projects)).collect();
    for (Prepared { project, plan, .. }, only_settings) in projects.iter_mut().zip(only_settings) {
        if only_settings {
            plan.diagnostics.retain(|it| !matches!(it.code.as_str(), "empty-selection" | "empty-group"));
        }
        let name = show(&project.root);
        for mut diagnostic in plan.diagnostics.drain(..) {
            if !is_one && any_scenario && diagnostic.code == "empty-selection" {
                diagnostic.severity = Severity::Note;
                diagnostic.message = format!("{name}: {}", diagnostic.message);
            }
            whole.diagnostics.push(diagnostic);
        }
        for mut group in plan.groups.iter().cloned() {
            if !is_one {
                group.label = Some(group.label.map_or_else(|| name.to_string(), |label| format!("{name}: {label}")));
            }
            whole.groups.push(group);
        }
        whole.sources.append(&mut plan.sources);
    }
    whole
}

/// Others inherit from it, and it neither has features to run nor says where any are.
fn gives_only_settings(Prepared { project, registry, plan, .. }: &Prepared, all: &[Prepared]) -> bool {
    let is_heir = |it: &Prepared| {
        it.project.config.inherit && it.project.root.parent().is_some_and(|up| up.starts_with(&project.root))
    };
    let mut listed = registry.declarations().groups.iter().flat_map(|group| &group.features);
    plan.groups.is_empty()
        && project.config.features.is_none()
        && !project.root.join("features").exists()
        && listed.all(|entry| entry == "features")
        && all.iter().any(is_heir)
}
