//! An OpenAI-compatible endpoint on loopback that plays a script, and keeps every request.

use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct ModelRequest {
    /// The purpose, then the step if there is one: `plan`, `code footer`.
    pub label: String,
    pub authorization: String,
    pub body: Value,
}

impl ModelRequest {
    /// Every message, joined.
    pub fn prompt(&self) -> String {
        let texts = self.parts().filter_map(|part| part.as_str().or(part["text"].as_str()));
        texts.collect::<Vec<_>>().join("\n")
    }

    pub fn images(&self) -> usize {
        self.parts().filter(|part| part["type"] == "image_url" || part["type"] == "image").count()
    }

    fn parts(&self) -> impl Iterator<Item = &Value> {
        let contents = self.body["messages"].as_array().unwrap().iter().map(|message| &message["content"]);
        let contents = [&self.body["system"]].into_iter().chain(contents);
        contents.flat_map(|content| content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice))
    }
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    body: String,
    before: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Reply {
    pub fn text(text: &str) -> Self {
        Self::ending(text, Some("stop"))
    }

    pub fn json(value: Value) -> Self {
        Self::text(&value.to_string())
    }

    pub fn file(content: &str) -> Self {
        Self::text(&format!("```\n{content}\n```"))
    }

    /// Streams `text` a few characters at a time. With no finish reason, the stream just stops.
    pub fn ending(text: &str, finish_reason: Option<&str>) -> Self {
        let characters: Vec<_> = text.chars().collect();
        let piece =
            |piece: &[char]| json!({ "choices": [{ "delta": { "content": String::from_iter(piece) } }] });
        let mut chunks: Vec<_> = characters.chunks(16).map(|part| piece(part).to_string()).collect();
        if let Some(reason) = finish_reason {
            chunks.push(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }).to_string());
            chunks.push(
                json!({ "choices": [], "usage": { "prompt_tokens": 100, "completion_tokens": 10 } })
                    .to_string(),
            );
            chunks.push("[DONE]".to_owned());
        }
        let events: String = chunks.iter().map(|chunk| format!("data: {chunk}\n\n")).collect();
        Self::raw(200, &format!(": keep-alive\n\n{events}"))
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::raw(status, &json!({ "error": { "message": message } }).to_string())
    }

    pub fn raw(status: u16, body: &str) -> Self {
        Self { status, body: body.to_owned(), before: None }
    }

    /// Runs `action`, which may block, between the request and this reply.
    pub fn after(self, action: impl Fn() + Send + Sync + 'static) -> Self {
        Self { before: Some(Arc::new(action)), ..self }
    }
}

#[derive(Default)]
struct Script {
    replies: Vec<(String, Reply)>,
    requests: Vec<ModelRequest>,
    in_flight: usize,
    most_in_flight: usize,
}

type Shared = Arc<Mutex<Script>>;

pub struct ScriptedModel {
    origin: String,
    script: Shared,
    runtime: Option<tokio::runtime::Runtime>,
}

impl ScriptedModel {
    /// A request takes the first reply with its label, or with its purpose alone. The last such reply repeats.
    pub fn new<const N: usize>(replies: [(&str, Reply); N]) -> Self {
        let replies = replies.map(|(label, reply)| (label.to_owned(), reply)).into();
        let script = Shared::new(Mutex::new(Script { replies, ..Script::default() }));
        let installed = json!({ "models": [
            { "name": "nomic-embed-text", "size": 9 }, { "name": "chat:8b", "size": 8 }, { "name": "coder:3b", "size": 3 },
        ] });
        let routes = Router::new()
            .route("/v1/chat/completions", post(complete))
            .route("/v1/models", get(Json(json!({ "data": [{ "id": "scripted" }] }))))
            .route("/api/tags", get(Json(installed)))
            .route("/api/show", post(Json(json!({}))))
            .with_state(script.clone());
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(async { axum::serve(listener, routes).await });
        Self { origin, script, runtime: Some(runtime) }
    }

    /// Here it also answers as an Ollama would.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn base_url(&self) -> String {
        format!("{}/v1", self.origin)
    }

    pub fn requests(&self) -> Vec<ModelRequest> {
        self.script.lock().unwrap().requests.clone()
    }

    pub fn labels(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.label).collect()
    }

    /// The prompt of the last request whose label starts so.
    #[track_caller]
    pub fn prompt(&self, label: &str) -> String {
        let found = self.requests().into_iter().rfind(|request| request.label.starts_with(label));
        found.unwrap_or_else(|| panic!("no {label} request among {:?}", self.labels())).prompt()
    }

    pub fn most_in_flight(&self) -> usize {
        self.script.lock().unwrap().most_in_flight
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(tokio::runtime::Runtime::shutdown_background);
    }
}

async fn complete(State(script): State<Shared>, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let purpose = header("x-frontagent-purpose");
    let label = format!("{purpose} {}", header("x-frontagent-step")).trim_end().to_owned();
    let reply = {
        let mut script = script.lock().unwrap();
        script.in_flight += 1;
        script.most_in_flight = script.most_in_flight.max(script.in_flight);
        let fits = |(key, _): &(String, Reply)| *key == label || key == purpose;
        let reply = match script.replies.iter().position(fits) {
            _ if body["stream"] != true => Reply::error(400, "only streams are scripted"),
            None => Reply::error(400, &format!("nothing is scripted for `{label}`")),
            Some(at) if script.replies[at + 1..].iter().any(fits) => script.replies.remove(at).1,
            Some(at) => script.replies[at].1.clone(),
        };
        script.requests.push(ModelRequest { label, authorization: header("authorization").to_owned(), body });
        reply
    };
    if let Some(action) = reply.before {
        tokio::task::spawn_blocking(move || action()).await.unwrap();
    }
    script.lock().unwrap().in_flight -= 1;
    let kind = if reply.status == 200 { "text/event-stream" } else { "application/json" };
    (StatusCode::from_u16(reply.status).unwrap(), [("content-type", kind)], reply.body).into_response()
}
