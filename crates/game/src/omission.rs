use serde::{Deserialize, Serialize};

/// A part of the work that was due and could not be done.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Omission {
    /// A model's check of one tool's output.
    Consistency,
    Evaluation,
    /// A model's look at whether the images share one style.
    Style,
    /// A mechanic's code, or one of its checks.
    Mechanic,
    /// There was no browser to play in.
    Playtest,
    PlaytestTimedOut,
}
