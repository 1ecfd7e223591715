//! The control loop: it reads a plan, calls the ports, and emits events.

pub mod configured;
mod endpoints;
mod events;
mod group;
mod guard;
mod halt;
mod parallel;
pub mod results_folder;
mod run;
mod scenario;
pub mod wardrobe;

pub use events::{EventStream, Events};
pub use guard::panic_message;
pub use halt::{Halt, HaltReason};
pub use run::{Findings, Options, Run};

/// The engine never panics while it holds a lock, and after a port's panic it still has teardown to do.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn millis(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
