//! One running browser.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::web::Dialog;
use serde_json::{Map, Value, json};
use tokio::sync::watch;

use crate::access::Access;
use crate::bidi::Bidi;
use crate::events::{EVENTS, Reaction, State};
use crate::launch::{LaunchOptions, Launched, common_capabilities};
use crate::limits::{
    BODY_TIMEOUT, COMMAND_TIMEOUT, CRASH_CHECK_INTERVAL, MAX_JUDGED_BODY_BYTES, MAX_REFUSAL_BYTES, MAX_SETTLE,
};
use crate::page;
use crate::sources::Sources;
use crate::traffic::is_graphql_query;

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
    /// As `browser_emulate` has set them.
    pub(crate) media_features: Mutex<Map<String, Value>>,
    /// The preload script that fixes the page's random numbers.
    pub(crate) seed_script: Mutex<Option<String>>,
    /// Such a page may ask for other files, each of which must be judged.
    pub(crate) has_opened_file: AtomicBool,
    /// The ids of the intercept and of the collector of requests' bodies.
    interception: Mutex<Option<(Value, Option<Value>)>>,
    launched: Launched,
}

/// Why a command got no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stalled {
    #[error("A dialog is open, {}({:?}). Answer it with browser_dialog", .0.kind, .0.message)]
    Dialog(Dialog),
    #[error("{}", frontagent_mcp_kit::web::PAGE_TIMED_OUT)]
    Timeout,
}

impl Browser {
    pub(crate) async fn launch(options: &LaunchOptions, access: Arc<Access>) -> anyhow::Result<Self> {
        let (launched, channel) = options.launch().await?;
        let state = watch::Sender::<State>::default();
        let observer = state.clone();
        let rules = access.clone();
        let bidi = Bidi::over(channel, move |bidi, method, event| {
            let mut reaction = None;
            observer.send_modify(|state| reaction = state.observe(&rules, method, event));
            match reaction {
                Some(Reaction::Send(command)) => bidi.post(command),
                Some(Reaction::JudgeBody) => {
                    tokio::spawn(hold_unless_query(bidi.clone(), observer.clone(), event["request"].clone()));
                }
                None => {}
            }
        });
        let granted = match &launched.session {
            Some(session) => json!(session.capabilities()),
            None => {
                let wanted = json!({ "capabilities": { "alwaysMatch": common_capabilities() } });
                bidi.send("session.new", wanted).await?["capabilities"].take()
            }
        };
        let browser = Self {
            name: name_in(&granted),
            sources: Sources::new(access.clone()),
            ref_owners: Mutex::default(),
            viewport: Mutex::new([1280, 800]),
            has_acted: AtomicBool::new(false),
            media_features: Mutex::default(),
            seed_script: Mutex::default(),
            has_opened_file: AtomicBool::new(false),
            interception: Mutex::default(),
            state,
            access,
            bidi,
            launched,
        };
        browser.prepare().await?;
        if let Some(storage) = &options.storage {
            browser.restore(storage).await.context("can't use --storage-state")?;
        }
        Ok(browser)
    }

    async fn prepare(&self) -> anyhow::Result<()> {
        self.command("session.subscribe", json!({ "events": EVENTS })).await?;
        self.add_preload_script(&page::installer()).await?;
        // A browser that can't collect bodies shows a refusal by its status alone.
        let bodies = json!({ "dataTypes": ["response"], "maxEncodedDataSize": MAX_REFUSAL_BYTES });
        drop(self.command("network.addDataCollector", bodies).await);
        let tree = self.command("browsingContext.getTree", json!({ "maxDepth": 0 })).await?;
        self.state.send_modify(|state| {
            tree["contexts"].as_array().into_iter().flatten().for_each(|tab| state.add(tab))
        });
        self.intercept_as_needed().await?;
        self.show(&self.tab()).await
    }

    /// Each request then waits for a verdict, so this is on only while there is something to stop or to answer.
    pub(crate) async fn intercept_as_needed(&self) -> anyhow::Result<()> {
        let is_needed = !self.access.origins.is_empty()
            || self.has_opened_file.load(Ordering::Relaxed)
            || self.state.borrow().traffic.needs_interception();
        let present = locked(&self.interception).clone();
        match present {
            None if is_needed => {
                let added =
                    self.command("network.addIntercept", json!({ "phases": ["beforeRequestSent"] })).await?;
                // A browser that can't collect bodies has its GraphQL queries held too.
                let bodies = json!({ "dataTypes": ["request"], "maxEncodedDataSize": MAX_JUDGED_BODY_BYTES });
                let collector = self.command("network.addDataCollector", bodies).await.ok();
                *locked(&self.interception) = Some((added, collector));
            }
            Some((intercept, collector)) if !is_needed => {
                *locked(&self.interception) = None;
                self.command("network.removeIntercept", intercept).await?;
                if let Some(collector) = collector {
                    self.command("network.removeDataCollector", collector).await?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads what each API said that has refused a request, unless that is known already.
    pub(crate) async fn read_refusals(&self) {
        let ids = self.state.borrow().journal.unread_refusals(&self.tab());
        let read = |id: String| async move {
            let reading = self.bidi.send("network.getData", json!({ "request": id, "dataType": "response" }));
            let data = tokio::time::timeout(BODY_TIMEOUT, reading)
                .await
                .ok()
                .and_then(Result::ok)
                .unwrap_or_default();
            let text = if data["bytes"]["type"] == "string" { data["bytes"]["value"].as_str() } else { None };
            self.state.send_modify(|state| state.journal.set_refusal(&id, text.unwrap_or_default()));
        };
        futures::future::join_all(ids.into_iter().map(read)).await;
    }

    /// Returns its id.
    pub(crate) async fn add_preload_script(&self, function: &str) -> anyhow::Result<String> {
        let added =
            self.command("script.addPreloadScript", json!({ "functionDeclaration": function })).await?;
        Ok(added["script"].as_str().unwrap_or_default().to_owned())
    }

    pub(crate) async fn remove_preload_script(&self, id: Option<String>) -> anyhow::Result<()> {
        if let Some(id) = id {
            self.command("script.removePreloadScript", json!({ "script": id })).await?;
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
            if !is_loading
                && let Some(session) = &self.launched.session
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

/// Such as `chrome 156.0.8078.73`. With no driver, both stand in the name, and the version is a commit.
fn name_in(capabilities: &Value) -> String {
    let name = capabilities["browserName"].as_str().unwrap_or_default();
    let version = capabilities["browserVersion"].as_str().unwrap_or_default();
    let (name, version) = name.split_once('/').unwrap_or((name, version));
    format!("{} {version}", name.to_lowercase())
}

async fn hold_unless_query(bidi: Bidi, state: watch::Sender<State>, request: Value) {
    let id = &request["request"];
    let mut body = request["goog:postData"].clone();
    if body.is_null() {
        let reading = bidi.send("network.getData", json!({ "request": id, "dataType": "request" }));
        if let Ok(Ok(mut data)) = tokio::time::timeout(BODY_TIMEOUT, reading).await {
            body = data["bytes"]["value"].take();
        }
    }
    if is_graphql_query(body.as_str().unwrap_or_default()) {
        state.send_modify(|state| state.journal.set_handling(id, None));
        bidi.post(("network.continueRequest", json!({ "request": id })));
    } else {
        bidi.post(("network.failRequest", json!({ "request": id })));
    }
}
