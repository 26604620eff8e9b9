//! Nothing that a user gave is lost, and nothing happens twice.

use frontagent_testkit::{Latch, assert_has, wait_until};
use serde_json::{Value, json};

use crate::builder::App;
use crate::client::{Client, each, succeeded};
use crate::fixtures::{Database, Studio, calling, saying, words};

on_each_database!(a_request_that_is_sent_again_with_its_key_acts_once, a_refused_retry_keeps_the_question);

fn keyed(client: &Client, line: &str, key: &str, body: Value) -> String {
    succeeded(client.request(line).header("Idempotency-Key", key).json(&body)).text().unwrap()
}

fn a_request_that_is_sent_again_with_its_key_acts_once(database: Database) {
    let studio = Studio::start(database, [saying("Hello")]);
    let ada = studio.register("ada");
    let create = |client: &Client, key| keyed(client, "POST /api/projects", key, json!({}));
    let made = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| create(&ada, "one"))).map(|tab| tab.join().unwrap())
    });
    assert!(made.iter().all(|answer| *answer == made[0]));
    assert_ne!(create(&studio.register("bob"), "one"), made[0]);
    assert_ne!(create(&ada, "two"), made[0]);
    assert_eq!(ada.get("/api/projects")["projects"].as_array().unwrap().len(), 2);

    let app = App::of(&ada, &serde_json::from_str(&made[0]).unwrap());
    app.save("a.txt", "a");
    let chat = ada.converse();
    for _ in 0..2 {
        keyed(&ada, &format!("POST {}/versions/1/restore", app.path), "back", json!({}));
        assert_has(keyed(&ada, &chat.line("POST /messages"), "hi", json!({ "content": "Hi" })), "Hello");
    }
    assert_eq!(app.get("/versions")["versions"].as_array().unwrap().len(), 3);
    assert_eq!(each(&chat.messages(), "content"), ["Hi", "Hello"]);
}

fn a_refused_retry_keeps_the_question(database: Database) {
    let studio = Studio::start(database, [saying("First"), saying("Second")]);
    let chat = studio.register("ada").converse();
    chat.say("Why?");
    let question = each(&chat.messages(), "id").remove(0);
    let retry = |model: &str| json!({ "content": "Why?", "replaces": question, "model": model });
    assert_has(chat.client.refusal(&chat.line("POST /messages"), retry("gone")), "no model");
    assert_eq!(each(&chat.messages(), "content"), ["Why?", "First"]);
    chat.begin(retry("scripted")).until("done");
    assert_eq!(each(&chat.messages(), "content"), ["Why?", "Second"]);
}

#[test]
fn a_tool_that_writes_under_an_attachments_name_keeps_the_users_file() {
    let writes = [
        ("write_document", json!({ "path": "report.docx", "markdown": "# Mine" })),
        ("write_file", json!({ "path": "notes.txt", "content": "The model's" })),
    ];
    let first = [("write_document", json!({ "path": "source.docx", "markdown": "# The user's" }))];
    let studio =
        Studio::start(Database::Sqlite, [calling(&first), saying("Done"), calling(&writes), saying("Done")]);
    let chat = studio.register("ada").converse();
    let read = |path: &str| chat.client.download(&format!("{}/file?path={path}", chat.path)).bytes().unwrap();
    chat.say("Write one");
    let document = read("source.docx");
    let attached = [chat.attach("report.docx", document.to_vec()), chat.attach("notes.txt", "The user's")];
    chat.begin(json!({ "content": "Rewrite them", "attachments": each(&attached, "path") })).until("done");
    assert_eq!([read("report.docx"), read("notes.txt")], [document, "The user's".into()]);
    assert_eq!(chat.files().len(), 5, "what the model wrote is beside them");
}

#[test]
fn a_stopped_reply_counts_its_tokens() {
    let stalling = words(&["So far", " never"]).pausing_after("So far", &Latch::default());
    let studio = Studio::start(Database::Sqlite, [("chat", stalling)]);
    let chat = studio.register("ada").converse();
    chat.begin(json!({ "content": "Tell me" })).until("token");
    chat.client.ok(&chat.line("POST /stop"), Value::Null);
    let admin = studio.admin();
    wait_until("they are counted", || admin.get("/api/admin/stats")["tokens"].as_i64() > Some(0));
}

#[test]
fn a_model_that_is_added_does_not_become_the_default() {
    let studio = Studio::start(Database::Sqlite, []);
    let admin = studio.admin();
    let model = |name| json!({ "provider": "openai", "baseUrl": studio.model.base_url(), "model": name });
    let setup = studio.setup.clone().without("OPENAI");
    let (mine, added) = (model("mine"), model("added"));
    drop(studio);
    let studio = setup.start();
    let admin = admin.at(&studio.origin);
    admin.ok("PUT /api/admin/models/zebra", mine);
    admin.ok("PUT /api/admin/models/aardvark", added);
    studio.register("ada").converse().say("Hi");
    assert_eq!(studio.model.last("chat").body["model"], "mine");
}
