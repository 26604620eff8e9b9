//! Processes in a sandbox, through its daemon's `process.Process` service: the Connect protocol, in JSON.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_text::tail;
use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};

use super::api::{DAEMON_PORT, Machine, client, sent};
use crate::limits::{E2B_TIMEOUT, MAX_E2B_COPY_BYTES};
use crate::spawn::UNATTENDED;

/// A byte of flags, and the length in four.
const FRAME_HEAD: usize = 5;
const INPUT_CHUNK: usize = 512 * 1024;

#[derive(Default)]
pub(super) struct Script<'a> {
    pub(super) source: &'a str,
    /// `$0`, `$1` and so on.
    pub(super) arguments: &'a [&'a str],
    pub(super) folder: Option<&'a str>,
    pub(super) takes_input: bool,
    pub(super) as_root: bool,
}

pub(super) struct Process {
    pub(super) id: u64,
    response: Response,
    unread: Vec<u8>,
}

pub(super) enum Heard {
    Output(Vec<u8>),
    Complaint(Vec<u8>),
    Exit(i32),
}

impl Machine {
    pub(super) async fn make_folder(&self, path: &str) -> anyhow::Result<()> {
        let source = r#"mkdir -p "$0" && chmod 777 "$0""#;
        self.run(Script { source, arguments: &[path], as_root: true, ..Script::default() }, &[])
            .await
            .map(drop)
    }

    pub(super) async fn start(&self, script: Script<'_>) -> anyhow::Result<Process> {
        let process = json!({
            "cmd": "/bin/bash",
            "args": ([&["-l", "-c", script.source], script.arguments].concat()),
            "cwd": script.folder,
            "envs": BTreeMap::from(UNATTENDED),
        });
        let message = json!({ "process": process, "stdin": script.takes_input }).to_string();
        let frame = [&[0][..], &u32::try_from(message.len())?.to_be_bytes(), message.as_bytes()].concat();
        let request = self.call("Start")?.basic_auth(if script.as_root { "root" } else { "user" }, Some(""));
        let request = request.header("content-type", "application/connect+json");
        let request = request.header("keepalive-ping-interval", E2B_TIMEOUT.as_secs() / 3);
        let mut process = Process { id: 0, response: sent(request.body(frame)).await?, unread: Vec::new() };
        process.id = process.event().await?["start"]["pid"].as_u64().context("E2B started no process")?;
        Ok(process)
    }

    /// Runs it to its end, for its stdout. It must read no more input than it is given.
    pub(super) async fn run(&self, script: Script<'_>, input: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut process = self.start(Script { takes_input: !input.is_empty(), ..script }).await?;
        self.send(process.id, input).await?;
        let (mut output, mut complaints) = (Vec::new(), Vec::new());
        loop {
            match process.next().await? {
                Heard::Output(more) => output.extend(more),
                Heard::Complaint(more) => complaints.extend(more),
                Heard::Exit(0) => return Ok(output),
                Heard::Exit(_) => bail!("{}", tail(String::from_utf8_lossy(&complaints).trim(), 2_000)),
            }
            let bytes = (output.len() + complaints.len()) as u64;
            ensure!(bytes <= MAX_E2B_COPY_BYTES, "E2B sent over {} MiB", MAX_E2B_COPY_BYTES >> 20);
        }
    }

    pub(super) async fn send(&self, process: u64, input: &[u8]) -> anyhow::Result<()> {
        for chunk in input.chunks(INPUT_CHUNK) {
            let body =
                json!({ "process": { "pid": process }, "input": { "stdin": BASE64_STANDARD.encode(chunk) } });
            sent(self.call("SendInput")?.json(&body)).await?;
        }
        Ok(())
    }

    /// With its descendants, which the daemon's own signal would leave.
    pub(super) async fn end(&self, process: u64) {
        let source = r#"end() { kill -STOP $1; for child in $(grep -ls "^PPid:\s$1$" /proc/[0-9]*/status | cut -d/ -f3); do end $child; done; kill -KILL $1; }; end $0"#;
        drop(self.run(Script { source, arguments: &[&process.to_string()], ..Script::default() }, &[]).await);
    }

    fn call(&self, method: &str) -> anyhow::Result<RequestBuilder> {
        let request = client()?.post(format!("{}/process.Process/{method}", self.daemon_url));
        let request = request.header("e2b-sandbox-id", &self.id).header("e2b-sandbox-port", DAEMON_PORT);
        Ok(request.header("x-access-token", &self.daemon_token).header("connect-protocol-version", "1"))
    }
}

impl Process {
    pub(super) async fn next(&mut self) -> anyhow::Result<Heard> {
        loop {
            let event = self.event().await?;
            if let Some(data) = event["data"]["stdout"].as_str() {
                return Ok(Heard::Output(BASE64_STANDARD.decode(data)?));
            } else if let Some(data) = event["data"]["stderr"].as_str() {
                return Ok(Heard::Complaint(BASE64_STANDARD.decode(data)?));
            } else if event["end"].is_object() {
                // Protobuf's JSON leaves out a zero.
                return Ok(Heard::Exit(event["end"]["exitCode"].as_i64().unwrap_or_default().try_into()?));
            }
        }
    }

    async fn event(&mut self) -> anyhow::Result<Value> {
        loop {
            if let Some(([_, length @ ..], rest)) = self.unread.split_first_chunk::<FRAME_HEAD>()
                && let Some(body) = rest.get(..u32::from_be_bytes(*length) as usize)
            {
                let (mut message, length): (Value, _) = (serde_json::from_slice(body)?, body.len());
                self.unread.drain(..FRAME_HEAD + length);
                if let Some(why) = message["error"]["message"].as_str() {
                    bail!("E2B says: {why}");
                }
                return Ok(message["event"].take());
            }
            self.unread
                .extend(self.response.chunk().await?.context("E2B's stream ended before the command had")?);
        }
    }
}
