//! Every call through a port goes through here, so that none can hang the run or take teardown down with it.

use std::{any::Any, panic::AssertUnwindSafe, pin::Pin, sync::Mutex, time::Duration};

use candor_core::fault::{Fault, FaultKind};
use futures_util::FutureExt;
use tokio::time::Instant;

use crate::{Halt, HaltReason, lock};

/// Keeps `Instant` arithmetic from overflowing on a timeout that a user meant as "never".
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// Why a call did not return.
#[derive(Debug)]
pub enum Cut {
    TimedOut(Duration),
    Interrupted,
    Panicked(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Work,
    /// Owed even after an interrupt.
    Teardown,
}

#[derive(Debug)]
pub struct TimeLimit {
    timeout: Duration,
    times: Mutex<Times>,
}

#[derive(Clone, Copy, Debug)]
struct Times {
    start: Instant,
    allowed_until: Instant,
}

/// Calls come pinned, since each `async fn` that took one by value would double its size and copy it.
pub async fn guard<T>(
    call: Pin<&mut impl Future<Output = T>>,
    limit: &TimeLimit,
    halt: &Halt,
    stage: Stage,
) -> Result<T, Cut> {
    // A call is polled first below, and in one poll it can already click or spawn.
    if stage == Stage::Work && halt.is_interrupted() {
        return Err(Cut::Interrupted);
    }
    lock(&limit.times).start = Instant::now();
    tokio::select! {
        biased;
        returned = catch_crash(call, halt) => returned,
        () = halt.interrupted(), if stage == Stage::Work => Err(Cut::Interrupted),
        waited = limit.passed() => Err(Cut::TimedOut(waited)),
    }
}

pub async fn catch_crash<T>(work: Pin<&mut impl Future<Output = T>>, halt: &Halt) -> Result<T, Cut> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|panic| {
        halt.raise(HaltReason::Crashed);
        Cut::Panicked(panic_message(&*panic))
    })
}

impl TimeLimit {
    pub fn new(timeout: Duration) -> Self {
        let start = Instant::now();
        Self { timeout: timeout.min(LONGEST_WAIT), times: Mutex::new(Times { start, allowed_until: start }) }
    }

    /// Only a wait that begins in time is allowed for, so a call that waits in an endless loop still ends.
    pub fn allow(&self, wait: Duration) {
        let (now, mut times) = (Instant::now(), lock(&self.times));
        if now < times.start + self.timeout {
            times.allowed_until = times.allowed_until.max(now + wait.min(LONGEST_WAIT));
        }
    }

    async fn passed(&self) -> Duration {
        loop {
            let Times { start, allowed_until } = *lock(&self.times);
            let end = allowed_until.max(start + self.timeout);
            if Instant::now() >= end {
                return end - start;
            }
            tokio::time::sleep_until(end).await;
        }
    }
}

impl Cut {
    /// `what` is the subject of a sentence, such as "the step"; `timeout` is what a timeout of it counts as.
    pub fn into_fault(self, what: &str, timeout: FaultKind) -> Fault {
        match self {
            Self::TimedOut(waited) => Fault::new(timeout, format!("{what} timed out after {} ms", waited.as_millis())),
            Self::Interrupted => Fault::not_attempted(format!("{what} was interrupted")),
            Self::Panicked(message) => Fault::no_answer(format!("Candor crashed in {what}: {message}")),
        }
    }
}

pub fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic without a message").to_owned()
}
