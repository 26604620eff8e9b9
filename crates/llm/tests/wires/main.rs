//! The client against loopback endpoints: fakes of each provider's documented format, and a recorded Ollama.
#![cfg(test)]

mod anthropic;
mod catalogue;
mod failures;
mod fallbacks;
mod fixtures;
mod ollama;
mod openai;
mod responses;
mod tools;
