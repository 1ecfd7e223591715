//! Adapters written in Rust.

use std::{
    panic::Location,
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    capture::{CaptureKind, Evidence},
    declaration::AdapterDeclaration,
    ports::{self, Capability, Ending, Provision, async_trait},
};
use candor_sys::lock;

use super::{
    Result,
    ctx::millis,
    isolate::{UserCode, discard, place},
    owned,
};

/// Gives each subject of a scenario a session, of any type `T`, on one type of interface.
#[must_use]
pub struct Adapter<T> {
    pub(super) declaration: AdapterDeclaration,
    provision: UserCode<Provision, T>,
    code: SessionCode<T>,
}

struct SessionCode<T> {
    captures: Vec<(String, Capture<T>)>,
    release: Option<UserCode<Arc<T>, ()>>,
}

type Capture<T> = UserCode<Arc<T>, Option<Evidence>>;

impl<T: Send + Sync + 'static> Adapter<T> {
    /// `provision` makes one session. Steps get it from [`Ctx::session`](super::Ctx::session).
    #[track_caller]
    pub fn new(
        name: &str,
        interface_type: &str,
        provision: impl AsyncFn(Provision) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        let declaration = AdapterDeclaration {
            name: name.to_owned(),
            place: Some(place(Location::caller())),
            interface_type: interface_type.to_owned(),
            ..AdapterDeclaration::default()
        };
        let code = SessionCode { captures: Vec::new(), release: None };
        Self { declaration, provision: UserCode::new(provision), code }
    }

    /// What steps can ask for with [`Step::needs`](super::Step::needs).
    pub fn abilities(mut self, abilities: &[&str]) -> Self {
        self.declaration.abilities = owned(abilities);
        self
    }

    /// The limit on each call to provision, capture or release.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.declaration.timeout_ms = Some(millis(timeout));
        self
    }

    /// Adds a kind of evidence for `[capture]`. `code` returns `None` where there is nothing to show.
    pub fn capture(
        self,
        kind: &str,
        code: impl AsyncFn(Arc<T>) -> Result<Option<Evidence>> + Send + Sync + 'static,
    ) -> Self {
        self.with_kind(CaptureKind { name: kind.to_owned(), drains: false }, UserCode::new(code))
    }

    /// As [`capture`](Self::capture), for a kind that holds only what arrived since it was last taken.
    pub fn draining_capture(
        self,
        kind: &str,
        code: impl AsyncFn(Arc<T>) -> Result<Option<Evidence>> + Send + Sync + 'static,
    ) -> Self {
        self.with_kind(CaptureKind { name: kind.to_owned(), drains: true }, UserCode::new(code))
    }

    /// Ends a session, after the scenario's hooks.
    pub fn release(mut self, code: impl AsyncFn(Arc<T>) -> Result<()> + Send + Sync + 'static) -> Self {
        self.code.release = Some(UserCode::new(code));
        self
    }

    fn with_kind(mut self, kind: CaptureKind, code: Capture<T>) -> Self {
        self.code.captures.push((kind.name.clone(), code));
        self.declaration.capture.push(kind);
        self
    }

    pub(super) fn into_port(self) -> (AdapterDeclaration, Arc<dyn ports::Adapter>) {
        (self.declaration, Arc::new(RustAdapter { provision: self.provision, code: Arc::new(self.code) }))
    }
}

struct RustAdapter<T> {
    provision: UserCode<Provision, T>,
    code: Arc<SessionCode<T>>,
}

pub(super) struct Session<T> {
    /// Taken on release.
    value: Mutex<Option<Arc<T>>>,
    code: Arc<SessionCode<T>>,
}

impl<T> Session<T> {
    pub fn value(&self) -> Option<Arc<T>> {
        lock(&self.value).clone()
    }
}

#[async_trait]
impl<T: Send + Sync + 'static> ports::Adapter for RustAdapter<T> {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>> {
        let value = Some(Arc::new(self.provision.call(request).await?)).into();
        Ok(Arc::new(Session { value, code: self.code.clone() }))
    }
}

#[async_trait]
impl<T: Send + Sync + 'static> Capability for Session<T> {
    async fn capture(&self, kind: &str) -> Result<Option<Evidence>> {
        match (self.code.captures.iter().find(|(name, _)| name == kind), self.value()) {
            (Some((_, code)), Some(value)) => code.call(value).await,
            _ => Ok(None),
        }
    }

    async fn release(&self, _ending: Ending) -> Result<()> {
        let Some(value) = lock(&self.value).take() else { return Ok(()) };
        match &self.code.release {
            Some(code) => code.call(value).await,
            None => discard(value).await,
        }
    }
}
