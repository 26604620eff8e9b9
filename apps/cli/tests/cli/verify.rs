//! The project's own checks, the browser, and healing.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

const WORKS: &str = "document.body.append('Welcome')";

#[test]
fn a_type_error_and_then_an_exception_seen_only_in_the_browser_are_healed() {
    let project = Project::shop();
    let footer = |body: &str| Reply::file(&format!("export function Footer() {{\n  {body}\n}}"));
    let app = format!("import {{ Footer }} from './components/Footer'\n{}", project.read("src/App.tsx"));
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/components/Footer.tsx", &["Footer"]), change("src/App.tsx")])),
        ("heal", plan(&[change("src/components/Footer.tsx")])),
        ("code app", Reply::file(&app.replace("</main>", "</main>\n      <Footer />"))),
        ("code footer", footer("const year: number = 'now'\n  return <footer>{year}</footer>")),
        ("code heal1-footer", footer("return <footer>{JSON.parse('null').year}</footer>")),
        ("code heal2-footer", footer("return <footer>Since 1984</footer>")),
    ]);
    let finished = project.frontagent(&["run", "Add a footer", "--yes"]).model(&model).exits(0);

    assert_has(model.prompt("code heal1"), "src/components/Footer.tsx(2,9): error TS2322");
    assert_has(
        model.prompt("code heal2"),
        "Cannot read properties of null (reading 'year') (in src/components/Footer.tsx:2)",
    );
    for reported in [
        "+      <Footer />",
        "Passed type check: npm run typecheck",
        "Passed build: npm run build",
        "no console error",
        "Since 1984",
        "Not checked tests",
        "Tokens 700 in, 70 out, 7 requests",
    ] {
        assert_has(&finished.stdout, reported);
    }
    let screenshot =
        finished.stdout.lines().find_map(|line| line.trim().strip_prefix("Screenshot ")).unwrap();
    assert!(std::fs::read(project.path(screenshot)).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn an_unfixable_task_exits_1_after_the_attempts_allowed() {
    let project = site(json!({}));
    let model = ScriptedModel::new([
        ("plan", plan(&[write("app.js", "document.body.append('a'); null.a")])),
        ("heal", plan(&[write("app.js", "document.body.append('b'); null.a")])),
    ]);
    let finished = run(&project, &model).args(&["--max-recovery-attempts", "2"]).exits(1);
    assert_eq!(model.labels(), ["plan", "heal", "heal"]);
    assert_has(model.prompt("heal"), "The last fix did not help");
    assert_eq!(
        (finished.report()["status"].as_str(), &*finished.check("browser").0),
        (Some("failed"), "failed")
    );
    assert_has(finished.stderr, "after 2 of 2 recovery attempts");
}

#[test]
fn a_blank_page_or_a_failed_request_is_a_failure() {
    for (script, seen) in [
        ("document.title = 'Shop'", "The page is blank"),
        (&format!("{WORKS}; fetch('/api')"), "Failed to load /api (404)"),
    ] {
        assert_has(run_steps(&site(json!({})), &[write("app.js", script)]).exits(1).check("browser").1, seen);
    }
}

#[test]
fn errors_from_before_the_run_are_reported_and_not_held_against_it() {
    let project = site(json!({ "typecheck": "echo 'old.ts(1,1): error TS1: old'; exit 1" }));
    project.write("app.js", "document.body.append('Hello'); console.error('old')");
    let finished =
        run_steps(&project, &[write("app.js", &format!("{WORKS}; console.error('old')"))]).exits(0);
    assert_eq!(finished.check("types").0, "failed_before");
    assert_has(finished.check("browser").1, "1 console error from before the change");
}

#[test]
fn a_failed_build_goes_back_to_the_model_with_its_output() {
    let project = library();
    project.write("package.json", r#"{ "scripts": { "build": "node build.js" } }"#);
    project.write("build.js", "");
    let model = ScriptedModel::new([
        ("plan", plan(&[write("build.js", "throw new Error('no ' + 'entry')")])),
        ("heal", plan(&[write("build.js", "// Nothing to build")])),
    ]);
    assert_eq!(run(&project, &model).exits(0).check("build").0, "passed");
    assert_has(model.prompt("heal"), "Error: no entry");
}

#[test]
fn a_check_that_cannot_run_leaves_the_run_unverified() {
    let project = site(json!({}));
    let finished =
        run_steps(&project, &[write("app.js", WORKS)]).env("CHROME_PATH", "no-such-browser").exits(3);
    assert_eq!(finished.report()["status"], "unverified");
    assert_has(finished.check("browser").1, "CHROME_PATH");
    assert_eq!(project.read("app.js"), WORKS);

    let project = library();
    project.write("package.json", r#"{ "scripts": { "typecheck": "no-such-compiler" } }"#);
    assert_eq!(run_steps(&project, &[write("a.ts", "")]).exits(3).check("types").0, "unavailable");
}

#[test]
fn no_verify_skips_the_checks_and_keeps_the_gate() {
    let project = site(json!({ "build": "touch built" }));
    let finished = run_steps(&project, &[write("app.js", "null.a")]).args(&["--no-verify"]).exits(0);
    assert_eq!(finished.check("browser"), ("skipped".to_owned(), "verification is off".to_owned()));
    assert!(!project.has("built"));
    run_steps(&project, &[write("app.js", "import './nowhere.js'")]).args(&["--no-verify"]).exits(1);
    assert_lacks(project.read("app.js"), "nowhere");
}

#[test]
fn the_page_must_show_what_the_plan_expects() {
    for (expected, status) in [("1 item", 0), ("2 items", 1)] {
        let acceptance = json!([{ "open": "/cart.html" }, { "expect": expected }]);
        let plan = json!({ "summary": "Cart", "steps": [write("cart.html", "<p>1 item")], "acceptance": acceptance });
        run_plan(&site(json!({})), plan).exits(status);
    }
}
