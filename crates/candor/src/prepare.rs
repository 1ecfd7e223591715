//! From a project on disk to a plan, with the code behind it. Every command that plans starts here.

use std::{io, path::Path, sync::Arc};

use candor_core::{diagnostic::Diagnostic, plan::Plan, registry::Registry};
use candor_engine::Warm;
use candor_gherkin::limits::MAX_FILE_BYTES;
use candor_toolchain::state;

use crate::project::{Features, PlanRequest, Project, StepCode, Unloaded, fill_excerpts, read_text};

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

#[derive(Clone)]
pub struct Prepared {
    pub project: Project,
    pub registry: Registry,
    pub plan: Plan,
    /// Where a run of it leaves its group and adapters up, instead of stopping them.
    pub warm: Option<Arc<Warm>>,
}

/// All the code that a project's plans can call.
#[derive(Clone)]
pub struct Code {
    pub registry: Registry,
    /// Those of the hooks and groups in the config.
    problems: Vec<Diagnostic>,
    pub steps: StepCode,
}

/// `own` is what a Rust program registered. Every problem is in the plan.
pub async fn prepare(project: Project, request: &PlanRequest, own: &Registry) -> Prepared {
    let base = with_built_ins(own);
    let (code, features) = Code::load(&project, request, base).await;
    code.plan(project, features, request)
}

impl Code {
    /// Adds the project's own to `registry`. Returns also the features that were read meanwhile.
    pub async fn load(project: &Project, request: &PlanRequest, mut registry: Registry) -> (Self, Features) {
        let problems =
            candor_engine::configured::register(&mut registry, &project.config, &project.places, &project.root);
        let (features, steps) = project.load_step_code(&mut registry, request).await;
        (Self { registry, problems, steps }, features)
    }

    pub fn plan(self, mut project: Project, features: Features, request: &PlanRequest) -> Prepared {
        let Self { mut registry, mut problems, steps } = self;
        let Project { root, config, places, prints_values, .. } = &project;
        let read = |file: &Path| read_text(file, MAX_FILE_BYTES);
        let state = state::register(
            &mut registry,
            &state::Project { root, config, places, read, prints_values: *prints_values },
        );
        let mut request = request.clone();
        let of_code = project.adopt(&steps, &mut request);
        let mut plan = project.plan(registry.declarations(), features, &request);
        if of_code.iter().any(Diagnostic::is_error) {
            for found in plan.groups.iter_mut().map(|group| &mut group.diagnostics).chain([&mut plan.diagnostics]) {
                found.retain(|problem| !WANTS_STEP_CODE.contains(&problem.code.as_str()));
            }
        }
        problems.extend(project.config.toolchain.check(&registry.declarations().toolchains, &project.places));
        problems.extend(of_code);
        problems.extend(state.diagnostics(&plan));
        fill_excerpts(&mut problems);
        plan.diagnostics.splice(..0, problems);
        Prepared { project, registry, plan, warm: None }
    }
}

impl Prepared {
    /// For a plan that will not run: ends the processes that loaded its step code.
    pub async fn end_hosts(&self) {
        for host in self.registry.hosts() {
            host.shut_down().await;
        }
    }

    /// For a project that did not load, so that its refusal replaces older reports. Else returns the problems.
    pub fn refusal(Unloaded { problems, salvaged }: Unloaded) -> Result<Self, Vec<Diagnostic>> {
        let Some(project) = salvaged else { return Err(problems) };
        Ok(Self {
            project: *project,
            registry: Registry::default(),
            plan: Plan { diagnostics: problems, ..Plan::default() },
            warm: None,
        })
    }
}

/// The only place that names Candor's own vocabularies and adapters.
pub fn with_built_ins(own: &Registry) -> Registry {
    let mut registry = own.clone();
    candor_web::register(&mut registry);
    candor_channels::register(&mut registry);
    candor_toolchain::register(&mut registry);
    registry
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

pub fn no_runtime(error: io::Error) -> Vec<Diagnostic> {
    vec![Diagnostic::error("no-runtime", format!("cannot start: {error}"))]
}
