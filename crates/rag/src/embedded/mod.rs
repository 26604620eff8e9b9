//! Models that run in this process, on the CPU.

mod hub;
mod network;

use std::sync::Arc;

use frontagent_llm::service::Service;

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
        let load = move || {
            let failed =
                |why| RagError::Failed(format!("the model in {} can't be loaded: {why}", folder.display()));
            Network::load(&folder, purpose).map_err(failed)
        };
        Ok(Self::Here(Arc::new(in_background(load).await?)))
    }
}
