//! What holds for all three MCP servers.

use frontagent_testkit::{McpClient, Project, assert_lacks, binary, node_folder};
use serde_json::{Value, json};

const SERVERS: [&str; 3] = ["mcp-file", "mcp-shell", "mcp-web"];

#[test]
fn every_revision_is_spoken() {
    let project = Project::with(&[]);
    for server in SERVERS {
        for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
            let mut client = McpClient::spawn(server, &project, &[], &[]);
            assert_eq!(client.initialize(revision, json!({}))["protocolVersion"], revision);
            client.close();
        }
        let mut client = McpClient::spawn(server, &project, &[], &[]);
        let found = client.stateless_request("server/discover", json!({}), json!({}));
        assert!(found["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")), "{found}");
        assert!(client.stateless_request("tools/list", json!({}), json!({}))["tools"][0].is_object());
        client.terminate();
    }
}

#[test]
fn tool_lists_are_plain_and_small() {
    let project = Project::with(&[]);
    for (server, most_bytes) in SERVERS.into_iter().zip([8_000, 4_000, 11_000]) {
        let tools = McpClient::start(server, &project, &[]).tools();
        assert!(json!({ "tools": tools }).to_string().len() <= most_bytes, "{server}");
        for tool in tools {
            let (schema, hints) = (&tool["inputSchema"], &tool["annotations"]);
            assert!(
                schema["properties"].as_object().unwrap().values().all(|one| one["type"].is_string()),
                "{tool}"
            );
            assert!(hints["readOnlyHint"].is_boolean() && hints["destructiveHint"].is_boolean());
            for fancy in ["$ref", "$schema", "\"type\":[", "uint", "anyOf", "oneOf", ":true", ":false"] {
                assert_lacks(schema.to_string(), fancy);
            }
        }
    }
}

#[test]
fn the_official_typescript_clients_call_every_tool() {
    for sdk in ["old", "new"] {
        let project = Project::with(&[]);
        let mut node = project.command("node");
        let ran = node
            .arg(node_folder().join("sdk-client.js"))
            .arg(binary("mcp-file").parent().unwrap())
            .arg(sdk)
            .output()
            .unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}

/// One round of twenty calls: the server's place in [`SERVERS`], the tool and its arguments.
fn round(number: usize) -> Vec<(usize, &'static str, Value)> {
    let (batch, next) = (format!("round{number}"), format!("export const a = {number}\n"));
    let in_terminal = number.is_multiple_of(5);
    vec![
        (0, "create_file", json!({ "path": "b.ts", "content": next, "batch": batch })),
        (
            0,
            "apply_patch",
            json!({ "path": "b.ts", "edits": [{ "oldText": "const", "newText": "let" }], "batch": batch }),
        ),
        (0, "read_file", json!({ "path": "b.ts" })),
        (0, "read_file", json!({ "path": "absent.ts" })),
        (0, "get_ast", json!({ "path": "b.ts" })),
        (0, "check_code", json!({ "path": "." })),
        (0, "search_code", json!({ "query": "let" })),
        (0, "list_directory", json!({ "recursive": true })),
        (0, "move_file", json!({ "from": "b.ts", "to": "c.ts", "batch": batch })),
        (0, "rollback", json!({ "snapshotId": batch })),
        (1, "run_command", json!({ "command": "echo hi" })),
        (1, "run_command", json!({ "command": "exit 1", "pty": in_terminal })),
        (1, "run_command", json!({ "command": "echo up; sleep 600", "waitFor": "up" })),
        (1, "read_output", json!({ "id": format!("c{}", number * 3 + 3) })),
        (1, "stop_command", json!({ "id": format!("c{}", number * 3 + 3) })),
        (1, "list_commands", json!({})),
        (2, "get_page_structure", json!({})),
        (2, "get_network_requests", json!({})),
        (2, "get_console_messages", json!({ "level": "error" })),
        match number % 10 {
            0 => (2, "browser_click", json!({ "selector": "button" })),
            5 => (2, "browser_evaluate", json!({ "expression": format!("console.log({number})") })),
            _ => (2, "get_interactive_elements", json!({})),
        },
    ]
}

#[test]
fn ten_thousand_mixed_calls_leave_memory_descriptors_and_processes_flat() {
    let project = Project::with(&[("a.ts", "export {}\n")]);
    let flags: [&[&str]; 3] = [&[], &["--approval", "client"], &[]];
    let mut clients = [0, 1, 2].map(|at| McpClient::start(SERVERS[at], &project, flags[at]));
    clients[2].call(
        "browser_navigate",
        json!({ "url": "data:text/html,<button onclick=this.textContent++>0</button>" }),
    );
    let mut run = |rounds: std::ops::Range<usize>| {
        for (server, tool, arguments) in rounds.flat_map(round) {
            let must_fail = arguments["path"] == "absent.ts" || arguments["command"] == "exit 1";
            if must_fail {
                clients[server].fail(tool, arguments)
            } else {
                clients[server].call(tool, arguments)
            };
        }
        clients.each_ref().map(McpClient::footprint)
    };
    for (warm, end) in run(0..100).into_iter().zip(run(100..500)) {
        // A browser starts and ends helpers of its own, and a socket or a pipe may be about to close.
        let is_flat = end.memory_kib <= warm.memory_kib + 3_000 && end.descriptors <= warm.descriptors + 2;
        assert!(is_flat && end.descendants <= warm.descendants + 2, "{warm:?} became {end:?}");
    }
}
