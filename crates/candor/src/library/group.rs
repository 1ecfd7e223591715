//! Groups written in Rust.

use std::{
    panic::Location,
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    declaration::{AdapterDeclaration, GroupDeclaration},
    ports::{self, GroupCall, Started, async_trait},
};
use candor_sys::lock;
use futures_util::future::BoxFuture;

use super::{
    Adapter, Result,
    ctx::millis,
    isolate::{UserCode, isolate, place},
    owned,
};

/// A set of features with the system that they run against.
#[must_use]
pub struct Group {
    pub(super) declaration: GroupDeclaration,
    start: Option<UserCode<GroupCall, System>>,
    adapters: Vec<(AdapterDeclaration, Arc<dyn ports::Adapter>)>,
    stop: Mutex<Option<Stop>>,
}

/// What a group's `start` has started.
#[derive(Default)]
#[must_use]
pub struct System {
    base_url: Option<String>,
    stop: Option<Stop>,
}

type Stop = BoxFuture<'static, Result<()>>;

impl Group {
    #[track_caller]
    pub fn new(label: &str) -> Self {
        let place = Some(place(Location::caller()));
        let declaration = GroupDeclaration { label: label.to_owned(), place, ..GroupDeclaration::default() };
        Self { declaration, start: None, adapters: Vec::new(), stop: Mutex::default() }
    }

    /// Files, folders and globs, relative to the project. Default: the project's `features`.
    pub fn features(mut self, features: &[&str]) -> Self {
        self.declaration.features = owned(features);
        self
    }

    /// How long `start`, and `stop`, may take. Default: a minute.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.declaration.timeout_ms = Some(millis(timeout));
        self
    }

    /// An adapter for this group alone. It learns where the system is from [`Provision::base_url`](ports::Provision).
    pub fn adapter<T: Send + Sync + 'static>(mut self, adapter: Adapter<T>) -> Self {
        self.declaration.adapters.push(adapter.declaration.clone());
        self.adapters.push(adapter.into_port());
        self
    }

    /// Runs before the group's first scenario, and is given the config and the run's settings.
    pub fn start(self, code: impl AsyncFn(GroupCall) -> Result<System> + Send + Sync + 'static) -> Self {
        Self { start: Some(UserCode::new(code)), ..self }
    }
}

impl System {
    /// Overrides the base URL of every interface.
    pub fn at(base_url: impl Into<String>) -> Self {
        Self { base_url: Some(base_url.into()), stop: None }
    }

    /// Runs after the group's last scenario, whatever happened.
    pub fn on_stop(self, code: impl AsyncFnOnce() -> Result<()> + Send + 'static) -> Self {
        Self { stop: Some(Box::pin(isolate(code))), ..self }
    }
}

/// Keeps the port's `start` apart from the builder's.
pub(super) struct RustGroup(pub Group);

#[async_trait]
impl ports::Group for RustGroup {
    async fn start(&self, call: GroupCall) -> Result<Started> {
        let system = match &self.0.start {
            Some(code) => code.call(call).await?,
            None => System::default(),
        };
        *lock(&self.0.stop) = system.stop;
        Ok(Started { base_url: system.base_url, adapters: self.0.adapters.clone(), notes: Vec::new() })
    }

    async fn stop(&self) -> Result<()> {
        let Some(stop) = lock(&self.0.stop).take() else { return Ok(()) };
        stop.await
    }
}
