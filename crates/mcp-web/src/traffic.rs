//! What becomes of each intercepted request: it is sent, answered by a mock, or held because it writes.

use std::sync::LazyLock;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::web::{BrowserMock, Handling};
use regex::Regex;
use serde_json::{Value, json};
use url::{Position, Url};

use crate::bidi::Command;

/// Such as `GET /api/orders*`. The method may be left out, and the address may be a whole URL.
pub(crate) struct RequestPattern {
    method: Option<String>,
    address: Regex,
}

impl RequestPattern {
    pub(crate) fn parse(text: &str) -> anyhow::Result<Self> {
        let (method, address) = match text.trim().split_once(char::is_whitespace) {
            Some((method, address)) => (Some(method.to_uppercase()), address.trim()),
            None => (None, text.trim()),
        };
        ensure!(
            address.starts_with(['/', '*']) || address.starts_with("http"),
            "`{text}` names no request. Write it like GET /api/orders*"
        );
        let parts: Vec<_> = address.split('*').map(regex::escape).collect();
        let address = Regex::new(&format!(r"^{}(\?.*)?$", parts.join(".*"))).context("it is too long")?;
        Ok(Self { method, address })
    }

    fn has_address(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return false };
        self.address.is_match(&url[Position::BeforePath..Position::AfterQuery])
            || self.address.is_match(&url[..Position::AfterQuery])
    }

    fn matches(&self, method: &str, url: &str) -> bool {
        self.method.as_ref().is_none_or(|own| own == method || own == "*") && self.has_address(url)
    }
}

pub(crate) struct Mock {
    pattern: RequestPattern,
    status: u16,
    body: String,
}

impl Mock {
    pub(crate) fn parse(mock: &BrowserMock) -> anyhow::Result<Self> {
        let status = mock.status.unwrap_or(200);
        ensure!((200..600).contains(&status), "status must be from 200 to 599");
        let body = match &mock.json {
            Some(Value::String(text)) if serde_json::from_str::<Value>(text).is_ok() => text.clone(),
            Some(value) => value.to_string(),
            None => String::new(),
        };
        Ok(Self {
            pattern: RequestPattern::parse(mock.request.as_deref().unwrap_or_default())?,
            status,
            body,
        })
    }
}

#[derive(Default)]
pub(crate) struct Traffic {
    /// The latest that matches answers.
    pub(crate) mocks: Vec<Mock>,
    /// While writes are held: the requests that pass all the same.
    pub(crate) hold_except: Option<Vec<RequestPattern>>,
}

pub(crate) enum Verdict {
    Send,
    Answer(Command),
    /// It is held, unless its body turns out to be a GraphQL query.
    DependsOnBody,
}

impl Verdict {
    pub(crate) fn handling(&self) -> Option<Handling> {
        match self {
            Self::Send => None,
            Self::Answer(_) => Some(Handling::Mocked),
            Self::DependsOnBody => Some(Handling::Held),
        }
    }
}

impl Traffic {
    pub(crate) fn needs_interception(&self) -> bool {
        !self.mocks.is_empty() || self.hold_except.is_some()
    }

    /// `request` is as BiDi describes it.
    pub(crate) fn verdict(&self, request: &Value) -> Verdict {
        let method = request["method"].as_str().unwrap_or_default();
        let url = request["url"].as_str().unwrap_or_default();
        if let Some(mock) = self.mocks.iter().rfind(|mock| mock.pattern.matches(method, url)) {
            return Verdict::Answer(response(request, mock.status, &mock.body));
        }
        if method == "OPTIONS" && self.mocks.iter().any(|mock| mock.pattern.has_address(url)) {
            return Verdict::Answer(response(request, 204, ""));
        }
        let Some(allowed) = &self.hold_except else { return Verdict::Send };
        // Dev servers take their own tools' requests under such paths.
        let is_for_dev_server = Url::parse(url).is_ok_and(|url| url.path().starts_with("/__nextjs"));
        let only_reads = ["GET", "HEAD", "OPTIONS"].contains(&method) || is_for_dev_server;
        if only_reads || allowed.iter().any(|pattern| pattern.matches(method, url)) {
            Verdict::Send
        } else {
            Verdict::DependsOnBody
        }
    }
}

/// `message` is a request or a response, as BiDi describes it.
pub(crate) fn header_of<'a>(message: &'a Value, name: &str) -> Option<&'a str> {
    let is_it = |header: &&Value| header["name"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(name));
    message["headers"].as_array()?.iter().find(is_it)?["value"]["value"].as_str()
}

/// It allows the page's origin, as the mocked API may be at another.
fn response(request: &Value, status: u16, body: &str) -> Command {
    let sent = |name: &str| header_of(request, name);
    let referrer =
        sent("referer").and_then(|url| Url::parse(url).ok()).map(|url| url.origin().ascii_serialization());
    let headers = [
        ("content-type", "application/json"),
        ("cache-control", "no-store"),
        ("access-control-allow-origin", sent("origin").or(referrer.as_deref()).unwrap_or("*")),
        ("access-control-allow-credentials", "true"),
        ("access-control-allow-methods", sent("access-control-request-method").unwrap_or("*")),
        ("access-control-allow-headers", sent("access-control-request-headers").unwrap_or("*")),
    ];
    let text = |value: &str| json!({ "type": "string", "value": value });
    let headers = headers.map(|(name, value)| json!({ "name": name, "value": text(value) }));
    let params = json!({
        "request": request["request"], "statusCode": status, "reasonPhrase": "Mocked", "headers": headers, "body": text(body),
    });
    ("network.provideResponse", params)
}

/// Whether a body holds only GraphQL queries, which read though they are posted.
pub(crate) fn is_graphql_query(body: &str) -> bool {
    static QUERY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\s|#.*)*(query\s*(\w+\s*)?[({@]|fragment\s+\w+\s+on\s|\{)").expect("valid")
    });
    static MUTATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bmutation\s*(\w+\s*)?[({@]").expect("valid"));
    let is_query = |operation: &Value| {
        operation["query"].as_str().is_some_and(|text| QUERY.is_match(text) && !MUTATION.is_match(text))
    };
    match serde_json::from_str(body) {
        Ok(Value::Array(batch)) => !batch.is_empty() && batch.iter().all(is_query),
        Ok(single) => is_query(&single),
        Err(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_by_method_and_by_path_or_url() {
        for (pattern, method, url, is_matched) in [
            ("GET /api/orders*", "GET", "http://a.test/api/orders/7?x=1", true),
            ("get /api/orders", "GET", "http://a.test/api/orders?page=2", true),
            ("GET /api/orders", "GET", "http://a.test/api/orders/7", false),
            ("GET /api/orders", "POST", "http://a.test/api/orders", false),
            ("/api/*/items", "PUT", "http://a.test/api/7/items", true),
            ("https://b.test/v1/*", "GET", "https://b.test/v1/me", true),
            ("https://b.test/v1/*", "GET", "https://c.test/v1/me", false),
        ] {
            assert_eq!(
                RequestPattern::parse(pattern).unwrap().matches(method, url),
                is_matched,
                "{pattern} {url}"
            );
        }
        assert!(RequestPattern::parse("GET orders").is_err());
    }

    #[test]
    fn a_mocks_body_is_json_or_the_text_of_some() {
        for (json, body) in [(json!([1]), "[1]"), (json!("[1]"), "[1]"), (json!("Gone"), "\"Gone\"")] {
            let mock = BrowserMock { request: Some("/a".to_owned()), status: None, json: Some(json) };
            assert_eq!(Mock::parse(&mock).unwrap().body, body);
        }
    }

    #[test]
    fn only_a_body_of_graphql_queries_reads() {
        for (body, reads) in [
            (json!({ "query": "query Me { me { id } }" }), true),
            (json!([{ "query": "# Ours\n{ me }" }]), true),
            (json!({ "query": "mutation { wipe }" }), false),
            (json!({ "query": "query A { a } mutation B { b }" }), false),
            (json!([{ "query": "{ a }" }, { "query": "mutation B($x: ID) { b }" }]), false),
            (json!({ "query": "DELETE FROM users" }), false),
        ] {
            assert_eq!(is_graphql_query(&body.to_string()), reads, "{body}");
        }
    }
}
