//! Making and releasing capabilities. One routine serves eager, lazy and nested steps.

use std::sync::Arc;

use candor_core::{
    fault::{Fault, FaultKind},
    plan::Need,
    ports::{Capability, Ending, LiveCapability, Provision},
};
use futures_util::future::join_all;

use super::{entrance, live::Live, record::Record};
use crate::guard::Stage;

/// Provisions those that are missing. On a failure the scenario is left without any capability.
pub(super) async fn ensure(live: &Live, needs: &[Need], record: &mut Record) -> bool {
    let Err(fault) = provision(live, needs).await else { return true };
    record.not_ready(live.run(), fault);
    release_all(live, live.ending(Ending::Red)).await;
    false
}

/// For a session, whose other actors keep their capabilities if this fails.
pub(super) async fn add(live: &Live, needs: &[Need]) -> Result<(), Fault> {
    for need in needs.iter().filter(|need| find(live, need).is_none()) {
        if let Err(fault) = provision(live, std::slice::from_ref(need)).await {
            // One whose sign-in was not restored must not pass for a good one.
            let spoilt: Vec<_> = live.state().capabilities.extract_if(.., |it| is_same(&it.need, need)).collect();
            release(live, spoilt, live.ending(Ending::Red)).await;
            return Err(fault);
        }
    }
    Ok(())
}

/// For a step that user code runs by its text.
pub(super) async fn for_nested_step(live: &Live, need: &Need, from_step: bool, stage: Stage) -> Result<(), Fault> {
    if find(live, need).is_some() {
        return Ok(());
    }
    let planned = &live.scenario.plan.needs;
    if !planned.iter().any(|it| is_same(it, need)) {
        let known: Vec<String> = planned.iter().map(describe).collect();
        let known = if known.is_empty() { "it has none".to_owned() } else { known.join(", ") };
        return Err(Fault::wrong(format!("{} is not among the scenario's actors ({known})", describe(need))).remedy(
            "Give the step that runs it an `interface` and a subject, or have that actor take a step in the feature.",
        ));
    }
    if !from_step || stage == Stage::Teardown {
        let why = "a Before has no capabilities, and an After only those that are still live";
        return Err(Fault::wrong(format!("{} is not available: {why}", describe(need))));
    }
    provision(live, std::slice::from_ref(need)).await
}

pub(super) fn find(live: &Live, need: &Need) -> Option<Arc<dyn Capability>> {
    live.state().capabilities.iter().find(|it| is_same(&it.need, need)).map(|it| it.capability.clone())
}

pub(super) async fn release_all(live: &Live, ending: Ending) {
    let capabilities = std::mem::take(&mut live.state().capabilities);
    release(live, capabilities, ending).await;
}

async fn release(live: &Live, capabilities: Vec<LiveCapability>, ending: Ending) {
    let releases = capabilities.iter().rev().map(|it| async move {
        let what = format!("cleaning up {} after '{}'", describe(&it.need), live.scenario.plan.name);
        live.run()
            .list_failure(&what, live.call_adapter(&it.need, Stage::Teardown, it.capability.release(ending)).await);
    });
    join_all(releases).await;
}

/// Interfaces in parallel, and the subjects of one interface in order.
async fn provision(live: &Live, needs: &[Need]) -> Result<(), Fault> {
    if needs.iter().all(|need| find(live, need).is_some()) {
        return Ok(());
    }
    let _turn = live.provisioning.lock().await;
    let mut by_interface: indexmap::IndexMap<&str, Vec<&Need>> = indexmap::IndexMap::new();
    for need in needs.iter().filter(|need| find(live, need).is_none()) {
        by_interface.entry(&need.interface.name).or_default().push(need);
    }
    let interfaces = by_interface.into_values().map(|needs| async move {
        for need in needs {
            provision_one(live, need).await?;
        }
        Ok(())
    });
    let outcomes = join_all(interfaces).await;
    // Plan order, so that captures do not depend on which interface came up first.
    let planned = &live.scenario.plan.needs;
    live.state().capabilities.sort_by_key(|it| planned.iter().position(|need| is_same(need, &it.need)));
    outcomes.into_iter().collect()
}

async fn provision_one(live: &Live, need: &Need) -> Result<(), Fault> {
    let request = Provision { scenario: live.scenario.clone(), need: need.clone() };
    let made = async {
        if let Some(worn) = entrance::wear(live, &request).await? {
            return Ok(worn);
        }
        let name = &need.interface.adapter;
        let (_, adapter) =
            live.group.adapters.get(name).ok_or_else(|| Fault::no_answer(format!("no adapter '{name}'")))?;
        adapter.provision(request).await
    };
    let explain = |mut fault: Fault| {
        fault.kind = FaultKind::NoAnswer;
        fault.message = format!("could not provide {}: {fault}", describe(need));
        fault
    };
    let capability = live.call_adapter(need, Stage::Work, made).await.map_err(explain)?;
    live.state().capabilities.push(LiveCapability { need: need.clone(), capability: capability.clone() });
    entrance::restore(live, need, capability).await.map_err(explain)
}

pub(super) fn is_same(a: &Need, b: &Need) -> bool {
    a.subject == b.subject && a.interface.name == b.interface.name
}

fn describe(need: &Need) -> String {
    match &need.subject {
        Some(subject) => format!("[{}] for {subject}", need.interface.name),
        None => format!("[{}]", need.interface.name),
    }
}
