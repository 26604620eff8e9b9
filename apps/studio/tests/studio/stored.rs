//! A database of each released version opens whole.

use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::builder::{App, outline};
use crate::client::each;
use crate::fixtures::{Database, PASSWORD, Setup, credentials, saying};

on_each_database!(
    version_1_opens_whole,
    version_2_opens_whole,
    a_newer_version_is_refused,
    another_apps_database_is_refused_and_left_as_it_is
);

fn execute(setup: &Setup, sql: &str) {
    let postgres =
        setup.variables.iter().find(|(name, _)| *name == "DATABASE_URL").map(|(_, url)| url.clone());
    setup.folder.write("data/studio.lock", "");
    let (sql, url) = match postgres {
        Some(url) => (sql.replace("BLOB", "BYTEA").replace("X'", "'\\x"), url),
        None => {
            (sql.to_owned(), format!("sqlite://{}?mode=rwc", setup.folder.path("data/studio.db").display()))
        }
    };
    sqlx::any::install_default_drivers();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut connection = AnyConnection::connect(&url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });
}

/// The rows hold the migration's checksum, so an edit to it fails these tests.
fn version_1(database: Database) -> Setup {
    let setup = Setup::new(database, [saying("Still here")]);
    execute(&setup, include_str!("../../migrations/1-chat.sql"));
    execute(&setup, include_str!("stored/version-1.sql"));
    setup
}

fn version_1_opens_whole(database: Database) {
    let studio = version_1(database).with("VISION", "on").start();
    let ada = studio.stranger().signed_in("/api/auth/login", credentials("ada", PASSWORD));
    let found = ada.get("/api/conversations?q=written")["conversations"][0].clone();
    assert_eq!(found["title"], "A plan");
    let chat = ada.conversation(found["id"].as_str().unwrap());
    let messages = chat.messages();
    assert_eq!(each(&messages, "content"), ["Write it down", "It is written"]);
    assert_eq!(each(messages[1]["parts"].as_array().unwrap(), "type"), ["thinking", "tool", "text"]);
    assert_eq!(
        (&messages[0]["attachments"][0]["path"], &messages[1]["suggestions"]),
        (&json!("dot.png"), &json!(["Why?"]))
    );

    let admin = studio.admin();
    let settings = admin.get("/api/admin/settings");
    assert_eq!((&settings["name"], &settings["models"][1]["hasKey"]), (&json!("Acme"), &json!(true)));
    assert_eq!(admin.get("/api/admin/stats")["tokens"], 90);
    admin.download(ada.get("/api/site")["faviconUrl"].as_str().unwrap());

    chat.say("And now?");
    let request = studio.model.last("chat");
    assert_eq!((request.images(), request.results()), (1, vec!["Wrote plan.md (4 bytes).".to_owned()]));
}

/// An app that is shared and has a feature list waiting, and a game whose design was stopped.
fn version_2_opens_whole(database: Database) {
    let setup = version_1(database);
    execute(&setup, include_str!("../../migrations/2-builder.sql"));
    execute(&setup, include_str!("stored/version-2.sql"));
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/studio/stored/version-2.tar.gz");
    let unpacked = setup.folder.command("tar").args(["-xzf", archive]).status();
    assert!(unpacked.unwrap().success());
    let studio = setup.start();
    let ada = studio.stranger().signed_in("/api/auth/login", credentials("ada", PASSWORD));

    let app = App::of(&ada, &ada.get("/api/projects")["projects"][0]);
    let cards = ["user", "mike", "emma", "bob", "alex", "qa", "user"].map(|who| format!("{who} done"));
    assert_eq!(outline(&app.rest()), [&cards[..], &["emma waiting".to_owned()]].concat());
    assert_eq!(app.get("/versions")["versions"][0]["summary"], "Show streaks");
    assert_has(app.file("src/App.tsx"), "<h1>Streaks</h1>");
    assert_has(app.served(app.get("")["share"]["url"].as_str().unwrap(), "/"), "<script");
    app.ok("POST /versions/1/restore", Value::Null);
    assert_lacks(app.file("src/App.tsx"), "Streaks");

    let game = App::of(&ada, &ada.get("/api/games")["projects"][0]);
    assert_eq!(game.rest().len(), 2);
    assert_eq!(json!([app.get("")["resume"], game.get("")["resume"]]), json!([null, "continue"]));
    let design = ada.get(&format!("{}/versions/2", game.path.replace("projects", "games")));
    assert_has(design["document"].as_str().unwrap(), "## Gameplay");
    assert_eq!(studio.admin().get("/api/admin/settings")["projectTokenLimit"], 900_000);
}

fn a_newer_version_is_refused(database: Database) {
    let setup = version_1(database);
    let row = "(999, 'later', TRUE, X'00', 0)";
    execute(
        &setup,
        &format!(
            "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES {row}"
        ),
    );
    assert_has(setup.refusal(), "made by a newer studio");
}

fn another_apps_database_is_refused_and_left_as_it_is(database: Database) {
    let migrated_by_sqlx = "CREATE TABLE _sqlx_migrations (version BIGINT, description TEXT);
        INSERT INTO _sqlx_migrations VALUES (1, 'orders');";
    for migrations in ["", migrated_by_sqlx] {
        let setup = Setup::new(database, []);
        execute(&setup, &format!("{migrations} CREATE TABLE orders (id BIGINT)"));
        let file = || std::fs::read(setup.folder.path("data/studio.db")).ok();
        let before = file();
        let refusal = setup.refusal();
        assert_has(&refusal, "holds another app's tables");
        // The message lists every table, so a second start shows that the first added none.
        assert_eq!((setup.refusal(), file()), (refusal.clone(), before));
        assert_has(refusal, "orders)");
    }
}
