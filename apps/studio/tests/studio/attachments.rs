use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use frontagent_testkit::{Reply, assert_has, assert_lacks};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::{of_kind, refused};
use crate::fixtures::{Database, Setup, Studio, calling, png, saying};

on_each_database!(
    attachments_reach_the_model_as_text_and_images,
    a_conversation_of_many_images_is_not_held_in_memory_whole
);

const GIF: &[u8] = b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\0;";

fn document(name: &str, content: Value) -> Vec<u8> {
    frontagent_documents::write(name, &serde_json::from_value(content).unwrap()).unwrap()
}

fn attachments_reach_the_model_as_text_and_images(database: Database) {
    let studio = Setup::new(database, [saying("Seen")]).with("VISION", "on").start();
    let chat = studio.register("ada").converse();
    let paths = [
        chat.attach("C:\\Users\\ada\\Prices.CSV", "\u{feff}item;price\r\ntea;1,50\r\n"),
        chat.attach(
            "book.xlsx",
            document("a.xlsx", json!({ "sheets": [{ "name": "Stock", "rows": [["pears", 12]] }] })),
        ),
        chat.attach("../memo.docx", document("a.docx", json!({ "markdown": "Meet at noon" }))),
        chat.attach("memo.docx", document("a.docx", json!({ "markdown": "Meet at one" }))),
        chat.attach("-dot.png", png()),
        chat.attach("dot.gif", GIF),
    ];
    let paths = paths.map(|file| file["path"].clone());
    assert_eq!(paths, ["Prices.CSV", "book.xlsx", "memo.docx", "memo (2).docx", "-dot.png", "dot.gif"]);
    chat.begin(json!({ "content": "", "attachments": paths })).until("done");
    let request = studio.model.last("chat");
    ["tea,\"1,50\"", "pears,12", "Meet at noon", "Meet at one"]
        .iter()
        .for_each(|part| assert_has(request.prompt(), part));
    ["data:image/png;base64,", "data:image/gif;base64,"]
        .iter()
        .for_each(|start| assert_has(request.body.to_string(), start));
    assert_eq!(chat.messages()[0]["attachments"][3]["path"], "memo (2).docx");
    chat.say("And again?");
    assert_eq!(studio.model.last("chat").images(), 2);

    studio.admin().ok("PATCH /api/admin/settings", json!({ "attachmentsAllowed": false }));
    assert_has(refused(chat.upload("a.txt", "text")), "403 attachments_off");
    assert_has(
        chat.client
            .refusal(&chat.line("POST /messages"), json!({ "content": "Hi", "attachments": ["memo.docx"] })),
        "403",
    );
}

#[test]
fn a_model_that_takes_no_images_is_told_their_names_and_the_user_is_told_so() {
    for (vision, first) in
        [("off", Reply::text("Blind")), ("on", Reply::error(400, "image input is not supported"))]
    {
        let studio =
            Setup::new(Database::Sqlite, [("chat", first), saying("Blind")]).with("VISION", vision).start();
        let chat = studio.register("ada").converse();
        chat.attach("dot.png", png());
        let events: Vec<_> =
            chat.begin(json!({ "content": "What is it?", "attachments": ["dot.png"] })).collect();
        assert_eq!(of_kind(&events, "notice"), [json!({ "type": "notice", "notice": "images_unseen" })]);
        assert_eq!(
            (studio.model.last("chat").images(), &events.last().unwrap()["content"]),
            (0, &json!("Blind"))
        );
        assert_has(studio.model.prompt("chat"), "dot.png");
    }
}

#[test]
fn images_never_crowd_out_the_conversation_and_a_bad_one_blinds_no_model() {
    let script = [("chat", Reply::error(400, "Could not process image")), saying("Seen")];
    let studio =
        Setup::new(Database::Sqlite, script).with("VISION", "on").with("CONTEXT_TOKENS", "8000").start();
    let chat = studio.register("ada").converse();
    let paths = [0; 3].map(|_| chat.attach("dot.png", png())["path"].clone());
    for _ in 0..3 {
        chat.begin(json!({ "content": "Look", "attachments": paths })).until("done");
    }
    assert_eq!(studio.model.last("chat").images(), 4);
    assert_has(studio.model.prompt("chat"), "only the last 1 of these images");
}

fn a_conversation_of_many_images_is_not_held_in_memory_whole(database: Database) {
    let setup = Setup::new(database, [saying("Seen")]).with("CONTEXT_TOKENS", "1000000");
    let blind = setup.with("VISION", "off").start();
    let chat = blind.register("ada").converse();
    let paths = [0; 5].map(|_| chat.attach("photo.png", [png(), vec![0; 400_000]].concat())["path"].clone());
    for _ in 0..30 {
        chat.begin(json!({ "content": "Look", "attachments": paths })).until("done");
    }
    let studio = blind.kill().with("VISION", "on").start();
    let (chat, before) = (chat.at(&studio.origin), studio.peak_mib());
    chat.begin(json!({ "content": "And now?" })).until("done");
    assert_eq!(studio.model.last("chat").images(), 10);
    assert_eq!(studio.model.prompt("chat").matches("[You can't see these images.]").count(), 28);
    let grown = studio.peak_mib() - before;
    assert!(grown < 100, "ten images of 150 took {grown} MiB");
}

#[test]
fn uploads_wait_their_turn_outside_memory() {
    let studio = Studio::start(Database::Sqlite, []);
    let chat = studio.register("ada").converse();
    let before = studio.peak_mib();
    std::thread::scope(|scope| {
        for _ in 0..40 {
            scope.spawn(|| chat.attach("notes.txt", "a line of notes\n".repeat(1 << 19)));
        }
    });
    assert_eq!(chat.files().len(), 40);
    let grown = studio.peak_mib() - before;
    assert!(grown < 300, "320 MiB of uploads took {grown} MiB");
}

#[test]
fn a_full_workspace_is_seen_behind_more_files_than_are_listed() {
    let studio = Studio::start(Database::Sqlite, []);
    let chat = studio.register("ada").converse();
    let (folder, workspace) = (&studio.setup.folder, format!("data/workspaces/{}", chat.id));
    (0..2_500).for_each(|number| folder.write(&format!("{workspace}/{number}"), ""));
    folder.write(&format!("{workspace}/deep/large"), "");
    chat.attach("dot.png", png());
    std::fs::File::create(folder.path(&format!("{workspace}/deep/large")))
        .unwrap()
        .set_len(600 << 20)
        .unwrap();
    assert_has(refused(chat.upload("dot.png", png())), "would hold over 512 MiB");

    (2_500..100_000).for_each(|number| folder.write(&format!("{workspace}/{number}"), ""));
    assert_has(refused(chat.upload("dot.png", png())), "holds over 100000 files");
}

#[test]
fn a_long_attachment_is_cut_and_can_be_read_on() {
    let text: String = (0..5_000).map(|line| format!("行 {line:04}\n")).collect();
    let script =
        [calling(&[("read_document", json!({ "path": "log.txt", "offset": 38_394 }))]), saying("Read")];
    let studio = Studio::start(Database::Sqlite, script);
    let chat = studio.register("ada").converse();
    chat.attach("log.txt", text);
    chat.begin(json!({ "content": "Read", "attachments": ["log.txt"] })).until("done");
    let first = studio.model.requests()[0].prompt();
    assert_has(
        &first,
        "行 4265\n\n[Cut at byte 38394 of 45000. Call read_document with offset 38394 for more.]",
    );
    assert_lacks(&first, "行 4266");
    assert!(studio.model.last("chat").results()[0].starts_with("行 4266\n"));
}

#[test]
fn a_file_that_is_unreadable_or_too_large_is_refused_and_not_kept() {
    let studio = Studio::start(Database::Sqlite, []);
    let chat = studio.register("ada").converse();
    assert_has(
        refused(chat.upload("a.pdf", "%PDF-1.7 and no more")),
        "400 unreadable_file: can't read a.pdf: ",
    );
    assert_has(refused(chat.upload("a.png", "<svg onload=alert(1)>")), "is no PNG");
    assert_has(refused(chat.upload("a.bin", [0, 159, 146, 150])), "not UTF-8 text");
    assert_has(refused(chat.upload("a.txt", "")), "the file is empty");
    assert_has(refused(chat.upload("..", "text")), "400 bad_input");
    assert_has(refused(chat.upload(&"页".repeat(90), "text")), "over 240 bytes");
    assert_has(refused(chat.upload("big.png", [png(), vec![0; 4_000_000]].concat())), "413 too_large");
    assert!(chat.files().is_empty());

    // The answer comes though not one byte of the body is sent.
    let mut socket = TcpStream::connect(studio.origin.trim_start_matches("http://")).unwrap();
    let (line, token) = (chat.line("POST /attachments?name=a.txt"), chat.client.token.as_ref().unwrap());
    write!(socket, "{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: 9999999999\r\n\r\n").unwrap();
    assert_has(BufReader::new(socket).lines().next().unwrap().unwrap(), "413");
    assert_has(
        chat.client.refusal(&chat.line("POST /messages"), json!({ "content": "a".repeat(1 << 20) })),
        "413 too_large",
    );
}

#[test]
fn no_name_or_path_reaches_outside_the_workspace() {
    let studio = Studio::start(Database::Sqlite, []);
    let ada = studio.register("ada");
    let (chat, other) = (ada.converse(), ada.converse());
    other.attach("kept.png", png());
    let (own, data) = (format!("workspaces/{}", chat.id), studio.setup.folder.path("data"));
    let parts =
        ["..", ".", "/", "/", "\\", "%2e", " ", "\0", "页", "kept.png", &other.id, data.to_str().unwrap()];
    let paths = prop::collection::vec(prop::sample::select(parts.map(String::from).to_vec()), 0..6);
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 100,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let holds = |parts: Vec<String>| {
        for path in [parts.concat(), format!("{}../{}/kept.png", parts.concat(), other.id)] {
            let query = utf8_percent_encode(&path, NON_ALPHANUMERIC);
            for method in ["GET", "DELETE"] {
                assert_has(
                    chat.client.refusal(&chat.line(&format!("{method} /file?path={query}")), Value::Null),
                    "404",
                );
            }
        }
        if let Ok(file) = chat.upload(&format!("{}.png", parts.concat()), png()).send()?.error_for_status() {
            let file: Value = file.json()?;
            prop_assert_eq!(std::fs::read(data.join(&own).join(file["path"].as_str().unwrap()))?, png());
            prop_assert_eq!(chat.files().len(), 1);
            chat.client.ok(&format!("DELETE {}", file["url"].as_str().unwrap()), Value::Null);
        }
        Ok(())
    };
    TestRunner::new(config).run(&paths, holds).unwrap();
    assert_eq!(other.files(), ["kept.png"]);
}
