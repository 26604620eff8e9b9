//! Bounds of `mcp-file`.

/// Bytes in a file that can be read, written or patched. `search_code` reaches larger ones.
pub(crate) const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;
/// Entries in one listing.
pub(crate) const MAX_LISTED_ENTRIES: usize = 1_000;
/// Search results, unless `maxResults` says otherwise.
pub(crate) const DEFAULT_SEARCH_RESULTS: usize = 100;
/// Bytes shown of one line in a search result.
pub(crate) const MAX_MATCH_LINE_BYTES: usize = 300;
/// Bytes of the diff that a patch returns.
pub(crate) const MAX_DIFF_BYTES: usize = 4_000;
/// Bytes of one file's diff in a rollback's dry run. A larger one is left out.
pub(crate) const MAX_SNAPSHOT_DIFF_BYTES: usize = 100_000;
/// Files in a checkpoint. Files over `MAX_FILE_BYTES` are left out of it.
pub(crate) const MAX_CHECKPOINT_FILES: usize = 200_000;
