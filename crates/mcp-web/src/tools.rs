//! One function a tool.

use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::web::{
    BrowserNavigate, BrowserScreenshot, ConsoleMessage, ConsoleMessages, GetConsoleMessages,
    GetPageStructure, Level, PageStructure, Screenshot, Visit,
};
use frontagent_mcp_kit::{Call, Reply};
use serde_json::json;
use url::Url;

use crate::Web;
use crate::browser::Browser;
use crate::limits::{CALL_TIMEOUT, MAX_SCREENSHOT_SIDE};

type Outcome<T> = anyhow::Result<Reply<T>>;

pub(crate) async fn browser_navigate(web: Arc<Web>, args: BrowserNavigate, call: Call) -> Outcome<Visit> {
    let url = allowed_url(&web, &args.url)?;
    in_turn(&web, &call, async |slot| {
        if let Some(browser) = slot
            && !browser.responds().await
        {
            *slot = None;
        }
        let browser = match slot {
            Some(browser) => browser,
            None => slot.insert(Browser::launch(web.headed).await?),
        };
        browser.open(url.as_str()).await.with_context(|| format!("Can't open {url}"))?;
        let (url, title) = (browser.client.current_url().await?.to_string(), browser.client.title().await?);
        let text = format!("Opened {url}, titled {title:?}\n{}", listed(&messages(browser, Level::Error)));
        Ok(Reply::new(text.trim_end(), Visit { url, title, browser: browser.name.clone() }))
    })
    .await
}

pub(crate) async fn get_page_structure(
    web: Arc<Web>,
    args: GetPageStructure,
    call: Call,
) -> Outcome<PageStructure> {
    in_turn(&web, &call, async |slot| {
        let found: Option<PageStructure> =
            open(slot)?.evaluate(include_str!("page/outline.js"), json!([args.selector, PAGE_BYTES])).await?;
        let page = found.with_context(|| no_match(args.selector.as_deref()))?;
        let note = match (page.truncated, page.blank) {
            (true, _) => "\n[There is more. Give a selector to outline one part.]",
            (false, true) => "\n[Nothing is visible. See get_console_messages.]",
            (false, false) => "",
        };
        Ok(Reply::new(format!("{}{note}", page.outline).trim_start(), page))
    })
    .await
}

pub(crate) async fn get_console_messages(
    web: Arc<Web>,
    args: GetConsoleMessages,
    call: Call,
) -> Outcome<ConsoleMessages> {
    in_turn(&web, &call, async |slot| {
        let messages = messages(open(slot)?, args.level.unwrap_or(Level::Debug));
        let text = if messages.is_empty() { "No messages.".to_owned() } else { listed(&messages) };
        Ok(Reply::new(text, ConsoleMessages { messages }))
    })
    .await
}

pub(crate) async fn browser_screenshot(
    web: Arc<Web>,
    args: BrowserScreenshot,
    call: Call,
) -> Outcome<Screenshot> {
    in_turn(&web, &call, async |slot| {
        let browser = open(slot)?;
        let found: Option<[f64; 4]> =
            browser.evaluate(include_str!("page/box.js"), json!([args.selector, args.full_page])).await?;
        let [x, y, full_width, full_height] = found.with_context(|| no_match(args.selector.as_deref()))?;
        ensure!(full_width > 0.0 && full_height > 0.0, "That element takes up no room on the page");
        let (width, height) =
            (full_width.min(MAX_SCREENSHOT_SIDE).ceil(), full_height.min(MAX_SCREENSHOT_SIDE).ceil());
        let png = browser.capture([x, y, width, height]).await?;
        let cut = width < full_width || height < full_height;
        let note = if cut {
            format!(", cut from {full_width}×{full_height}. Give a selector for the rest")
        } else {
            String::new()
        };
        let size = Screenshot { width: width as u32, height: height as u32 };
        Ok(Reply::new(format!("Screenshot, {width}×{height}{note}"), size).with_png(png))
    })
    .await
}

/// Runs `action` alone, until it ends, the client cancels or the server closes.
async fn in_turn<T>(
    web: &Web,
    call: &Call,
    action: impl AsyncFnOnce(&mut Option<Browser>) -> Outcome<T>,
) -> Outcome<T> {
    let mut slot = web.browser.lock().await;
    let outcome = tokio::select! {
        biased;
        () = web.closing.cancelled() => bail!("the server is shutting down"),
        () = call.cancelled() => bail!("cancelled"),
        outcome = tokio::time::timeout(CALL_TIMEOUT, action(&mut slot)) => outcome,
    };
    outcome.unwrap_or_else(|_| {
        *slot = None;
        Err(anyhow!(
            "The page stopped responding, so the browser was closed. browser_navigate starts a new one"
        ))
    })
}

fn open(slot: &Option<Browser>) -> anyhow::Result<&Browser> {
    slot.as_ref().context("No page is open. Call browser_navigate first")
}

fn no_match(selector: Option<&str>) -> String {
    format!("Nothing matches {}. See get_page_structure with no selector", selector.unwrap_or("body"))
}

fn allowed_url(web: &Web, given: &str) -> anyhow::Result<Url> {
    let hint =
        || format!("{given} is not a URL that can be opened. Start it with http://, https:// or file://");
    let url = Url::parse(given).with_context(hint)?;
    match url.scheme() {
        "http" | "https" | "about" | "data" => {}
        "file" => {
            let real = url.to_file_path().ok().and_then(|path| path.canonicalize().ok());
            ensure!(
                real.is_some_and(|path| path.starts_with(&web.root)),
                "{given} is no file in {}",
                web.root.display()
            );
        }
        _ => bail!(hint()),
    }
    Ok(url)
}

fn messages(browser: &Browser, least: Level) -> Vec<ConsoleMessage> {
    browser.console().messages.iter().filter(|message| message.level >= least).cloned().collect()
}

fn listed(messages: &[ConsoleMessage]) -> String {
    let line = |message: &ConsoleMessage| {
        let place = message.stack.first().map(|frame| format!(" ({frame})")).unwrap_or_default();
        format!("{}: {}{place}\n", format!("{:?}", message.level).to_lowercase(), message.text)
    };
    messages.iter().map(line).collect()
}
