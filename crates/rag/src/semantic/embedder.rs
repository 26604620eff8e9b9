//! Text in, vectors out, from an endpoint or from a model in this process.

use super::vector::Vector;
use crate::embedded::{Purpose, Runner};
use crate::limits::{EMBEDDING_BATCH, EMBEDDING_REQUESTS, MAX_DIMENSIONS};
use crate::{Listener, Model, RagError, in_background};

pub(super) struct Embedder {
    model: Model,
    runner: tokio::sync::OnceCell<Runner>,
    /// The E5 models are trained to be told which side a text is on.
    wants_prefixes: bool,
    listener: Listener,
}

impl Embedder {
    pub(super) fn new(model: Model, listener: &Listener) -> Self {
        let wants_prefixes = model.name().to_lowercase().split(['/', '-', '_', ':']).any(|word| word == "e5");
        Self { model, runner: Default::default(), wants_prefixes, listener: listener.clone() }
    }

    pub(super) fn name(&self) -> String {
        self.model.name()
    }

    /// Their size, and how many may be in flight.
    pub(super) fn batches(&self) -> (usize, usize) {
        match self.model {
            Model::Endpoint { .. } => (EMBEDDING_BATCH, EMBEDDING_REQUESTS),
            _ => (4 * rayon::current_num_threads(), 2),
        }
    }

    pub(super) fn as_passage(&self, text: &str) -> String {
        format!("{}{text}", if self.wants_prefixes { "passage: " } else { "" })
    }

    pub(super) fn as_query(&self, text: &str) -> String {
        format!("{}{text}", if self.wants_prefixes { "query: " } else { "" })
    }

    /// One vector a text, all of one length.
    pub(super) async fn embed(&self, texts: Vec<String>) -> Result<Vec<Vector>, RagError> {
        let start = || Runner::start(&self.model, Purpose::Embedding, &self.listener);
        let vectors = match self.runner.get_or_try_init(start).await? {
            Runner::Endpoint(service) => service.embed(&self.name(), &texts).await?,
            Runner::Here(network) => {
                let network = network.clone();
                in_background(move || network.embed(&texts)).await?
            }
        };
        let length = vectors.first().map_or(0, Vec::len);
        if !(1..=MAX_DIMENSIONS).contains(&length) || vectors.iter().any(|vector| vector.len() != length) {
            return Err(RagError::Failed(format!(
                "{} gave vectors that are empty, too long or unlike in length",
                self.name()
            )));
        }
        Ok(vectors.iter().map(|vector| Vector::rounded(vector)).collect())
    }
}
