use std::sync::Arc;

use anyhow::Context;
use frontagent_mcp_kit::web::{BrowserScreenshot, Screenshot};
use frontagent_mcp_kit::{Outcome, Reply};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bidi::Rejected;
use crate::browser::Browser;
use crate::events::State;
use crate::limits::{MAX_SCREENSHOT_SIDE, MAX_TILES};
use crate::page::despite_reloads;

/// X, y, width and height.
type Area = [f64; 4];

#[derive(Deserialize)]
struct PageAreas {
    viewport: Area,
    whole: Area,
}

pub(crate) async fn browser_screenshot(
    browser: Arc<Browser>,
    args: BrowserScreenshot,
) -> Outcome<Screenshot> {
    despite_reloads(|| capture(&browser, &args, MAX_TILES)).await
}

/// As much of the page as one image holds, in base64.
pub(super) async fn top_of_page(browser: &Browser) -> anyhow::Result<Option<String>> {
    let whole = BrowserScreenshot { full_page: true, selector: None };
    Ok(despite_reloads(|| capture(browser, &whole, 1)).await?.into_first_image())
}

async fn capture(browser: &Browser, args: &BrowserScreenshot, most_tiles: u32) -> Outcome<Screenshot> {
    let element = match args.selector.as_deref().filter(|selector| !selector.is_empty()) {
        Some(selector) => Some(in_viewport(browser, selector).await?),
        None => None,
    };
    let tab = browser.tab();
    let PageAreas { viewport, whole } = browser.call(&tab, "pageBoxes", json!({})).await?.result;
    let [x, y, full_width, full_height] = match element {
        Some([x, y, width, height]) => [x + viewport[0], y + viewport[1], width, height],
        None if args.full_page => whole,
        None => viewport,
    };
    let side = MAX_SCREENSHOT_SIDE;
    let (width, height) =
        ((full_width.ceil() as u32).min(side), (full_height.ceil() as u32).min(side * most_tiles));
    let tiles = height.div_ceil(side);
    let mut text = format!("Screenshot, {width}×{height}");
    text.extend((tiles > 1).then(|| format!(", in {tiles} images from top to bottom")));
    if f64::from(width) < full_width || f64::from(height) < full_height {
        text += &format!(", cut from {full_width}×{full_height}. Scroll, or give a selector, for the rest");
    }
    let mut reply = Reply::new(text, Screenshot { width, height });
    if element.is_none() && !args.full_page {
        return Ok(reply.with_image("image/png", shoot(browser, &tab, json!({ "context": tab })).await?));
    }
    let hold_transitions =
        async |is_held: bool| browser.call::<()>(&tab, "holdTransitions", json!({ "isHeld": is_held })).await;
    hold_transitions(true).await?;
    let shooting = async {
        for top in (0..height).step_by(side as usize) {
            let clip = json!({ "type": "box", "x": x, "y": y + f64::from(top), "width": width, "height": side.min(height - top) });
            let params = json!({ "context": tab, "origin": "document", "clip": clip });
            reply = reply.with_image("image/png", shoot(browser, &tab, params).await?);
        }
        Ok(reply)
    };
    let outcome = shooting.await;
    let release = hold_transitions(false).await;
    outcome.and_then(|reply| release.map(|_| reply))
}

/// Returns a PNG in base64. Chromium never answers if the document is replaced meanwhile.
async fn shoot(browser: &Browser, tab: &str, params: Value) -> anyhow::Result<String> {
    let replacements = |state: &State| state.contexts.get(tab).map(|context| context.replacements);
    let mut states = browser.state.subscribe();
    let before = replacements(&states.borrow());
    tokio::select! {
        shot = browser.command("browsingContext.captureScreenshot", params) => {
            Ok(shot?["data"].as_str().context("the browser returned no image")?.to_owned())
        }
        _ = states.wait_for(|state| replacements(state) != before) => {
            Err(Rejected("The page was replaced while its picture was taken".to_owned()).into())
        }
    }
}

/// An element's area in the tab's viewport, through any frames around it.
async fn in_viewport(browser: &Browser, selector: &str) -> anyhow::Result<Area> {
    let found = browser.on_element("elementBox", selector, json!({})).await?;
    let mut area: Area = serde_json::from_value(found.answer.result["box"].clone())?;
    let frames: Vec<_> = browser.state.borrow().lineage(&found.context).map(str::to_owned).collect();
    for (inner, outer) in frames.iter().zip(frames.iter().skip(1)) {
        let corners = browser.call::<Vec<[f64; 2]>>(outer, "frameCorners", json!({})).await?;
        let own = corners.result.iter().enumerate().find(|(index, _)| corners.frame(*index) == Some(inner));
        let (_, [x, y]) = own.context("Its frame is hidden")?;
        (area[0], area[1]) = (area[0] + x, area[1] + y);
    }
    Ok(area)
}
