//! Requests in HTTP/1.0, whose answers need no decoding.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::TcpStream;

#[derive(Clone, Default)]
pub(in crate::bench) struct Client {
    pub(in crate::bench) address: String,
    pub(in crate::bench) token: String,
}

/// What came of one stream, from the studio or straight from the model.
#[derive(Default)]
pub(in crate::bench) struct Heard {
    pub(in crate::bench) is_acknowledged: bool,
    pub(in crate::bench) first_token: Option<Duration>,
    pub(in crate::bench) text: String,
}

impl Client {
    pub(in crate::bench) async fn json(&self, line: &str, body: &Value) -> anyhow::Result<Value> {
        let text = self.send(line, body).await?.next_line().await?.context("the answer has no body")?;
        Ok(serde_json::from_str(&text)?)
    }

    /// A stream that fails is one with less in it.
    pub(in crate::bench) async fn listen(&self, line: &str, body: &Value) -> Heard {
        let (started, mut heard) = (Instant::now(), Heard::default());
        let Ok(mut lines) = self.send(line, body).await else { return heard };
        while let Ok(Some(line)) = lines.next_line().await {
            let Some(Ok(event)) = line.strip_prefix("data: ").map(serde_json::from_str::<Value>) else {
                continue;
            };
            heard.is_acknowledged |= event["type"] == "started";
            let token = if event["type"] == "token" {
                &event["text"]
            } else {
                &event["choices"][0]["delta"]["content"]
            };
            if let Some(token) = token.as_str() {
                heard.first_token.get_or_insert_with(|| started.elapsed());
                heard.text.push_str(token);
            }
        }
        heard
    }

    async fn send(&self, line: &str, body: &Value) -> anyhow::Result<Lines<BufReader<TcpStream>>> {
        let (mut stream, body) = (TcpStream::connect(&self.address).await?, body.to_string());
        let head = format!(
            "authorization: Bearer {}\r\ncontent-type: application/json\r\ncontent-length: {}",
            self.token,
            body.len()
        );
        stream.write_all(format!("{line} HTTP/1.0\r\n{head}\r\n\r\n{body}").as_bytes()).await?;
        let mut lines = BufReader::new(stream).lines();
        let status = lines.next_line().await?.unwrap_or_default();
        while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}
        ensure!(
            status.contains(" 200 "),
            "{line} gave {status}: {}",
            lines.next_line().await?.unwrap_or_default()
        );
        Ok(lines)
    }
}
