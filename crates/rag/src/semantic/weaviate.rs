//! A Weaviate collection that mirrors the cache's vectors, and is searched in their place. Writes go by REST and
//! reads by GraphQL. It gets vectors and labels, never the passages' text.

use std::path::Path;

use frontagent_llm::service::{Method, Service, ServiceError};
use frontagent_mcp_kit::text::shorten;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use uuid::Uuid;

use super::file::VectorFile;
use super::vector::{Vector, widened};
use crate::fusion::{Scored, best};
use crate::index::Index;
use crate::limits::{WEAVIATE_BATCH, WEAVIATE_PAGE};
use crate::passage::{Filter, Key, digest};
use crate::{Listener, RagError, Weaviate};

pub(super) struct Collection {
    service: Service,
    name: String,
}

impl Collection {
    /// Each project and each model has its own.
    pub(super) fn new(settings: &Weaviate, project: &Path, file: &VectorFile) -> Result<Self, RagError> {
        let mut endpoint = settings.endpoint.clone();
        endpoint.url.set_path(settings.endpoint.url.path().trim_end_matches('/').trim_end_matches("/v1"));
        let owner = digest(&[project.as_os_str().as_encoded_bytes(), &file.probe().bytes]);
        Ok(Self {
            service: Service::new(endpoint)?,
            name: format!("{}_{owner:016x}", settings.collection_prefix),
        })
    }

    /// Afterwards it holds the vectors of `live`, and no others.
    pub(super) async fn mirror(
        &self,
        file: &VectorFile,
        index: &Index,
        live: &FxHashSet<Key>,
        listener: &Listener,
    ) -> Result<(), RagError> {
        listener.working("comparing with Weaviate", 0, 0);
        self.create_if_absent().await?;
        let held = self.keys().await?;
        let stale: Vec<_> = held.difference(live).map(|key| id(*key)).collect();
        for ids in stale.chunks(WEAVIATE_BATCH) {
            let chosen = json!({ "path": ["id"], "operator": "ContainsAny", "valueTextArray": ids });
            let body = json!({ "match": { "class": self.name, "where": chosen } });
            self.service.call(Method::DELETE, "/v1/batch/objects", Some(&body)).await?;
        }
        let missing = live - &held;
        let missing: Vec<_> = file.vectors(&missing).collect();
        for (number, batch) in missing.chunks(WEAVIATE_BATCH).enumerate() {
            listener.working("sending vectors to Weaviate", number * WEAVIATE_BATCH, missing.len());
            self.add(batch, index).await?;
        }
        Ok(())
    }

    pub(super) async fn nearest(
        &self,
        query: &Vector,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Scored>, RagError> {
        // A list of strings or numbers is written alike in JSON and in GraphQL.
        let any = |labels: &Vec<String>| {
            format!(r#"{{path: ["labels"], operator: ContainsAny, valueText: {}}}"#, json!(labels))
        };
        let narrowed = match &filter.labels().iter().map(any).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [one] => format!(", where: {one}"),
            all => format!(", where: {{operator: And, operands: [{}]}}", all.join(", ")),
        };
        let arguments =
            format!("nearVector: {{vector: {}}}, limit: {limit}{narrowed}", json!(widened(&query.bytes)));
        let scored = |found: &Value| {
            Some(Scored { key: key_of(found)?, score: 1.0 - found["distance"].as_f64()? as f32 })
        };
        Ok(best(self.get(&arguments, "id distance").await?.iter().filter_map(scored).collect(), limit))
    }

    async fn create_if_absent(&self) -> Result<(), ServiceError> {
        match self.service.call(Method::GET, &format!("/v1/schema/{}", self.name), None).await {
            Err(ServiceError { status: Some(404), .. }) => {}
            found => return found.map(drop),
        }
        let definition = json!({
            "class": self.name,
            "vectorizer": "none",
            "vectorIndexConfig": { "distance": "cosine" },
            "properties": [{ "name": "labels", "dataType": ["text[]"], "tokenization": "field" }],
        });
        self.service.call(Method::POST, "/v1/schema", Some(&definition)).await.map(drop)
    }

    async fn keys(&self) -> Result<FxHashSet<Key>, ServiceError> {
        let (mut keys, mut cursor) = (FxHashSet::default(), String::new());
        loop {
            let (page, before) =
                (self.get(&format!("limit: {WEAVIATE_PAGE}{cursor}"), "id").await?, keys.len());
            keys.extend(page.iter().filter_map(key_of));
            match page.last() {
                Some(last) if page.len() == WEAVIATE_PAGE && keys.len() > before => {
                    cursor = format!(", after: {}", last["id"])
                }
                _ => return Ok(keys),
            }
        }
    }

    async fn add(&self, batch: &[(Key, Vector)], index: &Index) -> Result<(), RagError> {
        let object = |(key, vector): &(Key, Vector)| {
            let properties = json!({ "labels": index.passage(*key)?.labels() });
            Ok(
                json!({ "class": self.name, "id": id(*key), "vector": widened(&vector.bytes), "properties": properties }),
            )
        };
        let objects = batch.iter().map(object).collect::<Result<Vec<_>, RagError>>()?;
        let reply = self
            .service
            .call(Method::POST, "/v1/batch/objects", Some(&json!({ "objects": objects })))
            .await?;
        // A batch answers 200 even when its objects were refused.
        let mut results = reply.as_array().into_iter().flatten();
        let refusal = results.find_map(|object| object["result"]["errors"]["error"][0]["message"].as_str());
        refusal.map_or(Ok(()), |why| {
            Err(self.service.fault(&format!("refused a vector: {}", shorten(why, 300))).into())
        })
    }

    /// The `_additional` part of each object.
    async fn get(&self, arguments: &str, fields: &str) -> Result<Vec<Value>, ServiceError> {
        let query = format!("{{ Get {{ {}({arguments}) {{ _additional {{ {fields} }} }} }} }}", self.name);
        let reply = self.service.call(Method::POST, "/v1/graphql", Some(&json!({ "query": query }))).await?;
        match (reply["errors"][0]["message"].as_str(), reply["data"]["Get"][&self.name].as_array()) {
            (None, Some(objects)) => Ok(objects.iter().map(|object| object["_additional"].clone()).collect()),
            (why, _) => Err(self
                .service
                .fault(&format!("refused a query: {}", shorten(why.unwrap_or("no data"), 300)))),
        }
    }
}

fn id(key: Key) -> String {
    Uuid::from_u64_pair(key, 0).to_string()
}

fn key_of(object: &Value) -> Option<Key> {
    Some(Uuid::parse_str(object["id"].as_str()?).ok()?.as_u64_pair().0)
}
