//! The control loop: it reads a plan, calls the ports, and emits events.

pub mod configured;
mod endpoints;
mod events;
mod group;
mod guard;
mod halt;
mod open;
mod parallel;
pub mod results_folder;
mod run;
mod scenario;
mod system;
pub mod wardrobe;
mod warm;

use candor_sys::lock;
pub use events::{EventStream, Events};
pub use guard::panic_message;
pub use halt::{Halt, HaltReason};
pub use open::{OpenGroup, OpenRun};
pub use run::{Findings, Options, Run};
pub use scenario::{Session, Setting};
pub use warm::Warm;

fn millis(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
