//! The knowledge base.

mod archive;
mod embedded;
mod runs;
mod search;
mod sources;
mod vectors;

use frontagent_testkit::{Cli, Project, SearchModels};
use serde_json::Value;

const MONEY: &str = "# Style\n\n## Money\n\nShow every price with formatCents, never toFixed.\n\n## Colour\n\nButtons are teal.\n";

fn handbook() -> Project {
    let project = crate::fixtures::library();
    project.write("knowledge/style.md", MONEY);
    project.write("knowledge/api/orders.md", "# Orders\n\nThe basket holds items until checkout.\n");
    project
        .write("knowledge/api/client.ts", "export function fetchUserProfile() {\n  return get('/me')\n}\n");
    project.write("knowledge/中文.md", "# 表单\n\n提交按钮在校验失败时必须禁用。\n");
    project
}

/// By keywords alone.
fn rag(project: &Project, args: &[&str]) -> Cli {
    project.frontagent(&["rag"]).args(args).args(&[
        "--json",
        "--disable-rag-semantic",
        "--disable-rag-reranker",
    ])
}

/// By keywords and vectors.
fn hybrid(project: &Project, models: &SearchModels, args: &[&str]) -> Cli {
    let command = project.frontagent(&["rag"]).args(args).args(&["--json", "--disable-rag-reranker"]);
    command.env("FRONTAGENT_RAG_EMBEDDING_BASE_URL", models.base_url())
}

/// The results of a query that gives no warning.
#[track_caller]
fn results(query: Cli) -> Value {
    let finished = query.exits(0);
    assert_eq!(finished.stderr, "");
    finished.json()["results"].clone()
}

#[track_caller]
fn paths(query: Cli) -> Vec<String> {
    paths_in(&results(query))
}

fn paths_in(results: &Value) -> Vec<String> {
    results.as_array().unwrap().iter().map(|found| found["path"].as_str().unwrap().to_owned()).collect()
}

fn git(project: &Project, folder: &str, line: &str) {
    let settings = "-c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always -c commit.gpgsign=false";
    let output = project
        .command("git")
        .args(["-C", folder])
        .args(settings.split(' '))
        .args(line.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
}

fn commit_all(project: &Project, folder: &str) {
    ["init -q -b main", "add -A", "commit -q -m Change"].iter().for_each(|line| git(project, folder, line));
}
