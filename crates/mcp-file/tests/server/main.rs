//! `mcp-file`, as a client sees it.
#![cfg(test)]

mod checkpoints;
mod confinement;
mod guard;
mod moving;
mod properties;
mod protocol;
mod reading;
mod secrets;
mod snapshots;
mod writing;

use frontagent_testkit::{McpClient, Project};

fn serve(files: &[(&str, &str)]) -> (Project, McpClient) {
    let project = Project::with(files);
    let client = McpClient::start("mcp-file", &project, &[]);
    (project, client)
}
