//! Anthropic's Messages API.

mod body;
mod stream;

use eventsource_stream::Eventsource;
use futures::future::{BoxFuture, ready};
use futures::{FutureExt, StreamExt, TryStreamExt};
use reqwest::Url;
use serde_json::Value;

use super::{Events, Reader, Wire, labels};
use crate::call::Call;
use crate::error::Failure;
use crate::{ApiKey, ModelError, ModelSettings, http};

const API_VERSION: &str = "2023-06-01";

pub(super) struct Messages {
    http: reqwest::Client,
    url: Url,
    key: Option<ApiKey>,
}

impl Messages {
    pub(super) fn new(mut url: Url, settings: &ModelSettings) -> Result<Self, ModelError> {
        let root = url.path().trim_end_matches('/').trim_end_matches("/messages").trim_end_matches("/v1");
        url.set_path(&format!("{root}/v1/messages"));
        Ok(Self { http: http::client(&url)?, url, key: settings.api_key.clone() })
    }
}

impl Wire for Messages {
    fn body(&self, call: &Call) -> Value {
        body::of(call)
    }

    fn open<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Events, Failure>> {
        async move {
            let mut request = self
                .http
                .post(self.url.clone())
                .headers(labels(call.request))
                .header("anthropic-version", API_VERSION);
            if let Some(key) = &self.key {
                request = request.header("x-api-key", key.expose());
            }
            let request = request.json(&self.body(call)).build();
            let request = request.map_err(|error| Failure::Unreachable(http::root_cause(&error)))?;
            let bytes = http::send(&self.http, request).await?.bytes_stream();
            let events = bytes.map_err(|error| http::root_cause(&error)).eventsource();
            Ok(events
                .map_err(|error| Failure::Broken(error.to_string()))
                // Gateways that translate from OpenAI's format leave its end marker in.
                .try_filter(|event| ready(!matches!(event.data.trim(), "" | "[DONE]")))
                .and_then(|event| {
                    let unreadable = |_| Failure::Broken(format!("an event is no JSON: {}", event.data));
                    ready(serde_json::from_str(&event.data).map_err(unreadable))
                })
                .boxed())
        }
        .boxed()
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<stream::Blocks>::default()
    }
}
