//! What a search asks of models: vectors, an order, and better words.

use frontagent_text::single_spaced;
use serde_json::{Value, json};

use crate::limits::{DEFAULT_REWRITE_TOKENS, MAX_REWRITE_CHARS};
use crate::service::{Method, Service, ServiceError};
use crate::{Message, Reply, Request, purpose};

impl Service {
    /// OpenAI's `/embeddings`. One vector a text, in their order.
    pub async fn embed(&self, model: &str, texts: &[String]) -> Result<Vec<Vec<f32>>, ServiceError> {
        let reply = match self
            .call(Method::POST, "/embeddings", Some(&json!({ "model": model, "input": texts })))
            .await
        {
            // Endpoints differ in how many texts they take at once, and don't say.
            Err(ServiceError { status: Some(400 | 413 | 422), .. }) if texts.len() > 1 => {
                let (first, rest) = texts.split_at(texts.len() / 2);
                return Ok([
                    Box::pin(self.embed(model, first)).await?,
                    Box::pin(self.embed(model, rest)).await?,
                ]
                .concat());
            }
            reply => reply?,
        };
        let vector = |item: &Value| item["embedding"].as_array()?.iter().map(number).collect();
        in_order(&reply["data"], texts.len(), vector)
            .ok_or_else(|| self.fault("gave no vector for some text"))
    }

    /// `/rerank`, as Jina, Cohere, Voyage and vLLM have it. One score a document, in their order.
    pub async fn rerank(
        &self,
        model: &str,
        query: &str,
        documents: &[String],
    ) -> Result<Vec<f32>, ServiceError> {
        let body = json!({ "model": model, "query": query, "documents": documents });
        let reply = self.call(Method::POST, "/rerank", Some(&body)).await?;
        let results = reply.get("results").unwrap_or(&reply["data"]);
        in_order(results, documents.len(), |item| number(&item["relevance_score"]))
            .ok_or_else(|| self.fault("gave no score for some passage"))
    }
}

fn number(value: &Value) -> Option<f32> {
    Some(value.as_f64()? as f32).filter(|number| number.is_finite())
}

/// `None` unless each place is filled.
fn in_order<T: Clone>(items: &Value, count: usize, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    let mut places = vec![None; count];
    for (position, item) in items.as_array()?.iter().enumerate() {
        *places.get_mut(item["index"].as_u64().map_or(position, |index| index as usize))? = read(item);
    }
    places.into_iter().collect()
}

/// How the chat model turns a task or question into words to search for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Rewriting {
    pub max_tokens: u32,
    pub temperature: f64,
}

impl Default for Rewriting {
    fn default() -> Self {
        Self { max_tokens: DEFAULT_REWRITE_TOKENS, temperature: 0.1 }
    }
}

pub fn rewrite_request(question: &str, rewriting: Rewriting) -> Request {
    let instructions = include_str!("rewrite.md").trim_end().to_owned();
    Request {
        purpose: purpose::REWRITE,
        messages: vec![Message::System(instructions), Message::User(question.to_owned())],
        max_tokens: Some(rewriting.max_tokens),
        temperature: Some(rewriting.temperature),
        ..Request::default()
    }
}

/// The reply's words on one line. The error says why the query stays as it was.
pub fn rewritten(reply: Result<Reply, impl ToString>) -> Result<String, String> {
    let words = reply.map_err(|error| error.to_string()).and_then(|reply| {
        let line = single_spaced(&reply.text);
        if line.is_empty() { Err("the model's reply was empty".to_owned()) } else { Ok(line) }
    });
    let words = words.map_err(|why| format!("the query was not rewritten: {why}"))?;
    Ok(words.chars().take(MAX_REWRITE_CHARS).collect())
}
