use frontagent_testkit::{McpClient, Project, assert_has, assert_lacks};
use serde_json::json;

use crate::serve;

#[test]
fn a_supported_revision_is_echoed() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let project = Project::with(&[]);
        let mut client = McpClient::spawn("mcp-file", &project, &[], &[]);
        assert_eq!(client.initialize(revision, json!({}))["protocolVersion"], revision);
        client.close();
    }
}

#[test]
fn schemas_are_plain() {
    let (_project, mut client) = serve(&[]);
    for tool in client.tools() {
        assert!(tool["inputSchema"]["properties"].is_object());
        assert!(tool["annotations"]["readOnlyHint"].is_boolean());
        for fancy in ["$ref", "$schema", "\"type\":[", "uint", "anyOf"] {
            assert_lacks(tool["inputSchema"].to_string(), fancy);
        }
    }
}

#[test]
fn numbers_and_arrays_may_come_as_text() {
    let (project, mut client) = serve(&[("a.txt", "one\ntwo\n")]);
    assert_eq!(
        client.call("read_file", json!({ "path": "a.txt", "startLine": "2" })).typed["content"],
        "two\n"
    );
    client.call("apply_patch", json!({ "path": "a.txt", "edits": r#"[{"oldText":"one","newText":"1"}]"# }));
    assert_eq!(project.read("a.txt"), "1\ntwo\n");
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
    assert_eq!(names, ["read_file", "list_directory", "search_code"]);
}
