//! OpenAI's Chat Completions, which every provider but Anthropic is reached through.

mod body;
mod stream;

use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use async_openai::traits::RequestOptionsBuilder;
use futures::future::{BoxFuture, ready};
use futures::{FutureExt, StreamExt};
use reqwest::Url;
use reqwest::header::AUTHORIZATION;
use serde_json::Value;

use super::{Events, Reader, Wire, labels};
use crate::call::Call;
use crate::error::Failure;
use crate::{ModelError, ModelSettings, Provider, http};

const PATH: &str = "/chat/completions";

pub(super) struct ChatCompletions {
    client: async_openai::Client<OpenAIConfig>,
    provider: Provider,
}

impl ChatCompletions {
    pub(super) fn new(mut base: Url, settings: &ModelSettings) -> Result<Self, ModelError> {
        let (http, query, key) =
            (http::client(&base)?, base.query().map(str::to_owned), settings.api_key.as_ref());
        base.set_query(None);
        // Each of these would otherwise come from the environment.
        let config = OpenAIConfig::new()
            .with_api_base(base.as_str().trim_end_matches('/').trim_end_matches(PATH))
            .with_api_key(key.map_or("", |key| key.expose()))
            .with_org_id("")
            .with_project_id("");
        // This takes the place of the library's own service, whose retries would multiply ours.
        let has_key = key.is_some();
        let send_once = tower::service_fn(move |factory: HttpRequestFactory| {
            let (http, query) = (http.clone(), query.clone());
            async move {
                let mut request = factory.build().await?;
                request.url_mut().set_query(query.as_deref());
                if !has_key && request.headers().get(AUTHORIZATION).is_some_and(|value| value == "Bearer ") {
                    request.headers_mut().remove(AUTHORIZATION);
                }
                http::send(&http, request).await.map_err(|failure| OpenAIError::Boxed(Box::new(failure)))
            }
        });
        let client = async_openai::Client::with_config(config).with_http_service(send_once);
        Ok(Self { client, provider: settings.provider })
    }
}

impl Wire for ChatCompletions {
    fn body(&self, call: &Call) -> Value {
        body::of(call, self.provider)
    }

    fn open<'a>(&'a self, call: &'a Call) -> BoxFuture<'a, Result<Events, Failure>> {
        async move {
            let chat = self.client.chat().headers(labels(call.request));
            let chunks = chat.create_stream_byot::<_, Value>(self.body(call)).await.map_err(failure)?;
            let is_blank = |chunk: &_| matches!(chunk, Err(OpenAIError::JSONDeserialize(_, data)) if data.trim().is_empty());
            Ok(chunks.filter(move |chunk| ready(!is_blank(chunk))).map(|chunk| chunk.map_err(failure)).boxed())
        }
        .boxed()
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<stream::Chunks>::default()
    }
}

fn failure(error: OpenAIError) -> Failure {
    match error {
        OpenAIError::Boxed(error) => {
            error.downcast().map_or_else(|other| Failure::Broken(other.to_string()), |ours| *ours)
        }
        other => Failure::Broken(http::root_cause(&other)),
    }
}
