//! What Candor and a Node process say to each other: one JSON value a line. `js/wire.d.ts` is the other side.

mod incoming;
mod manifest;
mod outgoing;

pub use incoming::*;
pub use manifest::*;
pub use outgoing::*;
