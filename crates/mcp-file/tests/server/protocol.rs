use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use frontagent_testkit::{McpClient, Project, assert_has, binary, footprint, wait_until};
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

#[test]
fn a_client_that_reads_no_reply_is_made_to_wait_and_then_gets_them_all() {
    const CALLS: usize = 3_000;
    let project = Project::with(&[("a.txt", &"a line\n".repeat(4_000))]);
    let mut command = project.command(binary("mcp-file"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client }))
        .unwrap();
    writeln!(input, "{}", json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).unwrap();

    let sent = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let read = json!({ "name": "read_file", "arguments": { "path": "a.txt" } });
            for id in 1..=CALLS {
                writeln!(
                    input,
                    "{}",
                    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": read })
                )
                .unwrap();
                sent.store(id, Ordering::Relaxed);
            }
        });
        let mut last = 0;
        wait_until("the client can send no more", || {
            std::thread::sleep(Duration::from_secs(1));
            std::mem::replace(&mut last, sent.load(Ordering::Relaxed)) == last
        });
        let peak_mib = footprint(server.id()).peak_kib >> 10;
        let replies = BufReader::new(server.stdout.take().unwrap()).lines().take(CALLS + 1).count();
        assert!(last < CALLS / 2 && peak_mib < 150, "{last} calls were taken, in {peak_mib} MiB");
        assert_eq!(replies, CALLS + 1);
    });
    drop(input);
    server.wait().unwrap();
}
