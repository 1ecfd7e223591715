use std::sync::{Arc, Mutex};

use candor_core::{
    fault::Fault,
    ports::{Adapter, Group, GroupCall, Started, async_trait},
};
use serde::Deserialize;
use serde_json::Value;

use super::NodeAdapter;
use crate::{
    link::Link,
    lock,
    pool::Pool,
    wire::{AdapterEntry, Request, State},
    worker::Worker,
};

/// Runs in a process of its own, so that no scenario can take its `stop` down with it.
pub struct NodeGroup {
    pool: Arc<Pool>,
    definition: usize,
    worker: Mutex<Option<Worker>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Returned {
    base_url: Option<String>,
    data: Value,
    adapters: Vec<AdapterEntry>,
}

impl NodeGroup {
    pub fn new(pool: Arc<Pool>, definition: usize) -> Self {
        Self { pool, definition, worker: Mutex::default() }
    }

    fn link(&self) -> Option<Arc<Link>> {
        lock(&self.worker).as_ref().map(|worker| worker.link.clone())
    }
}

#[async_trait]
impl Group for NodeGroup {
    async fn start(&self, call: GroupCall) -> Result<Started, Fault> {
        let link = {
            let worker = self.pool.spawn(0).await?;
            lock(&self.worker).insert(worker).link.clone()
        };
        let (definition, results_dir) = (self.definition, call.run.results_dir.to_string_lossy());
        let request = Request::Start { definition, config: &call.config, seed: call.run.seed, results_dir };
        let returned: Returned = serde_json::from_value(link.start_one(State::default(), request).value().await?)?;
        let declared = &self.pool.manifest.groups[definition];
        lock(&self.pool.group_data).insert(declared.label.clone(), returned.data);
        let adapters = returned.adapters.iter().map(|entry| {
            // The engine refuses a group that returns an adapter which it did not declare.
            let index = declared.adapters.iter().position(|adapter| adapter.name == entry.name).unwrap_or_default();
            let code =
                NodeAdapter { pool: self.pool.clone(), group: Some(definition), index, data: entry.data.clone() };
            (entry.into(), Arc::new(code) as Arc<dyn Adapter>)
        });
        Ok(Started { base_url: returned.base_url, adapters: adapters.collect(), notes: Vec::new() })
    }

    async fn stop(&self) -> Result<(), Fault> {
        let Some(link) = self.link() else { return Ok(()) };
        link.start_one(State::default(), Request::Stop).value().await.map(drop)
    }

    fn output(&self) -> String {
        self.link().map(|link| link.printed()).unwrap_or_default()
    }

    async fn reap(&self) {
        let worker = lock(&self.worker).take();
        if let Some(mut worker) = worker {
            worker.close().await;
        }
    }
}
