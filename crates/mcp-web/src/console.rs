//! What the page logs, throws and fails to load, folded from BiDi events.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use frontagent_mcp_kit::text::shorten;
use frontagent_mcp_kit::web::{ConsoleMessage, Level};
use serde_json::Value;

use crate::limits::{MAX_CONSOLE_MESSAGES, MAX_MESSAGE_BYTES};

pub(crate) const EVENTS: [&str; 4] =
    ["log.entryAdded", "network.beforeRequestSent", "network.responseCompleted", "network.fetchError"];

#[derive(Default)]
pub(crate) struct Console {
    pub(crate) messages: Vec<ConsoleMessage>,
    in_flight: HashSet<String>,
    last_request: Option<Instant>,
}

impl Console {
    pub(crate) fn observe(&mut self, method: &str, event: &Value) {
        let message = match method {
            "log.entryAdded" => Some(log_entry(event)),
            _ => self.track_request(method, event),
        };
        let Some(message) = message else { return };
        // Errors have their own allowance, so that a chatty page can't crowd them out.
        let is_error = message.level == Level::Error;
        let alike = self.messages.iter().filter(|kept| (kept.level == Level::Error) == is_error).count();
        if alike < MAX_CONSOLE_MESSAGES && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    pub(crate) fn network_quiet_for(&self, span: Duration) -> bool {
        self.in_flight.is_empty() && self.last_request.is_none_or(|last| last.elapsed() >= span)
    }

    fn track_request(&mut self, method: &str, event: &Value) -> Option<ConsoleMessage> {
        let request = &event["request"];
        let (id, url) = (request["request"].as_str()?, request["url"].as_str()?);
        self.last_request = Some(Instant::now());
        if method == "network.beforeRequestSent" {
            self.in_flight.insert(id.to_owned());
            return None;
        }
        self.in_flight.remove(id);
        let status = event["response"]["status"].as_u64().filter(|status| *status >= 400);
        let reason =
            status.map(|status| status.to_string()).or(event["errorText"].as_str().map(str::to_owned))?;
        // The browser asks for a favicon unbidden, and a page may abort its own requests.
        if url.ends_with("/favicon.ico") || reason.contains("ABORTED") {
            return None;
        }
        let text = shorten(&format!("Failed to load {url} ({reason})"), MAX_MESSAGE_BYTES);
        Some(ConsoleMessage { level: Level::Error, text, stack: Vec::new() })
    }
}

fn log_entry(entry: &Value) -> ConsoleMessage {
    let level = serde_json::from_value(entry["level"].clone()).unwrap_or(Level::Info);
    let frames = entry["stackTrace"]["callFrames"].as_array().into_iter().flatten();
    let stack = frames.filter_map(|frame| {
        let url = frame["url"].as_str().filter(|url| !url.is_empty())?;
        let (line, column) = (frame["lineNumber"].as_u64()? + 1, frame["columnNumber"].as_u64()? + 1);
        Some(format!("{}:{line}:{column}", shorten(url, 300)))
    });
    let prefix = if entry["type"] == "javascript" { "Uncaught " } else { "" };
    let text = format!("{prefix}{}", entry["text"].as_str().unwrap_or_default());
    ConsoleMessage { level, text: shorten(&text, MAX_MESSAGE_BYTES), stack: stack.take(10).collect() }
}
