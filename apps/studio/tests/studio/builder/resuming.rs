//! Work that is cut short goes on where it was.

use frontagent_testkit::{Designer, Latch, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{App, assert_passed, meaning, page_saying, setup};
use crate::fixtures::{Database, Studio};

on_each_database!(a_hard_kill_in_a_build_loses_only_the_request_under_way);

fn hanging() -> Option<Reply> {
    Some(Reply::text("`").pausing_after("`", &Latch::default()))
}

/// Returns once one of two files is written, while the model hangs on the other.
fn half_built(database: Database) -> (Studio, App) {
    let steps = json!([
        { "action": "apply_patch", "params": { "path": "src/App.tsx", "codeDescription": "Greet" } },
        { "action": "create_file", "params": { "path": "src/notes.ts", "codeDescription": "Notes" } },
    ]);
    let script = [
        (
            "plan",
            Reply::json(json!({ "summary": "Greet", "steps": steps, "acceptance": [{ "expect": "Howdy" }] })),
        ),
        ("code app", Reply::file(&page_saying("Howdy"))),
        ("code notes", Reply::file("export const notes: string[] = []")),
        meaning("continue"),
    ];
    let studio = setup(database, script).start();
    studio.model.set_outage("code notes", hanging());
    let app = App::new(&studio.register("ada"), "react");
    app.ok("POST /messages", json!({ "content": "Habits", "mode": "engineer" }));
    wait_until("one file is written", || app.get("")["cards"][1]["body"]["steps"][0]["progress"] == "passed");
    wait_until("the other is asked for", || studio.model.count("code notes") == 1);
    studio.model.set_outage("code notes", None);
    (studio, app)
}

fn assert_finished_without_paying_twice(studio: &Studio, app: &App) {
    assert_passed(&app.rest());
    assert_has(app.file("src/App.tsx"), "Howdy");
    assert_eq!(["plan", "code app", "code notes"].map(|label| studio.model.count(label)), [1, 1, 2]);
    assert_eq!(app.get("")["resume"], Value::Null);
}

fn a_hard_kill_in_a_build_loses_only_the_request_under_way(database: Database) {
    let (studio, app) = half_built(database);
    let studio = studio.kill().start();
    let app = app.at(&studio.origin);
    app.rest();
    assert_eq!(app.get("")["resume"], "continue");
    assert_lacks(app.file("src/App.tsx"), "Howdy");
    assert_has(app.get("/versions/2/diff").to_string(), "Howdy");
    app.ok("POST /retry", json!({}));
    assert_finished_without_paying_twice(&studio, &app);
}

#[test]
fn saying_continue_after_a_stop_goes_on_with_the_build() {
    let (studio, app) = half_built(Database::Sqlite);
    app.ok("POST /stop", Value::Null);
    app.say("team", "continue");
    assert_finished_without_paying_twice(&studio, &app);
}

#[test]
fn a_hard_kill_in_a_game_keeps_the_design_so_far() {
    let studio = setup(Database::Sqlite, Designer::default().script().chain([meaning("question")])).start();
    studio.model.set_outage("design economy", hanging());
    let ada = studio.register("ada");
    let game = App::of(&ada, &ada.ok("POST /api/games", json!({ "brief": "A tiny bakery" })));
    wait_until("the economy is asked for", || studio.model.count("design economy") == 1);

    let studio = studio.kill().start();
    studio.model.set_outage("design economy", None);
    let game = game.at(&studio.origin);
    game.rest();
    let route = game.path.replace("projects", "games");
    assert_has(game.client.get(&format!("{route}/versions/2"))["document"].as_str().unwrap(), "## Gameplay");
    game.client.ok(&format!("POST {route}/changes"), json!({ "content": "Why did it stop?" }));
    assert_eq!(game.rest().pop().unwrap()["problem"]["reason"]["kind"], "game_takes_no_questions");
    game.ok("POST /retry", json!({}));
    assert_passed(&game.rest());
    assert_eq!(studio.model.count("design gameplay"), 1);
}
