//! Getting a BiDi session: from ChromeDriver, from Chrome or Firefox alone, or from a WebDriver server elsewhere.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail};
use clap::ValueEnum;
use fantoccini::{Client, ClientBuilder};
use frontagent_mcp_kit::platform;
use frontagent_mcp_kit::survey::StorageState;
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::connect::HttpConnector;
use rustls::crypto::aws_lc_rs;
use serde_json::{Value, json};
use url::Url;

use crate::bidi::Channel;
use crate::driver::{Driver, PipedChrome, scratch_folder};
use crate::limits::{DRIVER_TIMEOUT, LAST_WORDS_TIMEOUT, MAX_DRIVER_STARTS};
use crate::{install, mapper};

const QUIET_CHROMIUM: [&str; 11] = [
    // A page kept for the Back button keeps its socket, and takes the errors that a dev server means for the next.
    "--disable-back-forward-cache",
    // The address bar's suggestions are pages of their own. Loading them is two fifths of the work of starting.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    // An edge that is drawn again in part, beside an animation, is smoothed differently from one that is drawn whole.
    "--disable-partial-raster",
    // A dev server on https mostly signs its own certificate. Any other host's is checked as usual.
    "--allow-insecure-localhost",
];

/// ChromeDriver would add these. With them a page behaves the same in the background, and nothing asks for the keychain.
const AS_DRIVEN: [&str; 12] = [
    "--remote-debugging-pipe",
    "--enable-automation",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-default-apps",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Engine {
    #[value(alias = "chrome")]
    Chromium,
    Firefox,
}

pub(crate) struct LaunchOptions {
    pub(crate) engine: Option<Engine>,
    pub(crate) headed: bool,
    pub(crate) webdriver: Option<Url>,
    /// What each new browser starts with.
    pub(crate) storage: Option<StorageState>,
}

pub(crate) struct Launched {
    /// Absent where the session is still to be asked for, over the channel.
    pub(crate) session: Option<Client>,
    pub(crate) driver: Option<Driver>,
}

impl LaunchOptions {
    pub(crate) async fn launch(&self) -> anyhow::Result<(Launched, Channel)> {
        if let Some(url) = &self.webdriver {
            let wanted = match self.engine {
                Some(Engine::Firefox) => self.remote_firefox(),
                _ => {
                    json!({ "browserName": "chrome", "goog:chromeOptions": { "args": self.chromium_flags() } })
                }
            };
            let server = url.origin().ascii_serialization();
            return connect(url.as_str(), wanted)
                .await
                .with_context(|| format!("can't get a browser from {server}"));
        }
        let (chromium, firefox) =
            tokio::task::spawn_blocking(|| (install::chromium(), install::firefox())).await?;
        if self.engine == Some(Engine::Firefox) {
            return self.firefox(&firefox?).await;
        }
        let launched = match chromium {
            Ok(browser) => self.chromium(&browser).await,
            Err(error) => Err(error),
        };
        match (launched, firefox) {
            (Err(_), Ok(firefox)) if self.engine.is_none() && !install::is_chromium_set() => {
                self.firefox(&firefox).await
            }
            (launched, _) => launched,
        }
    }

    /// Chrome updates itself and its driver doesn't, so one that fails is passed over.
    async fn chromium(&self, browser: &Path) -> anyhow::Result<(Launched, Channel)> {
        if let Some(program) = install::chromedriver() {
            let launching = tokio::time::timeout(DRIVER_TIMEOUT, self.with_driver(browser, &program));
            match launching.await.unwrap_or_else(|elapsed| Err(elapsed.into())) {
                Ok(launched) => return Ok(launched),
                Err(error) => tracing::info!("{} is passed over: {error:#}", program.display()),
            }
        }
        self.without_driver(browser).await.with_context(|| format!("can't start {}", browser.display()))
    }

    async fn with_driver(&self, browser: &Path, program: &Path) -> anyhow::Result<(Launched, Channel)> {
        let (driver, port) = start_chromedriver(program).await?;
        let mut flags = self.chromium_flags();
        flags.push(format!("--user-data-dir={}", driver.scratch().join("profile").display()));
        let prefs = json!({ "download.default_directory": driver.scratch() });
        let wanted = json!({ "goog:chromeOptions": { "binary": browser, "args": flags, "prefs": prefs } });
        let (launched, channel) = connect(&format!("http://127.0.0.1:{port}"), wanted).await?;
        Ok((Launched { driver: Some(driver), ..launched }, channel))
    }

    async fn without_driver(&self, browser: &Path) -> anyhow::Result<(Launched, Channel)> {
        let source = mapper::source().await?;
        let scratch = scratch_folder()?;
        let profile = scratch.path().join("profile");
        std::fs::create_dir_all(profile.join("Default"))?;
        let prefs = json!({
            "download": { "default_directory": scratch.path() },
            "credentials_enable_service": false,
            "profile": { "password_manager_leak_detection": false },
            "translate": { "enabled": false },
        });
        std::fs::write(profile.join("Default/Preferences"), prefs.to_string())?;
        let mut flags = self.chromium_flags();
        flags.extend(AS_DRIVEN.map(str::to_owned));
        flags.extend([format!("--user-data-dir={}", profile.display()), "about:blank".to_owned()]);

        let PipedChrome { driver, input, output, last_words } =
            Driver::start_piped(browser, &flags, scratch)?;
        match mapper::connect(input, output, &source).await {
            Ok(channel) => Ok((Launched { session: None, driver: Some(driver) }, channel)),
            Err(error) => match tokio::time::timeout(LAST_WORDS_TIMEOUT, last_words).await {
                Ok(Ok(words)) if !words.is_empty() => bail!("{error:#}. Its last words: {words}"),
                _ => Err(error),
            },
        }
    }

    fn chromium_flags(&self) -> Vec<String> {
        let mut flags = QUIET_CHROMIUM.to_vec();
        if self.headed {
            flags.push("--window-size=1280,900");
        } else {
            flags.extend(["--headless", "--hide-scrollbars"]);
        }
        // Chromium refuses to start as root with its sandbox on.
        if platform::is_root() {
            flags.push("--no-sandbox");
        }
        flags.into_iter().map(str::to_owned).collect()
    }

    /// Firefox speaks BiDi itself, so its users need no driver.
    async fn firefox(&self, program: &Path) -> anyhow::Result<(Launched, Channel)> {
        let scratch = scratch_folder()?;
        let profile = scratch.path().join("profile");
        std::fs::create_dir(&profile)?;
        let mut prefs = firefox_prefs();
        prefs["browser.download.dir"] = json!(scratch.path());
        let lines = prefs
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| format!("user_pref(\"{name}\", {value});\n"));
        std::fs::write(profile.join("user.js"), lines.collect::<String>())?;
        let mut command = Command::new(program);
        command.args(["--remote-debugging-port", "0", "--no-remote", "--profile"]).arg(profile);
        command.args((!self.headed).then_some("--headless")).arg("about:blank");
        command.envs([("MOZ_CRASHREPORTER_DISABLE", "1"), ("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")]);
        let (driver, url) = Driver::start(command, scratch, "WebDriver BiDi listening on ").await?;
        let channel = Channel::over_websocket(&format!("{url}/session")).await?;
        Ok((Launched { session: None, driver: Some(driver) }, channel))
    }

    fn remote_firefox(&self) -> Value {
        let flags = Vec::from_iter((!self.headed).then_some("--headless"));
        json!({ "browserName": "firefox", "moz:firefoxOptions": { "args": flags, "prefs": firefox_prefs() } })
    }
}

/// It picks a port that is free on IPv6, and gives up if that number is in use on IPv4.
async fn start_chromedriver(program: &Path) -> anyhow::Result<(Driver, String)> {
    let mut tries = 1;
    loop {
        let mut command = Command::new(program);
        command.arg("--port=0");
        match Driver::start(command, scratch_folder()?, "successfully on port ").await {
            Err(error) if tries < MAX_DRIVER_STARTS && error.to_string().contains("port not available") => {
                tries += 1
            }
            started => return started,
        }
    }
}

/// Dialogs stay open for the caller to answer.
pub(crate) fn common_capabilities() -> Value {
    json!({ "webSocketUrl": true, "unhandledPromptBehavior": { "default": "ignore", "beforeUnload": "accept", "file": "dismiss" } })
}

fn firefox_prefs() -> Value {
    json!({
        "security.fileuri.strict_origin_policy": true,
        "browser.sessionhistory.max_total_viewers": 0,
        "browser.download.folderList": 2,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "dom.push.connection.enabled": false,
        "browser.region.network.url": "",
        "media.gmp-manager.updateEnabled": false,
    })
}

async fn connect(url: &str, wanted: Value) -> anyhow::Result<(Launched, Channel)> {
    let capabilities =
        [common_capabilities(), wanted].into_iter().filter_map(|part| part.as_object().cloned()).flatten();
    let session = if url.starts_with("https:") {
        let tls =
            HttpsConnectorBuilder::new().with_provider_and_native_roots(aws_lc_rs::default_provider())?;
        ClientBuilder::new(tls.https_only().enable_http1().build())
            .capabilities(capabilities.collect())
            .connect(url)
            .await?
    } else {
        ClientBuilder::new(HttpConnector::new()).capabilities(capabilities.collect()).connect(url).await?
    };
    let socket_url = session.capabilities().and_then(|granted| granted.get("webSocketUrl")?.as_str());
    let socket_url = socket_url.context("the driver doesn't offer WebDriver BiDi. Update it")?;
    let channel = Channel::over_websocket(socket_url).await?;
    Ok((Launched { session: Some(session), driver: None }, channel))
}
