//! Starting, ending, crashing, and being one of several.

use std::time::Duration;

use frontagent_testkit::{Latch, Reply, assert_has, assert_lacks, free_port, wait_until};
use serde_json::{Value, json};

use crate::client::{each, joined, succeeded};
use crate::fixtures::{Database, Setup, Studio, saying, skill, words, zip_of};

on_each_database!(
    after_sigkill_every_acknowledged_message_is_there,
    sigterm_lets_a_reply_finish_and_a_second_signal_keeps_its_start
);

fn stalling() -> (&'static str, Reply) {
    ("chat", words(&["So far", " never"]).pausing_after("So far", &Latch::default()))
}

fn after_sigkill_every_acknowledged_message_is_there(database: Database) {
    let studio = Studio::start(database, [saying("Whole"), stalling(), stalling(), saying("Back")]);
    let ada = studio.register("ada");
    let (early, late) = (ada.converse(), ada.converse());
    early.say("First");
    early.begin(json!({ "content": "Second" })).until("token");
    // Past the period at which running replies are stored.
    std::thread::sleep(Duration::from_secs(3));
    late.begin(json!({ "content": "Just in time" })).until("token");

    let studio = studio.kill().start();
    let (early, late) = (early.at(&studio.origin), late.at(&studio.origin));
    assert_eq!(early.follow().until("error")["reply"]["status"], "interrupted");
    assert_eq!(each(&early.messages(), "content"), ["First", "Whole", "Second", "So far"]);
    assert_eq!(late.messages()[0]["content"], "Just in time");
    early.say("Go on");
    assert_has(studio.model.prompt("chat"), "Second\nSo far\nGo on");
}

fn sigterm_lets_a_reply_finish_and_a_second_signal_keeps_its_start(database: Database) {
    let latch = Latch::default();
    let studio = Studio::start(
        database,
        [("chat", words(&["Nearly", " there"]).pausing_after("Nearly", &latch)), stalling()],
    );
    let ada = studio.register("ada");
    let chats = [ada.converse(), ada.converse()];
    let [mut quick, mut slow] = chats.clone().map(|chat| {
        let mut events = chat.begin(json!({ "content": "Hi" }));
        events.until("token");
        events
    });
    studio.signal("TERM");
    wait_until("it takes no more requests", || studio.stranger().request("GET /healthz").send().is_err());
    latch.open();
    assert_eq!(quick.until("done")["content"], "Nearly there");
    studio.signal("INT");
    assert_eq!(slow.until("error")["reply"]["status"], "interrupted");

    let studio = studio.exits_cleanly().start();
    assert_eq!(
        chats.map(|chat| chat.at(&studio.origin).messages()[1]["content"].clone()),
        ["Nearly there", "So far"]
    );
}

#[test]
fn any_process_serves_any_request() {
    let latch = Latch::default();
    let setup = Setup::new(
        Database::Postgres,
        [("chat", words(&["One", " two"]).pausing_after("One", &latch)), stalling()],
    );
    let (first, second) = std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(|| setup.start()), setup.start());
        (first.join().unwrap(), second)
    });
    let here = first.register("ada").converse();
    let there = here.at(&second.origin);

    here.attach("notes.txt", "shared");
    assert_eq!(there.files(), ["notes.txt"]);
    let mut started = here.begin(json!({ "content": "Count" }));
    let (mut events, mut followed) = (vec![started.until("started")], there.follow());
    let mut copies = vec![followed.until("started"), followed.until("token")];
    assert_has(there.client.refusal(&there.line("POST /messages"), json!({ "content": "More" })), "409");
    latch.open();
    events.extend(started);
    copies.extend(followed);
    assert_eq!((joined(&copies, "token"), copies), ("One two".to_owned(), events));

    let mut stopped = here.begin(json!({ "content": "Again" }));
    stopped.until("token");
    there.client.ok(&there.line("POST /stop"), Value::Null);
    assert_eq!(stopped.until("done")["reply"]["status"], "stopped");

    first.admin().ok("PATCH /api/admin/settings", json!({ "name": "Acme" }));
    succeeded(
        first
            .admin()
            .request("POST /api/admin/skills")
            .body(zip_of(&[("SKILL.md", skill("brand").as_bytes())])),
    );
    let admin = second.admin();
    wait_until("the other has the skill", || {
        admin.get("/api/admin/skills").to_string().contains("Rules for brand")
    });
    assert_eq!(second.stranger().get("/api/site")["name"], "Acme");

    here.begin(json!({ "content": "Once more" })).until("token");
    let mut followed = there.follow();
    followed.until("token");
    let third = setup.start();
    assert_eq!(here.at(&third.origin).messages()[5]["status"], "running");
    first.kill();
    assert_eq!(followed.until("error")["reply"]["content"], "So far");
}

#[test]
fn a_dot_env_is_read_as_people_save_it() {
    let setup = Setup::new(Database::Sqlite, []).without("ADMIN_KEY");
    setup
        .folder
        .write(".env", "\u{feff}ADMIN_KEY=\"the-admin-key\"\r\n\r\n# Rounds\r\nexport MAX_TOOL_ROUNDS=3\r\n");
    setup.start().admin();
    setup.folder.write(".env", "ADMIN_KEY=two words\n");
    assert_has(setup.refusal(), "a line of .env is not NAME=value");
    assert_lacks(setup.refusal(), "two words");
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let setup = Setup::new(Database::Sqlite, []);
    let closed = format!("postgres://ada:hunter2@127.0.0.1:{}/studio", free_port());
    let refusal = setup.clone().with("DATABASE_URL", &closed).refusal();
    assert_has(&refusal, "can't reach the PostgreSQL of DATABASE_URL");
    assert_lacks(&refusal, "hunter2");
    assert_has(setup.clone().with("DATABASE_URL", "mysql://db").refusal(), "must start with postgres://");
    assert_has(setup.clone().with("MAX_TOOL_ROUNDS", "0").refusal(), "--max-tool-rounds");
    let _running = setup.start();
    assert_has(setup.refusal(), "another studio is using");
}

#[test]
fn a_copy_of_the_data_folder_is_a_whole_backup() {
    let studio = Studio::start(Database::Sqlite, [saying("Hello")]);
    let chat = studio.register("ada").converse();
    chat.attach("notes.txt", "kept");
    chat.say("Hi");
    studio.signal("TERM");
    let mut setup = studio.exits_cleanly();
    assert!(setup.folder.command("cp").args(["-a", "data", "a copy? 100%"]).status().unwrap().success());
    std::fs::remove_dir_all(setup.folder.path("data")).unwrap();
    setup.arguments = vec!["--data".to_owned(), "a copy? 100%".to_owned()];
    let studio = setup.start();
    let chat = chat.at(&studio.origin);
    assert_eq!([each(&chat.messages(), "content"), chat.files()].concat(), ["Hi", "Hello", "notes.txt"]);
}
