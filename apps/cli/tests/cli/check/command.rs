use std::process::Command;

use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::json;

use super::*;

fn git(project: &Project, line: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    assert!(git.args(line.split(' ')).current_dir(project.root()).output().unwrap().status.success());
}

#[test]
fn sarif_and_github_name_files_from_the_repositorys_root() {
    let project = Project::with(&[
        ("web/a, b%.ts", "\nimport './gone'"),
        ("web/ignored.ts", "("),
        (".gitignore", "ignored.ts"),
    ]);
    git(&project, "init -q");
    let check = |format| project.frontagent(&["-C", "web", "check", "--format", format]).exits(1);
    assert_eq!(
        check("github").stdout,
        "::error file=web/a%2C b%25.ts,line=2,col=9,title=unresolved-import::there is no file `./gone`%0Acreate it, or remove this line\n1 error in 1 file\n"
    );
    let sarif = check("sarif").json();
    assert_eq!(
        (&sarif["version"], &sarif["runs"][0]["tool"]["driver"]["rules"]),
        (&json!("2.1.0"), &json!([{ "id": "unresolved-import" }]))
    );
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "web/a%2C%20b%25.ts" }, "region": { "startLine": 2, "startColumn": 9 } })
    );
}

#[test]
fn since_checks_what_changed_and_what_depends_on_it() {
    let project = Project::with(&[
        (
            "sdd.yaml",
            "modification_rules: { protected_files: [kept.txt], require_approval: [{ pattern: api/*, reason: Ask first }] }",
        ),
        ("old.ts", "import './always-gone'"),
        ("price.ts", "export const price = 1"),
        ("total.ts", "export { price } from './price'"),
        ("kept.txt", "a"),
    ]);
    ["init -q", "add -A", "commit -qm first"].iter().for_each(|line| git(&project, line));
    let since = |revision| project.frontagent(&["check", "--since", revision]);
    assert_has(since("HEAD").exits(0).stdout, "0 files");
    project.write("price.ts", "export const cost = 1");
    let report = since("HEAD").exits(1).stdout;
    assert_has(&report, "total.ts:1");
    assert_lacks(&report, "old.ts");

    std::fs::remove_file(project.path("price.ts")).unwrap();
    project.write("kept.txt", "b");
    project.write("api/new.ts", "");
    let report = since("HEAD").exits(1).stdout;
    for part in ["there is no file `./price`", "sdd/protected", "sdd/needs-approval", "Ask first"] {
        assert_has(&report, part);
    }
    assert_lacks(project.frontagent(&["check"]).exits(1).stdout, "sdd/");
    assert_has(since("no-such-branch").exits(2).stderr, "no-such-branch");
}
