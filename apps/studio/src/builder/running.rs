//! A dev server with a project's files, and a spare one that waits for the next new project.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use frontagent_mcp_kit::locked;
use tokio_util::task::AbortOnDropHandle;

use super::Builder;
use super::dev_server::DevServer;
use super::tree::Tree;
use crate::blobs::Contents;
use crate::db::new_id;
use crate::error::Answer;

pub(super) struct Running {
    pub(super) server: DevServer,
    /// Names this start of it.
    pub(super) run: String,
    tree: Arc<Tree>,
    setup: Contents,
}

/// Most of a first preview's time is Vite's start, which can pass while the user is still typing.
#[derive(Default)]
pub(super) struct Spare(Mutex<Option<Waiting>>);

struct Waiting {
    contents: Contents,
    since: Instant,
    starting: AbortOnDropHandle<Answer<Running>>,
}

impl Running {
    pub(super) async fn start(builder: &Arc<Builder>, contents: Contents) -> Answer<Self> {
        let spare = locked(&builder.spare.0).take_if(|spare| spare.contents == contents);
        if let Some(spare) = spare
            && let Ok(Ok(running)) = spare.starting.await
        {
            return Ok(running);
        }
        Self::start_anew(builder.clone(), contents).await
    }

    async fn start_anew(builder: Arc<Builder>, contents: Contents) -> Answer<Self> {
        let (setup, tree) = (setup_in(&contents), builder.tree_with(contents).await?);
        Ok(Self { server: DevServer::start(&builder, &tree).await?, run: new_id(), tree, setup })
    }

    /// It starts anew if its packages or its config change, and otherwise reloads what has.
    pub(super) async fn showing(self, builder: &Arc<Builder>, contents: Contents) -> Answer<Self> {
        if self.setup == setup_in(&contents) {
            return self.tree.lay(contents).await.map(|()| self);
        }
        self.server.stop().await;
        Self::start(builder, contents).await
    }
}

impl Spare {
    pub(super) fn drop_if_older(&self, age: Duration) {
        locked(&self.0).take_if(|spare| spare.since.elapsed() >= age);
    }
}

/// E2B would charge for the wait.
pub(crate) fn keep_spare(builder: &Arc<Builder>, contents: Contents) {
    match &mut *locked(&builder.spare.0) {
        _ if builder.platform.launcher.is_remote() || builder.ensure_sandbox().is_err() => {}
        Some(spare) if spare.contents == contents => spare.since = Instant::now(),
        spare => {
            let starting =
                AbortOnDropHandle::new(tokio::spawn(Running::start_anew(builder.clone(), contents.clone())));
            *spare = Some(Waiting { contents, since: Instant::now(), starting });
        }
    }
}

fn setup_in(contents: &Contents) -> Contents {
    let setup =
        contents.iter().filter(|(path, _)| *path == "package.json" || path.starts_with("vite.config."));
    setup.map(|(path, bytes)| (path.clone(), bytes.clone())).collect()
}
