//! A chat's changes pass the gate, and can be undone.

use frontagent_testkit::{Reply, assert_has};
use serde_json::json;

use super::{TAX, saying};
use crate::fixtures::*;

#[test]
fn a_refusal_is_a_result_and_the_mended_turn_is_a_run_that_undo_takes_back() {
    let project = library();
    let before = project.contents();
    let model = chatting(&[
        &[creating("src/cart.ts", "export { vat } from 'invented-package'\n")],
        &[
            creating("src/cart.ts", "export { tax } from './tax'\n"),
            creating("src/tax.ts", TAX),
            running("echo made > note.txt && echo printed"),
            ("move_file", json!({ "from": "note.txt", "to": "moved.txt" })),
            ("delete_file", json!({ "path": "src/main.ts" })),
        ],
    ]);
    let report = chat(&project, &model).args(&["--json"]).exits(0).report();
    assert_eq!(report["changedFiles"], json!(["moved.txt", "src/cart.ts", "src/main.ts", "src/tax.ts"]));
    let results = model.last("chat").results();
    assert_has(&results[0], "invented-package");
    assert_has(&results[3], "printed");
    assert_has(project.frontagent(&["runs"]).exits(0).stdout, "Do it");
    assert_has(project.frontagent(&["show"]).exits(0).stdout, "src/cart.ts");
    assert_has(project.frontagent(&["resume", "--yes"]).model(&model).exits(2).stderr, "chat");
    project.frontagent(&["undo"]).exits(0);
    assert_eq!(project.contents(), before);
}

#[test]
fn the_spec_the_deny_list_and_unread_files_hold_in_a_chat() {
    let project = library();
    project.write("sdd.yaml", "modification_rules:\n  protected_directories: [src/lib]\n");
    let before = project.contents();
    let model = chatting(&[&[
        patching("src/lib/price.ts", "5", "6"),
        creating("sdd.yaml", ""),
        running("echo 'export const price = 7' > src/lib/price.ts"),
        running("touch denied.txt"),
        creating("src/main.ts", TAX),
        creating("../outside.ts", TAX),
    ]]);
    chat(&project, &model).args(&["--deny", "touch"]).exits(0);
    let wanted = ["protect", "protect", "was undone", "touch", "haven't read all of it", "outside"];
    model.last("chat").results().iter().zip(wanted).for_each(|(result, wanted)| assert_has(result, wanted));
    assert_eq!((project.contents(), project.has("../outside.ts")), (before, false));
}

#[test]
fn what_a_change_breaks_elsewhere_goes_back_to_the_model_and_fails_the_turn_if_it_stays() {
    let moving =
        || Reply::calls(&[("move_file", json!({ "from": "src/lib/price.ts", "to": "src/price.ts" }))]);
    let mending = Reply::calls(&[patching("src/main.ts", "./lib/price", "./price")]);
    let model = saying([moving(), Reply::text("Done."), mending, Reply::text("Mended.")]);
    chat(&library(), &model).exits(0);
    assert_has(model.prompt("chat"), "The guard finds new errors");
    assert_has(
        chat(&library(), &saying([moving(), Reply::text("Done.")])).exits(1).stderr,
        "a check fails: guard",
    );
}

#[test]
fn verify_proves_a_change_in_the_browser_and_done_over_a_failed_check_fails() {
    for (expected, status, outcome) in [("Welcome", 0, "passed"), ("Goodbye", 1, "failed")] {
        let (project, verify) =
            (site(json!({})), ("verify", json!({ "acceptance": [{ "expect": expected }] })));
        let model = chatting(&[&[patching("app.js", "Hello", "Welcome"), verify]]);
        assert_eq!(chat(&project, &model).args(&["--json"]).exits(status).check("acceptance").0, outcome);
        assert_eq!(project.processes(), [""; 0]);
    }
}

/// Work that grew with the square of the lines would take many minutes here, and so run out of the test's patience.
#[test]
fn a_file_of_very_many_lines_is_shown_and_written() {
    let project = library();
    let content = "a\n".repeat(600_000);
    let model = chatting(&[&[creating("list.txt", &content)]]);
    let shown = chat(&project, &model).args(&["--context-tokens", "9000000"]).exits(0).stderr;
    assert_eq!(shown.matches("+a\n").count(), 600_000);
    assert!(project.read("list.txt") == content);
}
