use frontagent_testkit::{Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use crate::client::{each, joined, of_kind};
use crate::fixtures::{Database, Setup, Studio, deltas, saying, words};

on_each_database!(
    a_reply_streams_with_its_thinking_then_gets_a_title_and_suggestions,
    a_reply_goes_on_when_its_reader_leaves,
    a_stopped_reply_keeps_what_it_said,
    a_rewind_takes_messages_from_the_model_too,
    conversations_are_searched_renamed_exported_and_deleted,
    a_conversation_goes_on_past_the_context_and_can_be_rewound_past_its_notes,
    a_failure_is_reported_and_the_question_is_kept,
    another_provider_takes_over_after_tools_and_a_failure,
);

fn a_reply_streams_with_its_thinking_then_gets_a_title_and_suggestions(database: Database) {
    let thinking = deltas(&[
        json!({ "reasoning_content": "Let me " }),
        json!({ "reasoning_content": "see" }),
        json!({ "content": "Four\0" }),
    ]);
    let studio = Studio::start(
        database,
        [("chat", thinking), ("chat", words(&["<think>Again", "?</th", "ink>", "Five"]))],
    );
    let chat = studio.register("ada").converse();
    let events: Vec<_> = chat.begin(json!({ "content": "2 + 2?\0", "thinking": true })).collect();
    assert_eq!(
        each(&events, "type"),
        ["started", "thinking", "thinking", "token", "answered", "title", "done"]
    );
    assert_eq!(studio.model.last("chat").body["reasoning_effort"], "medium");
    let done = events.last().unwrap();
    assert_eq!(
        (&done["content"], &done["suggestions"]),
        (&json!("Four\0"), &json!(["Why?", "Show me", "Go on"]))
    );
    assert_eq!(done["reply"]["parts"][0], json!({ "type": "thinking", "text": "Let me see" }));
    assert_eq!(chat.messages(), [events[0]["question"].clone(), done["reply"].clone()]);
    assert_eq!(chat.client.get(&chat.path)["title"], "A fitting title");

    let events: Vec<_> = chat.begin(json!({ "content": "Plus one?", "enable_thinking": false })).collect();
    assert_eq!([joined(&events, "thinking"), joined(&events, "token")], ["Again?", "Five"]);
    assert!(of_kind(&events, "title").is_empty());
    assert_eq!(studio.model.last("chat").body["reasoning_effort"], "none");
    assert_has(studio.model.prompt("chat"), "2 + 2?\0\nFour\0\nPlus one?");
}

fn a_reply_goes_on_when_its_reader_leaves(database: Database) {
    let latch = Latch::default();
    let studio =
        Studio::start(database, [("chat", words(&["One\n\n", "data: two"]).pausing_after("One", &latch))]);
    let chat = studio.register("ada").converse();
    chat.begin(json!({ "content": "Count" })).until("token");
    assert_eq!(each(&chat.messages(), "status"), ["done", "running"]);
    assert_has(
        chat.client.refusal(&chat.line("POST /messages"), json!({ "content": "More" })),
        "409 still_replying",
    );

    let mut again = chat.follow();
    assert_eq!(again.until("token")["text"], "One\n\n");
    latch.open();
    assert_eq!(again.until("done")["content"], "One\n\ndata: two");
    assert_eq!(joined(&chat.follow().collect::<Vec<_>>(), "token"), "One\n\ndata: two");
    assert_eq!(each(&chat.messages(), "content"), ["Count", "One\n\ndata: two"]);
}

fn a_stopped_reply_keeps_what_it_said(database: Database) {
    let studio = Studio::start(
        database,
        [("chat", words(&["So far", " never"]).pausing_after("So far", &Latch::default())), saying("Fine")],
    );
    let chat = studio.register("ada").converse();
    let mut events = chat.begin(json!({ "content": "  Tell me\na long story " }));
    events.until("token");
    chat.client.ok(&chat.line("POST /stop"), Value::Null);
    assert_eq!(each(&chat.messages(), "status"), ["done", "stopped"]);
    assert_eq!(events.until("done")["content"], "So far");
    assert_eq!(chat.client.get(&chat.path)["title"], "Tell me a long story");
    chat.say("Shorter");
    assert_has(studio.model.prompt("chat"), "So far\nShorter");
}

fn a_rewind_takes_messages_from_the_model_too(database: Database) {
    let running = ("chat", words(&["Third", "!"]).pausing_after("Third", &Latch::default()));
    let studio =
        Studio::start(database, [saying("First answer"), saying("Second answer"), running, saying("Other")]);
    let chat = studio.register("ada").converse();
    chat.say("one");
    chat.say("two");
    chat.begin(json!({ "content": "three" })).until("token");
    chat.client.ok(&chat.line(&format!("DELETE /messages/{}", each(&chat.messages(), "id")[2])), Value::Null);
    chat.say("instead");
    assert_eq!(each(&chat.messages(), "content"), ["one", "First answer", "instead", "Other"]);
    assert_has(studio.model.prompt("chat"), "one\nFirst answer\ninstead");
}

fn conversations_are_searched_renamed_exported_and_deleted(database: Database) {
    let studio = Studio::start(database, [saying("Ünïcode 100% 你好"), saying("Plain")]);
    let ada = studio.register("ada");
    let (first, second) = (ada.converse(), ada.converse());
    ada.ok(&first.line("PATCH "), json!({ "title": "My \"plan\"\r\n计划" }));
    first.attach("a.txt", "text");
    first.say("Greet me");
    second.say("Again");
    let found = |search: &str| {
        each(ada.get(&format!("/api/conversations?q={search}"))["conversations"].as_array().unwrap(), "title")
    };
    assert_eq!(found(""), ["A fitting title", "My \"plan\" 计划"]);
    for search in ["üNÏ", "你好", "%25", "PLAN", "greet"] {
        assert_eq!(found(search), ["My \"plan\" 计划"], "{search}");
    }
    assert!(found("_").is_empty() && found("%00!'").is_empty());
    assert_has(
        ada.refusal(&first.line("PATCH "), json!({ "title": " " })),
        "title must have 1 to 200 characters",
    );

    let export = ada.download(&format!("{}/export", first.path));
    assert_eq!(
        export.headers()["content-disposition"],
        "attachment; filename*=UTF-8''My%20%22plan%22%20%E8%AE%A1%E5%88%92.txt"
    );
    let text = export.text().unwrap();
    ["--- ada, ", "\n\nGreet me\n", "--- FrontAgent Studio, ", "Ünïcode 100% 你好"]
        .iter()
        .for_each(|part| assert_has(&text, part));

    ada.ok(&first.line("DELETE "), Value::Null);
    assert_eq!(found(""), ["A fitting title"]);
    assert!(!studio.setup.folder.has(&format!("data/workspaces/{}", first.id)));
    (0..50).for_each(|_| drop(ada.converse()));
    assert_eq!(ada.get("/api/conversations")["hasMore"], true);
    assert_eq!(
        each(ada.get("/api/conversations?offset=50")["conversations"].as_array().unwrap(), "id"),
        [second.id]
    );
}

fn a_conversation_goes_on_past_the_context_and_can_be_rewound_past_its_notes(database: Database) {
    let script = [saying("Noted"), ("compact", Reply::text("They talked of pears"))];
    let studio = Setup::new(database, script).with("CONTEXT_TOKENS", "2400").start();
    let chat = studio.register("ada").converse();
    chat.say(&"pears ".repeat(550));
    assert_eq!(of_kind(&chat.say(&"plums ".repeat(300)), "notice")[0]["notice"], "compacted");
    assert!(of_kind(&chat.say("And now?"), "notice").is_empty());
    assert_has(studio.model.prompt("chat"), "They talked of pears");
    assert_lacks(studio.model.prompt("chat"), "pears pears");

    chat.client.ok(&chat.line(&format!("DELETE /messages/{}", each(&chat.messages(), "id")[2])), Value::Null);
    chat.say("Back again");
    assert_has(studio.model.prompt("chat"), "pears pears");
}

fn a_failure_is_reported_and_the_question_is_kept(database: Database) {
    let script = [
        ("chat", Reply::error(401, "bad key sk-the-model-key-0123456789")),
        ("chat", Reply::ending("Half a", None)),
        saying("Whole"),
    ];
    let studio = Studio::start(database, script);
    let (admin, chat) = (studio.admin(), studio.register("ada").converse());
    let failed = chat.say("Hello").pop().unwrap();
    assert_eq!(failed["type"], "error");
    assert_eq!(failed["reply"]["problem"]["reason"]["kind"], "model_misconfigured");
    assert_lacks(failed.to_string(), "bad key");
    assert_has(admin.get("/api/admin/failures").to_string(), "wants another key (401: bad key [key])");
    assert_eq!(each(&chat.messages(), "status"), ["done", "failed"]);

    let events = chat.say("Again");
    assert_eq!(each(&events, "type")[..4], ["started", "token", "retry", "token"]);
    assert_eq!(events.last().unwrap()["content"], "Whole");
    wait_until("both replies are counted", || admin.get("/api/admin/stats")["days"][29]["replies"] == 2);
    let send = |message| chat.client.refusal(&chat.line("POST /messages"), message);
    assert_has(send(json!({ "content": " \n" })), "the message is empty");
    assert_has(send(json!({ "content": "Hi", "model": "other" })), "there is no model `other`");
    assert_eq!(chat.messages().len(), 4);
}

fn another_provider_takes_over_after_tools_and_a_failure(database: Database) {
    let call = json!({ "index": 0, "id": "functions.list:0", "function": { "name": "list_files", "arguments": "{}" } });
    let listing =
        deltas(&[json!({ "reasoning_content": "Private thought" }), json!({ "tool_calls": [call] })]);
    let studio = Studio::start(
        database,
        [("chat", listing), ("chat", Reply::error(401, "no")), saying("From the other")],
    );
    let other = json!({ "provider": "anthropic", "baseUrl": studio.model.base_url(), "model": "claude-sonnet-4-5", "apiKey": "key" });
    studio.admin().ok("PUT /api/admin/models/other", other);
    let chat = studio.register("ada").converse();
    assert_eq!(chat.say("List them").pop().unwrap()["type"], "error");
    assert_has(studio.model.last("chat").body.to_string(), "functions.list:0");

    assert_eq!(
        chat.begin(json!({ "content": "Again", "model": "other" })).until("done")["content"],
        "From the other"
    );
    let sent = studio.model.last("chat").body["messages"].clone();
    assert_eq!(each(sent.as_array().unwrap(), "role"), ["user", "assistant", "user", "assistant", "user"]);
    assert_eq!([&sent[1]["content"][0]["id"], &sent[2]["content"][0]["tool_use_id"]], ["old000001"; 2]);
    assert_lacks(sent.to_string(), "Private thought");
}
