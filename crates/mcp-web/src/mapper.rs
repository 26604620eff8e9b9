//! WebDriver BiDi from Chrome alone. Chromium's own mapper, the script that ChromeDriver holds, runs in a hidden tab and
//! translates. We reach that tab over Chrome's pipe, on which each DevTools message ends with a NUL.

use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout};

use anyhow::{Context, bail};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use crate::bidi::Channel;
use crate::npm::NpmScript;

static MAPPER: NpmScript =
    NpmScript::new("chromium-bidi@17.0.2", "node_modules/chromium-bidi/out/Default/gen/src/mapperTab.js");
/// The mapper calls this with each BiDi message for us.
const BINDING: &str = "sendBidiResponse";
const READ_BUFFER_BYTES: usize = 1 << 16;

pub(crate) async fn source() -> anyhow::Result<String> {
    let path = match std::env::var_os("CHROMIUM_BIDI_PATH").filter(|path| !path.is_empty()) {
        Some(path) => PathBuf::from(path),
        None => MAPPER.fetched().await.context(
            "can't get chromium-bidi, which drives Chrome where there is no ChromeDriver. Let npm reach its registry \
             once, or set CHROMIUM_BIDI_PATH to that package's mapperTab.js",
        )?,
    };
    std::fs::read_to_string(&path).with_context(|| format!("can't read {}", path.display()))
}

/// Starts the mapper in the browser at the other end of the pipe. The channel closes if the browser or a tab dies.
pub(crate) async fn connect(input: ChildStdin, output: ChildStdout, source: &str) -> anyhow::Result<Channel> {
    let mut pipe = Pipe::open(input, output)?;
    // The mapper attaches to every target, so it must not share its session with anything else.
    let browser = pipe.call(None, "Target.attachToBrowserTarget", json!({})).await?["sessionId"].take();
    let hidden = json!({ "url": "about:blank#MAPPER_TARGET", "hidden": true, "background": true });
    let target = pipe.call(Some(&browser), "Target.createTarget", hidden).await?["targetId"].take();
    let attach = json!({ "targetId": target, "flatten": true });
    let tab = pipe.call(Some(&browser), "Target.attachToTarget", attach).await?["sessionId"].take();

    pipe.call(Some(&tab), "Runtime.enable", json!({})).await?;
    let protocol = json!({ "bindingName": "cdp", "targetId": target, "inheritPermissions": true });
    pipe.call(Some(&browser), "Target.exposeDevToolsProtocol", protocol).await?;
    pipe.call(Some(&tab), "Runtime.addBinding", json!({ "name": BINDING })).await?;
    for expression in [source.to_owned(), format!("runMapperInstance({target})")] {
        let script = json!({ "expression": expression, "awaitPromise": true });
        let result = pipe.call(Some(&tab), "Runtime.evaluate", script).await?;
        if let Some(error) = result["exceptionDetails"]["exception"]["description"].as_str() {
            bail!("chromium-bidi fails in this browser: {}", error.lines().next().unwrap_or_default());
        }
    }
    // BiDi never answers for a crashed tab, so DevTools must tell of that.
    let tabs = json!({ "discover": true, "filter": [{ "type": "page" }] });
    pipe.call(None, "Target.setDiscoverTargets", tabs).await?;

    let (ours, theirs) = Channel::pair();
    tokio::spawn(pipe.relay(tab, theirs));
    Ok(ours)
}

struct Pipe {
    input: tokio::process::ChildStdin,
    messages: mpsc::UnboundedReceiver<Value>,
    last_id: u64,
}

impl Pipe {
    fn open(input: ChildStdin, output: ChildStdout) -> std::io::Result<Self> {
        let mut output =
            BufReader::with_capacity(READ_BUFFER_BYTES, tokio::process::ChildStdout::from_std(output)?);
        let (sender, messages) = mpsc::unbounded_channel();
        // It reads on while a long message is written, or both ends could wait for each other.
        tokio::spawn(async move {
            loop {
                let mut bytes = Vec::new();
                if output.read_until(0, &mut bytes).await.is_err() || bytes.pop() != Some(0) {
                    break;
                }
                if sender.send(serde_json::from_slice(&bytes).unwrap_or_default()).is_err() {
                    break;
                }
            }
        });
        Ok(Self { input: tokio::process::ChildStdin::from_std(input)?, messages, last_id: 0 })
    }

    async fn send(&mut self, session: Option<&Value>, method: &str, params: Value) -> std::io::Result<()> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.clone();
        }
        self.input.write_all(format!("{command}\0").as_bytes()).await
    }

    async fn call(&mut self, session: Option<&Value>, method: &str, params: Value) -> anyhow::Result<Value> {
        self.send(session, method, params).await.context("it ended at once")?;
        loop {
            let mut message = self.messages.recv().await.context("it ended at once")?;
            if message["id"] != self.last_id {
                continue;
            }
            if let Some(error) = message["error"]["message"].as_str() {
                bail!("it refuses {method} ({error}), and may be too old. Update it");
            }
            return Ok(message["result"].take());
        }
    }

    async fn relay(mut self, tab: Value, mut channel: Channel) {
        loop {
            tokio::select! {
                command = channel.incoming.recv() => {
                    let Some(command) = command else { return };
                    let script = json!({ "expression": format!("onBidiMessage({})", json!(command)) });
                    if self.send(Some(&tab), "Runtime.evaluate", script).await.is_err() {
                        return;
                    }
                }
                message = self.messages.recv() => {
                    let Some(mut message) = message else { return };
                    if message["method"] == "Target.targetCrashed" || message["method"] == "Inspector.targetCrashed" {
                        return;
                    }
                    if message["params"]["name"] == BINDING
                        && let Value::String(payload) = message["params"]["payload"].take()
                        && channel.outgoing.send(payload).is_err()
                    {
                        return;
                    }
                }
            }
        }
    }
}
