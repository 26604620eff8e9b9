//! Anthropic's Messages API.

mod request;
mod stream;

pub(super) use self::request::body;
pub(super) use self::stream::Blocks;
