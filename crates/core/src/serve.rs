//! Serving a project in its own folder, for a caller that drives the browser itself.

use frontagent_verify::server;
use frontagent_workspace::journal::Record;
use frontagent_workspace::shell;
use url::Url;

use crate::context::Context;
use crate::gate::Gate;
use crate::{Error, Server};

/// Installs what is missing, and starts the project's dev server anew.
pub async fn restart(context: &Context) -> Result<Url, Error> {
    let workspace = &context.workspace;
    if let Some(environment) = workspace.environment() {
        return environment.serve().await.map_err(Error::Failed);
    }
    workspace.servers.stop(Server::Shell).await;
    workspace.refresh();
    let scan = workspace.scan();
    let dev = scan.dev.clone().ok_or_else(|| Error::Input("package.json has no dev script".to_owned()))?;
    if scan.is_installed {
        context.user.approve_checks(vec![dev.clone()]).await?;
    } else {
        context.user.approve_checks(vec![scan.install.clone(), dev.clone()]).await?;
        workspace.journal.record(Record::Installing { command: Some(scan.install.clone()) })?;
        let state = Gate::enter(context).await.run_check(&scan.install).await?;
        workspace.journal.record(Record::Installing { command: None })?;
        if let Some(why) = shell::failure(&scan.install, &state) {
            return Err(Error::Failed(why));
        }
    }
    let running = server::Launch::of(&scan, &dev).start(&workspace.servers).await;
    Ok(running.map_err(Error::Failed)?.url)
}
