//! Asking a model for JSON until it is sound.

use frontagent_llm::{Client, Message, Request, structured};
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
    let schema = structured::strict_schema::<T>();
    let messages = vec![Message::System(instructions.to_owned()), Message::User(material)];
    let mut request = Request { purpose, messages, schema: Some(schema.clone()), ..Request::default() };
    let mut why = String::new();
    for _ in 0..MAX_LAB_ATTEMPTS {
        let reply = client.chat(&request, |_| {}).await?;
        why = match structured::parse(&reply.text, &schema) {
            _ if reply.cut_off => "it was cut off; keep it shorter".to_owned(),
            Err(why) => why,
            Ok(value) => match fault(&value) {
                Some(why) => why,
                None => return Ok(value),
            },
        };
        request.messages.extend([
            Message::Assistant(reply.text),
            Message::User(format!("That was refused: {why}. Send all of it again.")),
        ]);
    }
    Err(SkillError::Refused(format!("the model gave no usable reply for `{purpose}`: {why}")))
}
