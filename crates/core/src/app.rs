//! The running app that a model looks at. In a chat it outlives the turn that started it.

use std::sync::Arc;

use frontagent_verify::{LiveApp, ServerPool};
use tokio::sync::Mutex;

use crate::{Host, RunOptions};

pub(crate) struct App {
    pub(crate) servers: ServerPool,
    /// It is `None` until a tool of the browser needs it.
    pub(crate) running: Mutex<Option<RunningApp>>,
}

pub(crate) struct RunningApp {
    pub(crate) live: LiveApp,
    /// Which app of a monorepo it is. It is empty for the project's own.
    pub(crate) folder: String,
    /// Its requests that only read, though they are POSTs.
    pub(crate) reads: Vec<String>,
    /// The browser has been given the app's storage and mocks.
    pub(crate) is_entered: bool,
    /// The user has allowed these requests, though they write.
    pub(crate) allowed_writes: Vec<String>,
}

impl App {
    pub(crate) fn new(host: &Host, options: &RunOptions) -> Arc<Self> {
        // Its servers work in a copy, so the next run need not wait for them.
        let servers = ServerPool::new(host.launcher.clone(), options.shell_arguments(), None);
        Arc::new(Self { servers, running: Mutex::default() })
    }

    pub(crate) async fn stop(&self) {
        let mut running = self.running.lock().await;
        self.servers.stop_all().await;
        *running = None;
    }

    /// The checks start a dev server of their own, and a backend may answer only pages at the usual port.
    pub(crate) async fn give_up_port(&self, port: u16) {
        let holds_it =
            self.running.lock().await.as_ref().is_some_and(|app| app.live.own_port() == Some(port));
        if holds_it {
            self.stop().await;
        }
    }
}
