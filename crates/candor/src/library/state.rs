//! The Rust values that each scenario keeps from step to step.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::{Arc, Mutex},
};

use candor_core::{
    ports::{Ending, Host, Scenario, ScenarioKey, StepCall, async_trait},
    result::{HookResult, Phase, StepStatus},
};
use candor_sys::lock;

use super::isolate::discard;

#[derive(Default)]
pub struct States {
    live: Mutex<HashMap<ScenarioKey, Arc<State>>>,
    /// A mock may check its expectations when it is dropped, so a panic there must not go unheard.
    failed_drops: Mutex<Vec<HookResult>>,
}

/// One value of each type.
#[derive(Default)]
pub struct State(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl States {
    pub fn of(&self, scenario: &Scenario) -> Arc<State> {
        lock(&self.live).entry(scenario.key).or_default().clone()
    }
}

impl State {
    pub fn get<T: Default + Send + 'static>(&self) -> Arc<tokio::sync::Mutex<T>> {
        let mut values = lock(&self.0);
        let value = values.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(tokio::sync::Mutex::new(T::default())));
        value.clone().downcast().expect("a value is kept under its own type")
    }
}

#[async_trait]
impl Host for States {
    fn run_ahead(&self, _calls: &[&StepCall]) {}

    async fn end_scenario(&self, scenario: &Scenario, _ending: Ending) {
        let state = lock(&self.live).remove(&scenario.key);
        let Some(state) = state.filter(|state| !lock(&state.0).is_empty()) else { return };
        if let Err(fault) = discard(state).await {
            lock(&self.failed_drops).push(HookResult {
                name: format!("dropping the state of {}", scenario.plan.place),
                phase: Phase::AfterAll,
                status: StepStatus::Failed,
                started_ms: 0.0,
                duration_ms: 0.0,
                definition: fault.place.clone(),
                gave: Vec::new(),
                error: Some(fault),
                log: String::new(),
            });
        }
    }

    async fn shut_down(&self) -> Vec<HookResult> {
        std::mem::take(&mut lock(&self.failed_drops))
    }
}
