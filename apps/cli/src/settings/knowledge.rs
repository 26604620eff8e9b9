//! How the team's knowledge is searched. Each `--rag-NAME` flag is also the variable `FRONTAGENT_RAG_NAME`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use clap::Args;
use etcetera::BaseStrategy;
use frontagent_core::{ApiKey, ModelSettings, Provider, Rewriting};
use frontagent_llm::service::Endpoint;
use frontagent_rag::limits::MAX_CANDIDATES;
use frontagent_rag::{
    DEFAULT_EMBEDDED_MODEL, DEFAULT_EMBEDDED_RERANKER, DEFAULT_ENDPOINT_MODEL, DEFAULT_ENDPOINT_RERANKER,
    Hub, Model, Repository, Settings, Weaviate,
};
use url::Url;

use frontagent_settings::{Setting, Variables};

pub(super) const SECRET_VARIABLES: [&str; 3] = [
    "FRONTAGENT_RAG_EMBEDDING_API_KEY",
    "FRONTAGENT_RAG_RERANKER_API_KEY",
    "FRONTAGENT_RAG_WEAVIATE_API_KEY",
];
const HUGGING_FACE: &str = "https://huggingface.co";

#[derive(Args, Clone)]
#[command(next_help_heading = "Knowledge")]
pub(crate) struct KnowledgeArgs {
    /// A git repository to search beside knowledge/
    #[arg(long, value_name = "URL")]
    rag_repo: Option<String>,
    /// Its branch or tag [default: the remote's own]
    #[arg(long, value_name = "NAME")]
    rag_branch: Option<String>,
    /// Passages that a search returns [default: 5]
    #[arg(long, value_name = "N")]
    rag_max_results: Option<String>,
    /// Candidates found by keywords [default: 40]
    #[arg(long, value_name = "N", hide_short_help = true)]
    rag_keyword_candidates: Option<String>,
    /// Candidates found by meaning [default: 40]
    #[arg(long, value_name = "N", hide_short_help = true)]
    rag_semantic_candidates: Option<String>,
    /// The weight of keywords [default: 0.45]
    #[arg(long, value_name = "X", hide_short_help = true)]
    rag_keyword_weight: Option<String>,
    /// The weight of meaning [default: 0.55]
    #[arg(long, value_name = "X", hide_short_help = true)]
    rag_semantic_weight: Option<String>,
    /// A model at the endpoint, a Hugging Face name, or a folder
    #[arg(long, value_name = "NAME")]
    rag_embedding_model: Option<String>,
    /// An OpenAI-compatible endpoint, or `embedded` [default: the chat model's with the openai provider, or else embedded]
    #[arg(long, value_name = "URL", hide_short_help = true)]
    rag_embedding_base_url: Option<String>,
    /// A model at the rerank endpoint, a Hugging Face name, or a folder
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    rag_reranker_model: Option<String>,
    /// An endpoint that has /rerank, or `embedded` [default: embedded]
    #[arg(long, value_name = "URL", hide_short_help = true)]
    rag_reranker_base_url: Option<String>,
    /// Where vectors are searched [default: local]
    #[arg(long, value_name = "local|weaviate", hide_short_help = true)]
    rag_vector_store_provider: Option<String>,
    /// Weaviate's address
    #[arg(long, value_name = "URL", hide_short_help = true)]
    rag_weaviate_url: Option<String>,
    /// The start of our collections' names [default: FrontAgentRagChunk]
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    rag_weaviate_collection_prefix: Option<String>,
    /// Search by keywords alone
    #[arg(long)]
    disable_rag_semantic: bool,
    /// Keep the candidates in their first order
    #[arg(long)]
    disable_rag_reranker: bool,
    /// Search for the text as it is
    #[arg(long)]
    disable_rag_query_rewrite: bool,
}

pub(crate) struct KnowledgeSettings {
    pub(crate) search: Settings,
    pub(crate) rewriting: Option<Rewriting>,
}

struct Given<'a> {
    project: &'a Path,
    variables: &'a Variables,
    /// The chat model's, if the provider is openai.
    chat: Option<Endpoint>,
}

/// The two kinds of model are chosen alike.
struct Role<'a> {
    name: &'a str,
    model: &'a Option<String>,
    base_url: &'a Option<String>,
    at_endpoint: &'a str,
    embedded: &'a str,
    follows_chat: bool,
}

pub(super) fn resolve(
    project: &Path,
    args: &KnowledgeArgs,
    variables: &Variables,
    chat: Option<&ModelSettings>,
) -> anyhow::Result<KnowledgeSettings> {
    let chat = chat.filter(|chat| chat.provider == Provider::OpenAi);
    let chat = chat
        .and_then(|chat| Some(Endpoint { url: Url::parse(&chat.base_url).ok()?, key: chat.api_key.clone() }));
    let given = Given { project, variables, chat };
    let mut search = Settings::default();
    let branch = given.get("BRANCH", &args.rag_branch).map(|branch| branch.value);
    search.repository = given.get("REPO", &args.rag_repo).map(|url| Repository { url: url.value, branch });
    ensure!(search.repository.is_some() || args.rag_branch.is_none(), "--rag-branch needs --rag-repo");
    for (count, name, flag) in [
        (&mut search.max_results, "MAX_RESULTS", &args.rag_max_results),
        (&mut search.keyword_candidates, "KEYWORD_CANDIDATES", &args.rag_keyword_candidates),
        (&mut search.semantic_candidates, "SEMANTIC_CANDIDATES", &args.rag_semantic_candidates),
        (&mut search.rerank_candidates, "RERANKER_CANDIDATE_COUNT", &None),
    ] {
        given.set(count, name, flag, 1..=MAX_CANDIDATES)?;
    }
    given.set(&mut search.rerank_chars, "RERANKER_MAX_DOCUMENT_CHARS", &None, 1..=100_000)?;
    given.set(&mut search.keyword_weight, "KEYWORD_WEIGHT", &args.rag_keyword_weight, 0.0..=100.0)?;
    given.set(&mut search.semantic_weight, "SEMANTIC_WEIGHT", &args.rag_semantic_weight, 0.0..=100.0)?;
    ensure!(
        search.keyword_weight + search.semantic_weight > 0.0,
        "the keyword and semantic weights are both 0"
    );

    if !args.disable_rag_semantic && search.semantic_weight > 0.0 {
        search.weaviate = given.weaviate(args)?;
        search.embedder = Some(given.model(&Role {
            name: "EMBEDDING",
            model: &args.rag_embedding_model,
            base_url: &args.rag_embedding_base_url,
            at_endpoint: DEFAULT_ENDPOINT_MODEL,
            embedded: DEFAULT_EMBEDDED_MODEL,
            follows_chat: true,
        })?);
    }
    if !args.disable_rag_reranker {
        search.reranker = Some(given.model(&Role {
            name: "RERANKER",
            model: &args.rag_reranker_model,
            base_url: &args.rag_reranker_base_url,
            at_endpoint: DEFAULT_ENDPOINT_RERANKER,
            embedded: DEFAULT_EMBEDDED_RERANKER,
            follows_chat: false,
        })?);
    }
    let mut rewriting = Rewriting::default();
    given.set(&mut rewriting.max_tokens, "QUERY_REWRITE_MAX_TOKENS", &None, 1..=100_000)?;
    given.set(&mut rewriting.temperature, "QUERY_REWRITE_TEMPERATURE", &None, 0.0..=2.0)?;
    Ok(KnowledgeSettings { search, rewriting: (!args.disable_rag_query_rewrite).then_some(rewriting) })
}

impl Given<'_> {
    fn get(&self, name: &str, flag: &Option<String>) -> Option<Setting> {
        Setting::new(flag.as_deref(), &format!("--rag-{}", name.to_lowercase().replace('_', "-")))
            .or_else(|| self.variables.exactly(&format!("FRONTAGENT_RAG_{name}")))
    }

    fn set<T: FromStr + Display + PartialOrd>(
        &self,
        number: &mut T,
        name: &str,
        flag: &Option<String>,
        range: RangeInclusive<T>,
    ) -> anyhow::Result<()> {
        if let Some(given) = self.get(name, flag) {
            *number = given.within(range)?;
        }
        Ok(())
    }

    fn key(&self, service: &str) -> Option<ApiKey> {
        self.get(&format!("{service}_API_KEY"), &None).map(|key| ApiKey::new(key.value, key.source))
    }

    fn model(&self, role: &Role) -> anyhow::Result<Model> {
        let name = self.get(&format!("{}_MODEL", role.name), role.model).map(|name| name.value);
        let (address, key) =
            (self.get(&format!("{}_BASE_URL", role.name), role.base_url), self.key(role.name));
        let folder = name
            .as_ref()
            .and_then(|name| self.project.join(name).canonicalize().ok())
            .filter(|path| path.is_dir());
        // A name that Hugging Face can't have is one at the chat endpoint.
        let follows_chat = role.follows_chat || name.as_ref().is_some_and(|name| !name.contains('/'));
        let url = match (&address, &self.chat, &key) {
            (Some(address), ..) if address.is("embedded") => None,
            (Some(address), ..) => Some(address.http_url()?),
            _ if folder.is_some() => None,
            (None, Some(chat), _) if follows_chat => Some(chat.url.clone()),
            (None, _, Some(key)) => {
                bail!("{} is set, but FRONTAGENT_RAG_{}_BASE_URL is not", key.setting(), role.name)
            }
            (None, _, None) => None,
        };
        Ok(match (url, folder) {
            (Some(url), _) => {
                // The chat key goes to no other server.
                let shared = self.chat.as_ref().filter(|chat| chat.url.origin() == url.origin());
                let key = key.or(shared.and_then(|chat| chat.key.clone()));
                Model::Endpoint {
                    name: name.unwrap_or(role.at_endpoint.to_owned()),
                    endpoint: Endpoint { url, key },
                }
            }
            (None, Some(folder)) => Model::Folder(folder),
            (None, None) => Model::Hub { name: name.unwrap_or(role.embedded.to_owned()), hub: self.hub()? },
        })
    }

    fn hub(&self) -> anyhow::Result<Hub> {
        let url = self
            .variables
            .exactly("HF_ENDPOINT")
            .map_or_else(|| Ok(Url::parse(HUGGING_FACE)?), |url| url.http_url())?;
        let downloads = match self.variables.exactly("FRONTAGENT_MODEL_CACHE") {
            Some(folder) => self.project.join(folder.value),
            None => etcetera::choose_base_strategy()?.cache_dir().join("frontagent/models"),
        };
        Ok(Hub { url, downloads })
    }

    fn weaviate(&self, args: &KnowledgeArgs) -> anyhow::Result<Option<Weaviate>> {
        match self.get("VECTOR_STORE_PROVIDER", &args.rag_vector_store_provider) {
            Some(provider) if provider.is("weaviate") => {}
            Some(provider) if !provider.is("local") => {
                return Err(provider.wrong("must be local or weaviate"));
            }
            None if args.rag_weaviate_url.is_some() => {}
            _ => return Ok(None),
        }
        let url = self.get("WEAVIATE_URL", &args.rag_weaviate_url);
        let url =
            url.context("Weaviate needs --rag-weaviate-url or FRONTAGENT_RAG_WEAVIATE_URL")?.http_url()?;
        let prefix = self.get("WEAVIATE_COLLECTION_PREFIX", &args.rag_weaviate_collection_prefix);
        // The name goes into a GraphQL query and a path as it is.
        let is_name = |name: &str| {
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        let mut collection_prefix = match prefix {
            Some(prefix) if !is_name(&prefix.value) => {
                return Err(prefix.wrong("must be a letter, then letters, digits or _"));
            }
            prefix => prefix.map_or("FrontAgentRagChunk".to_owned(), |prefix| prefix.value),
        };
        // Weaviate does so too.
        collection_prefix[..1].make_ascii_uppercase();
        Ok(Some(Weaviate { endpoint: Endpoint { url, key: self.key("WEAVIATE") }, collection_prefix }))
    }
}
