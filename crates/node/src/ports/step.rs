use std::sync::Arc;

use candor_core::{
    fault::Fault,
    ports::{Step, StepCall, StepReturn, async_trait},
};
use serde_json::Value;

use crate::{pool::Pool, wire::Status};

/// Serves every step of the pool.
pub struct NodeStep(pub Arc<Pool>);

#[async_trait]
impl Step for NodeStep {
    async fn run(&self, step: StepCall) -> Result<StepReturn, Fault> {
        let pool = &self.0;
        let session = pool.session(&step.scenario).await?;
        let queued = session.take_queued(&step);
        let ran_ahead = queued.is_some();
        let call = match queued {
            Some(call) => call,
            None => {
                if let Some(stray) = pool.take_stray(&step.scenario) {
                    return Err(stray);
                }
                let context = (!pool.is_cucumber(&step)).then_some(&*step.context);
                session.start_one(pool.step_request(&step), context).await?
            }
        };
        let end = call.end(Some(step.context)).await?;
        if ran_ahead && (end.fault.is_some() || end.status.is_some()) {
            session.discard_queued();
        }
        match (end.fault, end.status, end.value) {
            (Some(fault), ..) => Err(fault),
            (_, Some(Status::Pending), _) => Ok(StepReturn::Pending),
            (_, Some(Status::Skipped), _) => Ok(StepReturn::Skipped),
            (_, _, Some(Value::Object(data))) => Ok(StepReturn::Replace(data)),
            _ => Ok(StepReturn::Done),
        }
    }
}
