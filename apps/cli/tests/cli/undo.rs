//! Taking a run back.

use std::os::unix::fs::PermissionsExt;

use frontagent_testkit::{Project, assert_has};

use crate::fixtures::*;

#[test]
fn undo_restores_every_byte_that_files_and_commands_changed() {
    let project = Project::with(&[
        ("a.ts", "\u{feff}export {}\r\n// no final break"),
        ("tool.sh", "true"),
        ("old/x.txt", "x"),
    ]);
    project.write("logo.png", [0x89, 0xff, 0x00]);
    project.link("alias", "a.ts");
    std::fs::set_permissions(project.path("tool.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    let before = project.contents();
    let steps = [
        write("a.ts", "export const a = 1"),
        write("new/deep/b.ts", "export {}"),
        command("echo x >> logo.png; echo >> a.ts; rm tool.sh alias; mv old moved; ln -s logo.png shortcut"),
        write("a.ts", "export const a = 2"),
    ];
    run_steps(&project, &steps).exits(0);
    assert_ne!(project.contents(), before);
    assert_has(project.frontagent(&["undo"]).exits(0).stdout, "Removed new/deep/b.ts");
    assert_eq!(project.contents(), before);
    assert_has(project.frontagent(&["undo"]).exits(2).stderr, "no run to undo");
}

#[test]
fn undo_steps_back_run_by_run_or_takes_an_id() {
    let project = Project::with(&[]);
    let ids = ["a", "b", "c"]
        .map(|name| run_steps(&project, &[write(name, "1")]).exits(0).report()["runId"].clone());
    let present = || ["a", "b", "c"].map(|name| project.has(name));
    project.frontagent(&["undo", ids[1].as_str().unwrap()]).exits(0);
    assert_eq!(present(), [true, false, true]);
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(present(), [true, false, false]);
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(present(), [false; 3]);
    assert_has(project.frontagent(&["undo", "nothing"]).exits(2).stderr, "no run nothing");
}

#[test]
fn the_users_later_work_is_kept_unless_they_force_it() {
    let project = Project::with(&[("a", "old"), ("b", "old")]);
    run_steps(&project, &[write("a", "new"), write("b", "new")]).exits(0);
    project.write("b", "mine");
    project.write("c", "mine");
    let texts = || ["a", "b", "c"].map(|name| project.read(name));
    assert_has(project.frontagent(&["undo"]).exits(1).stderr, "b changed after run");
    assert_eq!(texts(), ["new", "mine", "mine"]);
    project.frontagent(&["undo", "--force"]).exits(0);
    assert_eq!(texts(), ["old", "old", "mine"]);
}

#[test]
fn a_run_whose_disk_gave_out_is_undone_once_there_is_room() {
    let blobs = ".frontagent/snapshots/blobs";
    let giving_out = command(&format!("echo made > made; mv {blobs} ../blobs; touch {blobs}"));
    for steps in [vec![write("a", "new"), giving_out.clone()], vec![giving_out]] {
        let project = Project::with(&[("a", "old")]);
        run_steps(&project, &[write("earlier", "stays")]).exits(0);
        let before = project.contents();
        let report = run_steps(&project, &steps).exits(1).report();
        assert_has(report["error"].as_str().unwrap(), "snapshots");
        assert_eq!(report["changedFiles"].as_array().unwrap().len(), steps.len() - 1);

        std::fs::remove_file(project.path(blobs)).unwrap();
        std::fs::rename(project.path("../blobs"), project.path(blobs)).unwrap();
        project.frontagent(&["undo"]).exits(0);
        assert_eq!(project.contents(), before);
    }
}

#[test]
fn a_journal_from_a_newer_release_is_refused() {
    let project =
        Project::with(&[(".frontagent/runs/1/journal.jsonl", r#"{"type":"journal","version":99}"#)]);
    assert_has(project.frontagent(&["undo"]).exits(2).stderr, "newer FrontAgent");
}
