//! Signals, in a process that outlives the work which they interrupt.

use std::pin::pin;

use candor_core::verdict::Verdict;
use candor_engine::{Halt, HaltReason};
use candor_sys::{Signal, Signals};

/// The first signal raises `halt`. The second exits at once, and leaves the child processes to the watchdog.
pub async fn heeding<T>(signals: &mut Signals, halt: &Halt, work: impl Future<Output = T>) -> (T, Option<Signal>) {
    let (mut work, mut heard) = (pin!(work), None);
    loop {
        tokio::select! {
            done = &mut work => return (done, heard),
            signal = signals.next() => match heard.replace(signal) {
                None => halt.raise(HaltReason::Interrupted),
                Some(_) => std::process::exit(verdict_of(signal).exit_code().into()),
            },
        }
    }
}

pub fn verdict_of(signal: Signal) -> Verdict {
    match signal {
        Signal::Interrupt => Verdict::Interrupted,
        Signal::Terminate => Verdict::Terminated,
    }
}
