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
        match error {
            IoError(ref cause) if cause.raw_os_error().is_none() => Self::Damaged(error.to_string()),
            IoError(_) | LockFailure(..) | OpenWriteError(_) => {
                Self::Failed(format!("can't use the knowledge cache: {error}"))
            }
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl From<ServiceError> for RagError {
    fn from(error: ServiceError) -> Self {
        Self::Failed(error.to_string())
    }
}
