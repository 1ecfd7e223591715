//! The state of a running scenario, which its steps and hooks reach through their contexts.

use std::{
    collections::BTreeMap,
    pin::pin,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use candor_core::{
    JsonObject,
    argument::UNIQUE,
    event::Event,
    fault::{Fault, FaultKind},
    plan::{Need, ScenarioPlan},
    ports::{Ending, LiveCapability, Scenario, ScenarioKey},
    result::{Attachment, Binding, Producer},
    schedule::Job,
};

use crate::{
    Events,
    group::LiveGroup,
    guard::{Stage, TimeLimit, guard},
    lock,
    results_folder::slug,
    run::Running,
};

pub(super) struct Live {
    pub group: Arc<LiveGroup>,
    pub scenario: Arc<Scenario>,
    /// Held while provisioning, so that two nested steps never make the same capability.
    pub provisioning: tokio::sync::Mutex<()>,
    /// None for a sign-in, which reporters do not know of.
    events: Option<Events>,
    /// More steps may follow those of its plan.
    pub is_open_ended: bool,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub(super) struct State {
    /// Every write, in order.
    pub bindings: Vec<Binding>,
    pub data: Arc<JsonObject>,
    pub capabilities: Vec<LiveCapability>,
    pub attachments: Vec<Attachment>,
    /// The cause of the first capture that failed.
    pub lost_evidence: Option<String>,
    /// A call was cut off and may still be running.
    pub abandoned: bool,
}

impl Live {
    pub fn new(group: &Arc<LiveGroup>, job: &Job, events: Option<Events>) -> Arc<Self> {
        let run = &group.run;
        // The id keeps slugs apart, across shards too.
        let folder = format!("{}-{}", slug(&run.masker.mask_text(&job.plan.name)), job.id + 1);
        let scenario = Scenario {
            id: job.id,
            key: ScenarioKey::fresh(),
            plan: job.plan.clone(),
            group: group.label.clone(),
            base_url: group.base_url.clone(),
            artifacts_dir: run.settings.results_dir.join(crate::results_folder::ATTACHMENTS).join(folder),
            run: run.settings.clone(),
            started_at: std::time::SystemTime::now(),
        };
        Arc::new(Self {
            group: group.clone(),
            scenario: Arc::new(scenario),
            provisioning: tokio::sync::Mutex::default(),
            events,
            is_open_ended: false,
            state: Arc::default(),
        })
    }

    /// The same scenario and state, for the next steps of a session.
    pub fn continued(&self, group: &Arc<LiveGroup>, plan: Arc<ScenarioPlan>) -> Arc<Self> {
        Arc::new(Self {
            group: group.clone(),
            scenario: Arc::new(Scenario { plan, ..(*self.scenario).clone() }),
            provisioning: tokio::sync::Mutex::default(),
            events: None,
            is_open_ended: true,
            state: self.state.clone(),
        })
    }

    pub fn run(&self) -> &Running {
        &self.group.run
    }

    pub fn emit(&self, event: Event) {
        if let Some(events) = &self.events {
            events.emit(event);
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn ending(&self, otherwise: Ending) -> Ending {
        if self.state().abandoned { Ending::Abandoned } else { otherwise }
    }

    /// A call to the adapter that serves `need`, or to its capability.
    pub async fn call_adapter<T>(
        &self,
        need: &Need,
        stage: Stage,
        call: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let declared = self.group.adapters.get(&need.interface.adapter).and_then(|(it, _)| it.timeout_ms);
        let limit = TimeLimit::new(declared.map_or(self.run().machinery_timeout(), Duration::from_millis));
        guard(pin!(call), &limit, &self.run().halt, stage).await.unwrap_or_else(|cut| {
            self.state().abandoned = true;
            Err(cut.into_fault("it", FaultKind::NoAnswer))
        })
    }

    /// The last write wins, also over a secret.
    pub fn binding(&self, name: &str) -> Result<Binding, Fault> {
        if let Some(written) = self.state().bindings.iter().rfind(|binding| binding.name == name) {
            return Ok(written.clone());
        }
        let (value, origin) = match self.run().settings.secrets.get(name) {
            Some(secret) => (secret.clone(), Producer::Secret),
            None if name == UNIQUE => (self.run().unique_token(self.scenario.id), Producer::Candor),
            None => {
                let known: Vec<String> = self.bindings().into_keys().map(|name| format!("{{{name}}}")).collect();
                return Err(Fault::wrong(format!("{{{name}}} has no value: what should have produced it did not"))
                    .actual(format!("the bindings so far are {}", known.join(", "))));
            }
        };
        Ok(Binding { name: name.to_owned(), value, origin })
    }

    pub fn bindings(&self) -> BTreeMap<String, String> {
        let mut all = BTreeMap::from([(UNIQUE.to_owned(), self.run().unique_token(self.scenario.id))]);
        all.extend(self.run().settings.secrets.clone());
        all.extend(self.state().bindings.iter().map(|binding| (binding.name.clone(), binding.value.clone())));
        all
    }
}
