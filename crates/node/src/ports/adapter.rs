use std::sync::{Arc, Weak};

use candor_core::{
    capture::Evidence,
    fault::Fault,
    plan::Need,
    ports::{Adapter, Capability, Ending, Provision, async_trait},
};
use serde_json::Value;

use crate::{
    pool::Pool,
    session::Session,
    wire::{Attachment, Request},
};

pub struct NodeAdapter {
    pub pool: Arc<Pool>,
    /// The group that declares it, if one does.
    pub group: Option<usize>,
    pub index: usize,
    /// What that group's `start` returned for it.
    pub data: Value,
}

/// Names a handle that lives in the scenario's process.
struct NodeCapability {
    session: Weak<Session>,
    need: Need,
}

#[async_trait]
impl Adapter for NodeAdapter {
    async fn provision(&self, provision: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let session = self.pool.session(&provision.scenario).await?;
        let request = Request::Provision {
            group: self.group,
            adapter: self.index,
            data: &self.data,
            need: (&provision.need).into(),
            options: &provision.need.interface.options,
            base_url: provision.base_url(),
        };
        session.start_one(request, None).await?.value().await?;
        Ok(Arc::new(NodeCapability { session: Arc::downgrade(&session), need: provision.need }))
    }
}

#[async_trait]
impl Capability for NodeCapability {
    async fn capture(&self, kind: &str) -> Result<Option<Evidence>, Fault> {
        let value = self.ask(Request::Capture { need: (&self.need).into(), kind }).await?;
        serde_json::from_value::<Option<Attachment>>(value)?.map(Attachment::decode).transpose()
    }

    async fn release(&self, _ending: Ending) -> Result<(), Fault> {
        self.ask(Request::Release { need: (&self.need).into() }).await.map(drop)
    }
}

impl NodeCapability {
    async fn ask(&self, request: Request<'_>) -> Result<Value, Fault> {
        let session = self.session.upgrade().ok_or_else(|| Fault::no_answer("its scenario has ended"))?;
        session.start_one(request, None).await?.value().await
    }
}
