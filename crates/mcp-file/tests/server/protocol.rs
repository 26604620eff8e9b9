use frontagent_testkit::{McpClient, Project, assert_has};
use serde_json::json;

use crate::serve;

#[test]
fn numbers_and_arrays_may_come_as_text() {
    let (project, mut client) = serve(&[("a.txt", "one\ntwo\n")]);
    assert_eq!(
        client.call("read_file", json!({ "path": "a.txt", "startLine": "2" })).typed["content"],
        "two\n"
    );
    client.call("apply_patch", json!({ "path": "a.txt", "edits": r#"[{"oldText":"one","newText":"1"}]"# }));
    client.call(
        "apply_patch",
        json!({ "path": "a.txt", "edits": { "oldText": "two", "newText": 2 }, "dryRun": "false" }),
    );
    assert_eq!(project.read("a.txt"), "1\n2\n");
    assert_eq!(client.call("read_file", json!({ "path": "a.txt", "endLine": 1.0 })).typed["content"], "1\n");
}

#[test]
fn a_wrong_argument_is_named() {
    let (_project, mut client) = serve(&[]);
    assert_has(client.fail("read_file", json!({ "file": "a" })).text, "unknown field `file`");
}

#[test]
fn read_only_offers_no_write() {
    let project = Project::with(&[]);
    let tools = McpClient::start("mcp-file", &project, &["--read-only"]).tools();
    let names: Vec<_> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(
        names,
        ["read_file", "list_directory", "search_code", "get_ast", "check_code", "get_snapshots"]
    );
}
