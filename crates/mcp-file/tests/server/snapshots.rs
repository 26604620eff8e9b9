use frontagent_testkit::{McpClient, assert_has};
use serde_json::json;

use crate::serve;

#[test]
fn a_write_can_be_rolled_back_after_a_restart() {
    let (project, mut client) = serve(&[("a.txt", "old")]);
    let before = project.contents();
    let ids = ["a.txt", "new/deep/b.txt"].map(|path| {
        client.call("create_file", json!({ "path": path, "content": "new", "overwrite": true })).typed["snapshotId"].clone()
    });
    client.close();
    let mut client = McpClient::start("mcp-file", &project, &[]);
    for id in ids {
        client.call("rollback", json!({ "snapshotId": id }));
    }
    assert_eq!(project.contents(), before);
}

#[test]
fn a_later_edit_stops_a_rollback_and_a_forced_one_can_be_taken_back() {
    let (project, mut client) = serve(&[("a.txt", "old")]);
    let written =
        client.call("create_file", json!({ "path": "a.txt", "content": "new", "overwrite": true })).typed;
    project.write("a.txt", "mine");
    assert_has(
        client.fail("rollback", json!({ "snapshotId": written["snapshotId"] })).text,
        "a.txt changed since",
    );
    let forced = client.call("rollback", json!({ "snapshotId": written["snapshotId"], "force": true })).typed;
    assert_eq!(project.read("a.txt"), "old");
    client.call("rollback", json!({ "snapshotId": forced["snapshotId"] }));
    assert_eq!(project.read("a.txt"), "mine");
}

#[test]
fn a_checkpoint_covers_every_file_that_git_does_not_ignore() {
    let (project, mut client) =
        serve(&[(".gitignore", "dist\n.env\n"), (".env", "A=1"), ("a.txt", "a"), ("b.txt", "b")]);
    let before = project.contents();
    let checkpoint = client.call("checkpoint", json!({})).typed;
    for path in [".env", "a.txt", "new/c.txt", "dist/out.js"] {
        project.write(path, "changed");
    }
    std::fs::remove_file(project.path("b.txt")).unwrap();
    client.call("rollback", json!({ "snapshotId": checkpoint["snapshotId"] }));
    assert_eq!(project.contents(), before);
    assert!(project.has("dist/out.js"));
}

#[test]
fn an_unknown_snapshot_is_refused() {
    let (_project, mut client) = serve(&[]);
    for id in ["nothing", "../../a"] {
        assert_has(client.fail("rollback", json!({ "snapshotId": id })).text, id);
    }
}

#[test]
fn snapshots_are_listed_newest_first_and_by_file() {
    let (_project, mut client) = serve(&[]);
    assert_eq!(client.call("get_snapshots", json!({})).text, "No snapshots.");
    let ids = ["a.txt", "b.txt", "a.txt"].map(|path| {
        client.call("create_file", json!({ "path": path, "content": "", "overwrite": true })).typed["snapshotId"].take()
    });
    let mut listed = |arguments| -> Vec<_> {
        let snapshots = client.call("get_snapshots", arguments).typed["snapshots"].take();
        snapshots.as_array().unwrap().iter().map(|snapshot| snapshot["snapshotId"].clone()).collect()
    };
    assert_eq!(listed(json!({})), [2, 1, 0].map(|at| ids[at].clone()));
    assert_eq!(listed(json!({ "path": "a.txt" })), [2, 0].map(|at| ids[at].clone()));
}

#[test]
fn the_oldest_snapshots_go_when_their_room_is_full() {
    let (project, _) = serve(&[("kept.txt", "kept")]);
    let mut client = McpClient::start("mcp-file", &project, &["--snapshot-limit", "1"]);
    let before = project.contents();
    let checkpoint = client.call("checkpoint", json!({})).typed;
    let version = |n: usize| format!("{n:02}").repeat(100_000);
    let mut write = |n| json!({ "snapshotId": client.call("create_file", json!({ "path": "a.txt", "content": version(n), "overwrite": true })).typed["snapshotId"] });
    let snapshots: Vec<_> = (0..20).map(&mut write).collect();
    let blobs = project.path(".frontagent/snapshots/blobs").read_dir().unwrap();
    assert!(blobs.map(|blob| blob.unwrap().metadata().unwrap().len()).sum::<u64>() <= 1 << 20);
    assert_has(client.fail("rollback", snapshots[1].clone()).text, "pruned");
    client.call("rollback", snapshots[19].clone());
    assert_eq!(project.read("a.txt"), version(18));
    client.call("rollback", json!({ "snapshotId": checkpoint["snapshotId"] }));
    assert_eq!(project.contents(), before);
}

#[test]
fn a_checkpoint_is_not_fooled_by_old_times_or_new_ignore_rules() {
    let (project, mut client) =
        serve(&[(".gitignore", "dist\n"), ("dist/old.js", ""), ("a", "AAA"), ("b", "BBB")]);
    for name in ["a", "b"] {
        std::fs::File::open(project.path(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let before = project.contents();
    let checkpoint = client.call("checkpoint", json!({})).typed;
    std::fs::rename(project.path("b"), project.path("a")).unwrap();
    project.write(".gitignore", "logs\n");
    project.write("src/new.txt", "");
    client.call("rollback", json!({ "snapshotId": checkpoint["snapshotId"] }));
    assert_eq!(project.contents(), before);
    assert!(project.has("dist/old.js"));
}
