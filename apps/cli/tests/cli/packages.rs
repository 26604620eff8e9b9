//! Installing: four package managers, a registry that may lack a package, and a protected package.json.

use frontagent_testkit::{Project, Registry, Reply, ScriptedModel, assert_has};
use serde_json::json;

use crate::fixtures::*;

const LOUD: &str = "import { shout } from 'shout'\nexport const hello = shout('hello')";

fn bare() -> Project {
    Project::with(&[
        ("package.json", "{ \"name\": \"app\", \"type\": \"module\" }\n"),
        (".gitignore", "node_modules\n"),
    ])
}

#[test]
fn a_missing_package_is_healed_and_its_lockfile_is_undone_too() {
    let (project, registry) = (bare(), Registry::start());
    let before = project.contents();
    let model = ScriptedModel::new([
        ("plan", plan(&[create("hello.js", &["hello"])])),
        ("code", Reply::file(LOUD)),
        ("repair", Reply::file(LOUD)),
        ("heal", plan(&[command("npm install shout")])),
    ]);
    let finished = registry.serving(run(&project, &model)).exits(0);
    assert_eq!(model.labels(), ["plan", "code hello", "repair hello", "heal", "code hello"]);
    assert_has(model.prompt("heal"), "undeclared-package");
    assert_has(model.prompt("code"), "npm install shout");
    assert_eq!(finished.report()["changedFiles"], json!(["hello.js", "package-lock.json", "package.json"]));
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.contents(), before);
}

#[test]
fn each_package_manager_installs_and_runs_the_checks() {
    for (manager, lockfile) in
        [("npm", "package-lock.json"), ("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock"), ("bun", "bun.lock")]
    {
        let (project, registry) = (bare(), Registry::start());
        project.write(
            "package.json",
            r#"{ "name": "app", "type": "module", "scripts": { "build": "node hello.js" } }"#,
        );
        project.write("hello.js", "");
        let model =
            ScriptedModel::new([("plan", plan(&[command("npm install shout"), write("hello.js", LOUD)]))]);
        let finished = registry.serving(run(&project, &model)).args(&["--package-manager", manager]).exits(0);
        assert_eq!(finished.report()["changedFiles"].as_array().unwrap().len(), 3, "{manager}");
        assert!(project.has(lockfile), "{manager}");

        // From here on the lockfile says which it is.
        std::fs::remove_dir_all(project.path("node_modules")).unwrap();
        let finished = registry.serving(run_steps(&project, &[write("a.txt", "a")])).exits(0);
        assert_eq!(finished.check("build"), ("passed".to_owned(), format!("{manager} run build")));
    }
}

#[test]
fn a_package_that_the_registry_lacks_is_stopped_before_any_install() {
    let (project, registry) = (bare(), Registry::start());
    let before = project.contents();
    for line in ["npm i shout shuot", "npm i shout@9"] {
        assert_has(
            registry.serving(run_steps(&project, &[command(line)])).exits(2).stderr,
            "the registry has no package `sh",
        );
    }
    let model = ScriptedModel::new([("plan", plan(&[command("npm i shuot")]))]);
    registry.serving(run(&project, &model)).exits(1);
    assert_has(model.prompt("plan"), "the registry has no package `shuot`");

    let named =
        [write("package.json", r#"{ "dependencies": { "shuot": "^1.0.0" } }"#), command("npm install")];
    assert_has(registry.serving(run_steps(&project, &named)).exits(1).stderr, "no package `shuot@^1.0.0`");
    assert_eq!((project.contents(), registry.downloads()), (before, 0));
}

#[test]
fn a_package_that_was_only_written_into_package_json_is_installed() {
    let (project, registry) = (bare(), Registry::start());
    let steps =
        [write("hello.js", LOUD), write("package.json", r#"{ "dependencies": { "shout": "^1.0.0" } }"#)];
    registry.serving(run_steps(&project, &steps)).exits(0);
    assert!(project.has("node_modules/shout/index.js"));
}

#[test]
fn with_package_json_protected_the_lint_stops_and_prints_the_command() {
    let (project, registry) = (bare(), Registry::start());
    project.write("sdd.yaml", "modification_rules: { protected_files: [package.json] }");
    let before = project.contents();
    let model =
        ScriptedModel::new([("plan", plan(&[command("npm install shout"), write("hello.js", LOUD)]))]);
    assert_has(
        registry.serving(run(&project, &model)).exits(1).stderr,
        "run this yourself, then `frontagent resume`:\n  npm install shout",
    );
    assert_eq!((project.contents(), model.labels().len()), (before, 1));

    project.write("package.json", r#"{ "dependencies": { "shout": "1" } }"#);
    project.write("node_modules/shout/package.json", r#"{ "name": "shout", "version": "1.0.0" }"#);
    project.write("node_modules/shout/index.js", "export const shout = String");
    let finished = registry.serving(project.frontagent(&["resume", "-y", "--json"]).model(&model)).exits(0);
    assert_eq!(finished.report()["changedFiles"], json!(["hello.js"]));
}
