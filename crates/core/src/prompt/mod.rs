//! The parts that prompts are made of. Each keeps to a budget that follows the model's context.

pub(crate) mod failure;
pub(crate) mod guidance;
pub(crate) mod knowledge;
pub(crate) mod overview;
pub(crate) mod ranking;
pub(crate) mod skills;
pub(crate) mod text;
