//! A bare MCP client: JSON-RPC lines on a server's stdin and stdout.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use serde_json::{Value, json};

use super::launch::Launch;
use crate::bench::process::Process;
use crate::bench::timing::milliseconds;

/// Long enough for a browser's first start on a busy machine.
const PATIENCE: Duration = Duration::from_secs(90);

pub(super) struct Client {
    process: Process,
    /// Each is stamped as it arrives, so that parsing it here is no part of a server's time.
    lines: Receiver<(String, Instant)>,
    started: Instant,
    last_id: u64,
}

pub(super) struct Reply {
    pub(super) result: Value,
    sent: Instant,
    received: Instant,
}

impl Reply {
    /// In milliseconds.
    pub(super) fn time(&self) -> f64 {
        milliseconds(self.received - self.sent)
    }

    /// What a model would read.
    pub(super) fn text(&self) -> String {
        let parts = self.result["content"].as_array().into_iter().flatten();
        parts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
    }
}

/// Starts a server, hands it to `work`, and closes it whatever comes of that.
pub(super) fn session<T>(
    launch: &Launch,
    work: impl FnOnce(&mut Client) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut log = tempfile::tempfile()?;
    let mut client = Client::start(launch, log.try_clone()?.into())
        .with_context(|| format!("can't start {}", launch.name))?;
    let outcome = client.initialize().and_then(|()| work(&mut client));
    let closed = client.process.close();
    outcome.and_then(|value| closed.map(|()| value)).map_err(|error| {
        let mut said = String::new();
        let _ = log.rewind().and_then(|()| log.read_to_string(&mut said));
        let heading = if said.is_empty() { "" } else { "\nIts stderr:\n" };
        anyhow!("{}: {error:#}{heading}{}", launch.name, said.trim_end())
    })
}

impl Client {
    fn start(launch: &Launch, stderr: Stdio) -> anyhow::Result<Self> {
        let (output, stdout) = std::io::pipe()?;
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::with_capacity(1 << 16, output).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send((line, Instant::now())))
        });
        let mut command = launch.command();
        command.stdout(stdout).stderr(stderr);
        let started = Instant::now();
        Ok(Self { process: Process::spawn(command)?, lines, started, last_id: 0 })
    }

    fn initialize(&mut self) -> anyhow::Result<()> {
        let client = json!({ "name": "frontagent-bench", "version": env!("CARGO_PKG_VERSION") });
        self.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        )?;
        self.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).map(drop)
    }

    /// Its time counts from the start of the process.
    pub(super) fn first_tool_list(&mut self) -> anyhow::Result<Reply> {
        Ok(Reply { sent: self.started, ..self.request("tools/list", json!({}))? })
    }

    /// A result with `isError` is an error.
    pub(super) fn call(&mut self, tool: &str, arguments: Value) -> anyhow::Result<Reply> {
        let reply = self
            .request("tools/call", json!({ "name": tool, "arguments": arguments }))
            .with_context(|| format!("{tool} failed"))?;
        ensure!(reply.result["isError"] != true, "{tool} failed: {}", reply.text());
        Ok(reply)
    }

    pub(super) fn process(&self) -> &Process {
        &self.process
    }

    fn request(&mut self, method: &str, params: Value) -> anyhow::Result<Reply> {
        self.last_id += 1;
        let sent =
            self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }))?;
        loop {
            let (line, received) = self
                .lines
                .recv_timeout(PATIENCE.saturating_sub(sent.elapsed()))
                .with_context(|| format!("no answer to {method}"))?;
            let mut message: Value =
                serde_json::from_str(&line).with_context(|| format!("it wrote no JSON: {line}"))?;
            if message["id"] == self.last_id && message["method"].is_null() {
                ensure!(message["error"].is_null(), "{method} was refused: {}", message["error"]);
                return Ok(Reply { result: message["result"].take(), sent, received });
            }
        }
    }

    /// Returns when it was sent.
    fn send(&mut self, message: &Value) -> anyhow::Result<Instant> {
        let line = format!("{message}\n");
        let sent = Instant::now();
        self.process.stdin()?.write_all(line.as_bytes()).context("it has stopped reading")?;
        Ok(sent)
    }
}
