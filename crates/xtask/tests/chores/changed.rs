//! `cargo xtask test --changed`, on a scratch repository whose files have the paths of ours.

use std::process::Command;

use frontagent_testkit::{Project, assert_has, assert_lacks};

#[track_caller]
fn dry_run(repository: &Project, revision: &[&str], status: i32) -> String {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask.args(["test", "--dry-run", "--changed"]).args(revision);
    xtask.env("GIT_DIR", repository.path(".git")).env("GIT_WORK_TREE", repository.root());
    let output = xtask.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

#[test]
fn edited_new_moved_and_committed_files_each_call_for_their_tests() {
    let repository = Project::with(&[
        ("crates/documents/tests/a.rs", "// A"),
        ("crates/llm/tests/b.rs", "// B"),
        ("docs/c.md", "C"),
    ]);
    repository.commit();
    assert_has(dry_run(&repository, &[], 0), "Nothing has changed since HEAD");

    repository.write("crates/documents/tests/a.rs", "// Edited");
    repository.write("crates/sdd/tests/né w.rs", "// Untracked");
    repository.write("node_modules/ignored.js", "");
    repository.git("mv crates/llm/tests/b.rs docs/b.rs");
    let wanted = "Tests for this change: frontagent-documents, frontagent-llm, frontagent-sdd\n";
    let said = dry_run(&repository, &[], 0);
    assert_has(&said, wanted);
    assert_has(
        &said,
        "Left to the full `cargo xtask test`:\n    the repeats in Firefox and on PostgreSQL\n    the proof",
    );

    repository.git("switch -qc feature && git add -A && git commit -qm Change");
    assert_has(dry_run(&repository, &["HEAD~1"], 0), wanted);

    repository.git("switch -q main");
    repository.write("crates/rag/tests/theirs.rs", "");
    repository.git("add -A && git commit -qm Theirs && git switch -q feature");
    assert_lacks(dry_run(&repository, &["main"], 0), "frontagent-rag");
    assert_has(dry_run(&repository, &["absent"], 1), "can't tell what has changed since absent");
}
