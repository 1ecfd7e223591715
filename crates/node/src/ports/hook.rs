use std::sync::Arc;

use candor_core::{
    fault::Fault,
    ports::{Hook, HookCall, HookReturn, Outcome, async_trait},
};

use crate::{
    pool::Pool,
    run_hooks::not_run,
    wire::{Request, Status},
};

pub struct NodeHook {
    pub pool: Arc<Pool>,
    pub definition: usize,
}

#[async_trait]
impl Hook for NodeHook {
    async fn before(&self, call: HookCall) -> Result<HookReturn, Fault> {
        self.run(call, None).await
    }

    async fn after(&self, call: HookCall, outcome: Outcome) -> Result<HookReturn, Fault> {
        self.run(call, Some(&outcome)).await
    }
}

impl NodeHook {
    async fn run(&self, hook: HookCall, outcome: Option<&Outcome>) -> Result<HookReturn, Fault> {
        let session = self.pool.session(&hook.scenario).await?;
        session.cancel_queued();
        if let Some(lost) = session.worker.ailment(Some(&*hook.context)).await {
            return Err(if outcome.is_some() { not_run(&lost) } else { lost });
        }
        let step = hook.step.map(|index| hook.scenario.plan.steps[index].written);
        let request = Request::Hook { definition: self.definition, step, outcome };
        let context = (!self.pool.manifest.hooks[self.definition].cucumber).then_some(&*hook.context);
        let call = session.start(vec![request], context).remove(0);
        let end = call.end(Some(hook.context)).await?;
        match (end.fault, end.status) {
            (Some(fault), _) => Err(fault),
            (_, Some(Status::Pending)) => Ok(HookReturn::Pending),
            (_, Some(Status::Skipped)) => Ok(HookReturn::Skipped),
            (None, None) => Ok(end.value.map_or(HookReturn::Nothing, HookReturn::Value)),
        }
    }
}
