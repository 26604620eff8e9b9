//! One line of a model's script.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::wire::Wire;

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Body,
    before: Option<Arc<dyn Fn() + Send + Sync>>,
}

#[derive(Clone)]
enum Body {
    Text { text: String, finish_reason: Option<String> },
    Events(Vec<Value>),
    Raw(String),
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
        Self::new(200, Body::Text { text: text.to_owned(), finish_reason: finish_reason.map(String::from) })
    }

    /// Native tool calls, in OpenAI's format.
    pub fn calls(calls: &[(&str, Value)]) -> Self {
        Self::calls_ending(calls, "tool_calls")
    }

    pub fn calls_ending(calls: &[(&str, Value)], finish_reason: &str) -> Self {
        let call = |(index, (name, arguments)): (usize, &(&str, Value))| {
            let function = json!({ "name": name, "arguments": arguments.to_string() });
            let call = json!({ "index": index, "id": format!("call_{index}"), "type": "function", "function": function });
            json!({ "choices": [{ "delta": { "tool_calls": [call] } }] })
        };
        let end = json!({ "choices": [{ "delta": {}, "finish_reason": finish_reason }] });
        Self::events(calls.iter().enumerate().map(call).chain([end]))
    }

    /// Streams exactly these.
    pub fn events(events: impl IntoIterator<Item = Value>) -> Self {
        Self::new(200, Body::Events(events.into_iter().collect()))
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::raw(status, &json!({ "error": { "message": message } }).to_string())
    }

    pub fn raw(status: u16, body: &str) -> Self {
        Self::new(status, Body::Raw(body.to_owned()))
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    /// Runs `action`, which may block, between the request and this reply.
    pub fn after(self, action: impl Fn() + Send + Sync + 'static) -> Self {
        Self { before: Some(Arc::new(action)), ..self }
    }

    fn new(status: u16, body: Body) -> Self {
        let kind = if status == 200 { "text/event-stream" } else { "application/json" };
        Self { status, headers: vec![("content-type", kind.to_owned())], body, before: None }
    }

    pub(crate) async fn into_response(self, wire: Wire) -> Response {
        if let Some(action) = self.before {
            tokio::task::spawn_blocking(move || action()).await.unwrap();
        }
        let body = match self.body {
            Body::Text { text, finish_reason } => {
                wire.stream(&wire.events(&text, finish_reason.as_deref()), finish_reason.is_some())
            }
            Body::Events(events) => wire.stream(&events, true),
            Body::Raw(body) => body,
        };
        let mut response = (StatusCode::from_u16(self.status).unwrap(), body).into_response();
        for (name, value) in self.headers {
            response.headers_mut().insert(name, value.parse().unwrap());
        }
        response
    }
}
