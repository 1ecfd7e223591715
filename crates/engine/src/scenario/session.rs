//! A live session: one scenario with no end, which is given its steps a few at a time.

use std::sync::Arc;

use candor_core::{
    argument::UNIQUE,
    diagnostic::Diagnostic,
    fault::Fault,
    plan::{GroupPlan, Need, PlannedStep, ScenarioPlan},
    ports::{Ending, StepCall},
    result::{Binding, Producer, ScenarioResult, ScenarioStatus},
    schedule::Job,
};

use super::{context::Call, entrance, live::Live, provision, record::Record};
use crate::{Run, group::LiveGroup, guard::Stage};

/// Whoever begins one must [`close`](Self::close) it.
pub struct Session {
    /// The Afters run in the code whose Befores ran, even if the step files have been loaded anew since.
    first: Arc<Live>,
    latest: Arc<Live>,
    owed: Vec<usize>,
    /// Of the latest steps, which is what the Afters are told.
    record: Record,
    ending: Ending,
}

/// A started group, for one request to a session. Each request has a run of its own, and so can be interrupted alone.
pub struct Setting(Arc<LiveGroup>);

impl Setting {
    /// The run must be a warm one.
    pub async fn open(run: Run, plan: GroupPlan) -> Result<Self, Box<Diagnostic>> {
        LiveGroup::open(&run.begin(), plan, false).await.map(Self)
    }
}

impl Session {
    /// Signs in, and runs the Befores. Unless the result is green, all that is left to do is to close.
    pub async fn begin(Setting(group): &Setting, plan: ScenarioPlan) -> (Self, ScenarioResult) {
        let job = Job { id: entrance::unplanned_id(), plan: Arc::new(plan), repetition: None };
        let live = Live::new(group, &job, None);
        let value = live.run().unique_token(job.id);
        live.state().bindings.push(Binding { name: UNIQUE.to_owned(), value, origin: Producer::Candor });
        let mut record = Record::start(live.run(), &job);
        let owed = super::begin(&live, &mut record).await;
        let result = ScenarioResult { attachments: live.state().attachments.clone(), ..record.result.clone() };
        let ending = if record.is_green() { Ending::Green } else { Ending::Red };
        (Self { first: live.clone(), latest: live, owed, record, ending }, result)
    }

    /// False once the system that it began on has been stopped.
    pub fn is_in(&self, Setting(group): &Setting) -> bool {
        Arc::ptr_eq(&self.latest.group.up, &group.up)
    }

    /// Runs the plan's steps, which are only the new ones. Its needs and entrances are those of the whole session.
    pub async fn give(&mut self, Setting(group): &Setting, mut plan: ScenarioPlan) -> ScenarioResult {
        plan.entrances.retain(|(need, _)| provision::find(&self.latest, need).is_none());
        let needs: Vec<Need> = plan.steps.iter().filter_map(|step| step.bound.need.clone()).collect();
        let job = Job { id: self.first.scenario.id, plan: Arc::new(plan), repetition: None };
        let live = self.latest.continued(group, job.plan.clone());
        let before = std::mem::replace(&mut self.latest, live.clone());
        if !has_same_hosts(&before, &live) && !has_same_hosts(&before, &self.first) {
            retire_hosts(&before, self.ending).await;
        }
        let (attachments, bindings) = {
            let state = live.state();
            (state.attachments.len(), state.bindings.len())
        };

        let mut record = Record::start(live.run(), &job);
        let ready = async {
            super::get_ready(&live).await?;
            provision::add(&live, &needs).await
        };
        match ready.await {
            Ok(()) => super::take_steps(&live, &mut record).await,
            Err(fault) => record.not_ready(live.run(), fault),
        }
        super::blame_lost_evidence(&live, &mut record);
        if record.result.status.is_red() {
            self.ending = Ending::Red;
        }
        if record.result.status == ScenarioStatus::Error {
            group.up.explain_failures(live.run());
        }
        self.record = record;
        let mut state = live.state();
        state.lost_evidence = None;
        ScenarioResult {
            attachments: state.attachments[attachments..].to_vec(),
            bindings: state.bindings[bindings..].to_vec(),
            ..self.record.result.clone()
        }
    }

    /// Gives `work` what the step would get, and runs it in that step's place. Nothing is recorded.
    pub async fn instead_of<T>(
        &self,
        Setting(group): &Setting,
        step: &PlannedStep,
        work: impl AsyncFnOnce(StepCall) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let live = self.latest.continued(group, self.latest.scenario.plan.clone());
        let call = Arc::new(Call::new(&live, Producer::Candor, step.place.clone(), step.bound.timeout, Stage::Work));
        call.make("looking", async { work(call.prepare(0, step)?).await }).await.returned
    }

    /// What went wrong beside the steps since this was last asked, with secrets masked.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.first.run().take_masked_diagnostics();
        all.extend(self.latest.run().take_masked_diagnostics());
        all
    }

    /// Runs the Afters, and releases the capabilities and hosts. The group and the adapters stay warm.
    pub async fn close(mut self) -> (ScenarioResult, Vec<Diagnostic>) {
        let hooks = self.first.scenario.plan.hooks.clone();
        let plan = ScenarioPlan { hooks, ..(*self.latest.scenario.plan).clone() };
        let live = self.latest.continued(&self.first.group, Arc::new(plan));
        let seen = live.state().attachments.len();
        self.record.result.hooks.clear();
        super::unwind(&live, std::mem::take(&mut self.owed), &mut self.record).await;
        let ending = if self.record.result.status.is_red() { Ending::Red } else { self.ending };
        super::end(&live, ending).await;
        let mut hooks = live.run().shut_down_hosts().await;
        if !has_same_hosts(&self.latest, &live) {
            retire_hosts(&self.latest, ending).await;
        }
        let diagnostics = self.diagnostics();
        let mut result = self.record.finish(&live);
        result.hooks.append(&mut hooks);
        result.attachments.drain(..seen);
        (result, diagnostics)
    }
}

fn has_same_hosts(one: &Live, other: &Live) -> bool {
    let (one, other) = (one.run().registry.hosts(), other.run().registry.hosts());
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| Arc::ptr_eq(a, b))
}

async fn retire_hosts(live: &Live, ending: Ending) {
    super::end_on_monitors(live).await;
    super::end_on_hosts(live, live.ending(ending)).await;
    live.run().shut_down_hosts().await;
}
