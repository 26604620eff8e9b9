use std::path::PathBuf;

/// Something wrong at one place in a spec.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Debug, thiserror::Error)]
pub enum SpecError {
    #[error("can't read {}: {reason}", path.display())]
    Unreadable { path: PathBuf, reason: String },
    #[error("{}", listed(path, problems))]
    Invalid { path: PathBuf, problems: Vec<Problem> },
}

fn listed(path: &std::path::Path, problems: &[Problem]) -> String {
    let line = |Problem { line, column, message }: &Problem| {
        format!("{}:{line}:{column}: {message}", path.display())
    };
    problems.iter().map(line).collect::<Vec<_>>().join("\n")
}
