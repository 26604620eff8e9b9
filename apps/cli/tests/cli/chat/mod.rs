//! `frontagent chat`, and the agent loop under it.

mod changes;
mod commands;
mod killed;
mod memory;
mod rounds;
mod terminal;

use frontagent_testkit::{Reply, ScriptedModel};

const TAX: &str = "export const tax = 1\n";

fn saying(replies: impl IntoIterator<Item = Reply>) -> ScriptedModel {
    ScriptedModel::new(replies.into_iter().map(|reply| ("chat", reply)))
}
