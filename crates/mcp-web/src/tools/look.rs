use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use frontagent_mcp_kit::limits::PAGE_BYTES;
use frontagent_mcp_kit::web::{
    BrowserEvaluate, BrowserWaitForSelector, Evaluated, GetAccessibilityTree, GetInteractiveElements,
    GetPageStructure, PageStructure, Visit,
};
use frontagent_mcp_kit::{Call, Outcome, Reply};
use frontagent_text::shorten;
use serde_json::json;

use crate::browser::{Browser, Stalled};
use crate::limits::DEFAULT_WAIT;
use crate::outcome::Done;
use crate::page::{RETRY_INTERVAL, despite_reloads, value_of};
use crate::session::{Needs, Web};
use crate::snapshot::{Request, View, with_overlay};

pub(crate) async fn get_page_structure(
    browser: Arc<Browser>,
    args: GetPageStructure,
) -> Outcome<PageStructure> {
    look(&browser, Request { selector: args.selector, offset: args.offset, ..Request::default() }).await
}

pub(crate) async fn get_accessibility_tree(
    browser: Arc<Browser>,
    args: GetAccessibilityTree,
) -> Outcome<PageStructure> {
    let GetAccessibilityTree { selector, offset } = args;
    look(&browser, Request { view: View::Accessibility, selector, offset, ..Request::default() }).await
}

pub(crate) async fn get_interactive_elements(
    browser: Arc<Browser>,
    args: GetInteractiveElements,
) -> Outcome<PageStructure> {
    let GetInteractiveElements { filter, selector, offset } = args;
    let filter = filter.unwrap_or_default();
    look(&browser, Request { view: View::Controls, selector, offset, filter, ..Request::default() }).await
}

async fn look(browser: &Browser, request: Request) -> Outcome<PageStructure> {
    let view = request.view;
    let page = browser.snapshot(Request { budget: PAGE_BYTES, ..request }).await?.result;
    let note = match (page.blank, page.outline.is_empty()) {
        (_, true) if view == View::Controls => "No such control is visible.",
        (true, _) if page.overlay.is_none() => "\n[Nothing is visible. See get_console_messages.]",
        (false, true) => "[Nothing is left after that offset.]",
        _ => "",
    };
    Ok(Reply::new(
        with_overlay(page.overlay.as_deref(), format!("{}{note}", page.outline).trim_start()),
        page,
    ))
}

/// Why a wait goes on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NotYet(String);

/// It takes a turn for each look, so that another call can bring about what it waits for.
pub(crate) async fn browser_wait_for_selector(
    web: Arc<Web>,
    args: BrowserWaitForSelector,
    call: Call,
) -> Outcome<Visit> {
    let (started, timeout) = (Instant::now(), args.timeout.map_or(DEFAULT_WAIT, Duration::from_millis));
    loop {
        match web.in_turn(&call, Needs::Page, |browser| look_for(browser, &args)).await {
            Err(error) if error.is::<NotYet>() && started.elapsed() < timeout => {
                tokio::time::sleep(RETRY_INTERVAL).await
            }
            Err(error) if error.is::<NotYet>() => {
                bail!("{error} after {} ms. See get_page_structure", timeout.as_millis())
            }
            outcome => return outcome,
        }
    }
}

async fn look_for(browser: Arc<Browser>, args: &BrowserWaitForSelector) -> Outcome<Visit> {
    let shown = match browser.try_element("awaitShown", &args.selector, json!({})).await {
        Err(error) if args.gone && error.to_string().contains("is stale") => Err(String::new()),
        shown => shown?,
    };
    let what = match (shown, args.gone) {
        (Ok(found), false) => format!("Found {}", found.name()),
        (Err(_), true) => format!("{} is gone", args.selector),
        (Ok(found), true) => bail!(NotYet(format!("{} is still there", found.name()))),
        (Err(why), false) => bail!(NotYet(why)),
    };
    browser.perform(async { Ok(Done::new(what)) }).await
}

pub(crate) async fn browser_evaluate(browser: Arc<Browser>, args: BrowserEvaluate) -> Outcome<Evaluated> {
    let tab = browser.tab();
    // Refuses a page that may not be read.
    browser.read::<()>(&tab, "beginAction").await?;
    let evaluate = async |source: &str| {
        let target = json!({ "context": tab });
        let script = json!({
            "expression": source, "target": target, "awaitPromise": true, "userActivation": true,
            "resultOwnership": "root", "serializationOptions": { "maxObjectDepth": 0 },
        });
        browser.act("script.evaluate", script).await.map_err(|error| match error.downcast_ref() {
            Some(Stalled::Timeout) => {
                error.context("The script is still running, or its promise is never settled")
            }
            _ => error,
        })
    };
    // As a console takes it: an expression, else statements, else the body of an async function.
    let source = args.expression.trim().trim_end_matches(';');
    let parses = async |unrun: String| anyhow::Ok(evaluate(&unrun).await?["type"] == "success");
    let script = if parses(format!("void (async () => ({source}\n))")).await? {
        format!("(async ($_) => typeof ($_ = ({source}\n)) === 'function' ? $_() : $_)()")
    } else if parses(format!("void (() => class {{ static {{{source}\n}} }})")).await? {
        // In a block, so that the same `const` can be declared again.
        format!("{{{source}\n}}")
    } else {
        format!("(async () => {{{source}\n}})()")
    };
    let value = value_of(evaluate(&script).await?)?;
    let handle = value.get("handle").cloned();
    let given = handle.as_ref().map_or(value.clone(), |handle| json!({ "handle": handle }));
    let to_json = || browser.call_with::<String>(&tab, "toJson", "", given.clone());
    // The script may have left the page. A plain value outlives it, and an object doesn't.
    let json = if handle.is_some() { to_json().await } else { despite_reloads(to_json).await };
    if let Some(handle) = handle {
        drop(
            browser
                .command("script.disown", json!({ "handles": [handle], "target": { "context": tab } }))
                .await,
        );
    }
    let json = json.map_err(|error| anyhow!("The script ran, but its value can't be read: {error}"))?.result;
    let value =
        Some(&json).filter(|json| json.len() <= PAGE_BYTES).and_then(|json| serde_json::from_str(json).ok());
    let note = if json.len() > PAGE_BYTES { "\n[Cut here. Return a smaller part.]" } else { "" };
    Ok(Reply::new(shorten(&json, PAGE_BYTES) + note, Evaluated { value: value.unwrap_or_default() }))
}
