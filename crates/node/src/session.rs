//! One scenario's use of one process.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use candor_core::{
    JsonObject,
    fault::Fault,
    ports::{Context, Scenario, StepCall},
};
use serde_json::Value;

use crate::{
    call::Call,
    lock,
    wire::{self, Request, State},
    worker::Worker,
};

pub struct Session {
    pub worker: Worker,
    scenario: Mutex<Arc<Scenario>>,
    group_data: Option<Value>,
    told: Mutex<Told>,
    /// Steps that were sent ahead, by their index in the scenario.
    ahead: Mutex<VecDeque<(usize, Call)>>,
}

/// What the process knows so far.
#[derive(Default)]
struct Told {
    has_begun: bool,
    scenario: Option<Arc<Scenario>>,
    data: Option<Arc<JsonObject>>,
}

impl Session {
    pub fn new(worker: Worker, scenario: Arc<Scenario>, group_data: Option<Value>) -> Self {
        Self { worker, scenario: scenario.into(), group_data, told: Mutex::default(), ahead: Mutex::default() }
    }

    /// The scenario of a live session gains steps and actors as it goes.
    pub fn follow(&self, scenario: &Arc<Scenario>) {
        *lock(&self.scenario) = scenario.clone();
    }

    /// `context` is for code that has a `ctx`, which needs the bindings and the data.
    pub fn start(&self, requests: Vec<Request<'_>>, context: Option<&dyn Context>) -> Vec<Call> {
        let mut told = lock(&self.told);
        let scenario = lock(&self.scenario).clone();
        let has_begun = std::mem::replace(&mut told.has_begun, true);
        let is_news = requests.iter().any(Request::reads_the_scenario)
            && told.scenario.replace(scenario.clone()).is_none_or(|known| !Arc::ptr_eq(&known, &scenario));
        let data = context.map(Context::data).filter(|data| match &told.data {
            Some(known) => !Arc::ptr_eq(known, data),
            None => !data.is_empty(),
        });
        told.data = data.clone().or(told.data.take());
        let state = State {
            begin: (!has_begun).then_some((scenario.id, scenario.plan.name.as_str())),
            scenario: is_news.then(|| wire::Scenario::new(&scenario, self.group_data.clone()).into()),
            bindings: context.map(Context::bindings),
            data: data.as_deref(),
        };
        self.worker.link.start(state, requests.into_iter())
    }

    /// Sends one request, once it is known that the process still answers.
    pub async fn start_one(&self, request: Request<'_>, context: Option<&dyn Context>) -> Result<Call, Fault> {
        match self.worker.ailment(context).await {
            Some(fault) => Err(fault),
            None => Ok(self.start(vec![request], context).remove(0)),
        }
    }

    pub fn queue(&self, calls: impl Iterator<Item = (usize, Call)>) {
        lock(&self.ahead).extend(calls);
    }

    /// A step that another one runs has its caller's index, whose turn has passed.
    pub fn take_queued(&self, step: &StepCall) -> Option<Call> {
        lock(&self.ahead).pop_front_if(|(index, _)| *index == step.index).map(|(_, call)| call)
    }

    /// For when a step did not pass, so that the process has dropped the rest of its batch.
    pub fn discard_queued(&self) {
        lock(&self.ahead).drain(..).for_each(|(_, call)| call.discard());
    }

    /// For when nobody will collect them, though they may be running.
    pub fn cancel_queued(&self) {
        lock(&self.ahead).clear();
    }
}
