//! Asking for a reply of one type, again and again until it is usable.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{Message, Reply, Request, structured};

/// A way to send a request to a model.
pub trait Ask {
    type Error;

    fn ask(&self, request: Request) -> impl Future<Output = Result<Reply, Self::Error>>;
}

#[derive(Debug)]
pub enum AskError<E> {
    /// A request failed.
    Model(E),
    /// No reply was usable. This is what was wrong with the last.
    Unusable(String),
}

/// Asks for JSON in the shape of `T`, and hands it to `accept`, whose error goes back to the model.
/// The reply is held to the schema of `T`, unless the request has a narrower one.
pub async fn ask_for<A, T, U, F>(
    model: &A,
    mut request: Request,
    attempts: usize,
    accept: impl Fn(T) -> F,
) -> Result<U, AskError<A::Error>>
where
    A: Ask,
    T: DeserializeOwned + JsonSchema,
    F: Future<Output = Result<U, String>>,
{
    let schema = request.schema.get_or_insert_with(structured::strict_schema::<T>).clone();
    let opening = request.messages.len();
    let mut fault = String::new();
    for attempt in 0..attempts {
        request.attempt = attempt;
        let reply = model.ask(request.clone()).await.map_err(AskError::Model)?;
        // Only the last refused reply is shown again, so that a small context doesn't fill up.
        request.messages.truncate(opening);
        if reply.cut_off {
            fault = "it was cut off; keep it shorter".to_owned();
        } else {
            let outcome = match structured::parse(&reply.text, &schema) {
                Ok(value) => accept(value).await,
                Err(why) => Err(why),
            };
            match outcome {
                Ok(accepted) => return Ok(accepted),
                Err(why) => fault = why,
            }
            request.messages.push(Message::Assistant(reply.text));
        }
        request
            .messages
            .push(Message::User(format!("That reply was refused: {fault}\nSend all of it again.")));
    }
    Err(AskError::Unusable(fault))
}
