//! The Rust values that each scenario keeps from step to step.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use candor_core::{
    ports::{Ending, Host, Scenario, StepCall, async_trait},
    result::HookResult,
};

use super::isolate::discard;

/// By the address of the scenario, because one suite can be in several runs at once, and their ids repeat.
#[derive(Default)]
pub struct States(Mutex<HashMap<usize, Arc<State>>>);

/// One value of each type.
#[derive(Default)]
pub struct State(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl States {
    pub fn of(&self, scenario: &Scenario) -> Arc<State> {
        lock(&self.0).entry(std::ptr::from_ref(scenario).addr()).or_default().clone()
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
    fn run_ahead(&self, _calls: Vec<StepCall>) {}

    async fn end_scenario(&self, scenario: &Scenario, _ending: Ending) {
        let state = lock(&self.0).remove(&std::ptr::from_ref(scenario).addr());
        if let Some(state) = state.filter(|state| !lock(&state.0).is_empty()) {
            // A failed clean-up leaves the verdict alone.
            let _ = discard(state).await;
        }
    }

    async fn shut_down(&self) -> Vec<HookResult> {
        Vec::new()
    }
}

/// User code may panic anywhere, and nothing here is ever left half written.
pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
