//! A caller that runs the project itself, as the studio's app builder does.

use std::time::Duration;

use frontagent_llm::{Tool, ToolCall};
use frontagent_mcp_kit::client::Server;
use futures::future::BoxFuture;
use url::Url;

use crate::checkpoint::{Ending, undone};
use crate::plan::Install;
use crate::session::Session;
use crate::{Error, Usage};

/// The project is the caller's own copy, so every fault in it counts, and none is excused as older than the run.
/// Each error is a sentence for the model or the user.
pub trait Venue: Send + Sync {
    /// Adds these to package.json, each as `name` or `name@range`, and installs all that it names.
    fn install<'a>(&'a self, packages: &'a [String]) -> BoxFuture<'a, Result<(), String>>;
    /// Starts the dev server anew.
    fn serve(&self) -> BoxFuture<'_, Result<Url, String>>;
    /// Commands run in a second copy, since they could plant links and pipes among the files that a run reads.
    /// This brings that copy up to date.
    fn before_command(&self) -> BoxFuture<'_, Result<(), String>>;
    /// Brings back the regular files that the command has changed there.
    fn after_command(&self) -> BoxFuture<'_, Result<(), String>>;
    /// No command may take longer.
    fn command_timeout(&self) -> Duration;
    /// Comes before each request to the model. An error stops the run.
    fn admit(&self, prompt_tokens: u64) -> BoxFuture<'_, Result<(), String>>;
    /// Comes after it, unless the run is cancelled.
    fn settle(&self, prompt_tokens: u64, spent: Usage) -> BoxFuture<'_, ()>;
    /// For each agent that may run commands.
    fn tools(&self) -> Vec<Tool>;
    fn call<'a>(&'a self, call: &'a ToolCall) -> BoxFuture<'a, Result<String, String>>;
}

impl Session {
    pub(crate) async fn install_at(
        &self,
        venue: &dyn Venue,
        step_id: &str,
        line: &str,
        install: &Install,
    ) -> Result<(), Error> {
        if install.to_look_up.len() != install.packages.len() {
            return Err(Error::Failed(format!(
                "`{line}` can't run here: install packages of the registry, by name"
            )));
        }
        // A sandbox in the cloud installs only when it starts.
        self.servers.stop(Server::Shell).await;
        self.as_command(step_id, line, venue.install(&install.to_look_up)).await
    }

    /// What `work` writes is then a part of the run's changes, and held to the spec.
    pub(crate) async fn as_command<T>(
        &self,
        step_id: &str,
        what: &str,
        work: impl Future<Output = Result<T, String>>,
    ) -> Result<T, Error> {
        let turn = self.disk_turn().await;
        self.begin_command(&turn, Some(step_id), what).await?;
        let outcome = work.await;
        undone(what, self.end_command(Ending::of(&outcome)).await?)?;
        outcome.map_err(Error::Failed)
    }
}
