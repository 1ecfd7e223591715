//! Toolchains: how an app is built, and how its live state is read.

pub mod dialects;
pub mod state;
