//! One browser session with one page.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use fantoccini::{Client, ClientBuilder};
use frontagent_mcp_kit::platform;
use hyper_util::client::legacy::connect::HttpConnector;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::bidi::Bidi;
use crate::console::{Console, EVENTS};
use crate::driver::Driver;
use crate::install::Install;
use crate::limits::{MAX_SETTLE, PAGE_LOAD_TIMEOUT, SETTLED_AFTER};

const QUIET_START: [&str; 8] = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--hide-scrollbars",
];

pub(crate) struct Browser {
    pub(crate) client: Client,
    pub(crate) name: String,
    bidi: Bidi,
    page: String,
    console: Arc<Mutex<Console>>,
    _driver: Driver,
}

impl Browser {
    pub(crate) async fn launch(headed: bool) -> anyhow::Result<Self> {
        let install = Install::find()?;
        let (driver, url) = Driver::start(&install.driver).await?;
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let session = builder.capabilities(capabilities(&install, &driver, headed)).connect(&url).await;
        let client = session.with_context(|| format!("can't start {}", install.browser.display()))?;
        let granted = |key| client.capabilities().and_then(|all| all.get(key)?.as_str()).unwrap_or_default();
        let name = format!("{} {}", granted("browserName"), granted("browserVersion"));

        let console = Arc::new(Mutex::new(Console::default()));
        let observer = console.clone();
        let bidi = Bidi::connect(granted("webSocketUrl"), move |method, event| {
            locked(&observer).observe(method, event)
        });
        let bidi = bidi.await.context("the driver doesn't offer WebDriver BiDi. Update it")?;
        let page = String::from(client.window().await?);
        bidi.send("session.subscribe", json!({ "events": EVENTS })).await?;
        let viewport =
            json!({ "context": page, "viewport": { "width": 1280, "height": 800 }, "devicePixelRatio": 1 });
        bidi.send("browsingContext.setViewport", viewport).await?;
        Ok(Self { client, name, bidi, page, console, _driver: driver })
    }

    pub(crate) async fn responds(&self) -> bool {
        matches!(tokio::time::timeout(MAX_SETTLE, self.client.title()).await, Ok(Ok(_)))
    }

    pub(crate) fn console(&self) -> MutexGuard<'_, Console> {
        locked(&self.console)
    }

    pub(crate) async fn open(&self, url: &str) -> anyhow::Result<()> {
        // Leaving first keeps the last page's dying messages out, and reloads a URL that differs only in its hash.
        self.client.goto("about:blank").await?;
        *self.console() = Console::default();
        self.client.goto(url).await?;
        self.settle().await;
        if self.evaluate::<bool>("() => location.protocol === 'chrome-error:'", json!([])).await? {
            bail!(
                "{}",
                self.console().messages.first().map_or("the browser shows an error page", |m| &m.text)
            );
        }
        Ok(())
    }

    async fn settle(&self) {
        let deadline = Instant::now() + MAX_SETTLE;
        while Instant::now() < deadline {
            // The script fails while the page is reloading itself, which is not settled either.
            let still_for = self.evaluate(include_str!("page/still-for.js"), json!([])).await.unwrap_or(0);
            if Duration::from_millis(still_for) >= SETTLED_AFTER
                && self.console().network_quiet_for(SETTLED_AFTER)
            {
                return;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Calls the function that `script` holds. Arguments travel as data, never as source.
    pub(crate) async fn evaluate<T: DeserializeOwned>(
        &self,
        script: &str,
        arguments: Value,
    ) -> anyhow::Result<T> {
        let function = script.replacen("export default ", "", 1);
        let call = format!("return (\n{function}\n)(...arguments[0])");
        Ok(serde_json::from_value(self.client.execute(&call, vec![arguments]).await?)?)
    }

    /// A base64 PNG of a box, in the document's coordinates.
    pub(crate) async fn capture(&self, [x, y, width, height]: [f64; 4]) -> anyhow::Result<String> {
        let clip = json!({ "type": "box", "x": x, "y": y, "width": width, "height": height });
        let params = json!({ "context": self.page, "origin": "document", "clip": clip });
        let shot = self.bidi.send("browsingContext.captureScreenshot", params).await?;
        Ok(shot["data"].as_str().context("the browser returned no image")?.to_owned())
    }
}

fn capabilities(install: &Install, driver: &Driver, headed: bool) -> Map<String, Value> {
    let profile = format!("--user-data-dir={}", driver.scratch().join("profile").display());
    let mut flags = [&QUIET_START[..], &[profile.as_str()]].concat();
    flags.extend((!headed).then_some("--headless"));
    // Chromium refuses to start as root with its sandbox on.
    flags.extend(platform::is_root().then_some("--no-sandbox"));
    Map::from_iter([
        ("webSocketUrl".to_owned(), json!(true)),
        ("unhandledPromptBehavior".to_owned(), json!("dismiss")),
        ("timeouts".to_owned(), json!({ "pageLoad": PAGE_LOAD_TIMEOUT.as_millis() })),
        ("goog:chromeOptions".to_owned(), json!({ "binary": install.browser, "args": flags })),
    ])
}

fn locked(console: &Mutex<Console>) -> MutexGuard<'_, Console> {
    console.lock().unwrap_or_else(PoisonError::into_inner)
}
