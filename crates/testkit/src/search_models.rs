//! `/embeddings` and `/rerank` on loopback, in the shapes of OpenAI and Jina. A vector counts a text's words, and
//! knows that a cart is a basket and a trolley. The reranker likes the word `preferred`.

use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::loopback::Loopback;

const DIMENSIONS: usize = 512;
/// As few as DashScope takes.
const MAX_INPUTS: usize = 10;

#[derive(Debug, Clone)]
pub struct SearchRequest {
    pub path: String,
    pub authorization: String,
    pub body: Value,
}

#[derive(Default)]
struct Models {
    requests: Vec<SearchRequest>,
    generation: u64,
    /// Requests still to be answered, before all are refused.
    left: Option<usize>,
}

pub struct SearchModels {
    server: Loopback,
    models: Arc<Mutex<Models>>,
}

impl SearchModels {
    pub fn start() -> Self {
        let models = Arc::new(Mutex::new(Models::default()));
        let routes = Router::new().route("/v1/embeddings", post(answer)).route("/v1/rerank", post(answer));
        Self { server: Loopback::serve(routes.with_state(models.clone())), models }
    }

    pub fn base_url(&self) -> String {
        format!("{}/v1", self.server.origin)
    }

    /// Puts another model behind each name.
    pub fn swap_models(&self) {
        self.models.lock().unwrap().generation += 1;
    }

    /// `None` answers all again.
    pub fn refuse_after(&self, requests: Option<usize>) {
        self.models.lock().unwrap().left = requests;
    }

    /// Those answered since the last call.
    pub fn take_requests(&self) -> Vec<SearchRequest> {
        std::mem::take(&mut self.models.lock().unwrap().requests)
    }

    /// The texts embedded since the last call.
    pub fn take_embedded(&self) -> Vec<String> {
        self.take_requests()
            .iter()
            .flat_map(|request| texts(&request.body["input"]))
            .map(String::from)
            .collect()
    }
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap()).collect()
}

async fn answer(
    State(models): State<Arc<Mutex<Models>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let mut models = models.lock().unwrap();
    let authorization = headers.get("authorization").map_or("", |value| value.to_str().unwrap()).to_owned();
    let refusal =
        |status, message: String| (status, Json(json!({ "error": { "message": message } }))).into_response();
    if texts(&body["input"]).len() > MAX_INPUTS {
        return refusal(StatusCode::BAD_REQUEST, "batch size is invalid".to_owned());
    }
    if models.left == Some(0) {
        return refusal(StatusCode::UNAUTHORIZED, format!("Incorrect key: {authorization}"));
    }
    models.left = models.left.map(|left| left - 1);
    let model = (body["model"].as_str().unwrap(), models.generation);
    // Backwards, as only `index` says which is which.
    let listed = |field: &str, item: &dyn Fn(usize, &str) -> Value| -> Vec<Value> {
        texts(&body[field]).into_iter().enumerate().rev().map(|(index, text)| item(index, text)).collect()
    };
    let score = |text: &str| if text.contains("preferred") { 0.9 } else { 0.1 };
    let reply = json!({
        "data": listed("input", &|index, text| json!({ "index": index, "embedding": vector(model, text) })),
        "results": listed("documents", &|index, text| json!({ "index": index, "relevance_score": score(text) })),
    });
    models.requests.push(SearchRequest { path: uri.path().to_owned(), authorization, body });
    Json(reply).into_response()
}

fn vector(model: (&str, u64), text: &str) -> Vec<f32> {
    let mut vector = vec![0.0; DIMENSIONS];
    let text = text.to_lowercase().replace("basket", "cart").replace("trolley", "cart");
    for word in text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()) {
        // Written out, as a stored cache holds these vectors and the standard hash may change.
        let mix =
            |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        vector[model.0.bytes().chain(word.bytes()).fold(model.1, mix) as usize % DIMENSIONS] += 1.0;
    }
    vector
}
