//! One line of a model's script.

use std::convert::Infallible;
use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use futures::StreamExt;
use futures::stream::once;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::provider::{Provider, Turn, anthropic_events, responses_events};
use crate::wire::Wire;

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Body,
    before: Option<Arc<dyn Fn() + Send + Sync>>,
    pause: Option<(String, Latch)>,
}

/// Holds replies in mid-stream until it is opened.
#[derive(Clone, Default)]
pub struct Latch(CancellationToken);

impl Latch {
    pub fn open(&self) {
        self.0.cancel();
    }
}

#[derive(Clone)]
enum Body {
    Text { text: String, finish_reason: Option<String> },
    Calls { calls: Vec<(String, Value)>, finish_reason: String },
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

    /// Native tool calls.
    pub fn calls(calls: &[(&str, Value)]) -> Self {
        Self::calls_ending(calls, "tool_calls")
    }

    pub fn calls_ending(calls: &[(&str, Value)], finish_reason: &str) -> Self {
        let calls = calls.iter().map(|(name, arguments)| ((*name).to_owned(), arguments.clone())).collect();
        Self::new(200, Body::Calls { calls, finish_reason: finish_reason.to_owned() })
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

    /// Sends all up to the end of the event that holds `text`, and the rest once `latch` is opened.
    pub fn pausing_after(self, text: &str, latch: &Latch) -> Self {
        Self { pause: Some((text.to_owned(), latch.clone())), ..self }
    }

    fn new(status: u16, body: Body) -> Self {
        let kind = if status == 200 { "text/event-stream" } else { "application/json" };
        Self { status, headers: vec![("content-type", kind.to_owned())], body, before: None, pause: None }
    }

    pub(crate) async fn into_response(
        self,
        wire: Wire,
        provider: Option<Provider>,
        request: &Value,
    ) -> Response {
        if let Some(action) = self.before {
            tokio::task::spawn_blocking(move || action()).await.unwrap();
        }
        let body = match (self.body, provider) {
            (Body::Text { text, finish_reason }, Some(provider))
                if finish_reason.as_deref() == Some("stop") =>
            {
                wire.stream(&provider.events(wire, request, &Turn { text: &text, calls: &[] }), true)
            }
            (Body::Text { text, finish_reason }, _) => {
                wire.stream(&wire.events(request, &text, finish_reason.as_deref()), finish_reason.is_some())
            }
            (Body::Calls { calls, finish_reason }, provider) => {
                let turn = Turn { text: "", calls: &calls };
                let events = match (provider, wire) {
                    (Some(provider), _) => provider.events(wire, request, &turn),
                    (None, Wire::OpenAi) => plain_calls(&calls, &finish_reason),
                    (None, Wire::Responses) => responses_events(request, &turn, Some("stop")),
                    (None, Wire::Anthropic) => anthropic_events(request, &turn, false),
                };
                wire.stream(&events, true)
            }
            (Body::Events(events), _) => wire.stream(&events, true),
            (Body::Raw(body), _) => body,
        };
        let body = match self.pause {
            None => body.into(),
            Some((text, Latch(opened))) => {
                let at = body.find(&text).expect("one event holds the text");
                let (first, rest) = body.split_at(at + body[at..].find("\n\n").unwrap() + 2);
                let (first, rest) = (first.to_owned(), rest.to_owned());
                let rest = once(opened.cancelled_owned()).map(move |()| rest.clone());
                axum::body::Body::from_stream(once(async { first }).chain(rest).map(Ok::<_, Infallible>))
            }
        };
        let mut response = (StatusCode::from_u16(self.status).unwrap(), body).into_response();
        for (name, value) in self.headers {
            response.headers_mut().insert(name, value.parse().unwrap());
        }
        response
    }
}

fn plain_calls(calls: &[(String, Value)], finish_reason: &str) -> Vec<Value> {
    let mut events = Vec::new();
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let function = json!({ "name": name, "arguments": arguments.to_string() });
        let call = json!({ "index": index, "id": format!("call_{index}"), "type": "function", "function": function });
        events.push(json!({ "choices": [{ "delta": { "tool_calls": [call] } }] }));
    }
    events.push(json!({ "choices": [{ "delta": {}, "finish_reason": finish_reason }] }));
    events
}
