//! One person's view of the API.

use std::io::{BufRead, BufReader, Lines};
use std::time::Duration;

use reqwest::blocking::{RequestBuilder, Response};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Client {
    http: reqwest::blocking::Client,
    pub origin: String,
    pub token: Option<String>,
}

impl Client {
    pub fn new(origin: &str) -> Self {
        let http = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .timeout(Duration::from_secs(120));
        Self { http: http.build().unwrap(), origin: origin.to_owned(), token: None }
    }

    #[track_caller]
    pub fn signed_in(&self, route: &str, body: Value) -> Self {
        let token = self.ok(&format!("POST {route}"), body)["token"].as_str().map(String::from);
        Self { token, ..self.clone() }
    }

    /// The same person at another process.
    pub fn at(&self, origin: &str) -> Self {
        Self { origin: origin.to_owned(), ..self.clone() }
    }

    /// `line` is such as `GET /healthz`.
    pub fn request(&self, line: &str) -> RequestBuilder {
        let (method, path) = line.split_once(' ').unwrap();
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.origin));
        self.token.iter().fold(request, |request, token| request.bearer_auth(token))
    }

    #[track_caller]
    pub fn ok(&self, line: &str, body: Value) -> Value {
        let text = succeeded(self.with_json(line, &body)).text().unwrap();
        if text.is_empty() { Value::Null } else { serde_json::from_str(&text).unwrap() }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    /// Such as `404 not_found: there is no such message`.
    #[track_caller]
    pub fn refusal(&self, line: &str, body: Value) -> String {
        refused(self.with_json(line, &body))
    }

    #[track_caller]
    pub fn download(&self, path: &str) -> Response {
        succeeded(self.request(&format!("GET {path}")))
    }

    #[track_caller]
    pub fn converse(&self) -> Chat {
        self.conversation(self.ok("POST /api/conversations", json!({}))["id"].as_str().unwrap())
    }

    pub fn conversation(&self, id: &str) -> Chat {
        Chat { client: self.clone(), path: format!("/api/conversations/{id}"), id: id.to_owned() }
    }

    fn with_json(&self, line: &str, body: &Value) -> RequestBuilder {
        if body.is_null() { self.request(line) } else { self.request(line).json(body) }
    }
}

#[track_caller]
pub fn succeeded(request: RequestBuilder) -> Response {
    let response = request.send().unwrap();
    assert!(response.status().is_success(), "{}: {}", response.status(), response.text().unwrap());
    response
}

#[track_caller]
pub fn refused(request: RequestBuilder) -> String {
    let response = request.send().unwrap();
    let (status, text) = (response.status(), response.text().unwrap());
    assert!(!status.is_success(), "it was not refused: {text}");
    let body: Value = serde_json::from_str(&text).unwrap_or_else(|_| panic!("{status} with no JSON: {text}"));
    format!("{} {}: {}", status.as_u16(), body["code"].as_str().unwrap(), body["error"].as_str().unwrap())
}

#[derive(Clone)]
pub struct Chat {
    pub client: Client,
    pub id: String,
    pub path: String,
}

impl Chat {
    pub fn at(&self, origin: &str) -> Self {
        Self { client: self.client.at(origin), ..self.clone() }
    }

    /// Such as `POST /api/conversations/ID/stop` for `POST /stop`.
    pub fn line(&self, line: &str) -> String {
        line.replacen(' ', &format!(" {}", self.path), 1)
    }

    #[track_caller]
    pub fn begin(&self, message: Value) -> Events {
        Events::of(self.client.request(&self.line("POST /messages")).json(&message))
    }

    #[track_caller]
    pub fn follow(&self) -> Events {
        Events::of(self.client.request(&self.line("GET /reply")))
    }

    /// Every event of the reply.
    #[track_caller]
    pub fn say(&self, content: &str) -> Vec<Value> {
        self.begin(json!({ "content": content })).collect()
    }

    pub fn upload(&self, name: &str, bytes: impl Into<Vec<u8>>) -> RequestBuilder {
        let name = percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
        self.client.request(&self.line(&format!("POST /attachments?name={name}"))).body(bytes.into())
    }

    #[track_caller]
    pub fn attach(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        succeeded(self.upload(name, bytes)).json().unwrap()
    }

    pub fn messages(&self) -> Vec<Value> {
        self.client.get(&self.path)["messages"].as_array().unwrap().clone()
    }

    pub fn files(&self) -> Vec<String> {
        each(self.client.get(&format!("{}/files", self.path))["files"].as_array().unwrap(), "path")
    }
}

/// A stream of server-sent events. Dropping it closes the connection.
pub struct Events(Lines<BufReader<Response>>);

impl Events {
    #[track_caller]
    fn of(request: RequestBuilder) -> Self {
        let response = succeeded(request);
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Self(BufReader::new(response).lines())
    }

    #[track_caller]
    pub fn until(&mut self, kind: &str) -> Value {
        self.find(|event| event["type"] == kind).unwrap_or_else(|| panic!("the stream ended with no {kind}"))
    }
}

impl Iterator for Events {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut field = |name| {
            self.0.by_ref().map_while(Result::ok).find_map(|line| line.strip_prefix(name).map(String::from))
        };
        let (name, data) = (field("event: ")?, field("data: ")?);
        let event: Value = serde_json::from_str(&data).unwrap();
        assert_eq!(event["type"], name);
        Some(event)
    }
}

/// One field of each.
pub fn each(items: &[Value], field: &str) -> Vec<String> {
    items.iter().map(|item| item[field].as_str().unwrap_or_default().to_owned()).collect()
}

pub fn of_kind(events: &[Value], kind: &str) -> Vec<Value> {
    events.iter().filter(|event| event["type"] == kind).cloned().collect()
}

pub fn joined(events: &[Value], kind: &str) -> String {
    each(&of_kind(events, kind), "text").concat()
}
