//! A model endpoint on loopback that plays a script, and keeps every request. It speaks OpenAI's two formats and
//! Anthropic's, and refuses what they would.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::loopback::Loopback;
use crate::wire::{Wire, items};
use crate::{Provider, Reply};

#[derive(Debug, Clone)]
pub struct ModelRequest {
    /// The purpose, then the step if there is one: `plan`, `code footer`.
    pub label: String,
    pub authorization: String,
    pub headers: HeaderMap,
    pub query: Option<String>,
    pub body: Value,
}

impl ModelRequest {
    /// Every message, joined.
    pub fn prompt(&self) -> String {
        let texts = self.parts().filter_map(|part| part.as_str().or(part["text"].as_str()));
        texts.collect::<Vec<_>>().join("\n")
    }

    /// What each tool returned, in order.
    pub fn results(&self) -> Vec<String> {
        let results =
            self.body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool");
        results.map(|message| message["content"].as_str().unwrap().to_owned()).collect()
    }

    pub fn tools(&self) -> Vec<String> {
        let tools = self.body["tools"].as_array().into_iter().flatten();
        tools.map(|tool| tool["function"]["name"].as_str().unwrap().to_owned()).collect()
    }

    pub fn images(&self) -> usize {
        let in_results = self.parts().flat_map(|part| items(&part["content"]));
        let is_image =
            |part: &&Value| ["image_url", "image", "input_image"].iter().any(|kind| part["type"] == *kind);
        self.parts().chain(in_results).filter(is_image).count()
    }

    fn parts(&self) -> impl Iterator<Item = &Value> {
        let messages = items(&self.body["messages"]).iter().chain(items(&self.body["input"]));
        let contents = messages.map(|message| message.get("output").unwrap_or(&message["content"]));
        let contents = [&self.body["system"]].into_iter().chain(contents);
        contents.flat_map(|content| content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice))
    }
}

type Condition = Box<dyn Fn(&Value) -> bool + Send>;

#[derive(Default)]
struct Script {
    replies: Vec<(String, Reply)>,
    provider: Option<Provider>,
    /// Why the format or the provider refused each request that it did.
    faults: Vec<String>,
    refusals: Vec<(Condition, Reply)>,
    /// By what the labels of the requests start with.
    outages: HashMap<String, Reply>,
    /// By route under `/api`.
    ollama: HashMap<String, Value>,
    requests: Vec<ModelRequest>,
    in_flight: usize,
    most_in_flight: usize,
}

type Shared = Arc<Mutex<Script>>;

pub struct ScriptedModel {
    server: Loopback,
    script: Shared,
}

impl ScriptedModel {
    /// A request takes the first reply with its label, or with its purpose alone. The last such reply repeats.
    pub fn new<'a>(replies: impl IntoIterator<Item = (&'a str, Reply)>) -> Self {
        let replies = replies.into_iter().map(|(label, reply)| (label.to_owned(), reply)).collect();
        let installed = json!({ "models": [
            { "name": "nomic-embed-text", "size": 9 }, { "name": "chat:8b", "size": 8 }, { "name": "coder:3b", "size": 3 },
        ] });
        let ollama = HashMap::from([("tags".to_owned(), installed)]);
        let script = Shared::new(Mutex::new(Script { replies, ollama, ..Script::default() }));
        let routes = Router::new()
            .route("/v1/chat/completions", post(complete))
            .route("/v1/responses", post(complete))
            .route("/v1/messages", post(complete))
            .route("/api/{route}", any(as_ollama))
            .layer(DefaultBodyLimit::disable())
            .with_state(script.clone());
        Self { server: Loopback::serve(routes), script }
    }

    /// It then serves only that provider's default model, thinks before each reply, and refuses what that would.
    pub fn as_strict_as(self, provider: Provider) -> Self {
        self.script.lock().unwrap().provider = Some(provider);
        self
    }

    pub fn faults(&self) -> Vec<String> {
        self.script.lock().unwrap().faults.clone()
    }

    /// Any request whose body meets `condition` gets `reply`, and uses up nothing of the script.
    pub fn refusing(self, condition: impl Fn(&Value) -> bool + Send + 'static, reply: Reply) -> Self {
        self.script.lock().unwrap().refusals.push((Box::new(condition), reply));
        self
    }

    /// Until this is called with `None`, requests whose label starts so get `reply`, and use up nothing of the script.
    pub fn set_outage(&self, label: &str, reply: Option<Reply>) {
        let outages = &mut self.script.lock().unwrap().outages;
        match reply {
            Some(reply) => outages.insert(label.to_owned(), reply),
            None => outages.remove(label),
        };
    }

    /// How many requests had a label that starts so.
    pub fn count(&self, label: &str) -> usize {
        self.labels().iter().filter(|asked| asked.starts_with(label)).count()
    }

    /// Sets the answer at one of Ollama's routes, such as `show`.
    pub fn with_ollama(self, route: &str, answer: Value) -> Self {
        self.script.lock().unwrap().ollama.insert(route.to_owned(), answer);
        self
    }

    /// Here it also answers as an Ollama would.
    pub fn origin(&self) -> &str {
        &self.server.origin
    }

    pub fn base_url(&self) -> String {
        format!("{}/v1", self.origin())
    }

    pub fn requests(&self) -> Vec<ModelRequest> {
        self.script.lock().unwrap().requests.clone()
    }

    pub fn labels(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.label).collect()
    }

    /// The last request whose label starts so.
    #[track_caller]
    pub fn last(&self, label: &str) -> ModelRequest {
        let found = self.requests().into_iter().rfind(|request| request.label.starts_with(label));
        found.unwrap_or_else(|| panic!("no {label} request among {:?}", self.labels()))
    }

    #[track_caller]
    pub fn prompt(&self, label: &str) -> String {
        self.last(label).prompt()
    }

    pub fn most_in_flight(&self) -> usize {
        self.script.lock().unwrap().most_in_flight
    }
}

impl Script {
    fn reply_to(&mut self, request: &ModelRequest, purpose: &str, wire: Wire) -> Reply {
        let by_provider = || match self.provider {
            Some(provider) => provider.check(wire, &request.headers, &request.body),
            None => Ok(()),
        };
        if let Err(fault) = wire.check(&request.headers, &request.body).and_then(|()| by_provider()) {
            self.faults.push(fault.clone());
            return Reply::error(400, &fault);
        }
        if let Some((_, refusal)) = self.refusals.iter().find(|(condition, _)| condition(&request.body)) {
            return refusal.clone();
        }
        if let Some((_, reply)) = self.outages.iter().find(|(label, _)| request.label.starts_with(*label)) {
            return reply.clone();
        }
        let fits = |(key, _): &(String, Reply)| *key == request.label || key == purpose;
        match self.replies.iter().position(fits) {
            None if purpose == "doctor" => Reply::ending("OK", Some("length")),
            None => Reply::error(400, &format!("nothing is scripted for `{}`", request.label)),
            Some(at) if self.replies[at + 1..].iter().any(fits) => self.replies.remove(at).1,
            Some(at) => self.replies[at].1.clone(),
        }
    }
}

async fn complete(
    State(script): State<Shared>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let wire = match uri.path() {
        "/v1/messages" => Wire::Anthropic,
        "/v1/responses" => Wire::Responses,
        _ => Wire::OpenAi,
    };
    let [purpose, step, authorization] = ["x-frontagent-purpose", "x-frontagent-step", "authorization"]
        .map(|name| headers.get(name).map_or("", |value| value.to_str().unwrap()).to_owned());
    let label = format!("{purpose} {step}").trim_end().to_owned();
    let request = ModelRequest { label, authorization, headers, query: uri.query().map(String::from), body };
    let (reply, provider) = {
        let mut script = script.lock().unwrap();
        script.in_flight += 1;
        script.most_in_flight = script.most_in_flight.max(script.in_flight);
        let reply = script.reply_to(&request, &purpose, wire);
        script.requests.push(request.clone());
        (reply, script.provider)
    };
    let response = reply.into_response(wire, provider, &request.body).await;
    script.lock().unwrap().in_flight -= 1;
    response
}

async fn as_ollama(State(script): State<Shared>, Path(route): Path<String>) -> Response {
    let answer = script.lock().unwrap().ollama.get(&route).cloned();
    answer.map(Json).ok_or(StatusCode::NOT_FOUND).into_response()
}
