//! Checkpoints in a git repository, and of what git ignores.

use frontagent_testkit::{McpClient, Project, assert_has};
use serde_json::{Value, json};

use crate::serve;

fn sh(project: &Project, script: &str) {
    assert!(project.command("sh").args(["-ec", script]).status().unwrap().success(), "{script}");
}

fn copies(project: &Project) -> usize {
    project.path(".frontagent/snapshots/blobs").read_dir().map_or(0, Iterator::count)
}

fn checkpoint(client: &mut McpClient) -> Value {
    json!({ "snapshotId": client.call("checkpoint", json!({})).typed["snapshotId"] })
}

#[test]
fn what_git_holds_is_not_copied_and_still_comes_back_byte_for_byte() {
    for format in ["sha1", "sha256"] {
        let names =
            ["app/a", "app/b c\"é", "app/deep/er/d", "app/private", "app/hidden", "app/dirty", "app/gone"];
        let project = Project::with(&names.map(|name| (name, name)));
        project.write(".gitattributes", "* text=auto\n");
        project.write("app/crlf", "one\r\ntwo\r\n");
        project.write_program("app/tool", "true");
        project.link("app/link", "a");
        project.git(&format!("init -q --object-format={format}"));
        project.commit();
        project.git("update-index --assume-unchanged app/hidden");
        sh(
            &project,
            "cd app; chmod 600 private; echo mine | tee hidden dirty; rm gone; mkdir empty; touch a",
        );
        let contents = || Project::contents_of(&project.path("app"));
        let before = contents();

        let taken = checkpoint(&mut McpClient::start("mcp-file", &project, &["app"]));
        assert_eq!(project.path("app/.frontagent/snapshots/blobs").read_dir().unwrap().count(), 2);
        sh(&project, "cd app; rm -r ./*; echo back > gone; mkdir ../other; ln -s ../other deep");
        project.git("add -A && git commit -qm Later");
        McpClient::start("mcp-file", &project, &["app"]).call("rollback", taken);
        assert_eq!(contents(), before);
    }
}

#[test]
fn a_recorded_change_outlives_the_repository() {
    let (project, mut client) = serve(&[("a", "committed"), ("b", "committed too")]);
    project.commit();
    let since = checkpoint(&mut client)["snapshotId"].take();
    project.write("a", "changed");
    let recorded = client.call("checkpoint", json!({ "since": since })).typed;
    sh(&project, "rm -rf .git b");
    assert_eq!(client.call("checkpoint", json!({ "since": since })).typed["unrestorable"], json!(["a", "b"]));
    client.call("rollback", json!({ "snapshotId": recorded["snapshotId"] }));
    assert_eq!(project.read("a"), "committed");
}

#[test]
fn no_program_of_the_repositorys_config_runs() {
    let (project, mut client) = serve(&[("a", "a"), (".gitattributes", "* filter=own\n")]);
    project.commit();
    for setting in ["core.fsmonitor", "filter.own.clean", "filter.own.smudge"] {
        project.git(&format!("config {setting} 'touch ../ran; cat'"));
    }
    project.write("a", "a");
    let taken = checkpoint(&mut client);
    project.write("a", "b");
    client.call("rollback", taken);
    assert_eq!((project.read("a").as_str(), project.has("../ran")), ("a", false));
}

#[test]
fn ignored_files_that_a_person_made_come_back_and_output_is_left_alone() {
    let (project, mut client) = serve(&[
        (".gitignore", ".npmrc\n*.local.json\ncerts\nbuild\n*.log\ndata\n"),
        (".npmrc", "token"),
        ("src/a.local.json", "{}"),
        ("certs/dev.crt", "certificate"),
        ("build/out.js", "output"),
    ]);
    for number in 0..1_100 {
        project.write(&format!("data/{number}"), number.to_string());
    }
    let taken = checkpoint(&mut client);
    assert_eq!(copies(&project), 4);
    sh(&project, "echo x | tee .npmrc b.local.json build/out.js debug.log; rm -r certs data src");
    let partial = client.fail("rollback", taken);
    assert_has(partial.text, "can't be put back, for want of a copy: data");
    assert_eq!(
        [".npmrc", "src/a.local.json", "certs/dev.crt"].map(|path| project.read(path)),
        ["token", "{}", "certificate"]
    );
    assert_eq!(["b.local.json", "debug.log"].map(|path| project.has(path)), [false, true]);
    assert_eq!(project.read("build/out.js"), "x\n");
}

#[test]
fn a_checkpoint_of_format_1_takes_no_ignored_file_for_a_new_one() {
    let (project, mut client) = serve(&[(".gitignore", ".npmrc\n.env\n"), (".npmrc", "token"), ("new", "")]);
    let written =
        client.call("create_file", json!({ "path": ".gitignore", "content": "", "overwrite": true })).typed;
    let log =
        project.read(&format!(".frontagent/snapshots/{}.jsonl", written["snapshotId"].as_str().unwrap()));
    let record = log.lines().nth(1).unwrap();
    project
        .write(".frontagent/snapshots/old.jsonl", format!("{{\"version\":1,\"checkpoint\":true}}\n{record}"));
    project.write(".env", "new");
    client.call("rollback", json!({ "snapshotId": "old" }));
    assert_eq!([".npmrc", "new", ".env"].map(|path| project.has(path)), [true, false, false]);
}

#[test]
fn the_snapshots_of_a_run_stay_whatever_the_room_until_its_journal_goes() {
    let project =
        Project::with(&[(".frontagent/runs/first/journal.jsonl", "{}"), (".frontagent/locks/live", "")]);
    let mut client = McpClient::start("mcp-file", &project, &["--snapshot-limit", "1"]);
    let mut write = |path: &str, batch: Option<&str>| {
        project.write(path, path.repeat(600_000 / path.len()));
        client.call("create_file", json!({ "path": path, "content": "", "overwrite": true, "batch": batch }));
    };
    for batch in ["first", "first_undo-0", "live", "nobodys"] {
        write(batch, Some(batch));
    }
    let is_kept = |id: &str| project.has(&format!(".frontagent/snapshots/{id}.jsonl"));
    write("a", None);
    assert_eq!(["first", "first_undo-0", "live", "nobodys"].map(is_kept), [true, true, true, false]);
    std::fs::remove_dir_all(project.path(".frontagent/runs/first")).unwrap();
    write("b", None);
    assert_eq!(["first", "live"].map(is_kept), [false, true]);
    client.call("rollback", json!({ "snapshotId": "live" }));
    assert_eq!(project.read("live").len(), 600_000);
}
