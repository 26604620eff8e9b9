//! Bounds of `mcp-file`.

/// Bytes in a file that can be written or patched.
pub(crate) const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
/// Bytes in a file that a snapshot copies. A larger one can't be moved or deleted, and comes back only if git has it.
pub(crate) const MAX_COPIED_BYTES: u64 = 256 * 1024 * 1024;
/// Files in a folder that git ignores and that a checkpoint still covers.
pub(crate) const MAX_IGNORED_FOLDER_FILES: usize = 1_000;
/// Bytes in such a folder.
pub(crate) const MAX_IGNORED_FOLDER_BYTES: u64 = 256 * 1024 * 1024;
/// Bytes in a file for which `read_file` gives a hash and a line count. Any larger file can still be paged.
pub(crate) const MAX_HASHED_BYTES: u64 = 8 * 1024 * 1024;
/// Bytes in an image that `read_file` returns as one.
pub(crate) const MAX_IMAGE_BYTES: usize = 3_750_000;
/// Pixels on each side of such an image.
pub(crate) const MAX_IMAGE_SIDE: usize = 8_000;
/// Entries in one listing.
pub(crate) const MAX_LISTED_ENTRIES: usize = 1_000;
/// Search results, unless `maxResults` says otherwise.
pub(crate) const DEFAULT_SEARCH_RESULTS: usize = 100;
/// Lines of context on each side of a search result.
pub(crate) const MAX_CONTEXT_LINES: usize = 50;
/// Bytes in a line that can be searched.
pub(crate) const MAX_SEARCHED_LINE_BYTES: usize = 256 * 1024 * 1024;
/// Bytes shown of one line in a search result.
pub(crate) const MAX_MATCH_LINE_BYTES: usize = 300;
/// Bytes of the diff that a patch returns.
pub(crate) const MAX_DIFF_BYTES: usize = 4_000;
/// Diagnostics in one result.
pub(crate) const MAX_DIAGNOSTICS: usize = 100;
/// Bytes of one file's diff in a rollback's dry run. A larger one is left out.
pub(crate) const MAX_SNAPSHOT_DIFF_BYTES: usize = 100_000;
/// Files in a checkpoint, or in a folder that is moved or deleted.
pub(crate) const MAX_CHECKPOINT_FILES: usize = 200_000;
/// MiB of snapshots kept in a root, unless `--snapshot-limit` says otherwise. The oldest go first, but never those of a run.
pub(crate) const DEFAULT_SNAPSHOT_MIB: u64 = 512;
/// Snapshots kept in a root.
pub(crate) const MAX_SNAPSHOTS: usize = 5_000;
/// Snapshots that `get_snapshots` lists.
pub(crate) const MAX_LISTED_SNAPSHOTS: usize = 50;
