//! Bounds of the guard.

/// Bytes in a project file that is checked. A larger one is skipped with a note.
pub const MAX_SOURCE_BYTES: u64 = 4 * 1024 * 1024;
/// Bytes in a package's file that is read for its exports. A larger one may export anything.
pub const MAX_PACKAGE_FILE_BYTES: u64 = 16 * 1024 * 1024;
/// Brackets open at once in a file. A file with more is skipped with a note.
pub const MAX_NESTING: usize = 2_000;
/// Script blocks that are read in one component or page.
pub const MAX_SCRIPT_BLOCKS: usize = 50;
/// Declaration files searched for a global name. Past it, no name is reported as undefined.
pub const MAX_AMBIENT_FILES: usize = 30_000;
/// Errors in one file that get a suggestion.
pub const MAX_HELPED_ERRORS: usize = 100;
/// Rounds of safe fixes to one file.
pub const MAX_FIX_ROUNDS: usize = 3;
/// Names offered in one suggestion.
pub const MAX_SUGGESTIONS: usize = 8;
/// Parts of a dotted name that a forbidden pattern is matched against, counting from its end.
pub(crate) const MAX_NAME_PARTS: usize = 8;
/// Routes inside routes that are read.
pub(crate) const MAX_ROUTE_DEPTH: usize = 20;
