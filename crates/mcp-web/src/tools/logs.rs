use std::sync::Arc;

use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::web::{
    ConsoleMessages, GetConsoleMessages, GetNetworkRequests, Level, NetworkRequest, NetworkRequests,
};
use frontagent_mcp_kit::{Outcome, Reply};

use crate::browser::Browser;
use crate::sources::described;

pub(crate) async fn get_console_messages(
    browser: Arc<Browser>,
    args: GetConsoleMessages,
) -> Outcome<ConsoleMessages> {
    let messages =
        browser.state.borrow().journal.messages(&browser.tab(), args.level.unwrap_or(Level::Debug), 0);
    let messages = browser.sources.mapped(messages).await;
    let text = latest(messages.iter().map(described).collect(), "No messages.", "Raise level");
    Ok(Reply::new(text, ConsoleMessages { messages }))
}

pub(crate) async fn get_network_requests(
    browser: Arc<Browser>,
    args: GetNetworkRequests,
) -> Outcome<NetworkRequests> {
    browser.read_refusals().await;
    let mut requests = browser.state.borrow().journal.requests(&browser.tab());
    requests.retain(|request| !args.failed_only || request.has_failed());
    let line = |request: &NetworkRequest| {
        let NetworkRequest { method, url, status, error, milliseconds, refusal, .. } = request;
        let end = error.clone().or(request.failure()).or(status.map(|status| status.to_string()));
        let end = end.unwrap_or("pending".to_owned());
        let time = milliseconds.map(|time| format!(" {time} ms")).unwrap_or_default();
        format!("{method} {url} {end}{time} {}", refusal.as_deref().unwrap_or_default()).trim_end().to_owned()
    };
    let none = if args.failed_only { "No request has failed." } else { "No requests." };
    Ok(Reply::new(
        latest(requests.iter().map(line).collect(), none, "Set failedOnly"),
        NetworkRequests { requests },
    ))
}

/// As many of the last lines as fit.
fn latest(lines: Vec<String>, none: &str, narrowing: &str) -> String {
    let mut bytes = 0;
    let left_out = lines.iter().rposition(|line| {
        bytes += line.len() + 1;
        bytes > PAGE_BYTES
    });
    match left_out {
        None if lines.is_empty() => none.to_owned(),
        None => lines.join("\n"),
        Some(last) => format!(
            "[{} earlier ones are left out. {narrowing}.]\n{}",
            last + 1,
            lines[last + 1..].join("\n")
        ),
    }
}
