//! Ctrl-C and SIGTERM.

use candor_core::verdict::Verdict;
use candor_engine::{Halt, HaltReason};
use candor_sys::{Signal, Signals};

/// Takes the signals over for the rest of the process.
pub fn halt_on_signals() -> Halt {
    let halt = Halt::default();
    if let Ok(signals) = Signals::listen() {
        tokio::spawn(halt_on(signals, halt.clone()));
    }
    halt
}

/// The first signal asks for teardown. The second exits at once, and leaves the child processes to the watchdog.
async fn halt_on(mut signals: Signals, halt: Halt) {
    let meaning = |signal| match signal {
        Signal::Interrupt => (HaltReason::Interrupted, Verdict::Interrupted),
        Signal::Terminate => (HaltReason::Terminated, Verdict::Terminated),
    };
    halt.raise(meaning(signals.next().await).0);
    std::process::exit(meaning(signals.next().await).1.exit_code().into());
}
