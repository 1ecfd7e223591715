//! What one file may hold. Past a limit it is refused with a [`ParseError`](crate::ParseError).

pub const MAX_FILE_BYTES: usize = 32 << 20;

/// Scenarios, each examples row counting as one.
pub const MAX_PICKLES: usize = 200_000;

/// Steps, tags and table cells over all pickles, with backgrounds and outlines expanded.
pub const MAX_EXPANDED_ITEMS: usize = 5_000_000;

/// Text over all pickles, with backgrounds and outlines expanded.
pub const MAX_EXPANDED_BYTES: usize = 256 << 20;

/// Columns of an examples table. Each is a pass over the outline's text.
pub const MAX_EXAMPLES_COLUMNS: usize = 1_000;

/// The parser stops at this many errors.
pub const MAX_ERRORS: usize = 100;
