//! Workspaces of several packages, from the top and from inside an app.

use std::os::unix::fs::symlink;

use frontagent_testkit::{
    Cli, Project, Registry, Reply, ScriptedModel, assert_has, assert_lacks, node_folder,
};
use serde_json::{Value, json};

use crate::fixtures::*;

const PRICE: &str = "export function price(item) {\n  return `${item.cost} dollars`\n}\n";

fn page(script: &str) -> String {
    let head = "<!doctype html><html lang=en><title>Shop</title><link rel=icon href=data:,>";
    format!("{head}<main><h1>Shop</h1></main><script type=module src=/{script}></script>")
}

/// `web` shows a price from `ui` on its second page, and `admin` uses nothing. The top's scripts would fail if they ran.
fn shop() -> Project {
    let top = json!({ "workspaces": ["apps/*", "packages/*"], "scripts": { "dev": "turbo dev", "build": "turbo build" } });
    let app = |name: &str, dependencies: Value| {
        json!({ "name": name, "type": "module", "scripts": { "dev": "vite" }, "dependencies": dependencies })
            .to_string()
    };
    let project = Project::with(&[
        ("package.json", &top.to_string()),
        ("frontagent.toml", "[app]\nwidths = [800]\n"),
        ("apps/admin/package.json", &app("admin", json!({ "vite": "*" }))),
        ("apps/admin/index.html", &page("main.js")),
        ("apps/admin/main.js", "document.querySelector('main').append('Orders')\n"),
        ("apps/web/package.json", &app("web", json!({ "vite": "*", "ui": "*" }))),
        ("apps/web/index.html", &page("main.js")),
        ("apps/web/main.js", "document.querySelector('main').append('Welcome')\n"),
        ("apps/web/cart.html", &page("cart.js")),
        (
            "apps/web/cart.js",
            "import { price } from 'ui'\ndocument.querySelector('main').append(price({ cost: 5 }))\n",
        ),
        ("packages/ui/package.json", r#"{ "name": "ui", "type": "module", "exports": "./price.js" }"#),
        ("packages/ui/price.js", PRICE),
    ]);
    project.commit();
    project.link_packages(".", &node_folder());
    symlink("../packages/ui", project.path("node_modules/ui")).unwrap();
    project
}

fn verify(project: &Project, folder: &str) -> Cli {
    project.frontagent(&["-C", folder, "verify", "--format", "json"])
}

fn check<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["checks"].as_array().unwrap().iter().find(|result| result["check"] == name).unwrap()
}

/// An approved run of `steps` in `apps/web`.
fn run_in_web(project: &Project, steps: &[Value]) -> Cli {
    project.write("../plan.json", json!({ "summary": "The change", "steps": steps }).to_string());
    project.frontagent(&["-C", "apps/web", "run", "--plan", "../../../plan.json", "--yes", "--json"])
}

#[test]
fn a_shared_package_that_throws_fails_in_the_app_that_uses_it_and_no_other_is_served() {
    let project = shop();
    project.write("packages/ui/price.js", PRICE.replace("item.cost", "item.sale.cost"));
    for (folder, file, package) in [
        (".", "packages/ui/price.js", json!("apps/web")),
        ("apps/admin", "../../packages/ui/price.js", json!("apps/web")),
        ("apps/web", "../../packages/ui/price.js", Value::Null),
    ] {
        let report = verify(&project, folder).exits(1).json();
        let problem = &check(&report, "browser")["problems"][0];
        assert_eq!(
            [&problem["package"], &problem["page"], &problem["file"], &problem["line"]],
            [&package, &json!("/cart.html"), &json!(file), &json!(2)],
            "{report:#}"
        );
        assert!(report["pages"].as_array().unwrap().iter().all(|page| page["package"] == package));
    }

    project.write("packages/ui/price.js", PRICE.replace("dollars", "euros"));
    let screen = project.frontagent(&["verify"]).exits(0).stdout;
    assert_has(&screen, "Changed /cart.html in apps/web");
    assert_lacks(&screen, "admin");
}

#[test]
fn a_package_that_is_used_through_its_build_is_built_on_both_sides_and_not_in_the_project() {
    let project = shop();
    let manifest = json!({ "name": "ui", "exports": "./dist/price.js", "scripts": { "build": "mkdir -p dist && cp price.js dist" } });
    project.write("packages/ui/package.json", manifest.to_string());
    project.write("packages/ui/.gitignore", "dist\n");
    project.git("add -A && git commit -qm Build");
    project.write("packages/ui/dist/price.js", PRICE);
    project.write("packages/ui/price.js", PRICE.replace("item.cost", "item.sale.cost"));
    let report = verify(&project, ".").args(&["--only", "browser"]).exits(1).json();
    assert_has(check(&report, "browser")["detail"].as_str().unwrap(), "reading 'cost'");
    assert_eq!(project.read("packages/ui/dist/price.js"), PRICE);
}

#[test]
fn each_app_has_its_own_settings_and_a_script_at_the_top_checks_what_no_package_does() {
    let project = shop();
    let top =
        json!({ "workspaces": ["apps/*", "packages/*"], "scripts": { "test": "! grep -rn TODO apps" } });
    project.write("package.json", top.to_string());
    project.write("apps/admin/frontagent.toml", "[app]\ndev = false\n");
    project.git("add -A && git commit -qm Settings");
    project.write("apps/admin/main.js", "// TODO\n");
    let report = verify(&project, "apps/admin").exits(1).json();
    assert_eq!(check(&report, "browser")["detail"], "frontagent.toml switches it off");
    assert_eq!(check(&report, "tests")["problems"][0]["file"], "main.js");
}

#[test]
fn from_the_top_a_model_sees_either_app_and_its_steps_are_tried_where_they_hold() {
    let project = shop();
    let opening = |path: &str| ("browser_navigate", json!({ "url": path }));
    let writes = ["admin", "web"].map(|app| {
        write(
            &format!("apps/{app}/main.js"),
            &format!("document.querySelector('main').append('New {app}')\n"),
        )
    });
    let model = ScriptedModel::new([
        ("plan", Reply::calls(&[opening("apps/web/cart.html"), opening("/"), opening("apps/admin")])),
        (
            "plan",
            submitting(json!({ "steps": writes, "acceptance": [{ "open": "/" }, { "expect": "New web" }] })),
        ),
    ]);
    let finished = run(&project, &model).exits(0);
    assert_eq!(finished.check("acceptance").0, "passed");
    assert_has(model.prompt("plan"), "apps/web/cart.html");
    let seen = model.last("plan").results();
    for (result, text) in seen.iter().zip(["5 dollars", "Welcome", "Orders"]) {
        assert_has(result, text);
    }
}

#[test]
fn inside_an_app_the_top_lockfile_and_a_sibling_are_committed_and_undone() {
    for (manager, lockfile) in
        [("pnpm", "pnpm-lock.yaml"), ("npm", "package-lock.json"), ("yarn", "yarn.lock"), ("bun", "bun.lock")]
    {
        let registry = Registry::start();
        let project = Project::with(&[
            ("package.json", r#"{ "private": true, "workspaces": ["apps/*", "ui"] }"#),
            ("apps/web/package.json", r#"{ "name": "web", "version": "1.0.0" }"#),
            ("ui/package.json", r#"{ "name": "ui", "version": "1.0.0" }"#),
            ("ui/price.js", PRICE),
        ]);
        if manager == "pnpm" {
            project.write("pnpm-workspace.yaml", "packages: [apps/*, ui]\n");
        }
        project.commit();
        project.write("ui/mine.js", "// The user's own\n");
        let steps = [
            command(&format!("{manager} add shout")),
            write("../../ui/price.js", "export const price = 1\n"),
        ];
        let run = |flags: &[&str]| {
            let run = run_in_web(&project, &steps).args(&["--package-manager", manager]).args(flags);
            registry.serving(run).exits(0)
        };

        run(&[]);
        project.frontagent(&["-C", "apps/web", "undo"]).exits(0);
        assert_eq!(project.git("status --short"), "?? ui/mine.js", "{manager}");

        run(&["--commit"]);
        let mut expected = ["apps/web/package.json", lockfile, "ui/price.js"];
        expected.sort_unstable();
        assert_eq!(project.git("show --name-only --format="), expected.join("\n"), "{manager}");
        assert_eq!(project.git("status --short"), "?? ui/mine.js", "{manager}");
    }
}

#[test]
fn an_install_for_one_package_and_a_dependency_on_a_sibling_both_work() {
    let registry = Registry::start();
    let project = Project::with(&[
        ("package.json", "{}"),
        ("pnpm-workspace.yaml", "packages: [apps/*, ui]\nlinkWorkspacePackages: true\n"),
        ("apps/web/package.json", r#"{ "name": "web" }"#),
        ("ui/package.json", r#"{ "name": "ui", "version": "1.0.0" }"#),
    ]);
    let manifest = r#"{ "name": "web", "dependencies": { "ui": "*" } }"#;
    registry
        .serving(run_in_web(&project, &[write("package.json", manifest), command("pnpm install")]))
        .exits(0);

    for line in
        ["npm i shout -w apps/web", "cd apps/web && npm install shout", "npm i shout --prefix apps/web"]
    {
        project.write("apps/web/package.json", manifest);
        let model = ScriptedModel::new([("plan", plan(&[command(line)]))]);
        registry.serving(run(&project, &model)).exits(0);
        assert_has(project.read("apps/web/package.json"), "shout");
        assert!(!project.has("apps/web/package-lock.json"), "{line}");
    }
    assert_eq!(project.read("package.json"), "{}");
    assert!(project.has("apps/web/node_modules/ui") && !project.has("package-lock.json"));
}

#[test]
fn a_siblings_spec_and_settings_hold_and_nothing_above_the_top_can_be_written() {
    let project = shop();
    project.write("packages/ui/sdd.yaml", "modification_rules: { protected_files: [price.js] }");
    for (path, refusal) in [
        ("../../packages/ui/price.js", "is protected"),
        ("../../../outside.js", "not a path inside"),
        ("../../apps/admin/frontagent.toml", "frontagent.toml"),
    ] {
        let before = project.git("status --short");
        let finished = run_in_web(&project, &[write(path, "# Changed\n")]).exits_with_any(&[1, 2]);
        assert_has(format!("{}{}", finished.stdout, finished.stderr), refusal);
        assert_eq!(project.git("status --short"), before);
    }
}

#[test]
fn a_run_that_takes_its_app_out_of_the_workspace_is_still_undone_whole() {
    let project = shop();
    let steps = [
        write("../../packages/ui/price.js", "export const price = String\n"),
        write("../../package.json", "{}\n"),
    ];
    run_in_web(&project, &steps).args(&["--no-verify"]).exits_with_any(&[0, 1]);
    assert_eq!(project.read("package.json"), "{}\n");
    project.frontagent(&["-C", "apps/web", "undo"]).exits(0);
    assert_eq!(project.git("status --short"), "");
}

#[test]
fn in_a_sandbox_a_run_inside_an_app_can_write_in_the_whole_workspace_but_not_in_git() {
    let project = shop();
    let line = "git log -1 --format=%s > ../../packages/ui/log.txt && ! touch ../../.git/planted";
    run_in_web(&project, &[command(line)]).args(&["--sandbox", "bwrap", "--no-verify"]).exits(0);
    assert_eq!(project.read("packages/ui/log.txt").trim(), project.git("log -1 --format=%s"));
}

#[test]
fn doctor_and_info_show_each_app_and_a_broken_install_is_told_before_any_request() {
    let project = shop();
    let model = ScriptedModel::new([]);
    let info = project.frontagent(&["info"]).model(&model).exits(0).stdout;
    assert_has(&info, "in a monorepo of 3 packages");
    assert_has(&info, "App apps/admin: vite 8; served by `npm run dev`");
    assert_has(&info, "App apps/web: ");

    std::fs::remove_file(project.path("node_modules/.bin")).unwrap();
    assert_has(run(&project, &model).exits(2).stderr, "`vite` is neither in node_modules/.bin nor on PATH");
    assert_eq!(model.labels(), [""; 0]);
    let doctor = project.frontagent(&["doctor"]).model(&model).exits(1).stdout;
    assert_has(&doctor, "Problem app: apps/web");
    assert_has(&doctor, "`npm run dev` can't start");
}
