//! The slash commands.

use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};

use super::TAX;
use crate::fixtures::*;

#[test]
fn help_docs_sandbox_and_code_ask_no_model() {
    let (project, model) = (library(), chatting(&[&[creating("src/tax.ts", TAX)]]));
    project.write("knowledge/style.md", "\u{feff}# Style\r\n\r\nButtons are teal.\r\n");
    let lines = "\u{feff}/HELP\r\n\r\n/docs\r\n/docs style\r\nAdd a tax\r\n/code\r\n/sandbox src\r\n/exit\r\nUnread\r\n";
    let said = project.frontagent(&["chat", "--yes"]).model(&model).reading(lines, 0).stdout;
    for wanted in [
        "/run TASK",
        "knowledge/style.md",
        "Buttons are teal.",
        TAX.trim(),
        "21 B src/tax.ts  changed",
        "in 3 files",
    ] {
        assert_has(&said, wanted);
    }
    assert_eq!(model.labels(), ["chat", "chat"]);
}

#[test]
fn undo_takes_back_runs_and_turns_one_at_a_time_and_the_model_is_told() {
    let project = library();
    let model = ScriptedModel::new([
        ("chat", Reply::calls(&[creating("src/tax.ts", TAX)])),
        ("chat", Reply::text("Done.")),
        ("plan", plan(&[write("src/fee.ts", "export const fee = 2\n")])),
    ]);
    let say = |args, lines, status| {
        project.frontagent(&["chat", "--yes"]).args(args).model(&model).reading(lines, status)
    };
    say(&[], "Add a tax\n/run Add a fee\n", 0);
    assert!(project.has("src/fee.ts"));
    say(&["-c"], "/undo\nWhat now?\n", 0);
    assert_eq!((project.has("src/tax.ts"), project.has("src/fee.ts")), (true, false));
    ["\"Add a fee\". It changed src/fee.ts", "undid the last change"]
        .iter()
        .for_each(|news| assert_has(model.prompt("chat"), news));
    assert_has(say(&["-c"], "/undo\n/undo\n", 2).stderr, "no change to undo");
    assert!(!project.has("src/tax.ts"));
}

#[test]
fn model_changes_the_model_and_clear_the_conversation() {
    let (project, model) = (library(), chatting(&[]));
    let lines = "First\n/model other\nSecond\n/clear\n/nonsense\n/cart is blank\n";
    let finished = project.frontagent(&["chat"]).model(&model).reading(lines, 2);
    assert_has(finished.stderr, "there is no command /nonsense");
    let requests = model.requests();
    assert_eq!(
        requests.iter().map(|request| &request.body["model"]).collect::<Vec<_>>(),
        ["scripted", "other", "other"]
    );
    assert_has(requests[1].prompt(), "First");
    assert_has(requests[2].prompt(), "/cart is blank");
    assert_lacks(requests[2].prompt(), "First");
}
