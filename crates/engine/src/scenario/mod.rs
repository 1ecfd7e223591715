//! One scenario, in the order of the run contract.

mod attachments;
mod capture;
mod context;
mod entrance;
mod hooks;
mod live;
mod provision;
mod record;
mod session;
mod steps;

use std::{pin::pin, sync::Arc, time::Duration};

use candor_core::{
    config::Provisioning,
    event::Event,
    fault::{Fault, FaultKind},
    ports::Ending,
    result::{ScenarioResult, ScenarioStatus},
    schedule::Job,
};
pub(crate) use entrance::SignIns;
use futures_util::FutureExt;
pub(crate) use record::{blank, preview};
pub use session::{Session, Setting};

use self::{live::Live, record::Record};
use crate::{
    group::LiveGroup,
    guard::{Stage, catch_crash},
};

/// `blank` is the job's [`blank`] result.
pub(crate) async fn run(group: &Arc<LiveGroup>, job: &Job, blank: ScenarioResult) -> ScenarioResult {
    let run = &group.run;
    let mut record = Record::start_from(run, blank);
    run.events.emit(Event::ScenarioStarted { id: job.id, name: job.plan.name.clone(), place: job.plan.place.clone() });
    let live = Live::new(group, job, Some(run.events.clone()));

    let owed = begin(&live, &mut record).await;
    if record.is_green() && run.options.provisioning == Provisioning::Eager {
        provision::ensure(&live, &job.plan.needs, &mut record).await;
    }
    if record.is_green() {
        take_steps(&live, &mut record).await;
    }
    unwind(&live, owed, &mut record).await;
    end(&live, if record.result.status.is_red() { Ending::Red } else { Ending::Green }).await;
    record.finish(&live)
}

/// Returns the hooks whose After is owed.
async fn begin(live: &Arc<Live>, record: &mut Record) -> Vec<usize> {
    match get_ready(live).await {
        Ok(()) => return hooks::run_befores(live, record).await,
        Err(fault) => record.not_ready(live.run(), fault),
    }
    Vec::new()
}

async fn take_steps(live: &Arc<Live>, record: &mut Record) {
    // The loop also makes calls that cannot wait, and so have no guard. A panic in one must not cost the Afters.
    let taken = catch_crash(pin!(steps::run_all(live, record)), &live.run().halt).await;
    if let Err(cut) = taken {
        live.state().abandoned = true;
        record.break_down(cut.into_fault("the steps", FaultKind::NoAnswer));
    }
    capture::drain(live, record.failed_step()).await;
}

async fn unwind(live: &Arc<Live>, owed: Vec<usize>, record: &mut Record) {
    blame_lost_evidence(live, record);
    let claims = hooks::run_afters(live, owed, record).await;
    attachments::check_claims(live, claims);
    attachments::mask_unclaimed(live);
    blame_lost_evidence(live, record);
}

async fn end(live: &Live, ending: Ending) {
    end_on_monitors(live).await;
    provision::release_all(live, live.ending(ending)).await;
    end_on_hosts(live, live.ending(ending)).await;
}

async fn end_on_monitors(live: &Live) {
    let run = live.run();
    for monitor in run.registry.monitors() {
        run.clean_up("releasing the runtime", monitor.end_scenario(&live.scenario).map(Ok)).await;
    }
}

async fn end_on_hosts(live: &Live, ending: Ending) {
    let run = live.run();
    for host in run.registry.hosts() {
        let ended = host.end_scenario(&live.scenario, ending).map(Ok);
        run.clean_up("releasing the step host", ended).await;
    }
}

async fn get_ready(live: &Live) -> Result<(), Fault> {
    entrance::sign_in(live).await?;
    begin_on_hosts(live).await?;
    create_artifacts_folder(live)
}

async fn begin_on_hosts(live: &Live) -> Result<(), Fault> {
    let run = live.run();
    for host in run.registry.hosts() {
        run.call("starting the step host", Duration::MAX, Stage::Work, host.begin_scenario(&live.scenario)).await?;
    }
    Ok(())
}

fn create_artifacts_folder(live: &Live) -> Result<(), Fault> {
    if live.scenario.plan.hooks.is_empty() {
        return Ok(());
    }
    let folder = &live.scenario.artifacts_dir;
    std::fs::create_dir_all(folder)
        .map_err(|error| Fault::no_answer(format!("could not create {}: {error}", folder.display())))
}

/// Evidence that was asked for and lost turns green into `error`. Red stays as it is.
fn blame_lost_evidence(live: &Live, record: &mut Record) {
    if record.result.status < ScenarioStatus::Incomplete
        && let Some(cause) = live.state().lost_evidence.take()
    {
        record.break_down(Fault::no_answer(format!("capture failed: {cause}")));
    }
}
