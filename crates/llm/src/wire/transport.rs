//! Sending a call once, and getting the events of its stream.

use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use async_openai::traits::RequestOptionsBuilder;
use eventsource_stream::Eventsource;
use futures::future::ready;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

use super::Format;
use crate::call::Call;
use crate::error::Failure;
use crate::{ModelError, ModelSettings, Provider, Request, http};

pub(super) const CHAT_PATH: &str = "/chat/completions";
pub(super) const RESPONSES_PATH: &str = "/responses";
const ANTHROPIC_VERSION: &str = "2023-06-01";

type Events = BoxStream<'static, Result<Value, Failure>>;

pub(crate) enum Transport {
    Anthropic { http: reqwest::Client, url: Url, headers: HeaderMap },
    OpenAi(Box<async_openai::Client<OpenAIConfig>>),
}

impl Transport {
    pub(crate) fn to(settings: &ModelSettings) -> Result<Self, ModelError> {
        let url = Url::parse(&settings.base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url =
            url.ok_or_else(|| ModelError::Settings("the model's base URL is no HTTP URL".to_owned()))?;
        let headers = headers(settings)?;
        let http = http::client(&url)?;
        if settings.provider != Provider::Anthropic {
            return Ok(Self::OpenAi(Box::new(openai_client(url, http, headers))));
        }
        let root = url.path().trim_end_matches('/').trim_end_matches("/messages").trim_end_matches("/v1");
        url.set_path(&format!("{root}/v1/messages"));
        Ok(Self::Anthropic { http, url, headers })
    }

    pub(crate) async fn open(&self, call: &Call<'_>) -> Result<Events, Failure> {
        let labels = labels(call.request);
        let body = super::body(call);
        match self {
            Self::Anthropic { http, url, headers } => {
                let request =
                    http.post(url.clone()).headers(labels).json(&body).headers(headers.clone()).build();
                let request = request.map_err(|error| Failure::Unreachable(http::root_cause(&error)))?;
                Ok(anthropic_events(http::send(http, request).await?))
            }
            Self::OpenAi(client) => {
                let events = if call.format == Format::Responses {
                    client.responses().headers(labels).create_stream_byot::<_, Value>(body).await
                } else {
                    client.chat().headers(labels).create_stream_byot::<_, Value>(body).await
                };
                let is_blank = |event: &_| matches!(event, Err(OpenAIError::JSONDeserialize(_, data)) if data.trim().is_empty());
                let events = events.map_err(failure)?.filter(move |event| ready(!is_blank(event)));
                Ok(events.map_err(failure).boxed())
            }
        }
    }
}

/// The key, in the header that the provider reads, and then the user's own headers, which win.
fn headers(settings: &ModelSettings) -> Result<HeaderMap, ModelError> {
    let mut headers = HeaderMap::new();
    let mut add = |name: &str, value: &str, setting: &str| {
        let unsendable =
            || ModelError::Settings(format!("{setting} has a header that can't be sent as it is"));
        let name: HeaderName = name.parse().map_err(|_| unsendable())?;
        let mut value: HeaderValue = value.parse().map_err(|_| unsendable())?;
        value.set_sensitive(true);
        headers.insert(name, value);
        Ok(())
    };
    let is_anthropic = settings.provider == Provider::Anthropic;
    if is_anthropic {
        add("anthropic-version", ANTHROPIC_VERSION, "")?;
    }
    if let Some(key) = &settings.api_key {
        let setting = key.setting();
        if !key.expose().bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ModelError::Settings(format!(
                "{setting} holds a space or a character that no key has"
            )));
        }
        if is_anthropic && !key.is_token {
            add("x-api-key", key.expose(), setting)?;
        } else {
            add("authorization", &format!("Bearer {}", key.expose()), setting)?;
        }
    }
    for (name, value) in &settings.headers {
        add(name, value.expose(), value.setting())?;
    }
    Ok(headers)
}

/// Lets a gateway attribute the cost.
fn labels(request: &Request) -> HeaderMap {
    let mut headers = HeaderMap::new();
    for (name, value) in
        [("x-frontagent-purpose", Some(request.purpose)), ("x-frontagent-step", request.step.as_deref())]
    {
        if let Some(Ok(value)) = value.map(|value| utf8_percent_encode(value, CONTROLS).to_string().parse()) {
            headers.insert(name, value);
        }
    }
    headers
}

fn openai_client(
    mut base: Url,
    http: reqwest::Client,
    headers: HeaderMap,
) -> async_openai::Client<OpenAIConfig> {
    let query = base.query().map(str::to_owned);
    base.set_query(None);
    let base =
        base.as_str().trim_end_matches('/').trim_end_matches(CHAT_PATH).trim_end_matches(RESPONSES_PATH);
    // The library would otherwise take each of these from the environment, and send it to any address.
    let config = OpenAIConfig::new().with_api_base(base).with_api_key("").with_org_id("").with_project_id("");
    // This takes the place of the library's own service, whose retries would multiply ours.
    let send_once = tower::service_fn(move |factory: HttpRequestFactory| {
        let http = http.clone();
        let query = query.clone();
        let headers = headers.clone();
        async move {
            let mut request = factory.build().await?;
            request.url_mut().set_query(query.as_deref());
            // The library's empty key goes, and the password of a URL stays.
            let password =
                request.headers().get_all(AUTHORIZATION).into_iter().find(|value| *value != "Bearer ");
            match password.cloned() {
                Some(password) => request.headers_mut().insert(AUTHORIZATION, password),
                None => request.headers_mut().remove(AUTHORIZATION),
            };
            request.headers_mut().extend(headers);
            match http::send(&http, request).await {
                Ok(response) => Ok(http::line_by_line(response)),
                Err(failure) => Err(OpenAIError::Boxed(Box::new(failure))),
            }
        }
    });
    async_openai::Client::with_config(config).with_http_service(send_once)
}

fn failure(error: OpenAIError) -> Failure {
    match error {
        OpenAIError::Boxed(error) => {
            error.downcast().map_or_else(|other| Failure::Broken(other.to_string()), |ours| *ours)
        }
        other => Failure::Broken(http::root_cause(&other)),
    }
}

fn anthropic_events(response: reqwest::Response) -> Events {
    let lines = http::line_by_line(response).bytes_stream().map_err(|error| http::root_cause(&error));
    lines
        .eventsource()
        .map_err(|error| Failure::Broken(error.to_string()))
        // Gateways that translate from OpenAI's format leave its end marker in.
        .try_filter(|event| ready(!matches!(event.data.trim(), "" | "[DONE]")))
        .and_then(|event| {
            let unreadable = |_| Failure::Broken(format!("an event is no JSON: {}", event.data));
            ready(serde_json::from_str(&event.data).map_err(unreadable))
        })
        .boxed()
}
