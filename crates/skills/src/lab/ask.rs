//! Asking a model for JSON until it is sound.

use std::future::ready;

use frontagent_llm::{AskError, Client, Message, Request, ask_for};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::SkillError;
use crate::limits::MAX_LAB_ATTEMPTS;

/// `fault` says what is wrong with a reply that has the right shape.
pub(super) async fn ask<T: DeserializeOwned + JsonSchema>(
    client: &Client,
    purpose: &'static str,
    (instructions, material): (&str, String),
    fault: impl Fn(&T) -> Option<String>,
) -> Result<T, SkillError> {
    let messages = vec![Message::System(instructions.to_owned()), Message::User(material)];
    let request = Request { purpose, messages, ..Request::default() };
    let accept = |value: T| match fault(&value) {
        Some(why) => ready(Err(why)),
        None => ready(Ok(value)),
    };
    ask_for(client, request, MAX_LAB_ATTEMPTS, accept).await.map_err(|error| match error {
        AskError::Model(error) => error.into(),
        AskError::Unusable(why) => {
            SkillError::Refused(format!("the model gave no usable reply for `{purpose}`: {why}"))
        }
    })
}
