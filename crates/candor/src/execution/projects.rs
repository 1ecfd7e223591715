//! Several projects as one plan, for `--all`.

use candor_core::{diagnostic::Severity, plan::Plan};

use crate::{prepare::Prepared, project::show};

/// The groups keep their order, so each project's own plan still says how many of them are its.
pub(super) fn whole_plan(projects: &mut [Prepared]) -> Plan {
    let has_scenarios = |it: &Prepared| it.plan.groups.iter().any(|group| !group.scenarios.is_empty());
    let (is_one, any_scenario) = (projects.len() == 1, projects.iter().any(has_scenarios));
    let mut whole = Plan::default();
    for Prepared { project, plan, .. } in projects {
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
