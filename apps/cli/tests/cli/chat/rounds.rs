//! What the loop runs, and when it stops.

use frontagent_testkit::{Reply, assert_has, assert_lacks};
use serde_json::json;

use super::{TAX, saying};
use crate::fixtures::*;

#[test]
fn a_question_is_answered_from_tools_in_the_order_asked_and_leaves_no_run() {
    let project = library();
    project.write(".env", "TOKEN=s3cr3t-9f8e7d6c5b4a\n");
    let calls = [
        ("search_code", json!({ "query": "total" })),
        reading("src/lib/price.ts"),
        ("list_directory", json!({ "path": "src" })),
        reading("src/gone.ts"),
        reading(".env"),
        reading("../outside.txt"),
        ("teleport", json!({})),
        ("read_file", json!({ "file": "src/main.ts" })),
    ];
    let model = chatting(&[&calls]);
    assert_eq!(chat(&project, &model).exits(0).stdout.trim(), "Done.");
    let wanted = [
        "src/main.ts",
        "price = 5",
        "lib/",
        "gone.ts",
        "secret",
        "outside",
        "no tool `teleport`",
        "missing field `path`",
    ];
    let results = model.last("chat").results();
    assert_eq!(results.len(), wanted.len());
    results.iter().zip(wanted).for_each(|(result, wanted)| assert_has(result, wanted));
    assert_lacks(model.prompt("chat"), "s3cr3t");
    assert!(!project.has(".frontagent/runs"));
}

#[test]
fn a_read_sees_the_changes_asked_before_it_and_none_after() {
    let path = "src/lib/price.ts";
    let model =
        chatting(&[&[reading(path), patching(path, "5", "6"), reading(path), patching(path, "6", "7")]]);
    chat(&library(), &model).exits(0);
    let results = model.last("chat").results();
    assert_has(&results[0], "price = 5");
    assert_has(&results[2], "price = 6");
}

#[test]
fn a_model_that_gets_nowhere_is_stopped() {
    let search =
        |number: usize| Reply::calls(&[("search_code", json!({ "query": format!("word{number}") }))]);
    for (cycle, requests, why) in [
        (1, 4, "keeps making the same calls"),
        (2, 5, "keeps making the same calls"),
        (50, 12, "after 12 rounds"),
    ] {
        let model = saying((0..50).map(|round| search(round % cycle)));
        assert_has(chat(&library(), &model).args(&["--max-rounds", "12"]).exits(1).stderr, why);
        assert_eq!(model.requests().len(), requests);
    }
}

#[test]
fn no_call_of_a_reply_that_was_cut_off_is_run() {
    let (project, cut) = (library(), Reply::calls_ending(&[creating("src/tax.ts", TAX)], "length"));
    let model = saying([cut.clone(), Reply::text("I give up.")]);
    chat(&project, &model).exits(0);
    assert_has(model.prompt("chat"), "no call in it was run");
    assert_has(chat(&project, &saying([cut])).exits(1).stderr, "keep passing the token limit");
    assert!(!project.has("src/tax.ts"));
}

#[test]
fn the_turn_ends_only_when_every_tool_of_a_round_says_so() {
    let (alone, mixed) = (
        chatting(&[&[creating("a.ts", TAX)]]),
        chatting(&[&[creating("a.ts", TAX), reading("src/main.ts")]]),
    );
    let project = library();
    assert_has(project.frontagent(&["chat", "Do it"]).model(&alone).exits(1).stderr, "pass --yes");
    assert_eq!(alone.requests().len(), 1);
    project.frontagent(&["chat", "Do it"]).model(&mixed).exits(0);
    assert_has(&mixed.last("chat").results()[0], "needs approval");
    assert!(!project.has("a.ts"));
}

#[test]
fn a_model_without_native_tools_calls_them_in_text() {
    let (project, (name, arguments)) = (library(), creating("src/tax.ts", TAX));
    let call =
        format!("Adding it.\n<tool_call>{}</tool_call>", json!({ "name": name, "arguments": arguments }));
    let model = saying([Reply::text(&call), Reply::text("Done.")])
        .refusing(|body| body["tools"].is_array(), Reply::error(400, "scripted does not support tools"));
    let said = chat(&project, &model).exits(0).stdout;
    assert_eq!(said.split_whitespace().collect::<Vec<_>>(), ["Adding", "it.", "Done."]);
    assert_eq!(project.read("src/tax.ts"), TAX);
    assert_has(model.prompt("chat"), "<tool_result name=\"create_file\">\nWrote src/tax.ts.");
}

#[test]
fn json_streams_the_answer_and_takes_back_one_that_broke_off() {
    let model =
        saying([Reply::ending("The price is nine", None), Reply::text("The price is five, in price.ts.")]);
    let events = chat(&library(), &model).args(&["--json"]).exits(0).events();
    let kept = events.rsplit(|event| event["type"] == "model_abandoned").next().unwrap();
    let pieces: Vec<_> = kept
        .iter()
        .filter(|event| event["type"] == "model_text")
        .map(|event| event["text"].as_str().unwrap())
        .collect();
    assert_eq!(pieces, ["The price is fiv", "e, in price.ts."]);
}
