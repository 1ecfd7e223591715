//! Toolchains: how an app is built, and how its live state is read.
