use frontagent_llm::ModelError;
use frontagent_mcp_kit::client::CallError;
use frontagent_workspace::WorkspaceError;

/// Why something could not be done. A run that starts and then fails is a [`crate::RunReport`] instead.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options, the settings or a file of the project are wrong.
    #[error("{0}")]
    Input(String),
    /// The work needs a model, and none was given.
    #[error("no model is configured")]
    NoModel,
    #[error("{0}")]
    Failed(String),
    /// Only the user can get past this: an approval, the budget, or a model that doesn't answer.
    #[error("{0}")]
    Stopped(String),
    #[error("cancelled")]
    Cancelled,
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Failed(why) => Self::Failed(why),
            CallError::Unavailable { .. } => Self::Stopped(error.to_string()),
        }
    }
}

impl From<WorkspaceError> for Error {
    fn from(error: WorkspaceError) -> Self {
        match error {
            WorkspaceError::Input(why) => Self::Input(why),
            WorkspaceError::Io { .. } => Self::Stopped(error.to_string()),
        }
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Settings(_) | ModelError::Unauthorized { .. } => Self::Input(error.to_string()),
            _ => Self::Stopped(error.to_string()),
        }
    }
}
