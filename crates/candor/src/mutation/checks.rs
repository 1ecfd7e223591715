//! What can be refused before anything starts.

use candor_core::{
    diagnostic::Diagnostic,
    mutation::plan::{pages, witnesses},
    plan::{Entrance, GroupPlan},
    ports::TAMPERING,
};

use super::{MutationRequest, hosts::Hosts};
use crate::prepare::Prepared;

const LEAVE_OUT: &str = "or leave its scenarios out with --skip-tags";

pub fn problems(
    Prepared { project, registry, plan, .. }: &Prepared,
    request: &MutationRequest,
    hosts: &Hosts,
) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    if !request.auto && project.config.faults.is_empty() {
        let remedy = "pass --auto to derive mutants from the app, or declare a [[fault]] in candor.toml".to_owned();
        problems.push(Diagnostic::error("no-mutants", "the project declares no faults").suggesting(remedy));
    }
    if !request.auto && (request.since.is_some() || !request.include.is_empty()) {
        let message = "--include and --since choose among source mutants, which only --auto derives";
        problems.push(Diagnostic::error("no-mutants", message));
    }
    if plan.groups.iter().all(|group| witnesses(group).is_empty()) {
        problems.push(Diagnostic::error(
            "no-mutants",
            "no selected scenario uses a browser, so none could notice a mutant",
        ));
    }
    for group in &plan.groups {
        let declared = group.declaration.map(|index| registry.group(index).0);
        let base_url = request.run.base_url.as_deref().or(declared.and_then(|it| it.base_url.as_deref()));
        // A group's `start` may yet give one.
        if base_url.is_some() || declared.is_none() {
            problems.extend(check_base_urls(group, base_url, hosts).err().map(|problem| *problem));
        }
        for scenario in &group.scenarios {
            for interface in pages(scenario).map(|need| &need.interface) {
                let own = declared.iter().flat_map(|it| &it.adapters);
                let adapter = own.chain(&registry.declarations().adapters).find(|it| it.name == interface.adapter);
                if !adapter.is_some_and(|it| it.abilities.iter().any(|ability| ability == TAMPERING)) {
                    let (name, adapter) = (&interface.name, &interface.adapter);
                    let message =
                        format!("the adapter `{adapter}` of the interface `{name}` cannot change an app in flight");
                    let remedy = format!("give it `adapter = \"chromium\"` for this run, {LEAVE_OUT}");
                    let place = project.places.of(&["interfaces", name, "adapter"]);
                    problems.push(Diagnostic::error("missing-ability", message).at(place).suggesting(remedy));
                }
            }
            for costume in scenario.entrances.iter().filter_map(|(_, entrance)| Entrance::costume(entrance)) {
                let message = format!("a mutated app would write into the costume `{costume}`, which lasts");
                let remedy = format!("have the subject sign in with a macro instead, {LEAVE_OUT}");
                problems.push(Diagnostic::error("costume-at-risk", message).suggesting(remedy));
            }
        }
    }
    let mut said = std::collections::HashSet::new();
    problems.retain(|problem| said.insert(problem.message.clone()));
    problems
}

/// `given` overrides those of the group's interfaces.
pub fn check_base_urls(group: &GroupPlan, given: Option<&str>, hosts: &Hosts) -> Result<(), Box<Diagnostic>> {
    let needs = group.scenarios.iter().flat_map(|scenario| pages(scenario));
    needs.filter_map(|need| given.or(need.interface.base_url.as_deref())).try_for_each(|url| hosts.check_base_url(url))
}
