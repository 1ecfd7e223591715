//! The engine's ports, each as a call into Node.

mod adapter;
mod group;
mod hook;
mod step;

pub use adapter::NodeAdapter;
pub use group::NodeGroup;
pub use hook::NodeHook;
pub use step::NodeStep;
