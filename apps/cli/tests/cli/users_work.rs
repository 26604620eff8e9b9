//! People go on editing while a run works, and commands change more than source files.

use std::fs::File;

use frontagent_testkit::{Cli, Project, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use crate::fixtures::*;

/// Waits for the test, the first time that it runs.
const PAUSE: &str = "(test -e ../go || touch ../waiting; until test -e ../go; do sleep 0.02; done)";

fn with_build(script: &str) -> Project {
    let project = library();
    project.write("package.json", json!({ "scripts": { "build": script } }).to_string());
    project.write("sdd.yaml", "code_quality: { max_file_lines: 100 }\n");
    project.commit();
    project
}

fn saving_meanwhile(project: &Project, run: Cli, files: &[(&str, &str)], status: i32) -> Value {
    let running = run.start();
    wait_until("it waits", || project.has("../waiting"));
    for (path, text) in files {
        project.write(path, text);
    }
    project.write("../go", "");
    Value::from(running.exits(status).events())
}

/// A file that takes no room on the disk.
fn sparse_file(project: &Project, path: &str, mebibytes: u64) {
    File::create(project.path(path)).unwrap().set_len(mebibytes << 20).unwrap();
}

#[test]
fn what_the_user_saves_during_a_check_is_neither_undone_nor_committed() {
    let project = with_build(&format!("test ! -e new.txt || (touch routeTree.gen.ts; {PAUSE})"));
    let saved = [
        ("src/main.ts", "// Mine\n"),
        ("notes/todo.md", "Mine"),
        ("sdd.yaml", "a: 1"),
        ("yarn.lock", "Mine"),
    ];
    let run = run_steps(&project, &[write("new.txt", "Ours")]).args(&["--commit"]);
    assert_has(saving_meanwhile(&project, run, &saved, 0).to_string(), "taken for your own work");
    assert_eq!(project.git("show --name-only --format="), "new.txt\nrouteTree.gen.ts");
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(saved.map(|(path, _)| project.read(path)), saved.map(|(_, text)| text));
    assert!(!project.has("new.txt") && !project.has("routeTree.gen.ts"));
}

#[test]
fn a_save_to_a_file_that_the_run_goes_on_to_change_stays_out_of_the_commit() {
    // The install comes before the run's steps.
    let project = with_build("true");
    project.write("package.json", json!({ "dependencies": { "absent": "1" } }).to_string());
    project.write_program("../pause", PAUSE);
    project.write(".frontagent/lessons.md", "- install: `../pause`");
    let lines = "top\n1\n2\n3\n4\n5\n6\n7\n8\nbottom\n";
    project.write("long.txt", lines);
    project.git("add long.txt package.json && git commit -qm Long");
    let run = run_steps(&project, &[command("sed -i s/bottom/ours/ long.txt")]).args(&["--commit"]);
    saving_meanwhile(&project, run, &[("long.txt", &lines.replace("top", "mine"))], 0);
    assert_eq!(project.git("show HEAD:long.txt") + "\n", lines.replace("bottom", "ours"));
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.read("long.txt"), lines.replace("top", "mine"));
}

#[test]
fn a_save_during_the_dev_server_or_a_hook_is_the_users_too() {
    let served = site(json!({ "dev": format!("test ! -e new.txt || {PAUSE}; node serve.js 0") }));
    let hooked = with_build("true");
    hooked.write_program(".git/hooks/pre-commit", PAUSE);
    for (project, flags) in [(served, &[][..]), (hooked, &["--commit"])] {
        saving_meanwhile(
            &project,
            run_steps(&project, &[write("new.txt", "Ours")]).args(flags),
            &[("a.md", "Mine")],
            0,
        );
        project.frontagent(&["undo"]).exits(0);
        assert_eq!((project.has("a.md"), project.has("new.txt")), (true, false));
    }
}

#[test]
fn a_save_during_a_command_comes_back_with_redo_or_has_a_copy() {
    let project = with_build("true");
    saving_meanwhile(&project, run_steps(&project, &[command(PAUSE)]), &[("note.md", "Mine")], 0);
    assert_has(project.frontagent(&["undo"]).exits(0).stdout, "`frontagent redo` takes that back");
    assert_has(project.frontagent(&["redo"]).exits(0).stdout, "Restored note.md");
    assert_eq!(project.read("note.md"), "Mine");

    let project = with_build("true");
    let saved = [("sdd.yaml", "a: 1"), ("src/main.ts", "// Mine")];
    let events = saving_meanwhile(&project, run_steps(&project, &[command(PAUSE)]), &saved, 1).to_string();
    let folder = events.split("left them are in ").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(saved.map(|(path, _)| project.read(&format!("{folder}/{path}"))), saved.map(|(_, text)| text));
}

#[test]
fn redo_takes_undos_back_in_order_and_overwrites_nothing_without_a_copy() {
    let project = Project::with(&[("a", "0")]);
    assert_has(project.frontagent(&["redo"]).exits(2).stderr, "no undo to take back");
    for text in ["1", "2"] {
        run_steps(&project, &[write("a", text)]).exits(0);
    }
    project.write("a", "mine");
    for (line, text) in
        [(&["undo", "--force"][..], "1"), (&["undo"], "0"), (&["redo"], "1"), (&["redo"], "mine")]
    {
        project.frontagent(line).exits(0);
        assert_eq!(project.read("a"), text, "{line:?}");
    }
    assert_lacks(project.frontagent(&["runs"]).exits(0).stdout, "undone");

    project.frontagent(&["undo", "--force"]).exits(0);
    project.write("a", "later");
    assert_has(project.frontagent(&["redo"]).exits(1).stderr, "nothing was redone: a changed");
    let told = project.frontagent(&["redo", "--force"]).exits(0).stderr;
    let folder = told.split_whitespace().last().unwrap();
    assert_eq!([project.read("a"), project.read(&format!("{folder}/a"))], ["mine", "later"]);
}

#[test]
fn large_assets_push_out_no_runs_record_and_those_in_git_are_not_copied() {
    for is_committed in [false, true] {
        let project = library();
        run_steps(&project, &[write("earlier.txt", "Ours")]).exits(0);
        for (name, mebibytes) in [("a.bin", 160), ("b.bin", 161), ("c.bin", 162)] {
            sparse_file(&project, name, if is_committed { mebibytes / 40 } else { mebibytes });
        }
        if is_committed {
            project.commit();
        }
        run_steps(&project, &[write("src/main.ts", "export {}"), command("touch made")]).exits(0);
        let copies = project.path(".frontagent/snapshots/blobs").read_dir().unwrap();
        let copied: u64 = copies.map(|copy| copy.unwrap().metadata().unwrap().len()).sum();
        assert_eq!(copied < 1_000, is_committed);
        project.frontagent(&["undo"]).exits(0);
        project.frontagent(&["undo"]).exits(0);
        assert_eq!((project.read("src/main.ts").as_str(), project.has("earlier.txt")), (MAIN, false));
    }
}

#[test]
fn a_large_or_ignored_file_comes_back_and_one_that_cannot_is_named() {
    let project = Project::with(&[(".gitignore", ".npmrc\n"), (".npmrc", "mine")]);
    sparse_file(&project, "clip.mp4", 100);
    sparse_file(&project, "film.mp4", 2_000);
    let run = run_steps(&project, &[command("rm film.mp4; echo x | tee clip.mp4 .npmrc")]).exits(0);
    assert_has(run.events_of("notice")[0].to_string(), "`undo` can't put it back: film.mp4");
    assert_eq!(run.report()["changedFiles"], json!([".npmrc", "clip.mp4", "film.mp4"]));
    let undone = project.frontagent(&["undo"]).exits(1);
    assert_has(
        undone.stderr,
        "only partly undone. There is no copy of these, so they stay as they are: film.mp4",
    );
    assert_lacks(undone.stdout, "Undone");
    assert_eq!(
        (project.path("clip.mp4").metadata().unwrap().len(), project.read(".npmrc")),
        (100 << 20, "mine".into())
    );
}

#[test]
fn what_the_user_deletes_after_a_crash_stays_deleted() {
    let in_a_step = (command(&format!("rm -f src/main.ts; {PAUSE}")), "true");
    for (step, build) in [in_a_step, (write("a.txt", "a"), PAUSE)] {
        let project = with_build(build);
        project.write("src/old/a.ts", "");
        let running = run_steps(&project, &[step]).start();
        wait_until("it waits", || project.has("../waiting"));
        running.kill();
        wait_until("its servers have ended", || project.processes().is_empty());
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::remove_dir_all(project.path("src/old")).unwrap();
        std::fs::remove_file(project.path("sdd.yaml")).unwrap();
        project.write("../go", "");
        project.frontagent(&["resume", "--yes"]).exits(0);
        project.frontagent(&["undo"]).exits(0);
        assert_eq!(
            ["src/old", "sdd.yaml", "src/main.ts"].map(|path| project.has(path)),
            [false, false, true]
        );
    }
}

#[test]
fn deleted_logs_and_an_inner_repositorys_history_are_named() {
    let project = with_build("true");
    project.write(".gitignore", "logs\ndist\n");
    for path in ["logs/diary.md", "dist/app.js", "vendor/.git/HEAD", "vendor/a.txt"] {
        project.write(path, "Mine");
    }
    let finished = run_steps(&project, &[command("rm -r logs dist vendor")]).exits(1);
    assert_has(finished.stdout, "can't put it back: logs, vendor/.git");
    project.frontagent(&["undo"]).exits(1);
    assert_eq!(project.read("vendor/a.txt"), "Mine");
}

#[test]
fn a_folder_in_a_deleted_files_place_stays_and_the_rest_is_undone_and_redone() {
    let project = library();
    project.write("b.txt", "Old");
    run_steps(&project, &[write("a.txt", "Ours"), command("rm b.txt")]).exits(0);
    project.write("a.txt", "Mine");
    project.write("b.txt/inner", "Mine too");
    let undone = project.frontagent(&["undo", "--force"]).exits(1);
    assert_has(undone.stdout + &undone.stderr, "b.txt");
    project.frontagent(&["redo"]).exits(0);
    assert_eq!([project.read("a.txt"), project.read("b.txt/inner")], ["Mine", "Mine too"]);
}
