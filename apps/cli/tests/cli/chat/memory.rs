//! What a conversation keeps: across turns, across starts, and past the model's context.

use frontagent_testkit::{Reply, ScriptedModel, assert_has, assert_lacks};

use super::saying;
use crate::fixtures::*;

#[test]
fn a_conversation_goes_on_past_the_models_context() {
    const CONTEXT_TOKENS: usize = 10_000;
    let model = ScriptedModel::new([
        ("chat", Reply::text(&"A long answer. ".repeat(200))),
        ("compact", Reply::text("The user's shop is called Juniper.")),
    ])
    .refusing(
        |body| body.to_string().len() > CONTEXT_TOKENS * 4,
        Reply::error(400, "the prompt is too long"),
    );
    let turns: String = (1..=30).map(|turn| format!("Question {turn}?\n")).collect();
    let (project, context) = (library(), CONTEXT_TOKENS.to_string());
    let chat = project.frontagent(&["chat", "--context-tokens", &context]).model(&model);
    let finished = chat.reading(&format!("My shop is called Juniper\n{turns}"), 0);
    assert!(finished.stdout.len() > 2 * CONTEXT_TOKENS * 4);
    assert_has(finished.stderr, "Compacted");

    let notes: Vec<_> = model.requests().into_iter().filter(|request| request.label == "compact").collect();
    assert_has(notes[0].prompt(), "My shop is called Juniper");
    assert_has(notes.last().unwrap().prompt(), "The user's shop is called Juniper.");
    ["The user's shop is called Juniper.", "Question 29?", "Question 30?"]
        .iter()
        .for_each(|kept| assert_has(model.prompt("chat"), kept));
    assert_lacks(model.prompt("chat"), "Question 1?");
}

#[test]
fn one_long_turn_is_compacted_with_its_task_kept_and_no_result_parted_from_its_call() {
    let project = library();
    let reads = (0..12).map(|file| {
        project.write(&format!("notes/{file}.txt"), "Some words in a line of notes.\n".repeat(150));
        ("chat", Reply::calls(&[reading(&format!("notes/{file}.txt"))]))
    });
    let model = ScriptedModel::new(
        reads.chain([("chat", Reply::text("Done.")), ("compact", Reply::text("Read some."))]),
    );
    chat(&project, &model).args(&["--context-tokens", "10000"]).exits(0);
    assert_has(model.prompt("chat"), "Read some.\nDo it");
}

#[test]
fn a_message_that_cannot_fit_is_refused_and_the_conversation_goes_on() {
    let (project, model) = (library(), chatting(&[]));
    let chat = project.frontagent(&["chat", "--context-tokens", "10000"]).model(&model);
    assert_has(
        chat.reading(&format!("{}\nHello\n", "word ".repeat(10_000)), 1).stderr,
        "the model holds 10000",
    );
    assert_lacks(model.prompt("chat"), "word word");
}

#[test]
fn continue_takes_up_the_last_conversation_and_stores_no_secret() {
    let (project, model) = (library(), saying([Reply::text("Noted.")]));
    project.write(".env", "TOKEN=s3cr3t-9f8e7d6c5b4a\n");
    let say = |args: &[&str]| project.frontagent(&["chat"]).args(args).model(&model);
    assert_has(say(&["-c", "Hello"]).exits(2).stderr, "no conversation to continue");
    say(&["An older one"]).exits(0);
    say(&["See @src/lib/price.ts, not @types/node. My token is s3cr3t-9f8e7d6c5b4a"]).exits(0);
    say(&["--continue", "And now?"]).exits(0);
    ["price = 5", "Noted.", "And now?"].iter().for_each(|kept| assert_has(model.prompt("chat"), kept));
    assert_lacks(model.prompt("chat"), "An older one");
    for file in project.path(".frontagent/chats").read_dir().unwrap() {
        assert_lacks(std::fs::read_to_string(file.unwrap().path()).unwrap(), "s3cr3t");
    }
}

#[test]
fn format_1_opens_and_a_newer_or_damaged_one_is_named_and_kept() {
    let (project, model, stored) = (library(), chatting(&[]), include_str!("format-1.json"));
    let go_on = |text: &str| {
        project.write(".frontagent/chats/a.json", text);
        project.frontagent(&["chat", "-c"]).model(&model)
    };
    assert_has(go_on(stored).reading("/code\nGo on\n", 0).stdout, "export const tax = 1");
    assert_has(model.prompt("chat"), "Add a tax");
    assert_eq!(model.last("chat").results(), ["Wrote src/tax.ts."]);
    for (text, why) in [(r#"{ "version": 3 }"#, "newer FrontAgent"), (&stored[..40], "damaged")] {
        assert_has(go_on(text).exits(2).stderr, why);
        assert_eq!(project.read(".frontagent/chats/a.json"), text);
    }
}
