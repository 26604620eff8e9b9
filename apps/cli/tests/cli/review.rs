//! `frontagent review`.

use frontagent_testkit::{Cli, Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::fixtures::*;

const VIEW: &str = "export function show(name: string) {\n  document.body.innerHTML = name\n}\n";

fn changed() -> Project {
    let project = library();
    project.write("src/old.ts", "export { gone } from './long-gone'\n");
    project.commit();
    project.write("src/view.ts", VIEW);
    project
}

fn claim(file: &str, line: i64, code: &str) -> Value {
    json!({ "file": file, "line": line, "code": code, "message": "A name can hold markup", "fix": "Use textContent", "category": "security", "severity": "error" })
}

fn real() -> Value {
    claim("src/view.ts", 2, "document.body.innerHTML = name")
}

pub fn opinion(findings: &[Value]) -> Reply {
    let scores = json!({ "quality": 7, "performance": 9, "accessibility": 8, "security": 2 });
    Reply::json(json!({ "findings": findings, "summary": "One hole.\n::error::forged", "scores": scores }))
}

fn review(project: &Project, model: &ScriptedModel) -> Cli {
    project.frontagent(&["review"]).model(model)
}

#[test]
fn a_real_finding_is_kept_and_invented_ones_are_dropped() {
    let claims = [
        claim("src/view.ts", 1, "+2|  document.body.innerHTML = name"),
        claim("src/invented.ts", 1, ""),
        claim("src/view.ts", 40, ""),
        claim("src/view.ts", 0, ""),
        claim("src/view.ts", 2, "eval(name)"),
        claim("../app/../outside.ts", 1, ""),
    ];
    let (project, model) = (changed(), ScriptedModel::new([("review", opinion(&claims))]));
    let found = review(&project, &model).args(&["--format", "json"]).exits(1).json();
    let mut kept = real();
    kept["code"] = json!("  document.body.innerHTML = name");
    assert_eq!((&found["findings"], found["dropped"].as_array().unwrap().len()), (&json!([kept]), 5));
    assert_eq!((&found["scores"]["security"], &found["diagnostics"]), (&json!(2), &json!([])));

    let shown = review(&project, &model).exits(1).stdout;
    [
        "src/view.ts:2",
        "Use textContent",
        "security 2/10",
        "there is no file src/invented.ts",
        "1 file: 1 error",
    ]
    .iter()
    .for_each(|line| assert_has(&shown, line));
    let annotated = review(&project, &model).args(&["--format", "github"]).exits(1).stdout;
    assert_has(&annotated, "::error file=src/view.ts,line=2,");
    assert_eq!(annotated.matches("::error").count(), 1);
    assert!(!project.has(".frontagent/runs"));
}

#[test]
fn the_guard_adds_what_the_change_broke_and_needs_no_model() {
    let project = changed();
    assert_has(project.frontagent(&["review"]).exits(3).stdout, "only by the guard");
    project.write("src/old.ts", "// Still broken\nexport { gone } from './long-gone'\n");
    project.write("src/lib/price.ts", "export const cost = 5\n");
    let found = project.frontagent(&["review", "--json"]).exits(1).json();
    assert_eq!(
        found["diagnostics"].as_array().unwrap().iter().map(|found| &found["file"]).collect::<Vec<_>>(),
        ["src/main.ts"]
    );
}

#[test]
fn a_branch_is_reviewed_from_where_it_parted_without_secrets_or_lockfiles() {
    let (project, model) = (changed(), ScriptedModel::new([("review", opinion(&[]))]));
    project.write(".env", "TOKEN=s3cr3t-9f8e7d6c5b4a\n");
    project.write("package-lock.json", "{}");
    project.git("switch -qc work && git add -A && git commit -qm Work && git switch -q main");
    project.write("src/theirs.ts", "export {}\n");
    project.git("add -A && git commit -qm Theirs && git switch -q work");
    assert_has(review(&project, &model).exits(0).stdout, "Nothing has changed");
    let found = review(&project, &model).args(&["main", "--json"]).exits(0).json();
    assert_eq!(found["unread"], json!([".env: it holds secrets", "package-lock.json: it is a lockfile"]));
    assert_has(model.prompt("review"), "+2|  document.body.innerHTML = name");
    ["s3cr3t", "theirs.ts"].iter().for_each(|text| assert_lacks(model.prompt("review"), text));
    assert_has(review(&project, &model).args(&["nowhere"]).exits(2).stderr, "can't compare with `nowhere`");
    assert_has(review(&library(), &model).exits(2).stderr, "needs a git repository");
}

#[test]
fn a_diff_larger_than_the_context_is_read_whole_in_parts() {
    let (project, model) = (changed(), ScriptedModel::new([("review", opinion(&[real()]))]));
    project.write(
        "src/long.ts",
        (0..1000).map(|line| format!("export const value{line} = {line}\n")).collect::<String>(),
    );
    let found = review(&project, &model).args(&["--json", "--context-tokens", "10000"]).exits(1).json();
    let prompts: Vec<_> = model.requests().iter().map(|request| request.prompt()).collect();
    assert_eq!((prompts.len() > 3, prompts.concat().matches("|export const value").count()), (true, 1000));
    assert_eq!(found["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn fix_makes_a_run_of_the_findings_that_were_kept() {
    let mended = VIEW.replace("innerHTML", "textContent");
    let findings = opinion(&[real(), claim("src/invented.ts", 1, "")]);
    let (project, model) = (
        changed(),
        ScriptedModel::new([("review", findings), ("plan", plan(&[write("src/view.ts", &mended)]))]),
    );
    project.write("src/view.ts", format!("{VIEW}export {{ gone }} from './invented'\n"));
    let before = project.contents();
    assert_has(
        review(&project, &model).args(&["--fix", "--yes"]).exits(0).stdout,
        "1 error from before the change",
    );
    assert_eq!(project.read("src/view.ts"), mended);
    assert_has(model.prompt("plan"), "src/view.ts:2: A name can hold markup Fix: Use textContent");
    assert_lacks(model.prompt("plan"), "src/invented.ts:1");
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.contents(), before);
}
