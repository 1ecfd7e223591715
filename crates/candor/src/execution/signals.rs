//! Ctrl-C and SIGTERM.

use candor_core::verdict::Verdict;
use candor_engine::{Halt, HaltReason};
use candor_sys::{Signal, Signals};

/// Takes the signals over for the rest of the process.
pub fn halt_on_signals() -> Halt {
    let halt = Halt::default();
    // Without a listener, a signal ends the process as it always does.
    let _ = listen(halt.clone());
    halt
}

/// On a thread of its own, since the run's can be held up, as by output that nobody reads.
fn listen(halt: Halt) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let (send_ready, ready) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        runtime.block_on(async {
            let signals = Signals::listen();
            let _ = send_ready.send(());
            if let Ok(signals) = signals {
                halt_on(signals, halt).await;
            }
        });
    })?;
    ready.recv().map_err(std::io::Error::other)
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
