//! From a project on disk to a plan, with the code behind it. Every command that plans starts here.

use std::io;

use candor_core::{diagnostic::Diagnostic, plan::Plan, registry::Registry};

use crate::project::{PlanRequest, Project, Unloaded, fill_excerpts};

/// Problems that would only repeat that the step code did not load.
const WANTS_STEP_CODE: [&str; 7] = [
    "undefined-step",
    "unknown-hook",
    "unknown-adapter",
    "unknown-interface-type",
    "unknown-binding",
    "unknown-capture",
    "empty-selection",
];

pub struct Prepared {
    pub project: Project,
    pub registry: Registry,
    pub plan: Plan,
}

/// `own` is what a Rust program registered. Every problem is in the plan.
pub async fn prepare(mut project: Project, request: &PlanRequest, own: &Registry) -> Prepared {
    let mut registry = own.clone();
    add_built_ins(&mut registry);
    let mut problems: Vec<Diagnostic> =
        candor_engine::configured::register(&mut registry, &project.config, &project.places, &project.root);
    let mut request = request.clone();
    let (features, of_code) = project.load_step_code(&mut registry, &mut request).await;
    let mut plan = project.plan(registry.declarations(), features, &request);
    if of_code.iter().any(Diagnostic::is_error) {
        for found in plan.groups.iter_mut().map(|group| &mut group.diagnostics).chain([&mut plan.diagnostics]) {
            found.retain(|problem| !WANTS_STEP_CODE.contains(&problem.code.as_str()));
        }
    }
    problems.extend(of_code);
    fill_excerpts(&mut problems);
    plan.diagnostics.splice(..0, problems);
    Prepared { project, registry, plan }
}

impl Prepared {
    /// For a project that did not load, so that its refusal replaces older reports. Else returns the problems.
    pub fn refusal(Unloaded { problems, salvaged }: Unloaded) -> Result<Self, Vec<Diagnostic>> {
        let Some(project) = salvaged else { return Err(problems) };
        Ok(Self {
            project: *project,
            registry: Registry::default(),
            plan: Plan { diagnostics: problems, ..Plan::default() },
        })
    }
}

/// The only place that names Candor's own vocabularies and adapters.
pub fn add_built_ins(registry: &mut Registry) {
    candor_web::register(registry);
    candor_channels::register(registry);
}

/// One thread is the cheapest for Candor's own work, but a Rust step may block its thread.
pub fn runtime(own: &Registry) -> io::Result<tokio::runtime::Runtime> {
    let declared = own.declarations();
    let has_rust_code = !declared.steps.is_empty() || !declared.hooks.is_empty() || !declared.groups.is_empty();
    if has_rust_code {
        tokio::runtime::Builder::new_multi_thread()
    } else {
        tokio::runtime::Builder::new_current_thread()
    }
    .enable_all()
    .build()
}
