//! The conditions that a page runs under: the user's preferences, the network, mocks and held writes.

use std::sync::Arc;

use anyhow::{Context, ensure};
use frontagent_mcp_kit::survey::HoldWrites;
use frontagent_mcp_kit::web::{BrowserEmulate, BrowserMock, Visit};
use frontagent_mcp_kit::{Call, Outcome, Reply, locked};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::outcome::Done;
use crate::session::{Needs, Web};
use crate::traffic::{Mock, RequestPattern};

pub(crate) async fn browser_emulate(web: Arc<Web>, args: BrowserEmulate, call: Call) -> Outcome<Visit> {
    let args = &args;
    let emulate = |browser: Arc<Browser>| async move {
        let setting = async {
            browser.emulate(args).await?;
            Ok(Done::new("Set. A page that reads these only as it loads needs a reload"))
        };
        browser.perform(setting).await
    };
    web.in_turn(&call, Needs::Browser, emulate).await
}

pub(crate) async fn browser_mock(web: Arc<Web>, args: BrowserMock, call: Call) -> Outcome<()> {
    let args = &args;
    let mock = |browser: Arc<Browser>| async move {
        let Some(request) = &args.request else {
            ensure!(args.status.is_none() && args.json.is_none(), "status and json go with a request");
            browser.set_mocks(&[]).await?;
            return Ok(Reply::new("Cleared the mocks.", ()));
        };
        let mock = Mock::parse(args)?;
        browser.state.send_modify(|state| state.traffic.mocks.push(mock));
        browser.intercept_as_needed().await?;
        Ok(Reply::new(format!("From now on, {request} gets {}.", args.status.unwrap_or(200)), ()))
    };
    web.in_turn(&call, Needs::Browser, mock).await
}

pub(crate) async fn hold_writes(browser: Arc<Browser>, args: HoldWrites) -> Outcome<()> {
    let except = args.except.iter().map(|text| RequestPattern::parse(text)).collect::<Result<_, _>>()?;
    browser.state.send_modify(|state| state.traffic.hold_except = Some(except));
    browser.intercept_as_needed().await?;
    Ok(Reply::new("Writes are held.", ()))
}

impl Browser {
    pub(crate) async fn set_mocks(&self, mocks: &[BrowserMock]) -> anyhow::Result<()> {
        let mocks = mocks.iter().map(Mock::parse).collect::<Result<_, _>>()?;
        self.state.send_modify(|state| state.traffic.mocks = mocks);
        self.intercept_as_needed().await
    }

    /// What `wanted` leaves out stays as it is.
    pub(crate) async fn emulate(&self, wanted: &BrowserEmulate) -> anyhow::Result<()> {
        let set = async |method, name: &str, value: Value| {
            self.command(method, json!({ name: value, "userContexts": ["default"] })).await
        };
        if wanted.color_scheme.is_some() || wanted.reduced_motion.is_some() {
            let mut features = locked(&self.media_features).clone();
            if let Some(scheme) = wanted.color_scheme {
                features.insert("prefers-color-scheme".to_owned(), json!(scheme));
            }
            if let Some(is_reduced) = wanted.reduced_motion {
                let motion = if is_reduced { "reduce" } else { "no-preference" };
                features.insert("prefers-reduced-motion".to_owned(), json!(motion));
            }
            let outcome =
                set("emulation.setMediaFeaturesOverride", "features", features.clone().into()).await;
            outcome
                .with_context(|| format!("{} can't emulate a colour scheme or reduced motion", self.name))?;
            *locked(&self.media_features) = features;
        }
        if let Some(locale) = &wanted.locale {
            set("emulation.setLocaleOverride", "locale", json!(locale))
                .await
                .context("Can't set that locale")?;
        }
        if let Some(is_offline) = wanted.offline {
            let conditions = if is_offline { json!({ "type": "offline" }) } else { Value::Null };
            set("emulation.setNetworkConditions", "networkConditions", conditions).await?;
        }
        Ok(())
    }
}
