use std::os::unix::fs::PermissionsExt;

use frontagent_testkit::{McpClient, assert_has};
use serde_json::json;

use crate::serve;

#[test]
fn creates_folders_and_overwrites_only_when_told() {
    let (project, mut client) = serve(&[]);
    client.call("create_file", json!({ "path": "a/b/c.sh", "content": "1" }));
    std::fs::set_permissions(project.path("a/b/c.sh"), PermissionsExt::from_mode(0o750)).unwrap();
    assert_has(
        client.fail("create_file", json!({ "path": "a/b/c.sh", "content": "2" })).text,
        "set overwrite",
    );
    client.call("create_file", json!({ "path": "a/b/c.sh", "content": "3", "overwrite": true }));
    assert_eq!(project.read("a/b/c.sh"), "3");
    assert_eq!(project.path("a/b/c.sh").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_file_is_written_that_is_larger_than_the_usual_limit_of_a_message() {
    let ((project, mut client), content) = (serve(&[]), "x".repeat(17 << 20));
    client.call("create_file", json!({ "path": "large.txt", "content": content }));
    assert!(project.read("large.txt") == content);
}

#[test]
fn edits_that_multiply_the_text_are_refused() {
    for old in ["a", " a"] {
        let (project, mut client) = serve(&[("a.txt", "a\n")]);
        let edits = vec![json!({ "oldText": old, "newText": "a\n".repeat(500), "replaceAll": true }); 9];
        assert_has(
            client.fail("apply_patch", json!({ "path": "a.txt", "edits": edits })).text,
            "matches so often",
        );
        assert_eq!(project.read("a.txt"), "a\n");
    }
}

#[test]
fn each_kind_of_patch_keeps_what_it_does_not_name() {
    for patch in [
        json!({ "path": "a.txt", "edits": [{ "oldText": "two\n", "newText": "$$5 and $&\n" }] }),
        json!({ "path": "a.txt", "diff": "@@ -1,2 +1,2 @@\n one\n-two\n+$$5 and $&\n" }),
        json!({ "path": "a.txt", "patches": [{ "operation": "replace", "startLine": 2, "content": "$$5 and $&" }] }),
    ] {
        let (project, mut client) = serve(&[("a.txt", "\u{feff}one\r\ntwo\r\nthree")]);
        assert_has(client.call("apply_patch", patch).text, "+$$5 and $&");
        assert_eq!(project.read("a.txt"), "\u{feff}one\r\n$$5 and $&\r\nthree");
    }
}

#[test]
fn a_failed_dry_or_stale_patch_changes_nothing() {
    let (project, mut client) = serve(&[("a.txt", "a\nb\n")]);
    let hash = client.call("read_file", json!({ "path": "a.txt" })).typed["hash"].clone();
    project.write("a.txt", "a\nb\nb\n");
    let [first, ambiguous] = ["a", "b"].map(|old| json!({ "oldText": old, "newText": "x" }));
    assert_has(
        client.fail("apply_patch", json!({ "path": "a.txt", "edits": [first, ambiguous] })).text,
        "lines 2, 3",
    );
    let stale = json!({ "path": "a.txt", "edits": [first], "expectedHash": hash });
    assert_has(client.fail("apply_patch", stale).text, "changed since it was read");
    assert_has(
        client.call("apply_patch", json!({ "path": "a.txt", "edits": [first], "dryRun": true })).text,
        "+x",
    );
    assert_eq!(project.read("a.txt"), "a\nb\nb\n");
}

#[test]
fn twenty_edits_sent_at_once_to_two_servers_all_land() {
    let lines = |mark: &str| (0..20).map(|n| format!("{mark}{n};\n")).collect::<String>();
    let (project, client) = serve(&[("a.txt", &lines("old"))]);
    let edit = |n| json!({ "path": "a.txt", "edits": [{ "oldText": format!("old{n};"), "newText": format!("new{n};") }] });
    let mut clients = [client, McpClient::start("mcp-file", &project, &[])];
    let calls: Vec<_> = (0..20).map(|n| (n % 2, clients[n % 2].begin("apply_patch", edit(n)))).collect();
    calls.into_iter().for_each(|(server, id)| assert!(!clients[server].finish(id).is_error));
    assert_eq!(project.read("a.txt"), lines("new"));
}

#[test]
fn a_reader_sees_the_old_file_or_the_new_one_whole() {
    let versions = ["a", "b"].map(|letter| letter.repeat(300_000));
    let (project, mut client) = serve(&[("big.txt", &versions[0])]);
    std::thread::scope(|scope| {
        let versions = &versions;
        let writer = scope.spawn(move || {
            for content in versions.iter().cycle().take(10) {
                client
                    .call("create_file", json!({ "path": "big.txt", "content": content, "overwrite": true }));
            }
        });
        while !writer.is_finished() {
            assert!(versions.contains(&project.read("big.txt")));
        }
    });
}

#[test]
fn a_kill_leaves_the_old_file_or_the_new_one() {
    let versions = ["a", "b"].map(|letter| letter.repeat(300_000));
    let (project, _) = serve(&[("big.txt", &versions[0])]);
    for delay in 0..8 {
        let mut client = McpClient::start("mcp-file", &project, &["--guard", "off"]);
        for content in versions.iter().cycle().take(4) {
            client.begin("create_file", json!({ "path": "big.txt", "content": content, "overwrite": true }));
        }
        std::thread::sleep(std::time::Duration::from_millis(delay * 7));
        client.kill();
        assert!(versions.contains(&project.read("big.txt")));
    }
}

#[test]
fn a_read_only_file_stays() {
    let (project, mut client) = serve(&[("a.txt", "a")]);
    std::fs::set_permissions(project.path("a.txt"), PermissionsExt::from_mode(0o444)).unwrap();
    let overwrite = json!({ "path": "a.txt", "content": "b", "overwrite": true });
    assert_has(client.fail("create_file", overwrite).text, "read-only");
}

#[test]
fn a_diff_for_other_files_is_refused() {
    let (_project, mut client) = serve(&[("a.txt", "a\n")]);
    let diff = |name: &str| format!("--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-a\n+b\n");
    for (diff, cause) in
        [(diff("b.txt"), "is for b/b.txt"), (diff("a.txt") + &diff("b.txt"), "is for 2 files")]
    {
        assert_has(client.fail("apply_patch", json!({ "path": "a.txt", "diff": diff })).text, cause);
    }
    client.call("apply_patch", json!({ "path": "a.txt", "diff": diff("a.txt") }));
}
