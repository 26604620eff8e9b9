//! A JSON service beside the chat model, such as one that embeds. It gets the same care for keys and the same retries.

use std::time::Duration;

pub use reqwest::Method;
use reqwest::Url;
use serde_json::Value;

use crate::error::Failure;
use crate::limits::{MAX_SERVICE_REPLY_BYTES, MAX_SERVICE_REPLY_VALUES, SERVICE_RETRIES, SERVICE_TIMEOUT};
use crate::{ApiKey, http, retry, without_secrets};

#[derive(Debug, Clone)]
pub struct Endpoint {
    pub url: Url,
    /// Sent as a bearer token.
    pub key: Option<ApiKey>,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ServiceError {
    pub status: Option<u16>,
    message: String,
}

pub struct Service {
    endpoint: Endpoint,
    http: reqwest::Client,
    timeout: Duration,
}

impl Service {
    pub fn new(endpoint: Endpoint) -> Result<Self, ServiceError> {
        let http = http::client(&endpoint.url);
        Ok(Self {
            endpoint,
            timeout: SERVICE_TIMEOUT,
            http: http.map_err(|error| ServiceError { status: None, message: error.to_string() })?,
        })
    }

    pub(crate) fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// A file that a reply has named. It is asked for with no key, as it may be anywhere.
    pub(crate) async fn download(&self, url: &str) -> Result<Vec<u8>, ServiceError> {
        let url = self.endpoint.url.join(url).map_err(|_| self.fault("named a file by no valid URL"))?;
        let host = Self::new(Endpoint { url: url.clone(), key: None })?;
        let fetched = tokio::time::timeout(self.timeout, host.fetch(Method::GET, url, None)).await;
        fetched.unwrap_or(Err(Failure::Silent)).map_err(|failure| host.explained(&failure))
    }

    /// `path` goes after the endpoint's own, unless that ends with it.
    pub async fn call(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, ServiceError> {
        let mut url = self.endpoint.url.clone();
        let path = match path.split_once('?') {
            Some((path, query)) => {
                url.set_query(Some(query));
                path
            }
            None => path,
        };
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/').trim_end_matches(path)));
        let mut retried = 0;
        loop {
            let attempt = tokio::time::timeout(self.timeout, self.attempt(method.clone(), url.clone(), body));
            let failure = match attempt.await {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(failure)) => failure,
                Err(_) => return Err(self.fault(&format!("gave no answer in {:?}", self.timeout))),
            };
            match retry::wait(&failure, retried, false) {
                Some(wait) if retried < SERVICE_RETRIES => tokio::time::sleep(wait).await,
                _ => return Err(self.explained(&failure)),
            }
            retried += 1;
        }
    }

    /// An error that names the service, and goes on with `what`.
    pub fn fault(&self, what: &str) -> ServiceError {
        ServiceError {
            status: None,
            message: format!("{} {what}", without_secrets(self.endpoint.url.as_str())),
        }
    }

    async fn attempt(&self, method: Method, url: Url, body: Option<&Value>) -> Result<Value, Failure> {
        let bytes = self.fetch(method, url, body).await?;
        // Parsed, each takes dozens of times the two bytes that can spell it.
        if bytes.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_SERVICE_REPLY_VALUES {
            return Err(Failure::WrongAddress(format!("more than {MAX_SERVICE_REPLY_VALUES} values")));
        }
        serde_json::from_slice(&bytes).map_err(|_| Failure::WrongAddress("no JSON".to_owned()))
    }

    async fn fetch(&self, method: Method, url: Url, body: Option<&Value>) -> Result<Vec<u8>, Failure> {
        let mut request = self.http.request(method, url);
        if let Some(key) = &self.endpoint.key {
            request = request.bearer_auth(key.expose());
        }
        if let Some(body) = body {
            request = request.json(body);
        }
        let request = request.build().map_err(|error| Failure::Unreachable(http::root_cause(&error)))?;
        let (mut response, mut bytes) = (http::send(&self.http, request).await?, Vec::new());
        while let Some(chunk) =
            response.chunk().await.map_err(|error| Failure::Broken(http::root_cause(&error)))?
        {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_SERVICE_REPLY_BYTES {
                return Err(Failure::WrongAddress(format!("more than {MAX_SERVICE_REPLY_BYTES} bytes")));
            }
        }
        Ok(bytes)
    }

    fn explained(&self, failure: &Failure) -> ServiceError {
        let key = self.endpoint.key.as_ref();
        let words = failure.quoted(key.map(ApiKey::expose).as_slice());
        let status = if let Failure::Status { code, .. } = failure { Some(*code) } else { None };
        let what = match (failure, key) {
            (Failure::Unreachable(_) | Failure::Broken(_), _) => format!("can't be reached: {words}"),
            (Failure::Status { code: 401 | 403, .. }, Some(key)) => {
                format!("refused {} ({words})", key.setting())
            }
            (Failure::Status { code: 401 | 403, .. }, None) => format!("wants a key ({words})"),
            _ => format!("answered {words}"),
        };
        ServiceError { status, ..self.fault(&what) }
    }
}
