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
/// Stylesheets of packages that are read for their classes and variables. Past it, any may exist.
pub const MAX_STYLESHEETS: usize = 3_000;
/// Files of one Tailwind plugin that are read. A larger plugin may add any class.
pub const MAX_PLUGIN_FILES: usize = 1_000;
/// Files of one package that are searched for a CSS variable.
pub const MAX_SEARCHED_PACKAGE_FILES: usize = 10_000;
/// Files of translations, or of a Tailwind config, that are read. Further ones may hold any key.
pub const MAX_EVALUATED_FILES: usize = 20_000;
/// Values that are copied from one constant into another as those files are read.
pub(crate) const MAX_EVALUATED_VALUES: usize = 5_000_000;
/// Sections of a Tailwind theme that include each other in a chain.
pub(crate) const MAX_THEME_DEPTH: usize = 5;
