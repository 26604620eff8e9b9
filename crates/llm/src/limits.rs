//! Bounds of model requests.

use std::time::Duration;

/// Time to connect to a model's endpoint.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Silence from a model after which its request has failed, unless `LLM_TIMEOUT_MS` says otherwise.
pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(300);
/// Time for one reply that keeps coming, unless `LLM_TIMEOUT_MS` is longer.
pub const MAX_REPLY_TIME: Duration = Duration::from_secs(3_600);
/// Retries of a request that failed for a passing reason, unless `LLM_TIMEOUT_RETRIES` says otherwise.
pub const DEFAULT_RETRIES: u32 = 3;
/// The wait before the first retry. It doubles each time, and up to a quarter is added at random.
pub const FIRST_BACKOFF: Duration = Duration::from_secs(1);
/// The longest of those waits.
pub const MAX_BACKOFF: Duration = Duration::from_secs(32);
/// The longest `Retry-After` that is waited out. A longer one fails the request at once.
pub const MAX_RETRY_AFTER: Duration = Duration::from_secs(120);
/// Redirects that are followed, all within the endpoint's origin.
pub const MAX_REDIRECTS: usize = 3;
/// Days before a model is retired from which a run warns of it.
pub const RETIREMENT_WARNING_DAYS: i64 = 60;
/// Tokens that a model which the catalogue lacks is taken to hold, unless `--context-tokens` says otherwise.
pub const DEFAULT_CONTEXT_TOKENS: usize = 64_000;
/// Tokens that a model on Ollama is taken to hold when Ollama doesn't say.
pub const OLLAMA_CONTEXT_TOKENS: usize = 4_096;
/// Tokens of context at or under which a model counts as small, and its replies are kept short.
pub const SMALL_CONTEXT_TOKENS: usize = 8_192;
/// Tokens that an image is taken to cost.
pub const IMAGE_TOKENS: usize = 1_600;
/// Tokens in one reply under `--budget`.
pub const MAX_BUDGETED_REPLY_TOKENS: u64 = 16_000;
/// Tokens in a reply over Anthropic's API, which demands a figure, for a model that the catalogue lacks.
pub const ANTHROPIC_REPLY_TOKENS: u32 = 32_000;
/// Tokens of thinking for a Claude model that needs a budget. It gets half the reply at most.
pub const THINKING_TOKENS: u32 = 8_000;
/// Bytes in one reply, thinking included. A longer one counts as cut off.
pub const MAX_REPLY_BYTES: usize = 2 * 1024 * 1024;
/// Bytes in one line of a stream. The last event of a reply may repeat all of it, and the request too.
pub const MAX_EVENT_BYTES: usize = 32 * 1024 * 1024;
/// Bytes read of an endpoint's error.
pub const MAX_ERROR_BYTES: usize = 65_536;
/// Characters quoted from an endpoint's error.
pub const MAX_QUOTED_CHARS: usize = 500;
/// Depth of the JSON in a reply.
pub const MAX_JSON_DEPTH: usize = 64;
/// Places in a reply that are tried as the start of its JSON.
pub const MAX_JSON_STARTS: usize = 64;
/// Time for one request to an embedding or rerank endpoint, or to Weaviate.
pub const SERVICE_TIMEOUT: Duration = Duration::from_secs(120);
/// Time for one request to an image endpoint.
pub const IMAGE_TIMEOUT: Duration = Duration::from_secs(600);
/// Retries of such a request that failed for a passing reason.
pub const SERVICE_RETRIES: u32 = 2;
/// Bytes in its reply.
pub const MAX_SERVICE_REPLY_BYTES: usize = 64 * 1024 * 1024;
/// Values in it, counted by their commas and brackets.
pub const MAX_SERVICE_REPLY_VALUES: usize = 4_000_000;
/// Tokens in a rewritten query, unless `FRONTAGENT_RAG_QUERY_REWRITE_MAX_TOKENS` says otherwise.
pub const DEFAULT_REWRITE_TOKENS: u32 = 160;
/// Characters of it that are searched for.
pub const MAX_REWRITE_CHARS: usize = 600;
/// Time for Ollama to list or describe its models.
pub const OLLAMA_PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// Time for Ollama to load a model, after which it tells the real context size.
pub const OLLAMA_LOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// Time for a model to answer `doctor`.
pub const DOCTOR_TIMEOUT: Duration = Duration::from_secs(30);
/// Time that the end of a run waits for a trace collector.
pub const TRACE_FLUSH_TIMEOUT: Duration = Duration::from_secs(2);
/// Bytes of tools' images, in base64, that one request holds. Older ones are left out.
pub const MAX_TOOL_IMAGE_BYTES: usize = 12 * 1024 * 1024;
