//! Makes a temporary project, runs the binary in it, and reads what came out.
//!
//! ```ignore
//! let project = Project::new(&[("features/a.feature", "Feature: A\n…")]);
//! let ran = project.run(&["run", "--json"]).exits(1);
//! assert_eq!(ran.statuses(), ["passed", "failed"]);
//! assert_eq!(ran.step_statuses("Pays"), ["passed", "failed", "skipped"]);
//! ```

// Each topic uses its own few of these.
#![allow(dead_code, unused_imports)]

mod app;
mod cases;
pub mod processes;
mod project;
mod ran;
mod terminal;
mod watching;

pub use app::App;
pub use cases::{run_cases, run_some_cases};
pub use project::{Project, repository};
pub use ran::{Ran, Running};
pub use terminal::Terminal;
