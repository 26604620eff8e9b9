//! After an action: waiting for the page to settle, and saying what changed.

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, bail};
use frontagent_mcp_kit::web::{Level, Visit};
use frontagent_mcp_kit::{Outcome, Reply};
use frontagent_text::shorten;
use serde_json::json;
use tokio::time::Instant;
use url::Url;

use crate::browser::{Browser, Stalled};
use crate::events::State;
use crate::limits::{BRIEF_SNAPSHOT_BYTES, MAX_NEW_ERRORS, MAX_SETTLE, PAGE_LOAD_TIMEOUT, QUIET_AFTER_LOAD};
use crate::page::{Answer, RETRY_INTERVAL};
use crate::snapshot::{Lines, Request, with_overlay};
use crate::sources::described;

/// How things stood before an action.
pub(crate) struct Mark {
    clock: u64,
    tabs: Vec<String>,
    current: String,
    pub(crate) url: String,
}

/// What an action did, and in which document.
pub(crate) struct Done {
    pub(crate) what: String,
    pub(crate) context: Option<String>,
    pub(crate) is_new_page: bool,
}

impl Done {
    pub(crate) fn new(what: impl Into<String>) -> Self {
        Self { what: what.into(), context: None, is_new_page: false }
    }
}

struct Seen {
    text: String,
    url: String,
    title: String,
    overlay: Option<String>,
}

impl Browser {
    pub(crate) fn mark(&self) -> Mark {
        let state = self.state.borrow();
        let (tabs, current) = (state.tabs.clone(), state.current.clone());
        Mark { clock: state.journal.now(), url: state.url_of(&current), tabs, current }
    }

    /// Returns whether the page finished loading in time.
    pub(crate) async fn open(&self, url: &Url) -> anyhow::Result<bool> {
        let tab = self.tab();
        if url.scheme() == "file" {
            self.has_opened_file.store(true, Ordering::Relaxed);
            self.intercept_as_needed().await?;
        }
        self.leave().await?;
        self.forget_page();
        self.state.send_modify(|state| state.last_url = url.to_string());
        self.load(
            "browsingContext.navigate",
            json!({ "context": tab, "url": url.as_str(), "wait": "interactive" }),
        )
        .await
        .with_context(|| format!("Can't open {url}"))
    }

    /// Leaving first keeps the last page's dying messages out, and reloads a URL that differs only in its hash.
    pub(crate) async fn leave(&self) -> anyhow::Result<()> {
        let tab = self.tab();
        if self.state.borrow().url_of(&tab) != "about:blank" {
            let leave = json!({ "context": tab, "url": "about:blank", "wait": "complete" });
            self.command_within(MAX_SETTLE, "browsingContext.navigate", leave).await?;
        }
        Ok(())
    }

    pub(crate) fn forget_page(&self) {
        self.sources.forget();
        self.state.send_modify(|state| state.journal.forget(&state.current));
    }

    pub(crate) async fn load(&self, method: &'static str, params: serde_json::Value) -> anyhow::Result<bool> {
        let error = match self.command_within(PAGE_LOAD_TIMEOUT, method, params).await {
            Ok(_) => return Ok(true),
            Err(error) => error,
        };
        let refusal =
            self.state.borrow().journal.requests(&self.tab()).into_iter().find_map(|request| request.error);
        match error.downcast_ref() {
            Some(Stalled::Timeout) => Ok(false),
            Some(Stalled::Dialog(_)) => Ok(true),
            None if refusal.as_ref().is_some_and(|why| why.contains("--allow-origin")) => {
                bail!(refusal.unwrap_or_default())
            }
            // The page sent itself elsewhere, or came with an error status and no body.
            None if ["canceled", "ABORTED", "RESPONSE_CODE"]
                .iter()
                .any(|word| error.to_string().contains(word)) =>
            {
                Ok(true)
            }
            None => Err(error),
        }
    }

    /// Returns whether the page came to rest: no navigation, request, short timer, animation or change under way.
    pub(crate) async fn settle(
        &self,
        mark: &Mark,
        context: Option<&str>,
        is_new_page: bool,
    ) -> anyhow::Result<bool> {
        let (deadline, mut states) = (Instant::now() + MAX_SETTLE, self.state.subscribe());
        let is_quiet = |state: &State| {
            !state.dialogs.is_empty()
                || !state.is_loading_since(mark.clock)
                    && !state.journal.awaits_since(&state.current, mark.clock)
        };
        while let Ok(Ok(traffic)) = tokio::time::timeout_at(deadline, async {
            states.wait_for(is_quiet).await.map(|state| state.journal.last_traffic)
        })
        .await
        {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            let has_moved = is_new_page || self.state.borrow().url_of(&self.tab()) != mark.url;
            let quiet = if has_moved { QUIET_AFTER_LOAD } else { Duration::ZERO };
            let limits = json!({ "quietMs": quiet.as_millis(), "withinMs": left.as_millis() });
            let context = context
                .filter(|id| self.state.borrow().contexts.contains_key(*id))
                .map_or(self.tab(), str::to_owned);
            match self.call::<bool>(&context, "settle", limits).await {
                Ok(rest) if !rest.result => break,
                Ok(_) if self.state.borrow().journal.last_traffic == traffic => return Ok(true),
                Ok(_) => {}
                Err(error) if error.is::<Stalled>() || self.bidi.is_closed() || context.is_empty() => {
                    return Err(error);
                }
                // The document is being replaced.
                Err(_) => tokio::time::sleep(RETRY_INTERVAL).await,
            }
        }
        Ok(false)
    }

    pub(crate) async fn perform(&self, action: impl Future<Output = anyhow::Result<Done>>) -> Outcome<Visit> {
        let mark = self.mark();
        let had_dialog = !self.state.borrow().dialogs.is_empty();
        let done = match action.await {
            Err(error) if !had_dialog && matches!(error.downcast_ref(), Some(Stalled::Dialog(_))) => {
                Done::new("Done")
            }
            done => done?,
        };
        let mut lines = vec![format!("{}.", done.what)];
        let seen = match self.look_after(&mark, &done, &mut lines).await {
            Err(error) if matches!(error.downcast_ref(), Some(Stalled::Dialog(_))) => {
                let url = self.state.borrow().url_of(&self.tab());
                Seen { text: error.to_string(), url, title: String::new(), overlay: None }
            }
            seen => seen?,
        };
        lines.extend(self.new_tabs(&mark));
        self.state.send_modify(|state| lines.extend(state.aside.take()));
        if seen.url != mark.url || done.is_new_page {
            lines.push(format!("Now at {}, titled {:?}", shorten(&seen.url, 300), shorten(&seen.title, 200)));
        }
        let (errors, dialog) = {
            let state = self.state.borrow();
            let dialog = state.dialogs.first().map(|(_, dialog)| dialog.clone());
            (state.journal.messages(&state.current, Level::Error, mark.clock), dialog)
        };
        let more = errors.len().saturating_sub(MAX_NEW_ERRORS);
        let errors = self.sources.mapped(errors.into_iter().take(MAX_NEW_ERRORS).collect()).await;
        lines.extend(errors.iter().map(described));
        lines.extend((more > 0).then(|| format!("[{more} more errors. See get_console_messages.]")));
        lines.push(with_overlay(seen.overlay.as_deref(), &seen.text));
        let Seen { url, title, overlay, .. } = seen;
        Ok(Reply::new(
            lines.join("\n").trim_end(),
            Visit { url, title, browser: self.name.clone(), dialog, errors, overlay },
        ))
    }

    async fn look_after(&self, mark: &Mark, done: &Done, lines: &mut Vec<String>) -> anyhow::Result<Seen> {
        if !self.settle(mark, done.context.as_deref(), done.is_new_page).await? {
            lines.push(
                "The page is still busy. See browser_wait_for_selector and get_network_requests.".to_owned(),
            );
        }
        let (tab, tabs) = (self.tab(), self.state.borrow().tabs.clone());
        let has_closed = !tabs.contains(&mark.current);
        lines.extend(has_closed.then(|| "Its tab closed.".to_owned()));
        if has_closed || !self.new_tabs(mark).is_empty() {
            self.show(&tab).await?;
        }
        if !done.is_new_page
            && !has_closed
            && let Some(changes) = self.changes(&tab, done.context.as_deref()).await?
        {
            return Ok(changes);
        }
        let Answer { result, url, title, .. } =
            self.snapshot(Request { budget: BRIEF_SNAPSHOT_BYTES, ..Request::default() }).await?;
        let text = if result.blank && url != "about:blank" {
            format!("{}\n[Nothing is visible.]", result.outline)
        } else {
            result.outline
        };
        Ok(Seen { text: text.trim_start().to_owned(), url, title, overlay: result.overlay })
    }

    fn new_tabs(&self, mark: &Mark) -> Vec<String> {
        let state = self.state.borrow();
        let opened = state
            .tabs
            .iter()
            .enumerate()
            .filter(|(_, tab)| !mark.tabs.contains(tab) && **tab != state.current);
        let told = |(index, tab): (usize, &String)| {
            let url = Some(state.url_of(tab)).filter(|url| url != "about:blank");
            let at = url.map(|url| format!(" at {}", shorten(&url, 300))).unwrap_or_default();
            format!("A new tab opened{at}. Go there with browser_tabs, action select and index {index}.")
        };
        opened.map(told).collect()
    }

    /// `None` where a snapshot would say it better.
    async fn changes(&self, tab: &str, acted_in: Option<&str>) -> anyhow::Result<Option<Seen>> {
        let top = self.read::<Option<Lines>>(tab, "changes").await?;
        let Some(Lines { mut lines, overlay, .. }) = top.result else { return Ok(None) };
        let frames = self.state.borrow().documents();
        for frame in frames.iter().skip(1) {
            match self.call::<Option<Lines>>(frame, "changes", json!({})).await.map(|answer| answer.result) {
                Ok(Some(inner)) => lines.extend(inner.lines),
                Err(error) if error.is::<Stalled>() => return Err(error),
                _ if acted_in == Some(frame) => return Ok(None),
                _ => {}
            }
        }
        let text = if lines.is_empty() { "No text or control changed.".to_owned() } else { lines.join("\n") };
        Ok(Some(Seen { text, url: top.url, title: top.title, overlay }))
    }
}
