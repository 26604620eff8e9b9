//! How the process ends: first it takes no new work, and then it ends what still runs.

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::error::{Answer, Reason, ensure};

#[derive(Default)]
pub(crate) struct Shutdown {
    /// Cancelled once the process is told to stop.
    pub(crate) closing: CancellationToken,
    /// Cancelled when it can wait for its tasks no longer.
    pub(crate) ending: CancellationToken,
    /// The replies and the builder's jobs.
    pub(crate) tasks: TaskTracker,
}

impl Shutdown {
    /// Runs the start of a piece of work as a task, so that a client that leaves can't cancel it halfway.
    pub(crate) async fn start<T: Send + 'static>(
        &self,
        start: impl Future<Output = Answer<T>> + Send + 'static,
    ) -> Answer<T> {
        ensure(!self.closing.is_cancelled(), Reason::ShuttingDown)?;
        self.tasks.spawn(start).await?
    }
}
