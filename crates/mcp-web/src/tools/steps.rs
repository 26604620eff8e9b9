//! What acceptance steps need beside the usual actions: finding a target, judging an expectation, and dragging.

use std::sync::Arc;

use frontagent_mcp_kit::survey::{CheckExpectation, DragElement, FindTarget, Finding, Target};
use frontagent_mcp_kit::web::Visit;
use frontagent_mcp_kit::{Outcome, Reply};
use serde_json::json;

use crate::browser::Browser;
use crate::outcome::Done;

/// A page takes it for a drag only after a few moves.
const DRAG_MOVES: i64 = 6;

pub(crate) async fn find_target(browser: Arc<Browser>, args: FindTarget) -> Outcome<Vec<Target>> {
    let documents = browser.state.borrow().documents();
    for (index, document) in documents.iter().enumerate() {
        match browser.call::<Vec<Target>>(document, "findTarget", json!(args)).await {
            Ok(found) if !found.result.is_empty() => return Ok(Reply::new("Found.", found.result)),
            // A frame may be in the middle of loading, which says nothing of the page.
            Err(error) if index == 0 => return Err(error),
            _ => {}
        }
    }
    Ok(Reply::new("Nothing has that name.", Vec::new()))
}

pub(crate) async fn check_expectation(browser: Arc<Browser>, args: CheckExpectation) -> Outcome<Finding> {
    Ok(Reply::new("Checked.", browser.call(&browser.tab(), "checkExpectation", json!(args)).await?.result))
}

pub(crate) async fn drag_element(browser: Arc<Browser>, args: DragElement) -> Outcome<Visit> {
    let dragging = async {
        let from = browser.on_element("aim", &args.from, json!({ "toClick": false })).await?;
        let done =
            Done { context: Some(from.context.clone()), ..Done::new(format!("Dragged {}", from.name())) };
        let to = browser.on_element("dropOnto", &args.to, json!({ "source": args.from })).await?;
        if to.answer.result["isDropped"] == true {
            return Ok(done);
        }
        let along = |axis: &str, step: i64| {
            let [start, end] =
                [&from, &to].map(|found| found.answer.result[axis].as_i64().unwrap_or_default());
            start + (end - start) * step / DRAG_MOVES
        };
        let moving = |step| json!({ "type": "pointerMove", "x": along("x", step), "y": along("y", step), "duration": 20 });
        let mut actions = vec![moving(0), json!({ "type": "pointerDown", "button": 0 })];
        actions.extend((1..=DRAG_MOVES).map(moving));
        actions.push(json!({ "type": "pointerUp", "button": 0 }));
        browser.input(&from.context, json!({ "type": "pointer", "id": "mouse", "actions": actions })).await?;
        Ok(done)
    };
    browser.perform(dragging).await
}
