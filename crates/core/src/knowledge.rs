//! The team's knowledge, as a caller supplies it.

use std::fmt;
use std::pin::Pin;

use serde::{Deserialize, Serialize};

use crate::Rewriting;

/// Searches the team's knowledge.
pub trait Retriever: Send + Sync {
    fn retrieve<'a>(&'a self, query: &'a Query) -> Pin<Box<dyn Future<Output = Retrieved> + Send + 'a>>;

    /// With one, the run's model first rewrites the task into words to search for.
    fn rewriting(&self) -> Option<Rewriting> {
        None
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Query {
    pub text: String,
    pub rewritten: Option<String>,
}

impl Query {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), rewritten: None }
    }
}

/// A search never stops a run. What went wrong is in `warnings`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Retrieved {
    /// Best first.
    pub passages: Vec<Passage>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Passage {
    /// What a citation calls its file.
    pub path: String,
    pub start_line: usize,
    pub end_line: usize,
    pub text: String,
}

impl Passage {
    pub fn new(path: impl Into<String>, start_line: usize, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            path: path.into(),
            start_line,
            end_line: start_line + text.lines().count().saturating_sub(1),
            text,
        }
    }

    pub(crate) fn line(&self, number: usize) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(self.start_line)?)
    }

    /// Its lines are numbered, so that an answer can cite one.
    pub(crate) fn for_prompt(&self) -> String {
        let lines =
            self.text.lines().zip(self.start_line..).map(|(line, number)| format!("\n{number}|{line}"));
        format!("\n\n{self}{}", lines.collect::<String>())
    }
}

impl fmt::Display for Passage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}-{}", self.path, self.start_line, self.end_line)
    }
}
