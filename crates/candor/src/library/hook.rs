//! Hooks written in Rust.

use std::{panic::Location, sync::Arc, time::Duration};

use candor_core::{
    declaration::HookDeclaration,
    ports::{self, HookCall, HookReturn, Outcome, async_trait},
};

use super::{
    Ctx, Result,
    ctx::{EarlyEnd, millis},
    isolate::{UserCode, place},
    owned,
    state::States,
};

/// Code that runs around the scenarios tagged `@hook=NAME`.
#[must_use]
pub struct Hook {
    pub(super) declaration: HookDeclaration,
    before: Option<UserCode<Ctx, ()>>,
    after: Option<UserCode<(Ctx, Outcome), ()>>,
}

impl Hook {
    #[track_caller]
    pub fn new(name: &str) -> Self {
        let place = Some(place(Location::caller()));
        let declaration = HookDeclaration { name: name.to_owned(), place, ..HookDeclaration::default() };
        Self { declaration, before: None, after: None }
    }

    /// Runs it for every scenario.
    pub fn global(mut self) -> Self {
        self.declaration.global = true;
        self
    }

    /// Runs it for every scenario that a tag expression selects.
    pub fn tagged(mut self, expression: &str) -> Self {
        self.declaration.tags = Some(expression.to_owned());
        self.global()
    }

    /// Its scenarios run alone.
    pub fn requires_serial(mut self) -> Self {
        self.declaration.requires_serial = true;
        self
    }

    /// The bindings that `before` makes.
    pub fn provides(mut self, bindings: &[&str]) -> Self {
        self.declaration.provides = owned(bindings);
        self
    }

    /// Replaces `step-timeout-ms`.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.declaration.timeout_ms = Some(millis(timeout));
        self
    }

    pub fn before(mut self, code: impl AsyncFn(Ctx) -> Result<()> + Send + Sync + 'static) -> Self {
        self.declaration.has_before = true;
        Self { before: Some(UserCode::new(code)), ..self }
    }

    /// Runs while the scenario's sessions are still live.
    pub fn after(mut self, code: impl AsyncFn(Ctx, Outcome) -> Result<()> + Send + Sync + 'static) -> Self {
        self.declaration.has_after = true;
        Self { after: Some(UserCode::new(async move |(ctx, outcome)| code(ctx, outcome).await)), ..self }
    }
}

pub(super) struct RustHook {
    pub hook: Hook,
    pub states: Arc<States>,
}

#[async_trait]
impl ports::Hook for RustHook {
    async fn before(&self, call: HookCall) -> Result<HookReturn> {
        let ctx = Ctx::new(&self.states, call.scenario, call.context, None);
        if let Some(code) = &self.hook.before {
            code.call(ctx.clone()).await?;
        }
        let written = ctx.take_written();
        Ok(written.early_end.map_or(HookReturn::Value(written.data.into()), Into::into))
    }

    async fn after(&self, call: HookCall, outcome: Outcome) -> Result<HookReturn> {
        let ctx = Ctx::new(&self.states, call.scenario, call.context, None);
        if let Some(code) = &self.hook.after {
            code.call((ctx.clone(), outcome)).await?;
        }
        Ok(ctx.take_written().early_end.map_or(HookReturn::Nothing, Into::into))
    }
}

impl From<EarlyEnd> for HookReturn {
    fn from(end: EarlyEnd) -> Self {
        match end {
            EarlyEnd::Pending => Self::Pending,
            EarlyEnd::Skipped => Self::Skipped,
        }
    }
}
