//! A person at the keyboard.

use frontagent_testkit::{Reply, assert_has, assert_lacks, wait_until};

use super::{TAX, saying};
use crate::fixtures::*;

const PROMPT: &str = ">";
const QUESTION: &str = "[y/a/N]";
const CTRL_C: &str = "\x03";

#[test]
fn a_message_is_completed_edited_and_recalled_and_its_answer_is_rendered() {
    let (project, model) =
        (library(), saying([Reply::text("It is **five**:\n\n```ts\nconst price = 5\n```\n\x1b[2JThe end.")]));
    let mut terminal = project.frontagent(&["chat"]).model(&model).interactive();
    terminal.ends_with(PROMPT);
    terminal.press("is in @pri\t");
    terminal.ends_with("> is in @src/lib/price.ts");
    terminal.press("\x01What \r");
    terminal.shows("The end.");
    terminal.answer(PROMPT, "/exit");
    let screen = terminal.exits(0);
    ["> What is in @src/lib/price.ts", "It is five:", "const price = 5"]
        .iter()
        .for_each(|shown| assert_has(&screen, shown));
    assert_lacks(&screen, "```");
    assert_has(model.prompt("chat"), "export const price = 5");

    let mut terminal = project.frontagent(&["chat", "-c"]).model(&model).interactive();
    terminal.shows("It is five:");
    terminal.ends_with(PROMPT);
    terminal.press("\x1b[A\x1b[A");
    terminal.ends_with("> What is in @src/lib/price.ts");
    terminal.press(CTRL_C);
    terminal.shows("Ctrl-D leaves");
    terminal.ends_with(PROMPT);
    terminal.press("\x04");
    terminal.exits(0);
}

#[test]
fn an_edit_is_shown_as_a_diff_and_asked_about_until_always() {
    let project = library();
    let price = || Reply::calls(&[patching("src/lib/price.ts", "5", "6")]);
    let model = saying([
        price(),
        price(),
        Reply::text("Raised."),
        Reply::calls(&[creating("src/tax.ts", TAX)]),
        Reply::text("Added."),
    ]);
    let mut terminal = project.frontagent(&["chat"]).model(&model).interactive();
    terminal.answer(PROMPT, "Raise the price");
    terminal.ends_with(QUESTION);
    ["-export const price = 5", "+export const price = 6"]
        .iter()
        .for_each(|line| assert_has(terminal.screen(), line));
    terminal.answer(QUESTION, "n");
    terminal.ends_with(PROMPT);
    assert_has(project.read("src/lib/price.ts"), "5");
    assert_has(terminal.screen(), "Declined Change src/lib/price.ts");

    terminal.answer(PROMPT, "Do raise it");
    terminal.answer(QUESTION, "a");
    terminal.answer(PROMPT, "Add a tax");
    terminal.shows("Added.");
    terminal.answer(PROMPT, "/undo");
    terminal.answer(PROMPT, "/exit");
    terminal.exits(0);
    assert_eq!(
        (project.read("src/lib/price.ts").trim(), project.has("src/tax.ts")),
        ("export const price = 6", false)
    );
}

#[test]
fn ctrl_c_stops_a_question_or_a_command_and_not_the_chat() {
    let project = library();
    let sleep = || Reply::calls(&[running("touch started && sleep 600")]);
    let model = saying([sleep(), sleep(), Reply::text("Still here.")]);
    let mut terminal = project.frontagent(&["chat"]).model(&model).interactive();
    terminal.answer(PROMPT, "Wait");
    terminal.ends_with(QUESTION);
    terminal.press(CTRL_C);
    terminal.answer(PROMPT, "Wait again");
    terminal.answer(QUESTION, "y");
    wait_until("the command starts", || project.has("started"));
    let spins = |screen: String| screen.contains(|glyph| ('\u{2801}'..='\u{28ff}').contains(&glyph));
    wait_until("it shows as under way", || spins(terminal.screen()));
    terminal.press(CTRL_C);
    terminal.ends_with(PROMPT);
    assert!(!spins(terminal.screen()), "the live line stays:\n{}", terminal.screen());
    assert_lacks(project.processes().join("\n"), "sleep");
    terminal.answer(PROMPT, "Hello?");
    terminal.shows("Still here.");
    terminal.answer(PROMPT, "/exit");
    assert_eq!(terminal.exits(0).matches("the turn was stopped").count(), 2);
    assert_has(model.prompt("chat"), "The user interrupted");
}

#[test]
fn words_at_a_question_reach_the_model_and_the_checks_are_asked_about_together() {
    let project = library();
    project.write("package.json", r#"{ "scripts": { "build": "true", "test": "true" } }"#);
    let model = chatting(&[&[creating("src/tax.ts", TAX)], &[("verify", serde_json::json!({}))]]);
    let mut terminal = project.frontagent(&["chat", "Add a tax to @src/gone.ts"]).model(&model).interactive();
    terminal.answer(QUESTION, "No, call it VAT");
    terminal.shows("Run these commands?");
    terminal.answer(QUESTION, "y");
    assert_has(terminal.exits(0), "@src/gone.ts is no file");
    assert_has(&model.last("chat").results()[0], "The user says: No, call it VAT");
    assert!(!project.has("src/tax.ts"));
}

#[test]
fn a_pasted_key_is_in_none_of_the_chats_files() {
    let project = library();
    project.write(".env", "TOKEN=tok-48213-secret");
    let key = format!("sk_live_{}", "a1".repeat(12));
    let model = saying([Reply::text("Noted.")]);
    let mut terminal = project.frontagent(&["chat"]).model(&model).interactive();
    terminal.answer(PROMPT, &format!("Use {key} and tok-48213-secret"));
    terminal.shows("Noted.");
    terminal.answer(PROMPT, "/exit");
    terminal.exits(0);
    assert_has(project.read(".frontagent/chats/history.txt"), "Use HIDDEN_SECRET_");
    for (_, bytes) in frontagent_testkit::Project::contents_of(&project.path(".frontagent")).into_values() {
        let text = String::from_utf8(bytes).unwrap();
        assert!(!text.contains(&key) && !text.contains("48213"), "{text}");
    }
}
