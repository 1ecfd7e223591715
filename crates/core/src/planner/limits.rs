//! What one plan may hold. Past a limit it is refused.

/// The text of one step, after an outline's or a macro's values are put in.
pub const MAX_STEP_BYTES: usize = 64 << 10;

/// Macros calling macros.
pub const MAX_MACRO_DEPTH: usize = 16;

/// The steps that one call of a macro expands to.
pub const MAX_MACRO_STEPS: usize = 1_000;

/// The steps of the whole plan, with macros expanded.
pub const MAX_PLAN_STEPS: usize = 5_000_000;

/// Undefined steps beyond this many still get a snippet, but no search for the nearest known step.
pub(super) const MAX_SEARCHES: usize = 50;
