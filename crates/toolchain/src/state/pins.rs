//! Which runtime belongs to which subject's document.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use candor_core::{
    fault::Fault,
    ports::{Affinity, Pinned, Scenario, ScenarioKey},
};
use candor_sys::lock;

#[derive(Default)]
pub struct Pins(Mutex<HashMap<ScenarioKey, Vec<Pin>>>);

struct Pin {
    actor: String,
    stamp: String,
    runtime: Arc<dyn Pinned>,
}

impl Pins {
    /// Binds on first use, and again once the actor's page has another stamp.
    pub async fn runtime(
        &self,
        affinity: &dyn Affinity,
        scenario: &Scenario,
        actor: &str,
        stamp: String,
    ) -> Result<Option<Arc<dyn Pinned>>, Fault> {
        let current = self.with(scenario, |pins| {
            pins.iter().find(|pin| pin.actor == actor && pin.stamp == stamp).map(|pin| pin.runtime.clone())
        });
        if current.is_some() {
            return Ok(current);
        }
        self.release(scenario, actor).await;
        let Some(runtime) = affinity.pin(&stamp).await? else { return Ok(None) };
        self.with(scenario, |pins| pins.push(Pin { actor: actor.to_owned(), stamp, runtime: runtime.clone() }));
        Ok(Some(runtime))
    }

    pub async fn release(&self, scenario: &Scenario, actor: &str) {
        release(self.with(scenario, |pins| pins.extract_if(.., |pin| pin.actor == actor).collect())).await;
    }

    pub async fn release_all(&self, scenario: &Scenario) {
        let pins = lock(&self.0).remove(&scenario.key);
        release(pins.unwrap_or_default()).await;
    }

    fn with<T>(&self, scenario: &Scenario, change: impl FnOnce(&mut Vec<Pin>) -> T) -> T {
        change(lock(&self.0).entry(scenario.key).or_default())
    }
}

async fn release(pins: Vec<Pin>) {
    for pin in pins {
        pin.runtime.release().await;
    }
}
