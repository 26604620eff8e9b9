use frontagent_testkit::assert_has;
use serde_json::json;

use crate::serve;

#[test]
fn a_move_replaces_a_file_only_when_told() {
    let (project, mut client) = serve(&[("a.txt", "a"), ("b.txt", "b"), ("dir/c.txt", "c")]);
    let before = project.contents();
    for (from, to, cause) in [
        ("a.txt", "b.txt", "Set overwrite"),
        ("a.txt", "dir", "is a folder"),
        ("a.txt", "new/", "names a folder"),
        ("dir", "dir/inner", "inside it"),
        ("A.txt", "c.txt", "Did you mean a.txt?"),
        ("a.txt", ".git/hooks/pre-commit", "git's own"),
    ] {
        assert_has(client.fail("move_file", json!({ "from": from, "to": to })).text, cause);
    }
    let stale = json!({ "from": "a.txt", "to": "c.txt", "expectedHash": "0" });
    assert_has(client.fail("move_file", stale).text, "changed since");
    let moved = client.call("move_file", json!({ "from": "a.txt", "to": "b.txt", "overwrite": true })).typed;
    assert!(!project.has("a.txt") && project.read("b.txt") == "a");
    client.call("rollback", json!({ "snapshotId": moved["snapshotId"] }));
    assert_eq!(project.contents(), before);
}

#[test]
fn folders_and_links_are_moved_and_deleted_whole_and_come_back() {
    let (project, mut client) =
        serve(&[("dir/deep/a.txt", "a"), ("kept/b.txt", "b"), ("../outside/c.txt", "c")]);
    project.write_program("dir/run", "");
    project.link("dir/out", "../../outside");
    project.link("alias", "kept");
    std::fs::set_permissions(project.path("dir"), std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .unwrap();
    let before = project.contents();
    assert_has(client.fail("delete_file", json!({ "path": "dir" })).text, "Set recursive");
    for path in [".", ".frontagent"] {
        client.fail("delete_file", json!({ "path": path, "recursive": true }));
    }
    for (tool, arguments, gone) in [
        ("move_file", json!({ "from": "dir/", "to": "new/place" }), "dir"),
        ("delete_file", json!({ "path": "dir", "recursive": true }), "dir"),
        ("move_file", json!({ "from": "alias", "to": "other" }), "alias"),
        ("delete_file", json!({ "path": "alias" }), "alias"),
    ] {
        let id = client.call(tool, arguments).typed["snapshotId"].take();
        assert!(!project.has(gone) && project.has("kept/b.txt") && project.has("../outside/c.txt"));
        client.call("rollback", json!({ "snapshotId": id }));
        assert_eq!(project.contents(), before);
    }
}
