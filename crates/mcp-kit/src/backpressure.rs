//! Taking no more calls from a client that doesn't read the replies, so that they can't fill the memory.

use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::JsonRpcMessage;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::watch;

use crate::limits::MAX_PENDING_CALLS;

/// Counts the calls that are running and the messages that wait to be written.
#[derive(Clone, Default)]
pub(crate) struct Backlog(Arc<watch::Sender<usize>>);

/// One call or message counts for as long as this lives.
pub(crate) struct Pending(Backlog);

impl Backlog {
    pub(crate) fn add(&self) -> Pending {
        self.0.send_modify(|count| *count += 1);
        Pending(self.clone())
    }

    async fn has_room(&self) {
        let _ = self.0.subscribe().wait_for(|count| *count < MAX_PENDING_CALLS).await;
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.0.send_modify(|count| *count -= 1);
    }
}

/// A transport that stops reading while its backlog is full.
pub(crate) struct Throttled<T> {
    transport: T,
    backlog: Backlog,
    /// The server's own requests that have no answer yet. Calls may be waiting for those, so reading must go on.
    open_requests: usize,
}

impl<T> Throttled<T> {
    pub(crate) fn new(transport: T, backlog: Backlog) -> Self {
        Self { transport, backlog, open_requests: 0 }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Throttled<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        if let JsonRpcMessage::Request(_) = message {
            self.open_requests += 1;
        }
        let pending = self.backlog.add();
        let sending = self.transport.send(message);
        async move {
            let _pending = pending;
            sending.await
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        if self.open_requests == 0 {
            self.backlog.has_room().await;
        }
        let message = self.transport.receive().await?;
        if let JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) = message {
            self.open_requests = self.open_requests.saturating_sub(1);
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.transport.close().await
    }
}
