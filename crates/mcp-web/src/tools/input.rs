use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use frontagent_mcp_kit::Outcome;
use frontagent_mcp_kit::web::{
    BrowserClick, BrowserHover, BrowserMouse, BrowserPressKey, BrowserScroll, BrowserSelect, BrowserType,
    BrowserUpload, MouseAction, Visit,
};
use frontagent_text::{count, shorten};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::keys::chord;
use crate::limits::MAX_CLICK_ATTEMPTS;
use crate::outcome::Done;
use crate::page::Found;

pub(crate) async fn browser_click(browser: Arc<Browser>, args: BrowserClick) -> Outcome<Visit> {
    let button = if args.right { 2 } else { 0 };
    let press = ["pointerDown", "pointerUp"].map(|step| json!({ "type": step, "button": button }));
    let presses = press.iter().cycle().take(if args.double { 4 } else { 2 }).cloned().collect();
    browser.perform(point_at(&browser, "Clicked", &args.selector, presses)).await
}

pub(crate) async fn browser_hover(browser: Arc<Browser>, args: BrowserHover) -> Outcome<Visit> {
    browser.perform(point_at(&browser, "Hovering over", &args.selector, Vec::new())).await
}

pub(crate) async fn browser_mouse(browser: Arc<Browser>, args: BrowserMouse) -> Outcome<Visit> {
    let (x, y) = (i64::from(args.x), i64::from(args.y));
    let to = |x: i64, y: i64| json!({ "type": "pointerMove", "x": x, "y": y, "duration": 0 });
    let [down, up] = ["pointerDown", "pointerUp"].map(|step| json!({ "type": step, "button": 0 }));
    let (what, actions) = match args.action {
        MouseAction::Move => (format!("Moved to {x}, {y}"), vec![to(x, y)]),
        MouseAction::Click => (format!("Clicked at {x}, {y}"), vec![to(x, y), down, up]),
        MouseAction::Drag => {
            let (to_x, to_y) = args.to_x.zip(args.to_y).context("a drag needs toX and toY")?;
            // A page takes it for a drag only after a few moves.
            let along = |from: i64, end: u32, third: i64| from + (i64::from(end) - from) * third / 3;
            let way = (1..=3).map(|third| to(along(x, to_x, third), along(y, to_y, third)));
            (
                format!("Dragged from {x}, {y} to {to_x}, {to_y}"),
                [to(x, y), down].into_iter().chain(way).chain([up]).collect(),
            )
        }
    };
    let pointing = async {
        let tab = browser.tab();
        browser.read::<()>(&tab, "beginAction").await?;
        browser.input(&tab, json!({ "type": "pointer", "id": "mouse", "actions": actions })).await?;
        Ok(Done { context: Some(tab), ..Done::new(what) })
    };
    browser.perform(pointing).await
}

async fn point_at(
    browser: &Browser,
    verb: &str,
    selector: &str,
    presses: Vec<Value>,
) -> anyhow::Result<Done> {
    for _ in 0..MAX_CLICK_ATTEMPTS {
        let mut found =
            browser.on_element("aim", selector, json!({ "toClick": !presses.is_empty() })).await?;
        let Found { context, answer } = &found;
        let to =
            json!({ "type": "pointerMove", "x": answer.result["x"], "y": answer.result["y"], "duration": 0 });
        let pointer =
            json!({ "type": "pointer", "id": "mouse", "actions": ([&[to][..], &presses].concat()) });
        browser.input(context, pointer).await?;
        // A page that can't say has been left or stopped by the click.
        let outcome =
            browser.call::<String>(context, "clickOutcome", json!({})).await.map(|answer| answer.result);
        match outcome.as_deref() {
            Ok("missed") => continue,
            Ok("none") => {
                found.answer.result["note"] = json!("It got no event: something may cover its frame")
            }
            _ => {}
        }
        return Ok(done(verb, found));
    }
    bail!("{selector} moves away whenever the pointer comes, so nothing was clicked")
}

pub(crate) async fn browser_type(browser: Arc<Browser>, args: BrowserType) -> Outcome<Visit> {
    let typing = async {
        let mut found = browser.on_element("fill", &args.selector, json!({ "text": args.text })).await?;
        if found.answer.result["editor"].is_object() {
            type_in_editor(&browser, &mut found, &args.text).await?;
        }
        // A real key follows the text, for pages that listen for keys and not for input.
        browser.input(&found.context, chord(if args.submit { "Enter" } else { "Shift" })?).await?;
        Ok(done("Typed into", found))
    };
    browser.perform(typing).await
}

pub(crate) async fn browser_select(browser: Arc<Browser>, args: BrowserSelect) -> Outcome<Visit> {
    let choosing = browser.on_element("choose", &args.selector, json!({ "values": args.values }));
    browser.perform(async { Ok(done("Chose in", choosing.await?)) }).await
}

pub(crate) async fn browser_upload(browser: Arc<Browser>, args: BrowserUpload) -> Outcome<Visit> {
    let real = |path: &String| {
        let real = browser.access.inside(Path::new(path))?;
        ensure!(real.is_file(), "{path} is not an existing file");
        Ok(real)
    };
    let files = args.paths.iter().map(real).collect::<anyhow::Result<Vec<_>>>()?;
    let giving = async {
        let found = browser.on_element("fileInput", &args.selector, json!({ "count": files.len() })).await?;
        let input = found.answer.handles.first().context("the file input is gone")?;
        let params =
            json!({ "context": found.context, "element": { "sharedId": input["sharedId"] }, "files": files });
        browser.act("input.setFiles", params).await?;
        Ok(done(&format!("Gave {} to", count(files.len(), "file")), found))
    };
    browser.perform(giving).await
}

pub(crate) async fn browser_press_key(browser: Arc<Browser>, args: BrowserPressKey) -> Outcome<Visit> {
    let keys = chord(&args.key)?;
    let pressing = async {
        let context = match &args.selector {
            Some(selector) => browser.on_element("focus", selector, json!({})).await?.context,
            None => browser.read::<()>(&browser.tab(), "beginAction").await.map(|_| browser.tab())?,
        };
        browser.input(&context, keys).await?;
        // The key may have left the page.
        let focused = browser.call::<Option<String>>(&context, "focusedName", json!({})).await;
        let focused =
            focused.ok().and_then(|answer| answer.result).map(|name| format!(". The focus is on {name}"));
        Ok(Done {
            context: Some(context),
            ..Done::new(format!("Pressed {}{}", args.key, focused.unwrap_or_default()))
        })
    };
    browser.perform(pressing).await
}

pub(crate) async fn browser_scroll(browser: Arc<Browser>, args: BrowserScroll) -> Outcome<Visit> {
    let request = json!({ "direction": args.direction, "amount": args.amount });
    let scrolling = async {
        let found = match &args.selector {
            Some(selector) => browser.on_element("scrollWithin", selector, request).await?,
            None => Found {
                answer: browser.call(&browser.tab(), "scrollPage", request).await?,
                context: browser.tab(),
            },
        };
        Ok(done("Scrolled", found))
    };
    browser.perform(scrolling).await
}

/// A rich-text editor keeps its own selection and undoes edits that it didn't make, so real keys empty it.
async fn type_in_editor(browser: &Browser, found: &mut Found, text: &str) -> anyhow::Result<()> {
    let editor = found.answer.result["editor"].take();
    if editor["text"] != "" {
        let select_all = if editor["isOnMac"] == true { "Meta+a" } else { "Control+a" };
        for keys in [select_all, "Backspace"] {
            browser.input(&found.context, chord(keys)?).await?;
            browser.call::<Value>(&found.context, "nextFrame", json!({})).await?;
        }
    }
    let answer = browser.call::<Option<String>>(&found.context, "insertInEditor", json!({ "text": text }));
    if let Some(held) = answer.await?.result {
        let has_refused = held.is_empty() || editor["text"] == held;
        ensure!(!has_refused, "{} did not take the text, and holds {held:?}", found.name());
        found.answer.result["note"] = json!(format!("The page made it {:?}", shorten(&held, 200)));
    }
    Ok(())
}

fn done(verb: &str, found: Found) -> Done {
    let note = found.answer.result["note"].as_str().map(|note| format!(". {note}")).unwrap_or_default();
    Done { what: format!("{verb} {}{note}", found.name()), context: Some(found.context), is_new_page: false }
}

impl Browser {
    pub(crate) async fn input(&self, context: &str, source: Value) -> anyhow::Result<()> {
        let sent = self.act("input.performActions", json!({ "context": context, "actions": [source] })).await;
        // The action itself may have opened a dialog, or closed its frame or tab.
        let state = self.state.borrow();
        if !state.dialogs.is_empty() || !state.contexts.contains_key(context) {
            Ok(())
        } else {
            sent.map(drop)
        }
    }
}
