//! A command in the background may write at any time. So a checkpoint stays open between the model's own changes,
//! and what it has written is judged, recorded and undone as any command's changes are.

use std::sync::Mutex;

use frontagent_mcp_kit::locked;

use crate::context::Context;
use crate::gate::Gate;
use crate::{Error, Event, Server};

#[derive(Default)]
pub(super) struct Background(Mutex<State>);

#[derive(Default)]
struct State {
    commands: Vec<String>,
    is_watched: bool,
}

impl Background {
    pub(super) fn add(&self, command: &str) {
        locked(&self.0).commands.push(command.to_owned());
    }

    /// Opens the checkpoint, if a command may be running.
    pub(super) async fn watch(&self, context: &Context) -> Result<(), Error> {
        let line = self.line();
        // An environment runs commands in a copy of its own, and brings their changes back itself.
        if line.is_empty() || locked(&self.0).is_watched || context.host.environment.is_some() {
            return Ok(());
        }
        Gate::enter(context).await.begin_watching(Event::BACKGROUND_STEP, &line).await?;
        locked(&self.0).is_watched = true;
        Ok(())
    }

    /// Closes the checkpoint, so that another change can be made.
    pub(super) async fn take_in(&self, context: &Context) -> Result<(), Error> {
        if !std::mem::take(&mut locked(&self.0).is_watched) {
            return Ok(());
        }
        Gate::enter(context).await.end_watching(&self.line()).await
    }

    /// Ends every such command.
    pub(super) async fn stop(&self, context: &Context) -> Result<(), Error> {
        if self.line().is_empty() {
            return Ok(());
        }
        context.workspace.servers.stop(Server::Shell).await;
        self.take_in(context).await?;
        locked(&self.0).commands.clear();
        Ok(())
    }

    fn line(&self) -> String {
        locked(&self.0).commands.join(" & ")
    }
}
