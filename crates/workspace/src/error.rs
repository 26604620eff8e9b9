use frontagent_mcp_kit::client::CallError;

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    /// The user must mend a file or an argument.
    #[error("{0}")]
    Input(String),
    /// This action can't be done, though another may be.
    #[error("{0}")]
    Failed(String),
    /// Only the user can get past this.
    #[error("{0}")]
    Stopped(String),
    #[error("can't {action}: {source}")]
    Io { action: String, source: std::io::Error },
}

impl WorkspaceError {
    pub fn io(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }
}

impl From<CallError> for WorkspaceError {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Failed(why) => Self::Failed(why),
            CallError::Unavailable { .. } => Self::Stopped(error.to_string()),
        }
    }
}
