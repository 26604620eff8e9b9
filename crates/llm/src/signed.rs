//! Sending a model's thinking back only where its signatures still hold.
//!
//! Claude signs each turn together with the tools and all the messages before it, and refuses the request if any of
//! them has changed. A new system prompt or a compaction does that. The thinking is then left out, and the rest stays.

use sha2::{Digest, Sha256};

use crate::{Message, Reasoning, Tool};

/// Takes out of `messages` the thinking that `model` would refuse. Returns the prefix of the turn that is to come.
pub(crate) fn drop_stale(
    messages: &mut [Message],
    tools: &[Tool],
    model: &str,
    binds_prefix: bool,
) -> String {
    let mut hasher = Sha256::new();
    for Tool { name, description, parameters } in tools {
        hasher.update(format!("{name}\n{description}\n{parameters}\n"));
    }
    let prefix = |hasher: &Sha256| {
        if binds_prefix { format!("{:x}", hasher.clone().finalize()) } else { String::new() }
    };
    for message in messages {
        if let Message::AssistantTurn { reasoning, .. } = message {
            let is_foreign = !reasoning.model.is_empty() && reasoning.model != model;
            if is_foreign || reasoning.prefix != prefix(&hasher) {
                unsign(reasoning);
            }
        }
        if binds_prefix {
            hasher.update(serde_json::to_vec(message).unwrap_or_default());
        }
    }
    prefix(&hasher)
}

/// For an endpoint that has refused a signature, as it does one that was made for another account.
pub(crate) fn drop_all(messages: &mut [Message]) {
    for message in messages {
        if let Message::AssistantTurn { reasoning, .. } = message {
            unsign(reasoning);
        }
    }
}

/// Only the plain text of the thinking stays, which DeepSeek wants back whoever wrote it.
fn unsign(reasoning: &mut Reasoning) {
    let mut fields = std::mem::take(&mut reasoning.fields);
    fields.retain(|name, _| name == "reasoning_content");
    *reasoning = Reasoning { fields, ..Reasoning::default() };
}
