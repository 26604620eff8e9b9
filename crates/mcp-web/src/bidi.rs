//! WebDriver BiDi, which fantoccini lacks: commands and events over a WebSocket, or over Chrome's pipe.

use std::collections::HashMap;

use anyhow::{Context, bail};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

pub(crate) type Command = (&'static str, Value);

/// The browser's own word that it can't carry out a command.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Rejected(pub(crate) String);

/// One end of a connection that carries BiDi's messages. It closes when either end is dropped.
pub(crate) struct Channel {
    pub(crate) outgoing: mpsc::UnboundedSender<String>,
    pub(crate) incoming: mpsc::UnboundedReceiver<String>,
}

impl Channel {
    pub(crate) fn pair() -> (Self, Self) {
        let (to_second, from_first) = mpsc::unbounded_channel();
        let (to_first, from_second) = mpsc::unbounded_channel();
        (
            Self { outgoing: to_second, incoming: from_second },
            Self { outgoing: to_first, incoming: from_first },
        )
    }

    pub(crate) async fn over_websocket(url: &str) -> anyhow::Result<Self> {
        // A screenshot arrives as one frame.
        let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        let connecting = tokio_tungstenite::connect_async_with_config(url, Some(config), true);
        let (mut socket, _) = connecting.await.context("can't reach the browser's WebDriver BiDi socket")?;
        let (ours, mut theirs) = Self::pair();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    command = theirs.incoming.recv() => {
                        let Some(command) = command else { break };
                        if socket.send(Message::text(command)).await.is_err() {
                            break;
                        }
                    }
                    message = socket.next() => {
                        let Some(Ok(message)) = message else { break };
                        if theirs.outgoing.send(message.to_text().unwrap_or_default().to_owned()).is_err() {
                            break;
                        }
                    }
                }
            }
        });
        Ok(ours)
    }
}

#[derive(Clone)]
pub(crate) struct Bidi(mpsc::UnboundedSender<(Command, Option<oneshot::Sender<Value>>)>);

impl Bidi {
    /// `on_event` may answer an event with a command.
    pub(crate) fn over(
        mut channel: Channel,
        on_event: impl Fn(&Self, &str, &Value) + Send + 'static,
    ) -> Self {
        let (sender, mut commands) = mpsc::unbounded_channel();
        let bidi = Self(sender);
        let answers = bidi.0.downgrade();
        tokio::spawn(async move {
            let mut waiting = HashMap::<u64, oneshot::Sender<Value>>::new();
            let mut last_id = 0;
            loop {
                tokio::select! {
                    command = commands.recv() => {
                        let Some(((method, params), reply)) = command else { break };
                        last_id += 1;
                        waiting.retain(|_, reply| !reply.is_closed());
                        waiting.extend(reply.map(|reply| (last_id, reply)));
                        let command = json!({ "id": last_id, "method": method, "params": params });
                        if channel.outgoing.send(command.to_string()).is_err() {
                            break;
                        }
                    }
                    message = channel.incoming.recv() => {
                        let Some(message) = message else { break };
                        let message: Value = serde_json::from_str(&message).unwrap_or_default();
                        tracing::trace!("{:.600}", message.to_string());
                        if let Some(reply) = message["id"].as_u64().and_then(|id| waiting.remove(&id)) {
                            let _ = reply.send(message);
                        } else if let Some(method) = message["method"].as_str()
                            && let Some(answers) = answers.upgrade()
                        {
                            on_event(&Self(answers), method, &message["params"]);
                        }
                    }
                }
            }
        });
        bidi
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// Sends a command whose answer doesn't matter.
    pub(crate) fn post(&self, command: Command) {
        let _ = self.0.send((command, None));
    }

    pub(crate) async fn send(&self, method: &'static str, params: Value) -> anyhow::Result<Value> {
        let (reply, answer) = oneshot::channel();
        let _ = self.0.send(((method, params), Some(reply)));
        let mut answer = answer.await.ok().context("the browser has closed")?;
        if answer["type"] == "error" {
            bail!(Rejected(
                answer["message"].as_str().unwrap_or("the browser refused the command").to_owned()
            ));
        }
        Ok(answer["result"].take())
    }
}
