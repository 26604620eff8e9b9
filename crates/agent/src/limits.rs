//! Bounds of the agent loop.

/// The results of one round of calls share one part in this many of the model's context.
pub const RESULTS_SHARE: usize = 5;
/// Rounds in a row that may only repeat earlier calls, with the same results. The next one stops the loop.
pub const MAX_IDLE_ROUNDS: usize = 2;
/// Tokens of notes that stand for the older part of a long conversation.
pub const MAX_NOTES_TOKENS: usize = 8_000;
/// Tokens of each call and result that those notes are made from.
pub const MAX_NOTED_RESULT_TOKENS: usize = 500;
