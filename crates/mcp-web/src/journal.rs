//! What pages log, throw and request.

use std::collections::VecDeque;
use std::sync::LazyLock;

use frontagent_mcp_kit::web::{ConsoleMessage, Handling, Level, NetworkRequest};
use frontagent_text::{shorten, single_spaced};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::limits::{
    MAX_CONSOLE_MESSAGES, MAX_MESSAGE_BYTES, MAX_REQUESTS, MAX_STACK_FRAMES, SHOWN_REFUSAL_BYTES,
};
use crate::traffic::header_of;

#[derive(Default)]
pub(crate) struct Journal {
    /// Counts navigations, requests and messages, so that an action can tell which came after it.
    clock: u64,
    /// The clock at the last navigation or request.
    pub(crate) last_traffic: u64,
    /// Errors have their own room, so that a chatty page can't crowd them out.
    messages: [VecDeque<Entry<ConsoleMessage>>; 2],
    requests: VecDeque<Entry<Request>>,
}

struct Entry<T> {
    tab: String,
    at: u64,
    item: T,
}

struct Request {
    id: String,
    context: String,
    started_ms: u64,
    /// A stream never ends, and a page that is left takes its requests with it.
    is_awaited: bool,
    seen: NetworkRequest,
}

/// A response as the page's own `fetch` got it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FetchAnswer {
    url: String,
    status: u64,
    content_type: String,
}

impl Journal {
    pub(crate) fn now(&self) -> u64 {
        self.clock
    }

    pub(crate) fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.last_traffic = self.clock;
        self.clock
    }

    pub(crate) fn forget(&mut self, tab: &str) {
        self.messages.iter_mut().for_each(|messages| messages.retain(|entry| entry.tab != tab));
        self.requests.retain(|entry| entry.tab != tab);
    }

    pub(crate) fn abandon_requests(&mut self, context: &str) {
        let own = self.requests.iter_mut().filter(|entry| entry.item.context == context);
        own.for_each(|entry| entry.item.is_awaited = false);
    }

    pub(crate) fn messages(&self, tab: &str, least: Level, since: u64) -> Vec<ConsoleMessage> {
        let all = self.messages.iter().flatten();
        let mut wanted: Vec<_> =
            all.filter(|it| it.tab == tab && it.at > since && it.item.level >= least).collect();
        wanted.sort_by_key(|entry| entry.at);
        wanted.into_iter().map(|entry| entry.item.clone()).collect()
    }

    pub(crate) fn requests(&self, tab: &str) -> Vec<NetworkRequest> {
        self.requests_since(tab, 0)
    }

    pub(crate) fn requests_since(&self, tab: &str, since: u64) -> Vec<NetworkRequest> {
        let wanted = self.requests.iter().filter(|entry| entry.tab == tab && entry.at > since);
        wanted.map(|entry| entry.item.seen.clone()).collect()
    }

    /// Whether a document, script or stylesheet from this machine is still on its way.
    pub(crate) fn awaits_code(&self, tab: &str) -> bool {
        self.requests.iter().any(|Entry { tab: own, item, .. }| {
            let is_code = ["document", "script", "style"].contains(&item.seen.destination.as_str());
            let is_local =
                ["//localhost", "//127.0.0.1", "//[::1]"].iter().any(|host| item.seen.url.contains(host));
            own == tab && item.is_awaited && is_code && is_local
        })
    }

    pub(crate) fn set_handling(&mut self, id: &Value, handling: Option<Handling>) {
        if let Some(entry) = self.requests.iter_mut().rfind(|entry| *id == entry.item.id) {
            entry.item.seen.handling = handling;
        }
    }

    /// Returns the ids of a script's requests that were refused with words of the server's own, and not with a page.
    pub(crate) fn unread_refusals(&self, tab: &str) -> Vec<String> {
        let mut ids = Vec::new();
        for Entry { tab: own, item, .. } in &self.requests {
            let seen = &item.seen;
            let has_words = seen.media_type.ends_with("json") || seen.media_type == "text/plain";
            let is_refused = seen.status >= Some(400) && seen.destination.is_empty();
            if own == tab && is_refused && has_words && seen.refusal.is_none() {
                ids.push(item.id.clone());
            }
        }
        ids
    }

    pub(crate) fn set_refusal(&mut self, id: &str, text: &str) {
        if let Some(entry) = self.requests.iter_mut().rfind(|entry| entry.item.id == id) {
            entry.item.seen.refusal = Some(shorten(&single_spaced(text), SHOWN_REFUSAL_BYTES));
        }
    }

    /// A busy Chromium may tell of a response late, or never if the page doesn't read its body. The page itself knows.
    pub(crate) fn fill_in(&mut self, tab: &str, answers: &[FetchAnswer]) {
        let own = self.requests.iter_mut().filter(|entry| entry.tab == tab);
        let mut unmatched: Vec<_> = own.map(|entry| &mut entry.item.seen).collect();
        for answer in answers.iter().rev().filter(|answer| answer.status > 0) {
            let is_it = |seen: &&mut NetworkRequest| seen.url == answer.url && seen.destination.is_empty();
            let Some(index) = unmatched.iter().rposition(is_it) else { continue };
            let seen = unmatched.remove(index);
            let has_failed_itself = seen.error.as_ref().is_some_and(|error| !error.contains("ABORTED"));
            if seen.status.is_none() && !has_failed_itself {
                seen.status = Some(answer.status);
            }
            if seen.media_type.is_empty() && seen.status == Some(answer.status) {
                seen.media_type =
                    answer.content_type.split(';').next().unwrap_or_default().trim().to_lowercase();
            }
        }
    }

    pub(crate) fn awaits_since(&self, tab: &str, mark: u64) -> bool {
        self.requests
            .iter()
            .rev()
            .take_while(|entry| entry.at > mark)
            .any(|it| it.tab == tab && it.item.is_awaited)
    }

    pub(crate) fn log(&mut self, tab: &str, entry: &Value) {
        let level = serde_json::from_value(entry["level"].clone()).unwrap_or(Level::Info);
        // The page's script has put the whole message into the second argument.
        let worded = entry["args"][1]["value"].as_str().filter(|_| entry["args"][0]["value"] == "%s");
        let prefix = if entry["type"] == "javascript" { "Uncaught " } else { "" };
        let (text, mut stack) = part_from_stack(worded.or(entry["text"].as_str()).unwrap_or_default());
        if stack.is_empty() {
            let frames = entry["stackTrace"]["callFrames"].as_array().into_iter().flatten();
            stack.extend(frames.filter_map(|frame| {
                let url = frame["url"].as_str().filter(|url| url.contains("://"))?;
                Some(format!(
                    "{url}:{}:{}",
                    frame["lineNumber"].as_u64()? + 1,
                    frame["columnNumber"].as_u64()? + 1
                ))
            }));
        }
        stack.retain(|frame| frame.len() < MAX_MESSAGE_BYTES);
        stack.truncate(MAX_STACK_FRAMES);
        let text = text.trim_start_matches("uncaught exception: ");
        let text =
            shorten(&format!("{prefix}{}", text.strip_prefix(prefix).unwrap_or(text)), MAX_MESSAGE_BYTES);
        self.keep(tab, ConsoleMessage { level, text, stack, times: 1 });
    }

    pub(crate) fn error(&mut self, tab: &str, text: String) {
        let text = shorten(&text, MAX_MESSAGE_BYTES);
        self.keep(tab, ConsoleMessage { level: Level::Error, text, stack: Vec::new(), times: 1 });
    }

    fn keep(&mut self, tab: &str, mut item: ConsoleMessage) {
        let messages = &mut self.messages[usize::from(item.level == Level::Error)];
        // A syntax error comes twice: from the browser with no place, and from the page's script with one.
        let is_echo =
            |old: &ConsoleMessage, new: &ConsoleMessage| old.stack.is_empty() != new.stack.is_empty();
        let is_same = |old: &Entry<ConsoleMessage>| {
            (old.tab.as_str(), old.item.level, &old.item.text) == (tab, item.level, &item.text)
                && (old.item.stack == item.stack || is_echo(&old.item, &item))
        };
        if let Some(Entry { item: old, .. }) =
            messages.iter().position(is_same).and_then(|at| messages.remove(at))
        {
            item.times = old.times + usize::from(!is_echo(&old, &item));
            item.stack = std::cmp::max(old.stack, item.stack);
        }
        messages.drain(..(messages.len() + 1).saturating_sub(MAX_CONSOLE_MESSAGES));
        self.clock += 1;
        messages.push_back(Entry { tab: tab.to_owned(), at: self.clock, item });
    }

    pub(crate) fn request(&mut self, tab: &str, step: &str, event: &Value, refusal: Option<String>) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (id, url) = (text(&event["request"]["request"]), shorten(&text(&event["request"]["url"]), 500));
        let (time, at) = (event["timestamp"].as_u64().unwrap_or_default(), self.tick());
        if url.starts_with("data:") {
            return;
        }
        if step == "beforeRequestSent" {
            // A redirect goes on under the same id.
            self.requests
                .iter_mut()
                .filter(|old| old.item.id == id)
                .for_each(|old| old.item.is_awaited = false);
            if self.requests.len() == MAX_REQUESTS {
                self.requests
                    .remove(self.requests.iter().position(|old| !old.item.seen.has_failed()).unwrap_or(0));
            }
            let method = text(&event["request"]["method"]);
            let destination = destination_of(event);
            let wants_data = destination.is_empty() && wants_data(&event["request"]);
            let seen = NetworkRequest { method, url, destination, wants_data, ..NetworkRequest::default() };
            let is_awaited = !seen.url.starts_with("blob:") && !seen.url.ends_with("/favicon.ico");
            let item = Request { id, context: text(&event["context"]), started_ms: time, is_awaited, seen };
            return self.requests.push_back(Entry { tab: tab.to_owned(), at, item });
        }
        let Some(entry) = self.requests.iter_mut().rfind(|entry| entry.item.id == id) else { return };
        let Request { seen, is_awaited, started_ms, .. } = &mut entry.item;
        let had_failed = seen.has_failed();
        seen.status = event["response"]["status"].as_u64().filter(|status| *status > 0).or(seen.status);
        if let Some(kind) = media_type_of(&event["response"]) {
            seen.media_type = kind;
        }
        if step == "responseStarted" {
            let streams = ["text/event-stream", "video/", "audio/"];
            *is_awaited &= !streams.iter().any(|stream| seen.media_type.starts_with(stream));
        } else if step != "authRequired" {
            (*is_awaited, seen.milliseconds) = (false, Some(time.saturating_sub(*started_ms)));
            seen.error = event["errorText"].as_str().map(|error| refusal.unwrap_or(error.to_owned()));
        }
        // At the status, not at the end: a body that the page never reads may end late or not at all.
        if !had_failed && let Some(reason) = seen.failure() {
            let text = format!("Failed to load {} ({reason})", seen.url);
            let tab = entry.tab.clone();
            self.error(&tab, text);
        }
    }
}

/// Chromium's own word for the kind of request is surer than the standard one that it derives from it.
fn destination_of(event: &Value) -> String {
    let request = &event["request"];
    match request["goog:resourceType"].as_str() {
        Some("Stylesheet") => "style".to_owned(),
        Some("Fetch" | "XHR" | "EventSource") => String::new(),
        Some(kind) => kind.to_lowercase(),
        None if !event["navigation"].is_null() => "document".to_owned(),
        None => request["destination"].as_str().unwrap_or_default().to_owned(),
    }
}

/// A busy Chromium may tell of a response before it has worked out its type, and then gives only the headers.
fn media_type_of(response: &Value) -> Option<String> {
    let given = [response["mimeType"].as_str(), header_of(response, "content-type")];
    let kind = given.into_iter().flatten().find(|kind| !kind.is_empty())?;
    Some(kind.split(';').next()?.trim().to_lowercase())
}

/// Routers and libraries such as htmx fetch pages too, and an app may fetch its own to see if it is out of date.
fn wants_data(request: &Value) -> bool {
    static DATA_PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/(api|graphql|trpc)(/|$)|\.(json|geojson|csv|xml|ya?ml)$").expect("valid")
    });
    let Some(url) = request["url"].as_str().and_then(|url| Url::parse(url).ok()) else { return false };
    let accept = header_of(request, "accept").unwrap_or_default();
    let is_router_request = ["hx-request", "rsc", "purpose", "sec-purpose", "x-inertia"]
        .iter()
        .any(|name| header_of(request, name).is_some());
    if is_router_request || accept.contains("html") || url.path().ends_with(".html") {
        return false;
    }
    DATA_PATH.is_match(url.path()) || accept.starts_with("application/json") && !url.path().ends_with('/')
}

/// The text without the lines of a stack trace, and their places.
fn part_from_stack(text: &str) -> (String, Vec<String>) {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:\s*at (?:.*\()?|[^@\s]*@)(.*:\d+:\d+)\)?\s*$").expect("valid"));
    let (mut kept, mut stack) = (Vec::new(), Vec::new());
    for line in text.lines() {
        match FRAME.captures(line) {
            Some(frame) => stack
                .extend(frame[1].contains("://").then(|| frame[1].trim_start_matches("async ").to_owned())),
            None => kept.push(line),
        }
    }
    (kept.join("\n").trim_end().to_owned(), stack)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_responses_type_is_taken_from_whichever_event_or_header_has_it() {
        let header = json!([{ "name": "Content-Type", "value": { "value": "text/html; charset=utf-8" } }]);
        let late = json!({ "status": 200, "mimeType": "text/html" });
        for (started, completed) in [
            (json!({ "status": 200, "mimeType": "" }), late),
            (json!({ "status": 200, "mimeType": "", "headers": header }), json!({})),
        ] {
            let mut journal = Journal::default();
            let request =
                json!({ "request": "1", "url": "http://localhost:1/api/cart", "goog:resourceType": "Fetch" });
            for (step, response) in [
                ("beforeRequestSent", json!({})),
                ("responseStarted", started),
                ("responseCompleted", completed),
            ] {
                journal.request("tab", step, &json!({ "request": request, "response": response }), None);
            }
            assert!(journal.requests("tab")[0].got_page_for_data());
        }
    }

    #[test]
    fn a_response_that_the_browser_has_not_told_of_is_taken_from_the_page() {
        let url = "http://localhost:1/api/cart";
        for (status, content_type) in [(404, ""), (200, "text/html; charset=utf-8")] {
            for later_step in [None, Some("fetchError")] {
                let mut journal = Journal::default();
                let request = json!({ "request": "1", "url": url, "goog:resourceType": "Fetch" });
                for step in ["beforeRequestSent"].into_iter().chain(later_step) {
                    journal.request(
                        "tab",
                        step,
                        &json!({ "request": request, "errorText": "net::ERR_ABORTED" }),
                        None,
                    );
                }
                assert!(!journal.requests("tab")[0].has_failed());
                journal.fill_in(
                    "tab",
                    &[FetchAnswer { url: url.to_owned(), status, content_type: content_type.to_owned() }],
                );
                assert!(journal.requests("tab")[0].has_failed(), "{status}");
            }
        }
    }

    #[test]
    fn a_script_wants_data_by_its_path_or_header_unless_it_asks_for_a_page() {
        let axios = "application/json, text/plain, */*";
        for (path, name, value, is_for_data) in [
            ("/api/orders?page=2", "Accept", "*/*", true),
            ("/data/towns.json", "Accept", "*/*", true),
            ("/orders", "Accept", axios, true),
            ("/orders", "Accept", "*/*", false),
            ("/apiary", "Accept", "*/*", false),
            ("/?t=17", "Accept", axios, false),
            ("/parts/menu.html", "Accept", axios, false),
            ("/docs/api/cart", "Accept", "text/html", false),
            ("/api/rows", "HX-Request", "true", false),
        ] {
            let headers = [json!({ "name": name, "value": { "type": "string", "value": value } })];
            let request = json!({ "url": format!("http://localhost:1{path}"), "headers": headers });
            assert_eq!(wants_data(&request), is_for_data, "{path} {value}");
        }
    }
}
