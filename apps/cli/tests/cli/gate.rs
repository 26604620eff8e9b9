//! What reaches the disk, and what goes back to the model.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has};
use serde_json::json;

use crate::fixtures::*;

const GOOD: &str = "export const tax = 1";

#[test]
fn a_faulty_file_never_reaches_the_disk_and_is_repaired() {
    for (faulty, told) in [
        ("import { rate } from './rates'\nexport const tax = rate", "[unresolved-import]"),
        ("import pad from 'left-pad'\nexport const tax = pad", "[undeclared-package]"),
        (
            "import { prize } from './lib/price'\nexport const tax = prize",
            "[missing-export]; did you mean `price`?",
        ),
        ("export const tax = (1", "[syntax]"),
        ("export const tax = 1\n// ... rest of the code unchanged", "[placeholder]"),
        ("import { tiny } from 'tiny'\nexport const tax = tiny", "[sdd/forbidden-package]"),
        ("export const vat = 1", "to export `tax`"),
    ] {
        let project = library();
        project.write("sdd.yaml", "tech_stack: { forbidden_packages: [tiny] }");
        let file = project.path("src/tax.ts");
        let model = ScriptedModel::new([
            ("plan", plan(&[create("src/tax.ts", &["tax"])])),
            ("code tax", Reply::file(faulty)),
            ("repair tax", Reply::file(GOOD).after(move || assert!(!file.exists()))),
        ]);
        let finished = run(&project, &model).exits(0);
        assert_eq!(model.labels(), ["plan", "code tax", "repair tax"]);
        assert_has(model.prompt("repair"), told);
        assert_eq!(finished.events_of("file_written").len(), 1);
        assert_eq!(project.read("src/tax.ts").trim_end(), GOOD);
    }
}

#[test]
fn a_cut_off_reply_is_never_written_even_where_it_parses() {
    let whole = format!("```ts\n{GOOD}\n```");
    for cut in [
        Reply::ending(&whole, Some("length")),
        Reply::ending(&whole, None),
        Reply::text(&format!("```ts\n{GOOD}\n")),
    ] {
        let project = library();
        let model = ScriptedModel::new([
            ("plan", plan(&[create("src/tax.ts", &[])])),
            ("code", cut.clone()),
            ("repair", cut),
        ]);
        let finished = run(&project, &model).env("LLM_TIMEOUT_RETRIES", "0").exits(1);
        assert_eq!(finished.report()["changedFiles"], json!([]));
        assert!(!project.has("src/tax.ts"));
    }
}

#[test]
fn a_file_that_stays_faulty_fails_the_run_and_keeps_the_files_that_passed() {
    let (project, faulty) = (library(), Reply::file("export * from './nowhere'"));
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/bad.ts", &[]), create("src/tax.ts", &[])])),
        ("code bad", faulty.clone()),
        ("repair bad", faulty),
        ("code tax", Reply::file(GOOD)),
    ]);
    let finished = run(&project, &model).args(&["--max-recovery-attempts", "0"]).exits(1);
    assert_has(&finished.stderr, "src/bad.ts was not written");
    assert_eq!(finished.report()["changedFiles"], json!(["src/tax.ts"]));
    assert_eq!(model.labels().len(), 6);
}

#[test]
fn a_fault_with_one_safe_fix_costs_no_request() {
    let project = library();
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/tax.ts", &[])])),
        ("code", Reply::file("import price from './price'\nexport const tax = price")),
    ]);
    run(&project, &model).exits(0);
    assert_has(project.read("src/tax.ts"), "import { price } from './lib/price'");
}

#[test]
fn only_new_errors_count() {
    let untidy = "import './gone'\nexport const a = 1\n";
    let project = Project::with(&[("a.ts", untidy)]);
    run_steps(&project, &[write("a.ts", &format!("// Moved down\n{untidy}"))]).exits(0);
    run_steps(&project, &[write("a.ts", &format!("import './also-gone'\n{untidy}"))]).exits(1);
}

#[test]
fn dropping_an_export_that_others_import_is_questioned() {
    let project = library();
    let model = ScriptedModel::new([
        ("plan", plan(&[change("src/lib/price.ts")])),
        ("code", Reply::file("export const cost = 6")),
        ("repair", Reply::file("export const price = 6")),
    ]);
    run(&project, &model).exits(0);
    assert_has(model.prompt("repair"), "src/main.ts:1:10");
}

#[test]
fn a_new_file_must_be_used_where_the_plan_says() {
    let (project, mut step) = (library(), create("src/tax.ts", &["tax"]));
    step["params"]["importedBy"] = json!(["src/main.ts"]);
    let model = ScriptedModel::new([
        ("plan", plan(&[step])),
        ("code tax", Reply::file(GOOD)),
        ("code main", Reply::file(&format!("import {{ tax }} from './tax'\n{MAIN}"))),
        ("repair main", Reply::file("import { tax } from './tax'\nexport const total = tax")),
    ]);
    run(&project, &model).exits(0);
    assert_has(model.prompt("code main"), "Import what you need from src/tax.ts");
    assert_has(project.read("src/main.ts"), "total = tax");
}

#[test]
fn whole_files_and_edits_keep_the_files_byte_order_mark_and_line_endings() {
    for reply in [
        "<think>```\nno\n```</think>Sure!\n\na.ts\n```ts\nexport const a = 1\nexport const b = 3\n```\nDone.",
        "<<<<<<< SEARCH\nexport const b = 2\n=======\nexport const b = 3\n>>>>>>> REPLACE",
    ] {
        let project = Project::with(&[("a.ts", "\u{feff}export const a = 1\r\nexport const b = 2\r\n")]);
        let model = ScriptedModel::new([("plan", plan(&[change("a.ts")])), ("code", Reply::text(reply))]);
        run(&project, &model).exits(0);
        assert_eq!(project.read("a.ts"), "\u{feff}export const a = 1\r\nexport const b = 3\r\n");
    }
}

#[test]
fn an_edit_saved_while_the_model_writes_survives() {
    let project = Project::with(&[("a.ts", "export const a = 1\n")]);
    let file = project.path("a.ts");
    let save = move || std::fs::write(&file, "export const a = 1\nexport const mine = 1\n").unwrap();
    let model = ScriptedModel::new([
        ("plan", plan(&[change("a.ts")])),
        ("code", Reply::file("export const a = 2").after(save)),
        (
            "repair",
            Reply::text("<<<<<<< SEARCH\nexport const a = 1\n=======\nexport const a = 2\n>>>>>>> REPLACE"),
        ),
    ]);
    run(&project, &model).exits(0);
    assert_eq!(project.read("a.ts"), "export const a = 2\nexport const mine = 1\n");
}

#[test]
fn an_import_that_a_rewrite_drops_and_still_needs_is_put_back() {
    let project = library();
    run_steps(&project, &[write("src/main.ts", "export const total = price * 3\n")]).exits(0);
    assert_eq!(project.read("src/main.ts"), MAIN.replace('2', "3"));
}

#[test]
fn a_small_models_file_must_say_what_the_task_dictates() {
    let mut step = create("src/note.ts", &[]);
    step["params"]["codeDescription"] = json!("A note that says \"Free shipping!\"");
    let model = ScriptedModel::new([
        ("plan", plan(&[step])),
        ("code", Reply::file("export const note = 'Good things'")),
        ("repair", Reply::file("export const note = `Free\n  shipping`")),
    ]);
    let args = ["run", "Add a note saying \"Free shipping!\"", "-y", "--context-tokens", "4096"];
    library().frontagent(&args).model(&model).exits(0);
    assert_has(model.prompt("repair"), "must say \"Free shipping!\"");
}

#[test]
fn a_model_that_gives_up_a_refused_change_has_not_succeeded() {
    let model = ScriptedModel::new([
        ("plan", plan(&[write("src/tax.ts", "export const tax = 1\n"), change("src/main.ts")])),
        ("code", Reply::file("export { total } from './invented'")),
        ("repair", Reply::file(MAIN.trim_end())),
    ]);
    let finished = run(&library(), &model).args(&["--max-recovery-attempts", "0"]).exits(1);
    assert_has(finished.report()["error"].as_str().unwrap(), "the file is as it was");
}
