//! When evidence is taken, and from whom.

use std::time::Instant;

use candor_core::{
    capture::{CaptureKind, CapturePolicy},
    ports::LiveCapability,
    result::{Attachment, StepStatus},
};
use futures_util::future::join_all;

use super::{attachments, live::Live, provision::is_same, record::actor};
use crate::{guard::Stage, millis};

pub(super) async fn after_step(live: &Live, index: usize, status: StepStatus) {
    let step = &live.scenario.plan.steps[index].bound;
    let acts = |it: &LiveCapability| {
        step.subject.is_none()
            || it.need.subject == step.subject
            || step.need.as_ref().is_some_and(|need| is_same(need, &it.need))
    };
    take(live, Some(index), |capability, kind, policy| match policy {
        CapturePolicy::EveryStep => acts(capability),
        CapturePolicy::OnFailure => status == StepStatus::Failed && !kind.drains,
        CapturePolicy::Never => false,
    })
    .await;
}

/// After the steps: the tail of each kind that drains.
pub(super) async fn drain(live: &Live, failed_step: Option<usize>) {
    take(live, None, |_, kind, policy| {
        kind.drains
            && (policy == CapturePolicy::EveryStep || (policy == CapturePolicy::OnFailure && failed_step.is_some()))
    })
    .await;
}

/// Capabilities in parallel, and the kinds of one capability in order.
async fn take(live: &Live, step: Option<usize>, is_due: impl Fn(&LiveCapability, &CaptureKind, CapturePolicy) -> bool) {
    let run = live.run();
    if run.options.capture.is_empty() || run.halt.is_interrupted() {
        return;
    }
    let capabilities = live.state().capabilities.clone();
    let is_due = &is_due;
    let captures = capabilities.iter().map(|it| async move {
        let offered = live.group.adapters.get(&it.need.interface.adapter).map(|(declaration, _)| &declaration.capture);
        let due =
            |kind: &&CaptureKind| run.options.capture.get(&kind.name).is_some_and(|&policy| is_due(it, kind, policy));
        let mut taken = Vec::new();
        for kind in offered.into_iter().flatten().filter(due) {
            let started = Instant::now();
            let evidence = live.call_adapter(&it.need, Stage::Work, it.capability.capture(&kind.name)).await;
            let reference = Attachment {
                kind: kind.name.clone(),
                step,
                actor: Some(actor(&it.need)),
                duration_ms: millis(started.elapsed()),
                ..Attachment::default()
            };
            taken.extend(evidence.transpose().map(|evidence| (reference, evidence)));
        }
        taken
    });
    for (reference, evidence) in join_all(captures).await.into_iter().flatten() {
        attachments::store(live, reference, evidence.map_err(|fault| fault.to_string()));
    }
}
