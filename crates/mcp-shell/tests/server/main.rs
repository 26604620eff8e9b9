//! `mcp-shell`, as a client sees it.
#![cfg(test)]

mod approval;
mod e2b;
mod running;
mod sandboxes;
mod terminals;

use frontagent_testkit::{McpClient, Project};

fn serve() -> (Project, McpClient) {
    let project = Project::with(&[("sub/file", "")]);
    let client = McpClient::start("mcp-shell", &project, &["--approval", "client"]);
    (project, client)
}

fn sleepers(project: &Project) -> usize {
    project.processes().iter().filter(|line| line.starts_with("sleep")).count()
}
