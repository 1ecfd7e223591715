//! Scenarios that run at once share an inbox. A message that two of them take for their own proves nothing of either.

use std::{collections::HashMap, sync::Mutex};

use candor_core::{
    diagnostic::Place,
    fault::Fault,
    ports::{Scenario, ScenarioKey},
};

use crate::{inbox::Message, lock};

/// For each message and recipient, the scenario that took it first.
#[derive(Default)]
pub struct Claims(Mutex<HashMap<(String, String), (ScenarioKey, Place)>>);

impl Claims {
    pub fn claim(&self, message: &Message, to: &str, scenario: &Scenario) -> Result<(), Fault> {
        let (mut claims, key) = (lock(&self.0), (message.id.clone(), to.to_lowercase()));
        let (owner, place) = claims.entry(key).or_insert_with(|| (scenario.key, scenario.plan.place.clone()));
        if *owner == scenario.key {
            return Ok(());
        }
        Err(Fault::not_attempted(format!(
            "the scenario at {place} ran at the same time, and took the same message to {to}"
        ))
        .remedy("Give each scenario its own address, for example with {unique}, or tag them @serial."))
    }
}
