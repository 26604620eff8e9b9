//! Bounds of the guard.

/// Bytes in a project file that is checked. A larger one is skipped with a note.
pub const MAX_SOURCE_BYTES: u64 = 4 * 1024 * 1024;
/// Rounds of safe fixes to one file.
pub const MAX_FIX_ROUNDS: usize = 3;
/// Names offered in one suggestion.
pub const MAX_SUGGESTIONS: usize = 8;
