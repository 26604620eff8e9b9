//! Indexes and searches a team's knowledge: the project's `knowledge/` folder and a git repository.
//! Internal: this API may change in any release.
//!
//! ```text
//! sources ─ passages ─┬─ keyword index ─┬─ fuse ─ rerank ─ results
//!                     └─ vectors ───────┘
//! ```
//!
//! [`Knowledge::open`] brings the cache up to date, and [`Knowledge::search`] asks it. A stage that needs a model
//! or a server may fail: the listener is warned, and the search goes on without it.

pub mod archive;
mod cache;
mod download;
mod embedded;
mod error;
mod fusion;
mod index;
mod knowledge;
pub mod limits;
mod passage;
mod rerank;
mod semantic;
mod settings;
mod sources;
mod split;

use std::sync::Arc;

pub use error::RagError;
pub use index::Summary;
pub use knowledge::{Found, Knowledge, Query};
pub use passage::{Filter, Passage, Source};
pub use settings::{
    DEFAULT_EMBEDDED_MODEL, DEFAULT_EMBEDDED_RERANKER, DEFAULT_ENDPOINT_MODEL, DEFAULT_ENDPOINT_RERANKER,
    Hub, Model, Repository, Settings, Weaviate,
};

pub enum Update {
    Warning(String),
    /// `total` is 0 where nothing can be counted.
    Working {
        on: String,
        done: u64,
        total: u64,
    },
}

#[derive(Clone)]
pub struct Listener(Arc<dyn Fn(Update) + Send + Sync>);

impl Listener {
    pub fn new(hear: impl Fn(Update) + Send + Sync + 'static) -> Self {
        Self(Arc::new(hear))
    }

    fn warn(&self, message: String) {
        (self.0)(Update::Warning(message));
    }

    fn working(&self, on: &str, done: usize, total: usize) {
        (self.0)(Update::Working { on: on.to_owned(), done: done as u64, total: total as u64 });
    }
}

/// For work that would hold up the runtime. A panic in it comes back as the error.
async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, RagError> + Send + 'static,
) -> Result<T, RagError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| RagError::Failed(error.to_string()))?
}
