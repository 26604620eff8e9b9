//! Bounds of the knowledge base.

use std::time::Duration;

/// Files in one source. A source with more is refused.
pub const MAX_SOURCE_FILES: usize = 200_000;
/// Bytes in a file that is indexed. A larger one is skipped and named.
pub const MAX_SOURCE_FILE_BYTES: u64 = 4 * 1024 * 1024;
/// Bytes in one passage.
pub const MAX_PASSAGE_BYTES: usize = 1_500;
/// Bytes of code from which a passage ends at the next top-level declaration.
pub const MIN_CODE_PASSAGE_BYTES: usize = 400;
/// Characters kept of each heading above a passage.
pub const MAX_HEADING_CHARS: usize = 120;
/// Average bytes in a line from which code counts as minified.
pub const MINIFIED_LINE_BYTES: usize = 500;
/// Bytes in a word that can be searched for.
pub const MAX_WORD_BYTES: usize = 80;
/// Characters of a query that are searched for.
pub const MAX_QUERY_CHARS: usize = 2_000;
/// Characters of a query that a reranker reads.
pub const MAX_RERANK_QUERY_CHARS: usize = 500;
/// The most that a count of candidates or results can be set to.
pub const MAX_CANDIDATES: usize = 1_000;
/// Time to fetch the repository for the first time.
pub const FIRST_FETCH_TIMEOUT: Duration = Duration::from_secs(600);
/// Time to fetch its changes, after which the cached copy serves.
pub const FETCH_TIMEOUT: Duration = Duration::from_secs(60);
/// Passages in one request to an embedding endpoint. A refused request is halved.
pub const EMBEDDING_BATCH: usize = 64;
/// Such requests in flight.
pub const EMBEDDING_REQUESTS: usize = 4;
/// Numbers in one vector.
pub const MAX_DIMENSIONS: usize = 16_384;
/// Tokens of a text that an embedded model reads.
pub const MAX_EMBEDDED_TOKENS: usize = 512;
/// Objects in one request that writes to Weaviate or deletes from it.
pub const WEAVIATE_BATCH: usize = 200;
/// Ids in one page read from Weaviate.
pub const WEAVIATE_PAGE: usize = 5_000;
/// Silence after which a download has failed.
pub const DOWNLOAD_IDLE_TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes in a downloaded file, and in all that an archive unpacks to.
pub const MAX_DOWNLOAD_BYTES: u64 = 8 * 1024 * 1024 * 1024;
/// Entries in an archive.
pub const MAX_ARCHIVE_ENTRIES: usize = 10_000;
/// Bytes in one's name and other headers.
pub const MAX_ARCHIVE_HEADER_BYTES: u64 = 1024 * 1024;
