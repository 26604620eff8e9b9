use frontagent_testkit::{McpClient, Project, assert_has, assert_lacks};
use serde_json::json;

use crate::serve;

#[test]
fn no_path_leads_out_of_the_root() {
    let (project, mut client) = serve(&[("../app-twin/secret.txt", "secret"), ("src/a.ts", "")]);
    project.link("out", "../app-twin");
    project.link("leak.txt", "../app-twin/secret.txt");
    project.link("dangling.txt", "../app-twin/new.txt");
    let absolute = project.path("../app-twin/secret.txt").canonicalize().unwrap();
    let paths = [
        "../app-twin/secret.txt",
        "src/../../app-twin/secret.txt",
        "out/secret.txt",
        "out/new.txt",
        "leak.txt",
        "dangling.txt",
    ];
    for path in paths.into_iter().chain(absolute.to_str()) {
        client.fail("read_file", json!({ "path": path }));
        client.fail("create_file", json!({ "path": path, "content": "x", "overwrite": true }));
        client
            .fail("apply_patch", json!({ "path": path, "edits": [{ "oldText": "secret", "newText": "x" }] }));
    }
    assert_has(client.fail("list_directory", json!({ "path": "out" })).text, "outside the allowed folders");
    assert_lacks(client.call("list_directory", json!({ "recursive": true })).text, "secret");
    assert_eq!(client.call("search_code", json!({ "query": "secret" })).text, "No matches.");
    assert_eq!(project.read("../app-twin/secret.txt"), "secret");
    assert!(!project.has("../app-twin/new.txt"));
}

#[test]
fn a_root_may_be_a_link_and_there_may_be_several() {
    let project = Project::with(&[("a.txt", "first"), ("../other/b.txt", "second")]);
    project.link("../alias", "app");
    let mut client = McpClient::start("mcp-file", &project, &["../alias", "../other"]);
    assert_eq!(client.call("read_file", json!({ "path": "a.txt" })).typed["content"], "first");
    let found = client.call("search_code", json!({ "query": "second" })).typed;
    assert_eq!(
        client.call("read_file", json!({ "path": found["matches"][0]["path"] })).typed["content"],
        "second"
    );
}

#[test]
fn the_clients_own_roots_widen_nothing() {
    let project = Project::with(&[("../secret.txt", "secret")]);
    let mut client = McpClient::spawn("mcp-file", &project, &[], &[]);
    client.initialize("2025-06-18", json!({ "roots": { "listChanged": true } }));
    client.notify("notifications/roots/list_changed", json!({}));
    assert_has(
        client.fail("read_file", json!({ "path": "../secret.txt" })).text,
        "outside the allowed folders",
    );
}

#[test]
fn paths_may_be_typed_as_people_type_them() {
    let project = Project::with(&[("src/a.txt", "a")]);
    let home = project.root().parent().unwrap().display().to_string();
    let mut client = McpClient::start_with("mcp-file", &project, &["~/app"], &[("HOME", &home)]);
    for path in ["src\\a.txt", "~/app/src/a.txt", "./src//a.txt"] {
        assert_eq!(client.call("read_file", json!({ "path": path })).typed["path"], "src/a.txt");
    }
    // As when a desktop app starts it in `/`.
    let up = "../".repeat(project.root().iter().count());
    assert_has(McpClient::refusal("mcp-file", &project, &[&up], &[]), "Name the project's folder");
}
