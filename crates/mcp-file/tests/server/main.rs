//! `mcp-file`, as a client sees it.
#![cfg(test)]

mod confinement;
mod guard;
mod moving;
mod properties;
mod protocol;
mod reading;
mod snapshots;
mod writing;

use frontagent_testkit::{McpClient, Project};

fn serve(files: &[(&str, &str)]) -> (Project, McpClient) {
    let project = Project::with(files);
    let client = McpClient::start("mcp-file", &project, &[]);
    (project, client)
}
