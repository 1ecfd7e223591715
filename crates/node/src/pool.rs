//! The processes that serve scenarios. Each has one scenario at a time, and is reused unless a call in it was cut off.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::Range,
    sync::{Arc, Mutex},
};

use candor_core::{
    diagnostic::Diagnostic,
    fault::Fault,
    ports::{Ending, Host, Scenario, StepCall, async_trait},
    result::{HookResult, Phase},
};
use futures_util::future::join_all;
use serde_json::Value;

use crate::{
    lock,
    run_hooks::RunHooks,
    runtime::Runtime,
    session::Session,
    wire::{Manifest, Request},
    worker::Worker,
};

pub struct Pool {
    pub runtime: Arc<Runtime>,
    pub manifest: Manifest,
    /// Where its steps and its hooks are in the registry.
    steps: Range<usize>,
    hooks: Range<usize>,
    run_hooks: RunHooks,
    /// What each group's `start` returned, by label.
    pub group_data: Mutex<HashMap<String, Value>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The one that loaded the step files for the plan, until a scenario takes it.
    unused: Option<Worker>,
    idle: Vec<Worker>,
    /// Those whose `BeforeAll` did not pass. Their `AfterAll` is still owed.
    spoiled: Vec<Worker>,
    free_slots: BTreeSet<usize>,
    last_slot: usize,
    sessions: HashMap<usize, Arc<Session>>,
    /// Scenarios that ended red, whose late errors add nothing.
    red: HashSet<usize>,
    /// Once a `BeforeAll` has failed, no scenario starts.
    refusal: Option<Fault>,
}

impl Pool {
    pub fn new(
        runtime: Arc<Runtime>,
        worker: Worker,
        manifest: Manifest,
        first_step: usize,
        first_hook: usize,
    ) -> Self {
        Self {
            runtime,
            steps: first_step..first_step + manifest.steps.len(),
            hooks: first_hook..first_hook + manifest.hooks.len(),
            manifest,
            run_hooks: RunHooks::default(),
            group_data: Mutex::default(),
            state: Mutex::new(State { unused: Some(worker), ..State::default() }),
        }
    }

    /// A process that has loaded the same step files as the plan did.
    pub async fn spawn(&self, slot: usize) -> Result<Worker, Fault> {
        let mut worker = Worker::spawn(&self.runtime, slot)?;
        let manifest = worker.loaded().await?;
        if let Some(problem) = manifest.diagnostics.iter().find(|problem| Diagnostic::is_error(problem)) {
            return Err(Fault::no_answer(format!("in a new Node process, {}", problem.message)));
        }
        if !manifest.lines_up_with(&self.manifest) {
            return Err(Fault::no_answer("the step files registered other things than they did for the plan")
                .remedy("Their top level must do the same each time, and they must not change during a run."));
        }
        Ok(worker)
    }

    /// The scenario's session, which begins here if the plan did not show that it needs one.
    pub async fn session(&self, scenario: &Arc<Scenario>) -> Result<Arc<Session>, Fault> {
        if let Some(session) = self.open_session(scenario) {
            session.follow(scenario);
            return Ok(session);
        }
        let worker = self.worker().await?;
        let group_data = scenario.group.as_ref().and_then(|label| lock(&self.group_data).get(label).cloned());
        let session = Arc::new(Session::new(worker, scenario.clone(), group_data));
        Ok(lock(&self.state).sessions.entry(scenario.id).or_insert(session).clone())
    }

    pub fn open_session(&self, scenario: &Scenario) -> Option<Arc<Session>> {
        lock(&self.state).sessions.get(&scenario.id).cloned()
    }

    async fn worker(&self) -> Result<Worker, Fault> {
        let unused = {
            let mut state = lock(&self.state);
            if let Some(refusal) = &state.refusal {
                return Err(refusal.clone());
            }
            if let Some(position) = state.idle.iter().rposition(|worker| worker.link.lost().is_none()) {
                return Ok(state.idle.remove(position));
            }
            state.unused.take().filter(|worker| worker.link.lost().is_none()).ok_or_else(|| {
                state.free_slots.pop_first().unwrap_or_else(|| {
                    state.last_slot += 1;
                    state.last_slot
                })
            })
        };
        let worker = match unused {
            Ok(worker) => worker,
            Err(slot) => self.spawn(slot).await?,
        };
        let Err(fault) = self.run_hooks.run(&self.manifest.run_hooks, Phase::BeforeAll, &worker).await else {
            return Ok(worker);
        };
        let mut state = lock(&self.state);
        state.spoiled.push(worker);
        Err(state.refusal.get_or_insert(fault).clone())
    }

    async fn retire(&self, mut worker: Worker) {
        // Its results say how it went.
        let _ = self.run_hooks.run(&self.manifest.run_hooks, Phase::AfterAll, &worker).await;
        worker.close().await;
        lock(&self.state).free_slots.insert(worker.slot);
    }

    /// An error that the scenario's code left behind while none of its calls was running.
    pub fn take_stray(&self, scenario: &Scenario) -> Option<Fault> {
        let mut strays = lock(&self.runtime.strays);
        let position = strays.iter().position(|stray| stray.scenario == Some(scenario.id))?;
        let mut fault = strays.remove(position).fault;
        fault.message = format!("an earlier step or hook of this scenario failed after it had returned: {fault}");
        Some(fault)
    }

    pub fn step_request<'a>(&self, call: &'a StepCall) -> Request<'a> {
        Request::step(call.step.bound.definition - self.steps.start, call, self.is_cucumber(call))
    }

    pub fn is_cucumber(&self, call: &StepCall) -> bool {
        self.manifest.steps[call.step.bound.definition - self.steps.start].cucumber
    }
}

#[async_trait]
impl Host for Pool {
    async fn begin_scenario(&self, scenario: &Arc<Scenario>) -> Result<(), Fault> {
        let plan = &scenario.plan;
        let is_used = plan.steps.iter().any(|step| self.steps.contains(&step.bound.definition))
            || plan.hooks.iter().any(|hook| self.hooks.contains(hook))
            // A `BeforeAll` may be what starts the app for the built-in steps. With every process taken, this is a
            // sign-in within a live session, for which it has run.
            || (!self.manifest.run_hooks.is_empty() && lock(&self.state).sessions.len() < scenario.run.max_parallel);
        if is_used {
            self.session(scenario).await?;
        }
        Ok(())
    }

    fn run_ahead(&self, calls: &[&StepCall]) {
        let Some(first) = calls.first() else { return };
        let has_stray = lock(&self.runtime.strays).iter().any(|stray| stray.scenario == Some(first.scenario.id));
        if let Some(session) = self.open_session(&first.scenario).filter(|_| !has_stray) {
            let context = calls.iter().find(|call| !self.is_cucumber(call)).map(|call| &*call.context);
            let started = session.start(calls.iter().map(|call| self.step_request(call)).collect(), context);
            session.queue(calls.iter().map(|call| call.index).zip(started));
        }
    }

    async fn end_scenario(&self, scenario: &Scenario, ending: Ending) {
        let session = {
            let mut state = lock(&self.state);
            if ending != Ending::Green {
                state.red.insert(scenario.id);
            }
            state.sessions.remove(&scenario.id)
        };
        let Some(session) = session.and_then(Arc::into_inner) else { return };
        session.cancel_queued();
        let worker = session.worker;
        if ending == Ending::Abandoned || worker.link.was_cut_off() || worker.link.lost().is_some() {
            self.retire(worker).await;
        } else {
            lock(&self.state).idle.push(worker);
        }
    }

    async fn shut_down(&self) -> Vec<HookResult> {
        let State { idle, spoiled, red, .. } = {
            // A live session outlasts the runs that come while it is open.
            let mut state = lock(&self.state);
            let (sessions, free_slots) = (std::mem::take(&mut state.sessions), std::mem::take(&mut state.free_slots));
            let next = State { sessions, free_slots, last_slot: state.last_slot, ..State::default() };
            std::mem::replace(&mut *state, next)
        };
        join_all(idle.into_iter().chain(spoiled).map(|worker| self.retire(worker))).await;
        let mut strays = std::mem::take(&mut *lock(&self.runtime.strays));
        strays.retain(|stray| stray.scenario.is_none_or(|scenario| !red.contains(&scenario)));
        self.run_hooks.finish(strays)
    }
}
