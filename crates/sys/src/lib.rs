//! Child processes and signals: all that is specific to an operating system. Linux and macOS are supported.

pub mod http;
mod keys;
mod output;
mod private;
mod process;
mod signal;
mod stamp;
mod temp;
mod watchdog;

pub use keys::Keys;
pub use output::Output;
pub use private::{make_private_folder, write_private_file};
pub use process::{Channel, Process, command_in};
pub use signal::{Signal, Signals};
pub use stamp::FileStamp;
pub use temp::TempFolder;

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Ignores poisoning: after a panic there is still teardown to do.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
