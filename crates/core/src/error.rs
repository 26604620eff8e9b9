use frontagent_agent::ToolError;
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
        WorkspaceError::from(error).into()
    }
}

impl From<WorkspaceError> for Error {
    fn from(error: WorkspaceError) -> Self {
        match error {
            WorkspaceError::Input(why) => Self::Input(why),
            WorkspaceError::Failed(why) => Self::Failed(why),
            WorkspaceError::Stopped(_) | WorkspaceError::Io { .. } => Self::Stopped(error.to_string()),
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

impl From<Error> for WorkspaceError {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(why) => Self::Input(why),
            Error::Failed(why) => Self::Failed(why),
            other => Self::Stopped(other.to_string()),
        }
    }
}

impl From<Error> for ToolError {
    fn from(error: Error) -> Self {
        match error {
            Error::Failed(why) | Error::Input(why) => Self::Failed(why),
            other => Self::Blocked(other.to_string()),
        }
    }
}
