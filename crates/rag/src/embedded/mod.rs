//! Models that run in this process, on the CPU.

#[cfg(feature = "embedded-models")]
mod hub;
#[cfg(not(feature = "embedded-models"))]
mod left_out;
#[cfg(feature = "embedded-models")]
mod network;

use std::sync::Arc;

use frontagent_llm::service::Service;

#[cfg(not(feature = "embedded-models"))]
use self::left_out::Network;
#[cfg(feature = "embedded-models")]
use self::network::Network;
use crate::{Listener, Model, RagError, in_background};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Embedding,
    Reranking,
}

/// A model that is ready to be asked.
pub(crate) enum Runner {
    Endpoint(Service),
    Here(Arc<Network>),
}

impl Runner {
    pub(crate) async fn start(
        model: &Model,
        purpose: Purpose,
        listener: &Listener,
    ) -> Result<Self, RagError> {
        let folder = match model {
            Model::Endpoint { endpoint, .. } => return Ok(Self::Endpoint(Service::new(endpoint.clone())?)),
            Model::Hub { name, hub } => hub.fetch(name, listener).await?,
            Model::Folder(folder) => folder.clone(),
        };
        listener.working(&format!("loading {}", model.name()), 0, 0);
        let network = in_background(move || Network::load(&folder, purpose)).await?;
        Ok(Self::Here(Arc::new(network)))
    }
}
