//! Chat Completions, with what each provider adds to it.

mod request;
mod stream;

pub(super) use self::request::body;
pub(super) use self::stream::Chunks;
