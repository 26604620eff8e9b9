//! The project's own checks, the base that they are held against, and stored results.

use frontagent_testkit::{assert_has, assert_lacks};

use super::*;

/// A project with no page. Its type check reports each line of `errors.txt`, and logs that it ran.
fn library(scripts: Value) -> Project {
    let mut manifest = json!({ "type": "module", "scripts": { "typecheck": "echo ran >> $TMPDIR/ran.log; ! grep . errors.txt" } });
    manifest["scripts"].as_object_mut().unwrap().extend(scripts.as_object().unwrap().clone());
    let project = Project::with(&[
        ("package.json", &manifest.to_string()),
        ("errors.txt", ""),
        ("a.ts", "export const a = 1\n"),
    ]);
    project.commit();
    project
}

fn type_checks(project: &Project) -> usize {
    project.read("../ran.log").lines().count()
}

const OLD_ERROR: &str = "a.ts(1,1): error TS1: old\n";

#[test]
fn a_pass_is_kept_by_content_and_a_failure_is_always_tried_again() {
    let project = library(json!({}));
    assert_eq!(verify(&project).exits(0).json()["checks"], json!([]));
    project.write("a.ts", "export const a = 2\n");
    for (flags, runs) in [(&[][..], 1), (&[], 1), (&["--fresh"], 2)] {
        verify(&project).args(flags).exits(0);
        assert_eq!(type_checks(&project), runs, "{flags:?}");
    }
    project.write("errors.txt", OLD_ERROR);
    // The base runs only once the tree has failed, and only once.
    for runs in [4, 5] {
        verify(&project).exits(1);
        assert_eq!(type_checks(&project), runs);
    }
}

#[test]
fn a_declaration_that_is_generated_meanwhile_is_not_missing() {
    let project = library(json!({ "typecheck": "sh types.sh" }));
    let first_time = "mkdir $TMPDIR/generated && echo \"a.ts(1,1): error TS2304: Cannot find name 'ref'.\"";
    project.write("types.sh", format!("! ({first_time})"));
    project.commit();
    project.write("a.ts", "export const a = 2\n");
    assert_has(detail(&verify(&project).exits(0).json(), "types"), "failed once and not again");
}

#[test]
fn the_types_of_a_next_app_are_generated_first_in_a_copy() {
    let manifest = json!({
        "scripts": { "typecheck": "grep -q LayoutRoutes .next/types/routes.d.ts" },
        "dependencies": { "next": "*" },
    });
    let page = "export default () => null\n";
    let project = Project::with(&[
        ("package.json", &manifest.to_string()),
        ("app/layout.js", page),
        ("app/page.js", page),
    ]);
    project.commit();
    project.link_test_packages();
    project.write("app/cart/page.js", page);
    let report = verify(&project).args(&["--only", "types"]).exits(0).json();
    assert_eq!(check(&report, "types")["outcome"], "passed");
    assert!(!project.has(".next"));
}

#[test]
fn tests_whose_browser_is_missing_say_so_and_no_more() {
    let script = "echo \"Executable doesn't exist at /browsers/shell\"; seq 40 | sed 's/^/frame /'; exit 1";
    let project = library(json!({ "test": "sh test.sh" }));
    project.write("test.sh", script);
    project.commit();
    project.write("a.ts", "export const a = 2\n");
    let report = verify(&project).exits(3).json();
    assert_has(detail(&report, "tests"), "needs a browser that isn't installed\nExecutable");
    assert_lacks(detail(&report, "tests"), "frame");
}

#[test]
fn only_errors_that_the_base_lacks_count_and_since_chooses_the_base() {
    let project = library(json!({}));
    project.git("switch -qc work");
    project.write("errors.txt", OLD_ERROR);
    project.git("commit -qam Break");
    project.write("a.ts", "export const a = 2\n");
    assert_eq!(check(&verify(&project).exits(0).json(), "types")["outcome"], "failed_before");
    assert_has(detail(&verify(&project).args(&["--since", "main"]).exits(1).json(), "types"), "TS1");

    project.write("errors.txt", format!("{OLD_ERROR}a.ts(1,9): error TS2: new\n"));
    let report = verify(&project).exits(1).json();
    assert_has(detail(&report, "types"), "TS2");
    assert_lacks(detail(&report, "types"), "TS1");
    assert_has(verify(&project).args(&["--since", "nowhere"]).exits(2).stderr, "nowhere");
}

#[test]
fn without_a_commit_every_fault_counts_and_the_report_says_so() {
    let project = Project::with(&[("a.ts", "import './gone'\n")]);
    let report = verify(&project).exits(1).json();
    assert_has(detail(&report, "guard"), "./gone");
    assert_has(report["notes"].to_string(), "every fault counts");
}

#[test]
fn a_check_that_cannot_start_stops_no_other_and_a_failure_outranks_it() {
    let manifest =
        json!({ "type": "module", "scripts": { "dev": "node serve.js .", "test": "no-such-runner" } });
    let project = app(&[("package.json", &manifest.to_string())]);
    project.write("index.html", page("<h1>Store</h1>"));
    let report = verify(&project).exits(3).json();
    assert_eq!(
        json!([report["status"], check(&report, "browser")["outcome"]]),
        json!(["unverified", "passed"])
    );
    verify(&project).args(&["--only", "guard,browser"]).exits(0);
    project.write("index.html", page("<h1>Store</h1><script>null.a</script>"));
    assert_eq!(verify(&project).exits(1).json()["status"], "failed");
}

#[test]
fn the_projects_linter_reads_only_the_changed_files_and_names_the_line() {
    let project = Project::shop();
    project.write("src/old.ts", "debugger\nexport const old = 1\n");
    project.commit();
    project.write("src/new.ts", "export const fresh = 1\n");
    let lint = || verify(&project).args(&["--only", "lint"]);
    assert_has(detail(&lint().exits(0).json(), "lint"), "on the changed files");
    project.write("src/new.ts", "export const fresh = 1\ndebugger\n");
    let report = lint().exits(1).json();
    let problem = &check(&report, "lint")["problems"][0];
    assert_eq!(json!([problem["file"], problem["line"]]), json!(["src/new.ts", 2]));
}

#[test]
fn an_old_failure_that_stops_the_later_tests_is_no_pass() {
    for (script, status) in
        [("node --test a.test.js", 0), ("node --test a.test.js && node --test b.test.js", 3)]
    {
        let project = library(json!({ "test": script }));
        project.write("a.test.js", "import test from 'node:test'\ntest('old', () => null.a)\n");
        project.git("add -A && git commit -qm Test");
        project.write("a.ts", "export const a = 2\n");
        verify(&project).exits(status);
    }
}

#[test]
fn a_linter_that_fixes_unasked_rewrites_nothing_of_the_users() {
    let project = library(json!({ "lint": "echo fixed > a.ts" }));
    project.write("a.ts", "export const a = 2\n");
    assert_eq!(check(&verify(&project).exits(0).json(), "lint")["outcome"], "passed");
    assert_eq!(project.read("a.ts"), "export const a = 2\n");
}

#[test]
fn a_linter_that_never_ran_is_no_pass_and_the_way_out_that_it_names_works() {
    let project = library(json!({ "lint": "echo 'Error: the config is invalid'; exit 2" }));
    project.write("a.ts", "export const a = 2\n");
    assert_has(detail(&verify(&project).exits(3).json(), "lint"), "set `lint = false` under `[app]`");
    project.write("frontagent.toml", "[app]\nlint = false\n");
    project.commit();
    project.write("a.ts", "export const a = 3\n");
    verify(&project).exits(0);
}

#[test]
fn no_type_error_hides_behind_an_old_one_or_behind_a_type_check_that_misses_it() {
    for (scripts, name) in [
        (json!({ "typecheck": "tsc && vue-tsc" }), "types"),
        (json!({ "typecheck": "true", "build": "vue-tsc && bundle" }), "build"),
    ] {
        let project = library(scripts);
        project.write_program("node_modules/.bin/tsc", "echo 'a.ts(1,1): error TS1: old'; exit 1");
        project.write_program("node_modules/.bin/vue-tsc", "! grep . errors.txt");
        project.write_program("node_modules/.bin/bundle", "true");
        project.write("errors.txt", "b.vue(1,1): error TS2: new\n");
        assert_has(detail(&verify(&project).exits(1).json(), name), "TS2");
    }
}

#[test]
fn vitest_runs_only_the_tests_that_use_a_changed_file() {
    let test = |name: &str| {
        format!(
            "import {{ expect, test }} from 'vitest'\nimport {{ value }} from './{name}'\ntest('{name}', () => expect(value).toBe(1))\n"
        )
    };
    let manifest = json!({ "type": "module", "scripts": { "test": "vitest run --passWithNoTests" }, "devDependencies": { "vitest": "*" } });
    let project = Project::with(&[
        ("package.json", &manifest.to_string()),
        ("a.js", "export const value = 1\n"),
        ("a.test.js", &test("a")),
        ("b.js", "export const value = 2\n"),
        ("b.test.js", &test("b")),
    ]);
    project.link_packages(".", &frontagent_testkit::node_folder().join("../../game"));
    project.commit();
    project.write("a.js", "export const value = 2 - 1\n");
    assert_eq!(check(&verify(&project).exits(0).json(), "tests")["outcome"], "passed");
    project.write("a.js", "export const value = 3\n");
    let report = verify(&project).exits(1).json();
    assert_eq!(check(&report, "tests")["problems"][0]["file"], "a.test.js");
}

#[test]
fn the_base_gets_its_own_packages_when_the_change_swaps_one() {
    let manifest = |version: &str| {
        json!({ "scripts": { "typecheck": "! grep . node_modules/tool/errors.txt" }, "dependencies": { "tool": format!("file:{version}") } }).to_string()
    };
    let project = Project::with(&[
        ("package.json", &manifest("one")),
        ("one/package.json", r#"{ "name": "tool", "version": "1.0.0" }"#),
        ("one/errors.txt", ""),
        ("two/package.json", r#"{ "name": "tool", "version": "2.0.0" }"#),
        ("two/errors.txt", OLD_ERROR),
    ]);
    project.commit();
    project.write("package.json", manifest("two"));
    project.write("node_modules/tool/package.json", project.read("two/package.json"));
    project.write("node_modules/tool/errors.txt", OLD_ERROR);
    assert_has(detail(&verify(&project).exits(1).json(), "types"), "TS1");
}

#[test]
fn a_change_that_hides_every_test_from_the_runner_fails() {
    let project = library(json!({ "test": "sh runner.sh" }));
    project.write("runner.sh", "true");
    project.write("a.test.js", "");
    project.git("add -A && git commit -qm Test");
    project.write("runner.sh", "echo No test files found; exit 1");
    assert_has(detail(&verify(&project).exits(1).json(), "tests"), "now has none");
}

#[test]
fn a_test_that_once_failed_on_the_base_excuses_nothing_later() {
    let project = library(json!({ "test": "node --test a.test.js" }));
    let test =
        "import { existsSync } from 'node:fs'\nimport assert from 'node:assert'\nimport test from 'node:test'
test('orders', () => assert(existsSync(`${process.env.TMPDIR}/database`) && !existsSync('bug.js')))\n";
    project.write("a.test.js", test);
    project.git("add -A && git commit -qm Test");
    project.write("bug.js", "");
    verify(&project).exits(0);
    project.write("../database", "");
    assert_has(detail(&verify(&project).exits(1).json(), "tests"), "orders");
}

#[test]
fn an_old_error_hides_neither_a_new_crash_nor_a_build_that_it_stops() {
    let old_error = "echo 'a.ts(1,1): error TS1: old'; exit 1";
    let project = library(json!({ "typecheck": "tsc && vue-tsc" }));
    project.write_program("node_modules/.bin/tsc", old_error);
    project.write_program("node_modules/.bin/vue-tsc", "! grep . errors.txt");
    project.write("errors.txt", "The config can't be read\n");
    assert_has(detail(&verify(&project).exits(1).json(), "types"), "can't be read");

    let project = library(json!({ "build": "bundle" }));
    project.write("frontagent.toml", "[app]\npreview = 'true'");
    project.write_program("node_modules/.bin/bundle", old_error);
    project.write("a.ts", "export const a = 2\n");
    assert_has(detail(&verify(&project).exits(3).json(), "build"), "the rest of the build is not checked");
}

#[test]
fn a_failing_script_that_the_change_adds_is_its_own_fault() {
    for (name, check) in [("build", "build"), ("test", "tests"), ("lint", "lint"), ("typecheck", "types")] {
        let project = app(&[("package.json", "{}")]);
        project.write("package.json", json!({ "scripts": { name: "exit 1" } }).to_string());
        verify(&project).args(&["--only", check]).exits(1);
    }
}
