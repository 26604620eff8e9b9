//! OpenAI's Responses API. Nothing is stored at OpenAI, so each request carries the whole conversation.

mod request;
mod stream;

pub(super) use self::request::body;
pub(super) use self::stream::Items;
