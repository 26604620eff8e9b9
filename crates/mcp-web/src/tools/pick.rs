//! `pick_element`: waiting for the user to click an element in the browser's window.

use std::sync::Arc;
use std::time::Duration;

use frontagent_mcp_kit::survey::{PickElement, Picked};
use frontagent_mcp_kit::{Outcome, Reply};
use serde::Deserialize;
use serde_json::json;

use crate::browser::Browser;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Poll {
    is_browsing: bool,
    is_cancelled: bool,
    selector: Option<String>,
}

pub(crate) async fn pick_element(browser: Arc<Browser>, _: PickElement) -> Outcome<Option<Picked>> {
    // The page is to fill the window, at whatever size the user gives that.
    let own_size = json!({ "context": browser.tab(), "viewport": null, "devicePixelRatio": null });
    browser.command("browsingContext.setViewport", own_size).await?;
    let mut is_browsing = false;
    while !browser.bidi.is_closed() && !browser.tab().is_empty() {
        // There is no answer while a page loads, or while it shows a dialog to the user.
        if let Ok(answer) =
            browser.call::<Poll>(&browser.tab(), "pollPick", json!({ "isBrowsing": is_browsing })).await
        {
            if let Some(selector) = answer.result.selector {
                return Ok(Reply::new("Picked.", Some(Picked { selector, url: answer.url })));
            }
            if answer.result.is_cancelled {
                break;
            }
            is_browsing = answer.result.is_browsing;
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(Reply::new("Nothing was picked.", None))
}
