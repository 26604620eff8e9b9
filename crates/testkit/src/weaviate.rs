//! The part of Weaviate that FrontAgent uses, after its OpenAPI document and its GraphQL reference. It refuses
//! what those rule out.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::{Json, Router};
use graphql_parser::query::{
    Definition, Field, OperationDefinition, Selection, SelectionSet, Value as Literal,
};
use serde_json::{Value, json};

use crate::loopback::Loopback;

const KEY: &str = "weaviate-key-0123456789";
const QUERY_MAXIMUM_RESULTS: u64 = 10_000;

/// Each collection's objects, by id.
type Collections = BTreeMap<String, BTreeMap<String, Value>>;
type Answer = Result<Value, (StatusCode, String)>;

#[derive(Clone, Copy, PartialEq)]
enum Search {
    Rest,
    GraphQl,
}

pub struct FakeWeaviate {
    server: Loopback,
    collections: Arc<Mutex<Collections>>,
}

impl FakeWeaviate {
    pub const KEY: &str = KEY;

    /// Like a new cluster in Weaviate's cloud, it has GraphQL switched off.
    pub fn start() -> Self {
        Self::searched_by(Search::Rest)
    }

    /// Like a server from before 1.39.8, it has no REST search by vector.
    pub fn start_older() -> Self {
        Self::searched_by(Search::GraphQl)
    }

    fn searched_by(search: Search) -> Self {
        let collections = Arc::new(Mutex::new(Collections::new()));
        let routes = Router::new().fallback(answer).with_state((collections.clone(), search));
        Self { server: Loopback::serve(routes), collections }
    }

    pub fn url(&self) -> &str {
        &self.server.origin
    }

    pub fn collections(&self) -> Collections {
        self.collections.lock().unwrap().clone()
    }

    pub fn wipe(&self) {
        self.collections.lock().unwrap().clear();
    }
}

async fn answer(
    State((collections, search)): State<(Arc<Mutex<Collections>>, Search)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, Json<Value>) {
    let (collections, body) =
        (&mut *collections.lock().unwrap(), serde_json::from_str(&body).unwrap_or_default());
    let answer = match (method.as_str(), uri.path()) {
        _ if headers.get("authorization").is_none_or(|key| *key != format!("Bearer {KEY}")) => {
            Err((StatusCode::UNAUTHORIZED, "invalid api key".to_owned()))
        }
        ("POST", "/v1/schema") => create(collections, body),
        ("POST", "/v1/batch/objects") => {
            Ok(items(&body["objects"]).iter().map(|object| add(collections, object)).collect())
        }
        ("DELETE", "/v1/batch/objects") => {
            let objects = collections.get_mut(text(&body["match"]["class"])).unwrap();
            objects.retain(|_, object| !passes(object, &body["match"]["where"], "valueTextArray"));
            Ok(json!({ "results": { "failed": 0 } }))
        }
        ("GET", "/v1/objects") => list(collections, uri.query().unwrap_or_default()),
        ("POST", path)
            if search == Search::Rest
                && let Some(name) =
                    path.strip_prefix("/v1/search/").and_then(|rest| rest.strip_suffix("/near-vector")) =>
        {
            near_vector(&collections[name], &body)
        }
        ("POST", "/v1/graphql") if search == Search::Rest => {
            Err((StatusCode::UNPROCESSABLE_ENTITY, "graphql api is disabled".to_owned()))
        }
        ("POST", "/v1/graphql") => Ok(get(collections, text(&body["query"]))
            .unwrap_or_else(|why| json!({ "errors": [{ "message": why }] }))),
        ("GET", path)
            if path.strip_prefix("/v1/schema/").is_some_and(|name| collections.contains_key(name)) =>
        {
            Ok(json!({}))
        }
        _ => Err((StatusCode::NOT_FOUND, "not found".to_owned())),
    };
    match answer {
        Ok(body) => (StatusCode::OK, Json(body)),
        Err((status, message)) => (status, Json(json!({ "error": [{ "message": message }] }))),
    }
}

fn create(collections: &mut Collections, definition: Value) -> Answer {
    let name = text(&definition["class"]);
    let is_name =
        name.starts_with(char::is_uppercase) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // With any other tokenization, a filter would match single words of a label.
    let is_as_faked =
        definition["vectorizer"] == "none" && definition["properties"][0]["tokenization"] == "field";
    if !is_name || !is_as_faked || collections.contains_key(name) {
        return Err((StatusCode::UNPROCESSABLE_ENTITY, format!("class {name} is invalid or already exists")));
    }
    collections.insert(name.to_owned(), BTreeMap::new());
    Ok(definition)
}

fn add(collections: &mut Collections, object: &Value) -> Value {
    let objects = collections.get_mut(text(&object["class"])).unwrap();
    let is_uuid = text(&object["id"]).split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    if !is_uuid
        || objects
            .values()
            .next()
            .is_some_and(|other| items(&other["vector"]).len() != items(&object["vector"]).len())
    {
        return json!({ "result": { "errors": { "error": [{ "message": "invalid id or vector length" }] } } });
    }
    objects.insert(text(&object["id"]).to_owned(), object.clone());
    json!({ "id": object["id"], "result": { "status": "SUCCESS" } })
}

/// REST and GraphQL have different names for a list of values.
fn passes(object: &Value, filter: &Value, values: &str) -> bool {
    let held = match text(&filter["path"][0]) {
        "id" => std::slice::from_ref(&object["id"]),
        property => items(&object["properties"][property]),
    };
    match filter["operator"].as_str() {
        None => filter.is_null(),
        Some("And") => items(&filter["operands"]).iter().all(|operand| passes(object, operand, values)),
        Some("ContainsAny") => filter[values].as_array().unwrap().iter().any(|value| held.contains(value)),
        Some(other) => panic!("{other} isn't faked"),
    }
}

fn get(collections: &Collections, query: &str) -> Result<Value, String> {
    let document = graphql_parser::parse_query::<String>(query).map_err(|error| error.to_string())?;
    let [Definition::Operation(OperationDefinition::SelectionSet(root))] = &document.definitions[..] else {
        return Err("one anonymous query is expected".to_owned());
    };
    let class = only(&only(root).selection_set);
    let objects = collections.get(&class.name).ok_or(format!("Cannot query field {:?}", class.name))?;
    let arguments: Value = class.arguments.iter().map(|(name, value)| (name.clone(), plain(value))).collect();
    let limit = arguments["limit"].as_f64().unwrap_or(10.0) as u64;
    let found =
        nearest(objects, items(&arguments["nearVector"]["vector"]), &arguments["where"], "valueText", limit)?;
    let found =
        found.iter().map(|(distance, id)| json!({ "_additional": { "id": id, "distance": distance } }));
    Ok(json!({ "data": { "Get": { &class.name: found.collect::<Vec<_>>() } } }))
}

fn list(collections: &Collections, query: &str) -> Answer {
    let parameters: BTreeMap<_, _> = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
    let limit = parameters.get("limit").map_or(25, |limit| limit.parse().unwrap());
    if limit > QUERY_MAXIMUM_RESULTS {
        return Err((StatusCode::UNPROCESSABLE_ENTITY, "query maximum results exceeded".to_owned()));
    }
    let after = parameters.get("after").copied().unwrap_or_default();
    let ids = collections[parameters["class"]].keys().filter(|id| id.as_str() > after).take(limit as usize);
    Ok(json!({ "objects": ids.map(|id| json!({ "id": id })).collect::<Vec<_>>() }))
}

fn near_vector(objects: &BTreeMap<String, Value>, search: &Value) -> Answer {
    let limit = search["limit"].as_u64().unwrap_or(10);
    let found = nearest(objects, items(&search["vector"]), &search["where"], "valueTextArray", limit);
    let wants_distance = items(&search["returnMetadata"]).contains(&json!("distance"));
    let result = |(distance, id): (f64, &String)| json!({ "id": id, "properties": {}, "metadata": { "distance": wants_distance.then_some(distance) } });
    let found = found.map_err(|why| (StatusCode::BAD_REQUEST, why))?;
    Ok(json!({ "results": found.into_iter().map(result).collect::<Vec<_>>(), "tookMs": 1 }))
}

/// Each distance and id, the nearest first.
fn nearest<'a>(
    objects: &'a BTreeMap<String, Value>,
    near: &[Value],
    filter: &Value,
    values: &str,
    limit: u64,
) -> Result<Vec<(f64, &'a String)>, String> {
    if limit > QUERY_MAXIMUM_RESULTS || near.is_empty() {
        return Err("the limit is too high, or there is no vector".to_owned());
    }
    let dot = |one: &[Value], other: &[Value]| {
        one.iter().zip(other).map(|(a, b)| a.as_f64().unwrap() * b.as_f64().unwrap()).sum::<f64>()
    };
    let distance =
        |vector: &[Value]| 1.0 - dot(near, vector) / (dot(near, near) * dot(vector, vector)).sqrt().max(1e-9);
    let chosen = objects.iter().filter(|(_, object)| passes(object, filter, values));
    let mut chosen: Vec<_> = chosen.map(|(id, object)| (distance(items(&object["vector"])), id)).collect();
    chosen.sort_by(|one, other| one.0.total_cmp(&other.0));
    chosen.truncate(limit as usize);
    Ok(chosen)
}

fn only<'a, 'b>(selections: &'b SelectionSet<'a, String>) -> &'b Field<'a, String> {
    let [Selection::Field(field)] = &selections.items[..] else { panic!("one field is expected") };
    field
}

fn plain(literal: &Literal<String>) -> Value {
    match literal {
        Literal::Int(number) => json!(number.as_i64()),
        Literal::Float(number) => json!(number),
        Literal::String(text) | Literal::Enum(text) => json!(text),
        Literal::List(items) => items.iter().map(plain).collect(),
        Literal::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), plain(value))).collect(),
        other => panic!("{other} isn't faked"),
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
