//! Actors that start signed in: in a costume, or with a copy of what a sign-in left.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use candor_core::{
    fault::{Fault, FaultKind},
    plan::{Entrance, Need, ScenarioPlan},
    ports::{COSTUMES, Capability, Ending, Provision, SAVED_STATE, SavedState, StateKeeper},
    result::{Attachment, ScenarioResult, StepStatus},
    schedule::Job,
};
use tokio::sync::OnceCell;

use super::{capture, live::Live, provision, record::Record, steps};
use crate::{guard::Stage, lock, wardrobe::Wardrobe};

/// A sign-in runs as a scenario that is in no report, and so does a session. Their ids are beyond those of any plan.
pub(super) fn unplanned_id() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1_000_000_000);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

type Outcome = Arc<OnceCell<Result<SavedState, Fault>>>;

/// Those of one group, by subject and interface.
#[derive(Default)]
pub(crate) struct SignIns(Mutex<HashMap<(Option<String>, String), Outcome>>);

impl SignIns {
    fn of(&self, need: &Need) -> Outcome {
        lock(&self.0).entry((need.subject.clone(), need.interface.name.clone())).or_default().clone()
    }
}

/// Runs the sign-ins that no scenario has run yet, and waits for those that another is running.
pub(super) async fn sign_in(live: &Live) -> Result<(), Fault> {
    for (need, entrance) in &live.scenario.plan.entrances {
        if let Entrance::SignIn(plan) = entrance {
            live.group.sign_ins.of(need).get_or_init(|| Box::pin(perform(live, need, plan))).await.clone()?;
        }
    }
    Ok(())
}

/// None for an actor that wears no costume. The costume stays locked until the run is over.
pub(super) async fn wear(live: &Live, request: &Provision) -> Result<Option<Arc<dyn Capability>>, Fault> {
    let (run, need) = (live.run(), &request.need);
    let Some(name) = entrance(live, need).and_then(Entrance::costume) else { return Ok(None) };
    let costumes = run.registry.costumes(&need.interface.adapter).ok_or_else(|| undelivered(need, COSTUMES))?;
    let folder = {
        let mut taken = lock(&run.costumes);
        if !taken.contains_key(name) {
            let wardrobe = Wardrobe::of(&run.settings.root);
            let costume = wardrobe.take(name)?;
            // It may have been destroyed since the plan was made.
            wardrobe.label(name)?;
            taken.insert(name.to_owned(), costume);
        }
        taken[name].folder.clone()
    };
    costumes.wear(&folder, request.clone()).await.map(Some)
}

/// Gives a new capability its copy, if its actor has signed in.
pub(super) async fn restore(live: &Live, need: &Need, capability: Arc<dyn Capability>) -> Result<(), Fault> {
    let Some(Entrance::SignIn(_)) = entrance(live, need) else { return Ok(()) };
    let state = live.group.sign_ins.of(need).get().cloned().expect("a scenario signs in before it provisions")?;
    let run = live.run();
    run.call(
        "restoring the sign-in",
        run.machinery_timeout(),
        Stage::Work,
        keeper(live, need)?.restore(capability, &state),
    )
    .await
}

/// What it captures goes to `caller`, the scenario that happens to need it first.
async fn perform(caller: &Live, need: &Need, plan: &Arc<ScenarioPlan>) -> Result<SavedState, Fault> {
    let job = Job { id: unplanned_id(), plan: plan.clone(), repetition: None };
    let live = Live::new(&caller.group, &job, None);
    let mut record = Record::start(live.run(), &job);
    if let Err(fault) = super::begin_on_hosts(&live).await {
        record.break_down(fault);
    } else if provision::ensure(&live, &plan.needs, &mut record).await {
        steps::run_all(&live, &mut record).await;
        capture::drain(&live, record.failed_step()).await;
    }
    super::blame_lost_evidence(&live, &mut record);
    let saved = if record.is_green() { save(&live, need).await } else { Err(failure(&record.result)) };
    super::end(&live, if saved.is_ok() { Ending::Green } else { Ending::Red }).await;

    let evidence = record.finish(&live).attachments.into_iter();
    caller.state().attachments.extend(evidence.map(|attachment| Attachment { step: None, ..attachment }));
    saved.map_err(|mut fault| {
        fault.kind = FaultKind::NoAnswer;
        fault.message = format!("signing in with `{}` failed: {fault}", plan.name);
        fault.place.get_or_insert_with(|| plan.place.clone());
        fault
    })
}

async fn save(live: &Live, need: &Need) -> Result<SavedState, Fault> {
    let run = live.run();
    let capability = provision::find(live, need).expect("a sign-in that passed has all its capabilities");
    run.call("saving it", run.machinery_timeout(), Stage::Work, keeper(live, need)?.save(capability)).await
}

fn failure(result: &ScenarioResult) -> Fault {
    let step = result.steps.iter().find(|step| step.status != StepStatus::Passed);
    let Some(step) = step.filter(|step| step.error.is_some() || result.error.is_none()) else {
        return result.error.clone().unwrap_or_else(|| Fault::no_answer("it did not pass"));
    };
    let mut fault = step.error.clone().unwrap_or_else(|| Fault::no_answer("it is pending, or skipped itself"));
    fault.message = format!("at the step `{}` ({}): {fault}", step.text, step.place);
    fault.place.get_or_insert_with(|| step.place.clone());
    fault
}

fn entrance<'a>(live: &'a Live, need: &Need) -> Option<&'a Entrance> {
    live.scenario.plan.entrances.iter().find(|(own, _)| provision::is_same(own, need)).map(|(_, entrance)| entrance)
}

fn keeper<'a>(live: &'a Live, need: &Need) -> Result<&'a Arc<dyn StateKeeper>, Fault> {
    live.run().registry.state_keeper(&need.interface.adapter).ok_or_else(|| undelivered(need, SAVED_STATE))
}

fn undelivered(need: &Need, ability: &str) -> Fault {
    Fault::no_answer(format!("the adapter `{}` declares `{ability}`, but has no port for it", need.interface.adapter))
}
