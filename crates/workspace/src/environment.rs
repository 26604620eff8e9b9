//! A caller that runs the project itself, as the studio's app builder does.

use std::time::Duration;

use futures::future::BoxFuture;
use url::Url;

/// Says where commands run and who serves the app. With none, both happen in the project's own folder.
///
/// The project is then the caller's own copy, so every fault in it counts, and none is excused as older than the run.
/// Each error is a sentence for the model or the user.
pub trait Environment: Send + Sync {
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
}
