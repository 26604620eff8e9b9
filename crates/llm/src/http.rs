//! The HTTP under every wire.

use std::error::Error;
use std::io;
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

use futures::TryStreamExt;
use reqwest::header::{CONTENT_TYPE, HeaderMap, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Body, Request, Response, Url};
use serde_json::Value;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tokio_util::io::StreamReader;

use crate::ModelError;
use crate::error::Failure;
use crate::limits::{CONNECT_TIMEOUT, MAX_ERROR_BYTES, MAX_EVENT_BYTES, MAX_REDIRECTS};

pub(crate) fn client(endpoint: &Url) -> Result<reqwest::Client, ModelError> {
    // Another origin would get `x-api-key`, and the project's code.
    let origin = endpoint.origin();
    let redirects = Policy::custom(move |attempt| {
        let stays = attempt.url().origin() == origin && attempt.previous().len() <= MAX_REDIRECTS;
        if stays { attempt.follow() } else { attempt.stop() }
    });
    let builder = reqwest::Client::builder()
        .user_agent(concat!("frontagent/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(redirects);
    let builder = if is_loopback(endpoint) { builder.no_proxy() } else { builder };
    // Reading the system's certificates takes longer than a search.
    let is_plain = is_loopback(endpoint) && endpoint.scheme() == "http";
    let builder = if is_plain { builder.tls_certs_only([]) } else { builder };
    builder.build().map_err(|error| ModelError::Settings(root_cause(&error)))
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Sends once. A response that comes back is a success, and no web page.
pub(crate) async fn send(client: &reqwest::Client, request: Request) -> Result<Response, Failure> {
    let mut response = client.execute(request).await.map_err(|error| match error.is_connect() {
        true => Failure::Unreachable(root_cause(&error)),
        false => Failure::Broken(root_cause(&error)),
    })?;
    let status = response.status();
    let is_page =
        response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if status.is_success() && !is_page {
        return Ok(response);
    }
    if status.is_redirection() {
        return Err(Failure::WrongAddress(format!("{status}, to another address")));
    }
    let mut body = Vec::new();
    while body.len() < MAX_ERROR_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend(chunk);
    }
    let body = String::from_utf8_lossy(&body);
    // Gemini wraps its error in an array.
    let error = match serde_json::from_str(&body) {
        Ok(Value::Array(mut errors)) if !errors.is_empty() => errors.swap_remove(0),
        Ok(error) => error,
        Err(_) => Value::String(body.into_owned()),
    };
    let is_page = error.as_str().is_some_and(|text| text.trim_start().starts_with('<'));
    let code = status.as_u16();
    if status.is_success() || is_page && !matches!(code, 401 | 408 | 413 | 429 | 500..) {
        return Err(Failure::WrongAddress(format!("{status}, with a web page")));
    }
    let message = if is_page {
        status.canonical_reason().unwrap_or("a web page").to_owned()
    } else {
        message_of(&error)
    };
    Err(Failure::Status { code, message, retry_after: retry_after(response.headers(), &error) })
}

/// The same response, in chunks of one line each. The reader of events looks through all that it holds for each
/// chunk and for each line, which is quadratic in a long line or a large chunk.
pub(crate) fn line_by_line(response: Response) -> Response {
    let bytes =
        StreamReader::new(response.bytes_stream().map_err(|error| io::Error::other(root_cause(&error))));
    let codec = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_EVENT_BYTES);
    let lines = FramedRead::new(bytes, codec).map_ok(|line| [&line[..], b"\n"].concat());
    http::Response::new(Body::wrap_stream(lines)).into()
}

/// The words of an error object, in any of the shapes that servers use.
pub(crate) fn message_of(body: &Value) -> String {
    let error = body.get("error").filter(|error| !error.is_null()).unwrap_or(body);
    // Weaviate lists its errors.
    let error = error.get(0).unwrap_or(error);
    let text = error.as_str().or(error["message"].as_str()).or(error["detail"].as_str());
    let mut message = text.map_or_else(|| error.to_string(), str::to_owned);
    // OpenRouter keeps the backend's own complaint in `raw`.
    for detail in
        [&error["param"], &error["code"], &error["metadata"]["raw"]].into_iter().filter_map(Value::as_str)
    {
        if !message.contains(detail) {
            message.push_str(&format!(" ({detail})"));
        }
    }
    message
}

fn retry_after(headers: &HeaderMap, error: &Value) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let until = |date| {
        Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
    };
    let in_gemini_body = || {
        let mut details = error["error"]["details"].as_array()?.iter();
        seconds(details.find_map(|detail| detail["retryDelay"].as_str())?.strip_suffix('s')?)
    };
    header("retry-after-ms")
        .and_then(|milliseconds| Some(seconds(milliseconds)? / 1000))
        .or_else(|| header(RETRY_AFTER.as_str()).and_then(|value| seconds(value).or_else(|| until(value))))
        .or_else(in_gemini_body)
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn each_chunk_is_one_whole_line_however_the_stream_was_cut() {
        let lines = [format!("data: {}\r\n", "é".repeat(50_000)), "\n".to_owned(), "data: 2\n".to_owned()];
        for size in [1, 7, 1 << 20] {
            let pieces: Vec<io::Result<_>> =
                lines.concat().as_bytes().chunks(size).map(|piece| Ok(piece.to_vec())).collect();
            let response = http::Response::new(Body::wrap_stream(futures::stream::iter(pieces)));
            let chunks: Vec<_> = line_by_line(response.into()).bytes_stream().try_collect().await.unwrap();
            assert!(chunks == lines, "in pieces of {size}");
        }
    }

    #[test]
    fn a_wait_is_read_in_each_form() {
        let read = |name: &'static str, value: &str| {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            retry_after(&headers, &Value::Null).map(|wait| wait.as_millis())
        };
        assert_eq!(read("retry-after", "7"), Some(7000));
        assert_eq!(read("retry-after-ms", "250"), Some(250));
        assert_eq!(read("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT"), Some(0));
        let soon = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(100));
        assert!(read("retry-after", &soon).is_some_and(|wait| (60_000..=100_000).contains(&wait)));
        assert_eq!(["-1", "NaN", "1e99", "soon"].map(|value| read("retry-after", value)), [None; 4]);
        let gemini = json!({ "error": { "details": [{}, { "retryDelay": "23s" }] } });
        assert_eq!(retry_after(&HeaderMap::new(), &gemini), Some(Duration::from_secs(23)));
    }
}
