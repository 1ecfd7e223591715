//! The ports through which the engine reaches the world. A new ability is a new port, never a method on a shipped one.

mod adapter;
mod context;
mod costumes;
mod dialect;
mod endpoint;
mod group;
mod hook;
mod monitor;
mod page;
mod reporter;
mod runtime;
mod saved_state;
mod step;
mod tamper;
mod toolchain;
mod watch_action;

pub use adapter::{Adapter, Capability, Ending, LiveCapability, Notice, Provision};
pub use async_trait::async_trait;
pub use context::{Context, RunSettings, Scenario, ScenarioKey};
pub use costumes::{COSTUMES, Costumes, Fitting};
pub use dialect::{Dialect, DialectPorts, DialectStep, Finding, Handler, Introspection, kind};
pub use endpoint::Endpoint;
pub use group::{Group, GroupCall, Started};
pub use hook::{Hook, HookCall, HookReturn, Outcome};
pub use monitor::Monitor;
pub use page::{ActionLog, InitScripts, PageMarking, PagePorts, Quiet, SCRIPTS};
pub use reporter::Reporter;
pub use runtime::{Affinity, AttachedRuntime, Channel, Evaluation, Inventory, Pinned, Runtime, RuntimePorts};
pub use saved_state::{SAVED_STATE, SavedState, StateKeeper};
pub use step::{Host, Step, StepCall, StepReturn};
pub use tamper::{Admission, Body, Head, Outgoing, Purpose, Sign, TAMPERING, TELL, Tamper};
pub use toolchain::{BuildEvents, BuildState, BuildStatus, BuildTool, Setting, Toolchain, ToolchainSettings};
pub use watch_action::{ActionCall, WatchAction};
