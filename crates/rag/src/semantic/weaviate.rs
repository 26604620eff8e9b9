//! A Weaviate collection that mirrors the cache's vectors, and is searched in their place. It gets vectors and labels,
//! never the passages' text.

use std::path::Path;

use frontagent_llm::service::{Method, Service, ServiceError};
use frontagent_text::shorten;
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
        let mut search = json!({
            "vector": widened(&query.bytes), "limit": limit, "returnProperties": [], "returnMetadata": ["distance"],
        });
        let any = |labels| json!({ "path": ["labels"], "operator": "ContainsAny", "valueTextArray": labels });
        match &filter.labels().iter().map(any).collect::<Vec<_>>()[..] {
            [] => {}
            [one] => search["where"] = one.clone(),
            all => search["where"] = json!({ "operator": "And", "operands": all }),
        }
        let path = format!("/v1/search/{}/near-vector", self.name);
        let reply = match self.service.call(Method::POST, &path, Some(&search)).await {
            // Before 1.39.8 there is no such route, or it is switched off.
            Err(ServiceError { status: Some(404 | 405 | 422), .. }) => {
                return self.nearest_by_graphql(query, filter, limit).await;
            }
            reply => reply?,
        };
        let results = reply["results"].as_array().ok_or_else(|| self.service.fault("sent no results"))?;
        Ok(best(results.iter().filter_map(|found| scored(found, &found["metadata"])).collect(), limit))
    }

    async fn nearest_by_graphql(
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
        let query = format!("{{ Get {{ {}({arguments}) {{ _additional {{ id distance }} }} }} }}", self.name);
        let reply = self.service.call(Method::POST, "/v1/graphql", Some(&json!({ "query": query }))).await?;
        let why = reply["errors"][0]["message"].as_str();
        let (None, Some(objects)) = (why, reply["data"]["Get"][&self.name].as_array()) else {
            let why = shorten(why.unwrap_or("no data"), 300);
            return Err(self.service.fault(&format!("refused a query: {why}")).into());
        };
        let found = objects.iter().map(|object| &object["_additional"]);
        Ok(best(found.filter_map(|found| scored(found, found)).collect(), limit))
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
        let mut keys = FxHashSet::default();
        let mut cursor = String::new();
        loop {
            let path = format!("/v1/objects?class={}&limit={WEAVIATE_PAGE}{cursor}", self.name);
            let reply = self.service.call(Method::GET, &path, None).await?;
            let page = reply["objects"].as_array().map_or(&[][..], Vec::as_slice);
            let before = keys.len();
            keys.extend(page.iter().filter_map(key_of));
            match page.last().and_then(|last| Uuid::parse_str(last["id"].as_str()?).ok()) {
                Some(last) if page.len() == WEAVIATE_PAGE && keys.len() > before => {
                    cursor = format!("&after={last}")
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
}

fn scored(object: &Value, metadata: &Value) -> Option<Scored> {
    Some(Scored { key: key_of(object)?, score: 1.0 - metadata["distance"].as_f64()? as f32 })
}

fn id(key: Key) -> String {
    Uuid::from_u64_pair(key, 0).to_string()
}

fn key_of(object: &Value) -> Option<Key> {
    Some(Uuid::parse_str(object["id"].as_str()?).ok()?.as_u64_pair().0)
}
