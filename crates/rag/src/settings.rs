use std::path::PathBuf;

use frontagent_llm::service::Endpoint;
use url::Url;

/// Trained for retrieval in English, Chinese and ten more languages, and only six layers deep. Apache-2.0.
pub const DEFAULT_EMBEDDED_MODEL: &str = "ibm-granite/granite-embedding-107m-multilingual";
pub const DEFAULT_EMBEDDED_RERANKER: &str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1";
pub const DEFAULT_ENDPOINT_MODEL: &str = "text-embedding-3-small";
pub const DEFAULT_ENDPOINT_RERANKER: &str = "jina-reranker-v2-base-multilingual";

#[derive(Debug, Clone)]
pub struct Settings {
    pub repository: Option<Repository>,
    pub max_results: usize,
    pub keyword_candidates: usize,
    pub semantic_candidates: usize,
    pub keyword_weight: f32,
    pub semantic_weight: f32,
    /// `None` leaves the search to keywords.
    pub embedder: Option<Model>,
    /// `None` searches the vectors on this machine.
    pub weaviate: Option<Weaviate>,
    pub reranker: Option<Model>,
    pub rerank_candidates: usize,
    pub rerank_chars: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            repository: None,
            max_results: 5,
            keyword_candidates: 40,
            semantic_candidates: 40,
            keyword_weight: 0.45,
            semantic_weight: 0.55,
            embedder: None,
            weaviate: None,
            reranker: None,
            rerank_candidates: 20,
            rerank_chars: 1800,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Repository {
    /// Anything that `git fetch` takes.
    pub url: String,
    /// `None` for the remote's default.
    pub branch: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Model {
    Endpoint {
        name: String,
        endpoint: Endpoint,
    },
    /// Runs in this process, and is downloaded once.
    Hub {
        name: String,
        hub: Hub,
    },
    /// Runs in this process.
    Folder(PathBuf),
}

impl Model {
    pub fn name(&self) -> String {
        match self {
            Self::Endpoint { name, .. } | Self::Hub { name, .. } => name.clone(),
            Self::Folder(folder) => folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}

/// Hugging Face, or a mirror of it.
#[derive(Debug, Clone)]
pub struct Hub {
    pub url: Url,
    pub downloads: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Weaviate {
    pub endpoint: Endpoint,
    pub collection_prefix: String,
}
