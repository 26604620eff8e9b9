//! One running browser.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::web::Dialog;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::access::Access;
use crate::bidi::Bidi;
use crate::events::{EVENTS, State};
use crate::launch::{LaunchOptions, Launched, common_capabilities};
use crate::limits::{COMMAND_TIMEOUT, CRASH_CHECK_INTERVAL, MAX_SETTLE};
use crate::page;
use crate::sources::Sources;

pub(crate) struct Browser {
    pub(crate) name: String,
    pub(crate) state: watch::Sender<State>,
    pub(crate) access: Arc<Access>,
    pub(crate) sources: Sources,
    /// The context that gave out the references from each number on.
    pub(crate) ref_owners: Mutex<BTreeMap<u64, String>>,
    pub(crate) viewport: Mutex<[u32; 2]>,
    /// The call under way has done something that must not be done twice.
    pub(crate) has_acted: AtomicBool,
    pub(crate) bidi: Bidi,
    intercepts: AtomicBool,
    launched: Launched,
}

/// Why a command got no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stalled {
    #[error("A dialog is open, {}({:?}). Answer it with browser_dialog", .0.kind, .0.message)]
    Dialog(Dialog),
    #[error("The page didn't answer in time")]
    Timeout,
}

impl Browser {
    pub(crate) async fn launch(options: &LaunchOptions, access: Arc<Access>) -> anyhow::Result<Self> {
        let (launched, state) = (options.launch().await?, watch::Sender::<State>::default());
        let (observer, rules) = (state.clone(), access.clone());
        let bidi = Bidi::connect(&launched.socket_url, move |method, event| {
            let mut answer = None;
            observer.send_modify(|state| answer = state.observe(&rules, method, event));
            answer
        });
        let bidi = bidi.await.context("can't reach the browser's WebDriver BiDi socket")?;
        let granted = match &launched.session {
            Some(session) => json!(session.capabilities()),
            None => {
                let wanted = json!({ "capabilities": { "alwaysMatch": common_capabilities() } });
                bidi.send("session.new", wanted).await?["capabilities"].take()
            }
        };
        let browser = Self {
            name: ["browserName", "browserVersion"]
                .map(|key| granted[key].as_str().unwrap_or_default())
                .join(" "),
            sources: Sources::new(access.clone()),
            ref_owners: Mutex::default(),
            viewport: Mutex::new([1280, 800]),
            has_acted: AtomicBool::new(false),
            intercepts: AtomicBool::new(false),
            state,
            access,
            bidi,
            launched,
        };
        browser.prepare().await?;
        Ok(browser)
    }

    async fn prepare(&self) -> anyhow::Result<()> {
        self.command("session.subscribe", json!({ "events": EVENTS })).await?;
        self.command("script.addPreloadScript", json!({ "functionDeclaration": page::installer() })).await?;
        let tree = self.command("browsingContext.getTree", json!({ "maxDepth": 0 })).await?;
        self.state.send_modify(|state| {
            tree["contexts"].as_array().into_iter().flatten().for_each(|tab| state.add(tab))
        });
        if !self.access.origins.is_empty() {
            self.intercept_requests().await?;
        }
        self.show(&self.tab()).await
    }

    /// Each request then waits for a verdict, so this is left until there is something to stop.
    pub(crate) async fn intercept_requests(&self) -> anyhow::Result<()> {
        if !self.intercepts.load(Ordering::Relaxed) {
            self.command("network.addIntercept", json!({ "phases": ["beforeRequestSent"] })).await?;
            self.intercepts.store(true, Ordering::Relaxed);
        }
        Ok(())
    }

    pub(crate) fn tab(&self) -> String {
        self.state.borrow().current.clone()
    }

    /// Makes it the current tab, in front and at the chosen size.
    pub(crate) async fn show(&self, tab: &str) -> anyhow::Result<()> {
        self.state.send_modify(|state| (state.current, state.last_url) = (tab.to_owned(), state.url_of(tab)));
        let [width, height] = *locked(&self.viewport);
        self.command("browsingContext.activate", json!({ "context": tab })).await?;
        let size = json!({ "context": tab, "viewport": { "width": width, "height": height }, "devicePixelRatio": 1 });
        self.command("browsingContext.setViewport", size).await.map(drop)
    }

    pub(crate) async fn command(&self, method: &'static str, params: Value) -> anyhow::Result<Value> {
        self.command_within(COMMAND_TIMEOUT, method, params).await
    }

    /// A dialog stops its page, so the command is given up on when one opens.
    pub(crate) async fn command_within(
        &self,
        time: Duration,
        method: &'static str,
        params: Value,
    ) -> anyhow::Result<Value> {
        tokio::select! {
            biased;
            dialog = self.next_dialog() => Err(Stalled::Dialog(dialog).into()),
            answer = self.bidi.send(method, params) => answer,
            () = self.tab_crash() => Err(Stalled::Timeout.into()),
            () = tokio::time::sleep(time) => Err(Stalled::Timeout.into()),
        }
    }

    /// A command that changes the page.
    pub(crate) async fn act(&self, method: &'static str, params: Value) -> anyhow::Result<Value> {
        self.has_acted.store(true, Ordering::Relaxed);
        self.command(method, params).await
    }

    /// BiDi never answers for a crashed tab. Classic WebDriver says so, though it would wait out a navigation.
    async fn tab_crash(&self) {
        loop {
            tokio::time::sleep(CRASH_CHECK_INTERVAL).await;
            let is_loading = self.state.borrow().is_loading_since(0);
            if let Some(session) = self.launched.session.as_ref().filter(|_| !is_loading)
                && session.title().await.is_err_and(|error| error.to_string().contains("crashed"))
            {
                return;
            }
        }
    }

    async fn next_dialog(&self) -> Dialog {
        let mut states = self.state.subscribe();
        loop {
            if let Some((_, dialog)) = states.borrow_and_update().dialogs.first() {
                return dialog.clone();
            }
            let _ = states.changed().await;
        }
    }

    pub(crate) async fn responds(&self) -> bool {
        self.responds_within(MAX_SETTLE).await
    }

    pub(crate) async fn responds_within(&self, time: Duration) -> bool {
        let ping = json!({ "expression": "1", "target": { "context": self.tab() }, "awaitPromise": false });
        // The first may meet a document that is being replaced.
        for _ in 0..2 {
            match self
                .command_within(time, "script.evaluate", ping.clone())
                .await
                .map_err(anyhow::Error::downcast)
            {
                Ok(_) | Err(Ok(Stalled::Dialog(_))) => return true,
                Err(Ok(Stalled::Timeout)) => break,
                Err(Err(_)) => {}
            }
        }
        false
    }

    /// A browser of ours ends when this is dropped, but a server elsewhere must be told.
    pub(crate) async fn end_remote_session(&self) {
        if let Launched { session: Some(session), driver: None, .. } = &self.launched {
            let _ = tokio::time::timeout(MAX_SETTLE, session.clone().close()).await;
        }
    }
}
