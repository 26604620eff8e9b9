//! A second look at the best candidates, by a model that reads the query and each passage together.

use crate::embedded::{Purpose, Runner};
use crate::limits::MAX_RERANK_QUERY_CHARS;
use crate::{Found, Listener, Model, RagError, in_background};

pub(crate) struct Reranker {
    model: Model,
    runner: tokio::sync::OnceCell<Runner>,
    passage_chars: usize,
    listener: Listener,
}

impl Reranker {
    pub(crate) fn new(model: Model, passage_chars: usize, listener: &Listener) -> Self {
        Self { model, runner: Default::default(), passage_chars, listener: listener.clone() }
    }

    /// One for each candidate, in their order.
    pub(crate) async fn scores(&self, query: &str, candidates: &[Found]) -> Result<Vec<f32>, RagError> {
        let query: String = query.chars().take(MAX_RERANK_QUERY_CHARS).collect();
        let text = |found: &Found| found.passage.titled().chars().take(self.passage_chars).collect();
        let documents: Vec<String> = candidates.iter().map(text).collect();
        let runner = self
            .runner
            .get_or_try_init(|| Runner::start(&self.model, Purpose::Reranking, &self.listener))
            .await?;
        self.listener.working("reranking", 0, 0);
        match runner {
            Runner::Endpoint(service) => Ok(service.rerank(&self.model.name(), &query, &documents).await?),
            Runner::Here(network) => {
                let network = network.clone();
                in_background(move || network.rerank(&query, &documents)).await
            }
        }
    }
}
