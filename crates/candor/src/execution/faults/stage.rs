//! Carries out what a generated suite says, and notes every call.

use std::sync::Mutex;

use candor_core::{fault::Fault, ports::Ending};
use candor_engine::{Halt, HaltReason};
use candor_sys::lock;

use super::suite::Act;

#[derive(Default)]
pub struct Stage {
    pub halt: Halt,
    calls: Mutex<Vec<Call>>,
    /// The scenarios whose capabilities have an error to report.
    pub alarms: Mutex<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// The name of a scenario, or the label of a group.
    pub owner: String,
    pub point: Point,
    pub act: Act,
    /// It returned, and was not cut off.
    pub has_ended: bool,
}

/// With the index of the hook, step or actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point {
    Start,
    JoinHost,
    Before(usize),
    Provision(usize),
    /// Step and hook.
    BeforeStep(usize, usize),
    Step(usize),
    /// Of the invariants, which are told whether the step is the last.
    Check(usize, bool),
    AfterStep(usize, usize),
    Capture(usize),
    After(usize),
    EndChecks,
    Release(usize, Ending),
    LeaveHost(Ending),
    Stop,
}

impl Point {
    pub fn step(self) -> Option<usize> {
        match self {
            Self::BeforeStep(step, _) | Self::Step(step) | Self::Check(step, _) | Self::AfterStep(step, _) => {
                Some(step)
            }
            _ => None,
        }
    }

    /// It may not begin after an interrupt.
    pub fn is_work(self) -> bool {
        use Point::*;
        matches!(self, Start | Before(_) | Provision(_) | BeforeStep(..) | Step(_) | Check(..))
    }
}

impl Stage {
    pub fn calls(&self) -> Vec<Call> {
        lock(&self.calls).clone()
    }

    /// `slowness` is how often it lets the other scenarios go first.
    pub async fn perform(&self, owner: &str, point: Point, act: Act, slowness: usize) -> Result<Act, Fault> {
        let position = {
            let mut calls = lock(&self.calls);
            calls.push(Call { owner: owner.to_owned(), point, act, has_ended: false });
            calls.len() - 1
        };
        match act {
            // Without the panic hook, whose output would bury a real failure.
            Act::Panics => std::panic::resume_unwind(Box::new("a bug")),
            Act::Signals => self.halt.raise(HaltReason::Interrupted),
            Act::Hangs => std::future::pending().await,
            _ => {}
        }
        for _ in 0..slowness {
            tokio::task::yield_now().await;
        }
        lock(&self.calls)[position].has_ended = true;
        match act {
            Act::Throws => Err(Fault::wrong("it threw")),
            Act::NoAnswer => Err(Fault::no_answer("nobody answered")),
            Act::NotAttempted => Err(Fault::not_attempted("it could not be tried")),
            _ => Ok(act),
        }
    }
}
