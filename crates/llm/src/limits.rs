//! Bounds of model requests.

use std::time::Duration;

/// Silence from a model after which its request has failed, unless `LLM_TIMEOUT_MS` says otherwise.
pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(300);
/// Retries of a request whose stream broke or fell silent, unless `LLM_TIMEOUT_RETRIES` says otherwise.
pub const DEFAULT_RETRIES: u32 = 2;
/// Tokens that a hosted model is taken to hold, unless `--context-tokens` says otherwise.
pub const DEFAULT_CONTEXT_TOKENS: usize = 64_000;
/// Tokens that Ollama gives a model whose Modelfile sets no `num_ctx`.
pub const OLLAMA_CONTEXT_TOKENS: usize = 4_096;
/// Bytes in one reply. A longer one counts as cut off.
pub const MAX_REPLY_BYTES: usize = 2 * 1024 * 1024;
/// Depth of the JSON in a reply.
pub const MAX_JSON_DEPTH: usize = 64;
/// Places in a reply that are tried as the start of its JSON.
pub const MAX_JSON_STARTS: usize = 64;
/// Time for a local Ollama to list its models.
pub const OLLAMA_PROBE_TIMEOUT: Duration = Duration::from_secs(3);
