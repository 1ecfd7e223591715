//! A watch action, as another crate would add one.

use std::sync::Arc;

use candor::{
    Fault,
    core::{
        ports::{ActionCall, WatchAction, async_trait},
        registry::Registry,
        watch::Scope,
    },
};
use serde_json::Value;

pub fn register(registry: &mut Registry) {
    registry.add_watch_action("announce", Arc::new(Announce));
}

struct Announce;

#[async_trait]
impl WatchAction for Announce {
    fn check(&self, options: &Value) -> Result<(), String> {
        options.as_str().map(drop).ok_or_else(|| "give the name of a room".to_owned())
    }

    async fn act(&self, call: ActionCall) -> Result<Option<Scope>, Fault> {
        assert!(call.options != "nowhere", "there is no such room");
        crate::trace(format!("{} to {}, failed: {}", call.build, call.options, call.failure.is_some()));
        Ok(Some(Scope::All))
    }
}
