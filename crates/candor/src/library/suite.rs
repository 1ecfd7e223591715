//! What a Rust program adds to Candor.

use std::{panic::Location, path::PathBuf, process::ExitCode, sync::Arc};

use candor_core::{
    declaration::{ParameterType, StepDeclaration, ToolchainDeclaration},
    diagnostic::Diagnostic,
    planner::Selection,
    ports::Toolchain,
    registry::Registry,
};
use tokio::runtime::Runtime;

use super::{
    Adapter, Group, Hook, Step, StepFunction,
    group::RustGroup,
    hook::RustHook,
    isolate::{UserCode, place},
    owned,
    state::States,
    step::RustStep,
};
use crate::{
    prepare::{Prepared, no_runtime, prepare, runtime},
    project::{PlanRequest, Project, ProjectRequest},
};

/// Steps, hooks, groups and adapters written in Rust. They run beside the built-in ones, the config's and a project's
/// JavaScript. End with [`test`](Self::test), [`cli`](Self::cli) or [`run_steps`](Self::run_steps).
#[must_use]
pub struct Suite {
    registry: Registry,
    states: Arc<States>,
    project: ProjectRequest,
    pub(super) selection: Selection,
}

impl Suite {
    pub fn new() -> Self {
        let (mut registry, states) = (Registry::default(), Arc::new(States::default()));
        registry.add_host(states.clone());
        Self { registry, states, project: ProjectRequest::default(), selection: Selection::default() }
    }

    /// `code` takes a [`Ctx`](super::Ctx), the step's arguments, and then its table or doc string.
    #[track_caller]
    pub fn step<A, F: StepFunction<A>>(mut self, step: impl Into<Step>, code: F) -> Self {
        let place = Some(place(Location::caller()));
        let declaration = StepDeclaration { place, arity: Some(F::ARITY), ..step.into().0 };
        let code = UserCode::new(async move |(ctx, given)| code.call(ctx, given).await);
        self.registry.add_step(declaration, Arc::new(RustStep { code, states: self.states.clone() }), None);
        self
    }

    /// Lets expressions write `{name}` for text that matches `regex`, in JavaScript's syntax.
    #[track_caller]
    pub fn parameter_type(mut self, name: &str, regex: &str) -> Self {
        let place = Some(place(Location::caller()));
        self.registry.add_parameter_type(ParameterType { name: name.to_owned(), regexes: owned(&[regex]), place });
        self
    }

    pub fn hook(mut self, hook: Hook) -> Self {
        self.registry.add_hook(hook.declaration.clone(), Arc::new(RustHook { hook, states: self.states.clone() }));
        self
    }

    pub fn group(mut self, group: Group) -> Self {
        self.registry.add_group(group.declaration.clone(), Arc::new(RustGroup(group)));
        self
    }

    pub fn adapter<T: Send + Sync + 'static>(mut self, adapter: Adapter<T>) -> Self {
        let (declaration, adapter) = adapter.into_port();
        self.registry.add_adapter(declaration, adapter);
        self
    }

    /// Lets a config say `kind = "NAME"` under `[toolchain]`. To check its options or give it dialects,
    /// [`register`](Self::register) it with a declaration instead.
    pub fn toolchain(mut self, name: &str, toolchain: impl Toolchain + 'static) -> Self {
        let declaration = ToolchainDeclaration { name: name.to_owned(), ..ToolchainDeclaration::default() };
        self.registry.add_toolchain(declaration, Arc::new(toolchain));
        self
    }

    /// For code that implements the ports of [`core::ports`](candor_core::ports) itself.
    pub fn register(mut self, add: impl FnOnce(&mut Registry)) -> Self {
        add(&mut self.registry);
        self
    }

    /// The config, or its folder. Default: the nearest `candor.toml` from the working folder up, which under Cargo is
    /// the package's. [`cli`](Self::cli) goes by its arguments instead.
    pub fn config(mut self, path: impl Into<PathBuf>) -> Self {
        self.project.config = Some(path.into());
        self
    }

    /// Narrows [`test`](Self::test) as paths on the command line would.
    pub fn paths(mut self, paths: &[&str]) -> Self {
        self.project.paths = owned(paths);
        self
    }

    /// Narrows [`test`](Self::test) as `--tags` would.
    pub fn tags(mut self, expression: &str) -> Self {
        self.selection.tags.push(expression.to_owned());
        self
    }

    /// Is the whole `candor` command, with these registrations. Return it from `main`.
    pub fn cli(self) -> ExitCode {
        crate::cli::main(std::env::args_os().collect(), self.registry).into()
    }

    /// The plan must be run on the runtime that it was made on.
    pub(super) fn prepare(&self, request: &PlanRequest) -> Result<(Runtime, Prepared), Vec<Diagnostic>> {
        let runtime = runtime(&self.registry).map_err(no_runtime)?;
        let prepared = match Project::load_or_salvage(&self.project) {
            Ok(project) => runtime.block_on(prepare(project, request, &self.registry)),
            Err(unloaded) => Prepared::refusal(unloaded)?,
        };
        Ok((runtime, prepared))
    }
}

impl Default for Suite {
    fn default() -> Self {
        Self::new()
    }
}
