//! A scripted model that takes its time, and whose every token says which question it answers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::sleep;

const THINKING_TIME: Duration = Duration::from_millis(500);
const TOKENS: usize = 200;
const TOKEN_TIME: Duration = Duration::from_millis(50);
/// A question that starts so is first answered with tool calls.
pub(super) const WITH_TOOLS: &str = "tools";

pub(super) fn answer_to(question: &str) -> impl Iterator<Item = String> {
    (0..TOKENS).map(move |number| format!("{question}/{number};"))
}

static STREAMING: AtomicUsize = AtomicUsize::new(0);
pub(super) static MOST_STREAMING: AtomicUsize = AtomicUsize::new(0);

/// Its address.
pub(super) fn serve() -> std::io::Result<String> {
    let socket = TcpSocket::new_v4()?;
    socket.bind(([127, 0, 0, 1], 0).into())?;
    let listener = socket.listen(4096)?;
    let address = listener.local_addr()?.to_string();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(answer(stream));
        }
    });
    Ok(address)
}

async fn answer(stream: TcpStream) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut head).await? > 2 {}
    let length =
        head.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    stream.read_exact(&mut body).await?;
    sleep(THINKING_TIME).await;
    let request: Value = serde_json::from_slice(&body)?;
    let last = request["messages"].as_array().and_then(|all| all.last()).cloned().unwrap_or_default();
    let (said, is_result) = (last["content"].as_str().unwrap_or_default(), last["role"] == "tool");

    stream
        .write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")
        .await?;
    let mut send = async |delta: Value, end: Option<&str>| {
        let chunk = json!({ "choices": [{ "delta": delta, "finish_reason": end }] });
        stream.write_all(format!("data: {chunk}\n\n").as_bytes()).await
    };
    if head.contains("purpose: suggest") {
        let asides = json!({ "title": "A title", "suggestions": ["One", "Two", "Three"] });
        send(json!({ "content": asides.to_string() }), None).await?;
    } else if said.starts_with(WITH_TOOLS) && !is_result {
        let calls = [
            ("write_file", json!({ "path": "note.txt", "content": said })),
            ("bash", json!({ "command": "sleep 3; cat note.txt" })),
        ];
        for (index, (name, arguments)) in calls.into_iter().enumerate() {
            let function = json!({ "name": name, "arguments": arguments.to_string() });
            send(json!({ "tool_calls": [{ "index": index, "id": name, "function": function }] }), None)
                .await?;
        }
    } else {
        // After tools, the question has been through the file and the shell.
        let question = said.lines().next().unwrap_or_default();
        MOST_STREAMING.fetch_max(STREAMING.fetch_add(1, Ordering::Relaxed) + 1, Ordering::Relaxed);
        let mut sent = Ok(());
        for token in answer_to(question) {
            sent = send(json!({ "content": token }), None).await;
            if sent.is_err() {
                break;
            }
            sleep(TOKEN_TIME).await;
        }
        STREAMING.fetch_sub(1, Ordering::Relaxed);
        sent?;
    }
    Ok(send(json!({}), Some("stop")).await?)
}
