use std::io;
use std::path::Path;

use frontagent_llm::service::ServiceError;

#[derive(Debug, thiserror::Error)]
pub enum RagError {
    /// The user can put it right.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Failed(String),
    #[error("the knowledge cache is damaged ({0}). `frontagent rag index --rebuild` makes it anew")]
    Damaged(String),
}

impl RagError {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Failed(format!("{}: {error}", path.display()))
    }
}

impl From<tantivy::TantivyError> for RagError {
    fn from(error: tantivy::TantivyError) -> Self {
        use tantivy::TantivyError::{IoError, LockFailure, OpenWriteError};
        // What follows is a dump of tantivy's own types.
        let damaged =
            Self::Damaged(error.to_string().split([':', '{']).next().unwrap_or_default().trim().to_owned());
        match error {
            IoError(ref cause) if cause.raw_os_error().is_none() => damaged,
            IoError(_) | LockFailure(..) | OpenWriteError(_) => {
                Self::Failed(format!("can't use the knowledge cache: {error}"))
            }
            _ => damaged,
        }
    }
}

impl From<ServiceError> for RagError {
    fn from(error: ServiceError) -> Self {
        const KEYS: &str =
            ". Keys come from FRONTAGENT_RAG_EMBEDDING_API_KEY, …_RERANKER_API_KEY and …_WEAVIATE_API_KEY";
        Self::Failed(format!("{error}{}", if matches!(error.status, Some(401 | 403)) { KEYS } else { "" }))
    }
}
