use std::sync::Arc;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::web::{
    BrowserClose, BrowserDialog, BrowserNavigate, BrowserResize, BrowserTabs, Closed, Tab, TabAction, Tabs,
    Visit,
};
use frontagent_mcp_kit::{Call, Outcome, Reply, locked};
use frontagent_text::shorten;
use serde_json::json;

use crate::browser::Browser;
use crate::limits::{MAX_SCREENSHOT_SIDE, MAX_SETTLE, POPUP_TIMEOUT};
use crate::outcome::Done;
use crate::session::{Needs, Web};

pub(crate) async fn browser_navigate(web: Arc<Web>, args: BrowserNavigate, call: Call) -> Outcome<Visit> {
    if ["back", "forward", "reload"].contains(&args.url.as_str()) {
        return web.in_turn(&call, Needs::Page, |browser| revisit(browser, &args.url)).await;
    }
    let url = &web.access.destination(&args.url)?;
    let open = |browser: Arc<Browser>| async move {
        browser.dismiss_dialogs().await?;
        browser.perform(async { Ok(loaded("Opened the page", browser.open(url).await?)) }).await
    };
    web.in_turn(&call, Needs::Browser, open).await
}

async fn revisit(browser: Arc<Browser>, way: &str) -> Outcome<Visit> {
    browser.dismiss_dialogs().await?;
    let going = async {
        let context = browser.tab();
        if way == "reload" {
            browser.forget_page();
            let reload = json!({ "context": context, "wait": "interactive" });
            return Ok(loaded("Reloaded", browser.load("browsingContext.reload", reload).await?));
        }
        let step = json!({ "context": context, "delta": if way == "back" { -1 } else { 1 } });
        browser
            .command("browsingContext.traverseHistory", step)
            .await
            .with_context(|| format!("Can't go {way}"))?;
        Ok(loaded(&format!("Went {way}"), true))
    };
    browser.perform(going).await
}

fn loaded(what: &str, in_time: bool) -> Done {
    let what = if in_time { what.to_owned() } else { format!("{what}, but it has not finished loading") };
    Done { is_new_page: true, ..Done::new(what) }
}

pub(crate) async fn browser_resize(web: Arc<Web>, args: BrowserResize, call: Call) -> Outcome<Visit> {
    let size = [args.width, args.height];
    ensure!(
        size.iter().all(|side| (1..=MAX_SCREENSHOT_SIDE).contains(side)),
        "width and height must be from 1 to {MAX_SCREENSHOT_SIDE}"
    );
    let resize = |browser: Arc<Browser>| async move {
        let resizing = async {
            *locked(&browser.viewport) = size;
            browser.show(&browser.tab()).await?;
            Ok(Done::new(format!("The viewport is {}×{}", size[0], size[1])))
        };
        browser.perform(resizing).await
    };
    web.in_turn(&call, Needs::Browser, resize).await
}

pub(crate) async fn browser_tabs(web: Arc<Web>, args: BrowserTabs, call: Call) -> Outcome<Tabs> {
    let needs = if args.action == TabAction::New { Needs::Browser } else { Needs::Page };
    web.in_turn(&call, needs, |browser| manage_tabs(browser, &args)).await
}

async fn manage_tabs(browser: Arc<Browser>, args: &BrowserTabs) -> Outcome<Tabs> {
    let tabs = browser.state.borrow().tabs.clone();
    let at = |index: usize| {
        tabs.get(index).cloned().with_context(|| format!("The tabs are 0 to {}", tabs.len() - 1))
    };
    let chosen = args.index.map(at).transpose()?;
    let mut notice = None;
    match args.action {
        TabAction::List => {}
        TabAction::Select => {
            browser.show(&chosen.context("select needs an index")?).await?;
            notice = browser.wake_popup().await?;
        }
        TabAction::New => {
            let url = args.url.as_deref().map(|url| browser.access.destination(url)).transpose()?;
            browser.new_tab().await?;
            if let Some(url) = url {
                let mark = browser.mark();
                browser.open(&url).await?;
                drop(browser.settle(&mark, None, true).await);
            }
        }
        TabAction::Close => {
            let tab = chosen.unwrap_or(browser.tab());
            browser.dismiss_dialogs().await?;
            // A browser with no tab would end.
            if tabs.len() == 1 {
                browser.new_tab().await?;
            }
            browser.act("browsingContext.close", json!({ "context": tab })).await?;
            browser.state.send_modify(|state| state.remove(&tab));
            browser.show(&browser.tab()).await?;
        }
    }
    let state = browser.state.borrow();
    let tab =
        |(index, id): (usize, &String)| Tab { index, url: state.url_of(id), current: *id == state.current };
    let tabs: Vec<_> = state.tabs.iter().enumerate().map(tab).collect();
    let line = |tab: &Tab| {
        format!("{}: {}{}\n", tab.index, shorten(&tab.url, 300), if tab.current { " (current)" } else { "" })
    };
    Ok(Reply::new(tabs.iter().map(line).collect::<String>(), Tabs { tabs }).after(notice))
}

pub(crate) async fn browser_dialog(browser: Arc<Browser>, args: BrowserDialog) -> Outcome<Visit> {
    let answering = async {
        let kind =
            browser.answer_dialog(args.accept, args.text.as_deref()).await?.context("No dialog is open")?;
        // Another tab's dialog brings that tab to the front.
        if browser.state.borrow().tabs.len() > 1 {
            drop(browser.show(&browser.tab()).await);
        }
        Ok(Done::new(format!("{} the {kind}", if args.accept { "Accepted" } else { "Dismissed" })))
    };
    browser.perform(answering).await
}

pub(crate) async fn browser_close(web: Arc<Web>, _: BrowserClose, _: Call) -> Outcome<Closed> {
    Ok(Reply::new(
        if web.close_browser().await { "Closed the browser." } else { "No browser was open." },
        Closed {},
    ))
}

impl Browser {
    async fn new_tab(&self) -> anyhow::Result<()> {
        let tab = self.act("browsingContext.create", json!({ "type": "tab" })).await?;
        self.state
            .send_modify(|state| state.add(&json!({ "context": tab["context"], "url": "about:blank" })));
        self.show(tab["context"].as_str().unwrap_or_default()).await
    }

    /// ChromeDriver 156 answers no script or input in a same-origin `window.open` tab until it loads again.
    async fn wake_popup(&self) -> anyhow::Result<Option<String>> {
        if !self.name.contains("chrom") || self.responds_within(POPUP_TIMEOUT).await {
            return Ok(None);
        }
        self.load("browsingContext.reload", json!({ "context": self.tab(), "wait": "complete" })).await?;
        Ok(Some("The tab didn't answer, and was reloaded.".to_owned()))
    }

    /// Returns its kind, if one was open.
    async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> anyhow::Result<Option<String>> {
        let mut first = None;
        self.state.send_modify(|state| first = (!state.dialogs.is_empty()).then(|| state.dialogs.remove(0)));
        let Some((context, dialog)) = first else { return Ok(None) };
        let mut answer = json!({ "context": context, "accept": accept });
        text.into_iter().for_each(|text| answer["userText"] = json!(text));
        tokio::time::timeout(MAX_SETTLE, self.bidi.send("browsingContext.handleUserPrompt", answer))
            .await??;
        Ok(Some(dialog.kind))
    }

    /// A page may open the next as soon as one closes.
    pub(crate) async fn dismiss_dialogs(&self) -> anyhow::Result<()> {
        for _ in 0..10 {
            if self.answer_dialog(false, None).await?.is_none() {
                return Ok(());
            }
            self.responds().await;
        }
        anyhow::bail!("The page keeps opening dialogs. Use browser_close")
    }
}
