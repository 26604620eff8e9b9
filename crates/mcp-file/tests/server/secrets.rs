//! A client sees the names in a file of secrets, and none of its values.

use frontagent_testkit::{McpClient, assert_has, assert_lacks};
use serde_json::json;

use crate::serve;

const ENV: &str = "# Payments\r\nTOKEN=\"hush one\"\r\nPORT=hush2\r\n";

#[test]
fn no_tool_shows_a_value() {
    let files =
        [(".env", ENV), ("conf/.npmrc", "_auth=hush"), ("conf/dev.pem", "hush"), ("shared.conf", "A=hush")];
    let (project, mut client) = serve(&files);
    project.link("alias.txt", ".env");
    project.link(".env.local", "shared.conf");
    assert_has(
        client.call("read_file", json!({ "path": ".env" })).text,
        "# Payments\r\nTOKEN=<hidden:TOKEN>",
    );
    assert_has(client.call("search_code", json!({ "query": "TOKEN" })).text, ".env:2:TOKEN=<hidden:TOKEN>");
    let encoded = client.call("read_file", json!({ "path": "conf/dev.pem", "encoding": "base64" }));
    assert_eq!(encoded.typed["content"], "PGhpZGRlbjp0ZXh0Pg==");

    let edit = |old| json!({ "path": ".env", "edits": [{ "oldText": old, "newText": "# Cards" }] });
    let snapshot = client.call("apply_patch", edit("# Payments")).typed["snapshotId"].take();
    let copy =
        project.path(".frontagent/snapshots/blobs").read_dir().unwrap().next().unwrap().unwrap().path();
    for (tool, arguments) in [
        ("read_file", json!({ "path": ".env", "offset": 12 })),
        ("read_file", json!({ "path": "alias.txt" })),
        ("read_file", json!({ "path": ".env.local" })),
        ("read_file", json!({ "path": copy })),
        ("search_code", json!({ "path": ".env", "pattern": ".", "contextLines": 5 })),
        ("search_code", json!({ "path": "conf", "pattern": "h.sh" })),
        ("search_code", json!({ "path": ".frontagent/snapshots/blobs", "query": "TOKEN" })),
        ("apply_patch", edit("TOKEN=wrong")),
        (
            "apply_patch",
            json!({ "path": copy, "edits": [{ "oldText": "TOKEN=x", "newText": "" }], "dryRun": true }),
        ),
        ("rollback", json!({ "snapshotId": snapshot, "dryRun": true })),
        ("move_file", json!({ "from": ".env", "to": "plain.txt" })),
        ("read_file", json!({ "path": "plain.txt" })),
    ] {
        let id = client.begin(tool, arguments);
        let result = client.finish(id);
        assert_lacks(format!("{}{}", result.text, result.typed), "hush");
    }
    let mut trusted = McpClient::start("mcp-file", &project, &["--show-secrets"]);
    assert_has(trusted.call("read_file", json!({ "path": ".env" })).text, "hush one");
}

#[test]
fn an_edit_or_a_rewrite_keeps_each_value_that_it_leaves() {
    let (project, mut client) = serve(&[(".env", ENV)]);
    let shown = client.call("read_file", json!({ "path": ".env" })).typed;
    let content = format!("NEW=1\r\n{}", shown["content"].as_str().unwrap());
    client.call(
        "create_file",
        json!({ "path": ".env", "content": content, "overwrite": true, "expectedHash": shown["hash"] }),
    );
    assert_eq!(project.read(".env"), format!("NEW=1\r\n{ENV}"));

    let edits = json!([{ "oldText": "TOKEN=<", "newText": "PAY_TOKEN=<" }, { "oldText": "<hidden:PORT>", "newText": "80" }]);
    client.call("apply_patch", json!({ "path": ".env", "edits": edits }));
    assert_eq!(project.read(".env"), "NEW=1\r\n# Payments\r\nPAY_TOKEN=\"hush one\"\r\nPORT=80\r\n");

    let stale = client.fail("create_file", json!({ "path": ".env", "content": content, "overwrite": true }));
    assert_has(stale.text, "<hidden:TOKEN> stands for no value");
    assert_has(project.read(".env"), "hush one");
}
