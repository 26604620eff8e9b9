//! The spec's protected paths and approvals.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};

use crate::fixtures::*;

fn guarded() -> Project {
    let spec = "modification_rules:
  protected_files: [package.json, .env]
  protected_directories: [src/lib]
  require_approval: [{ pattern: 'src/api/*', reason: Others rely on it }]";
    let project = library();
    for (path, text) in [("sdd.yaml", spec), (".gitignore", ".env\n"), (".env", "TOKEN=hunter2\n")] {
        project.write(path, text);
    }
    project.link("shortcut", "src/lib");
    project
}

#[test]
fn no_spelling_of_a_protected_path_is_written() {
    let project = guarded();
    let before = project.contents();
    for path in [
        "package.json",
        "./src/../package.json",
        "Package.JSON",
        "src\\lib\\price.ts",
        "src/lib/new.ts",
        "shortcut/price.ts",
        "sdd.yaml",
        ".git/hooks/pre-commit",
    ] {
        let finished = run_steps(&project, &[write(path, "{}")]).args(&["--approve", "**"]).exits(2);
        assert_has(finished.stderr, "is protected");
    }
    assert_eq!(project.contents(), before);
}

#[test]
fn a_model_that_insists_on_a_protected_file_fails() {
    let project = guarded();
    let before = project.contents();
    let model = ScriptedModel::new([("plan", plan(&[change("src/lib/price.ts")]))]);
    run(&project, &model).exits(1);
    assert_has(model.prompt("plan"), "src/lib/price.ts is protected by `src/lib`");
    assert_eq!(project.contents(), before);
}

#[test]
fn a_command_that_changes_a_protected_file_is_rolled_back() {
    let project = guarded();
    let before = project.contents();
    for line in
        ["echo '{}' > package.json; touch other", "echo A=1 >> .env", "mv src/lib src/old", "rm sdd.yaml"]
    {
        assert_has(run_steps(&project, &[command(line)]).exits(1).stderr, "was undone");
        assert_eq!(project.contents(), before, "{line}");
    }
}

#[test]
fn a_link_laid_during_the_run_leads_to_no_protected_file() {
    let project = guarded();
    run_steps(&project, &[command("ln -s src/lib later"), write("later/price.ts", "export const price = 0")])
        .exits(1);
    assert_eq!(project.read("src/lib/price.ts"), "export const price = 5\n");
}

#[test]
fn yes_does_not_grant_what_the_spec_wants_approved() {
    for step in [write("src/api/user.ts", "export {}"), command("mkdir src/api && echo > src/api/user.ts")] {
        let (project, steps) = (guarded(), [step]);
        assert_has(run_steps(&project, &steps).exits(1).stderr, "--approve 'src/api/user.ts'");
        assert!(!project.has("src/api"));
        run_steps(&project, &steps).args(&["--approve", "src/api/*"]).exits(0);
        assert!(project.has("src/api/user.ts"));
    }
}

#[test]
fn the_model_sees_the_spec_and_no_secret() {
    let project = guarded();
    project.write(".gitignore", "");
    let model =
        ScriptedModel::new([("plan", plan(&[create("src/a.ts", &[])])), ("code", Reply::file("export {}"))]);
    project.frontagent(&["run", "Read the token from .env", "--yes"]).model(&model).exits(0);
    for request in model.requests() {
        assert_has(request.prompt(), "Others rely on it");
        assert_lacks(request.prompt(), "hunter2");
    }
}
