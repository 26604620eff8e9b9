#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("can't reach the model at {url}: {reason}")]
    Unreachable { url: String, reason: String },
    #[error("the model's endpoint wants another key ({message}). Check {setting}")]
    Unauthorized { message: String, setting: String },
    #[error("the model's endpoint refused the request: {0}")]
    Refused(String),
    #[error("the model takes no images: {0}")]
    NoImages(String),
    #[error("the model's reply broke off: {0}")]
    Interrupted(String),
    #[error("the model was silent for {0:?}. Raise LLM_TIMEOUT_MS if it is just slow")]
    Silent(std::time::Duration),
    #[error("{0}")]
    Settings(String),
}
